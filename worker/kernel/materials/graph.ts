import * as v from "valibot";
import { described } from "../../../src/scene/schema/values.ts";
import { ZERO } from "../../lanes/index.ts";
import { NO_SAMPLE, SAMPLE_ONLY } from "../base/bsdf.ts";
import { defineMaterial } from "../base/material.ts";
import { possibleSurface, typicalEmission } from "../graph/estimate.ts";
import { graphSchema, link } from "../graph/schema.ts";

const ABSORBING = { weight: ZERO, bsdf: { ...SAMPLE_ONLY, sample: () => NO_SAMPLE } };

const displacementMethod = v.optional(
  described(
    "Whether 'displacement' turns normals, moves a mesh, or both.",
    v.picklist(["bump", "displacement", "both"]),
  ),
);

const isSome = (color: number[]): boolean => color.some((part) => part !== 0);

/** A shader graph. Its `color` tints the light that it scatters. */
export const graph = defineMaterial({
  schema: { ...graphSchema, volume: v.optional(link), displacement: v.optional(link), displacementMethod },
  defaultColor: 1,
  row: () => ({}),
  properties(material, staticMaterial) {
    const { emission, transparency, transmission, holdout, subsurface } = possibleSurface(staticMaterial);
    const isEmissive = isSome(emission);
    const isSeeThrough = isSome(transparency);
    const properties = {
      isEmissive,
      isSeeThrough,
      isTransparentGraph: isSeeThrough,
      isHoldoutGraph: holdout !== 0,
      transmission,
      hasSubsurface: subsurface !== 0,
      isBoundary: material.volume !== undefined && material.surface === undefined,
    };
    return isEmissive ? { ...properties, emission: typicalEmission(material) } : properties;
  },
  closures(_, point) {
    const closures = point.graphs.closures(point);
    return closures.length > 0 ? closures : [ABSORBING];
  },
  emission: (_, __, { graphs, hit }) => graphs.emission(hit),
  // A graph's weights already leave out what is transparent.
  opacity: () => 1,
});

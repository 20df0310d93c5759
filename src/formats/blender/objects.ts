// What the Blender add-on says of an object, or of the part of one that has one material.
import * as v from "valibot";
import { CAPSULE_FORMS, type CapsuleForm } from "../../scene/geometry/mesh.ts";
import type { SceneObjectInput } from "../../scene/index.ts";
import { attributeName, attributeValue } from "../../scene/schema/attributes.ts";
import { dicing, displacementGroup, type MeshObject } from "../../scene/schema/objects.ts";
import { number, whole } from "../../scene/schema/values.ts";
import { visibility } from "../../scene/schema/visibility.ts";
import type { Extras } from "./extras.ts";

const schema = v.strictObject({
  visibility: v.optional(visibility),
  dicing: v.optional(dicing),
  displacementGroup: v.optional(displacementGroup),
  /** The reader of meshes takes this. */
  form: v.optional(v.picklist(CAPSULE_FORMS)),
  attributes: v.optional(v.record(attributeName, attributeValue)),
  /** The numbers of the blobs that are its grid files, and which of them shows. */
  grids: v.optional(
    v.strictObject({ blobs: v.pipe(v.array(whole(0, Infinity)), v.minLength(1, "must name a blob")), step: number }),
  ),
});

export type ObjectExtras = Pick<SceneObjectInput, "visibility" | "attributes" | "grids"> &
  Partial<Pick<MeshObject, "dicing" | "displacementGroup">>;

/** As RFC 6901 has a key in a JSON pointer. */
const escaped = (key: string): string => key.replaceAll("~", "~0").replaceAll("/", "~1");

const gridsOf = (blobs: number[], step: number, extras: Extras): ObjectExtras["grids"] => ({
  files: blobs.map((blob) => ({ file: extras.gridFile(blob) })),
  step: extras.at("step").moving(step),
});

/** What a primitive's lines or points are drawn as, if it is hair or a point cloud. */
export const capsuleFormOf = (extras: Extras): CapsuleForm | undefined =>
  extras.isWritten ? extras.parse(schema).form : undefined;

export function objectExtras(extras: Extras): ObjectExtras | undefined {
  if (!extras.isWritten) return undefined;
  const { attributes, grids, visibility, dicing, displacementGroup } = extras.parse(schema);
  const seen = {
    ...(visibility && { visibility }),
    ...(dicing && { dicing }),
    ...(displacementGroup !== undefined && { displacementGroup }),
  };
  const rest = grids ? { ...seen, grids: gridsOf(grids.blobs, grids.step, extras.at("grids")) } : seen;
  if (!attributes) return rest;
  const moving = Object.entries(attributes).map(
    ([name, value]) => [name, extras.at("attributes", escaped(name)).moving(value)] as const,
  );
  return { ...rest, attributes: Object.fromEntries(moving) };
}

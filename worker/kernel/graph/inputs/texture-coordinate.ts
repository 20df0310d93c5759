import * as v from "valibot";
import { fromRows, inverseRows, IDENTITY } from "../../../../src/scene/affine.ts";
import { animated, described, number } from "../../../../src/scene/schema/values.ts";
import { dot, select, sub, vec3, zeroIfNaN, type Vec3 } from "../../../lanes/index.ts";
import { defineNode } from "../../base/node.ts";
import { OF_OBJECT } from "../points/attributes.ts";
import { pointFromWorld } from "../spaces.ts";
import { flag } from "../converters/settings.ts";
import { layerName } from "./settings.ts";

const matrixRow = animated(v.strictTuple([number, number, number, number], "must be four numbers"));

export const textureCoordinate = defineNode({
  inputs: {},
  outputs: {
    generated: "vector",
    normal: "vector",
    uv: "vector",
    object: "vector",
    camera: "vector",
    window: "vector",
    reflection: "vector",
  },
  settings: { fromInstancer: flag(false) },
  data: {
    objectMatrix: v.optional(
      described(
        "Three rows that place another object in the world, with Z up. The output 'object' is then in its space.",
        v.strictTuple([matrixRow, matrixRow, matrixRow]),
      ),
    ),
  },
  row({ objectMatrix }) {
    const other = objectMatrix ? fromRows(objectMatrix) : IDENTITY;
    const [x, y, z] = inverseRows(other);
    return { hasOther: !!objectMatrix, x, y, z, origin: other.origin };
  },
  evaluate: (_, { point, settings: { fromInstancer }, row }) => ({
    generated: () => (fromInstancer ? point.objectAttribute(OF_OBJECT.instanceGenerated).vector : point.generated),
    normal: () => point.objectNormal,
    uv: () => (fromInstancer ? point.objectAttribute(OF_OBJECT.instanceUv).vector : point.uv),
    object() {
      const { hasOther } = row;
      const own = (): Vec3 => pointFromWorld(point.objectSpace, point.position);
      if (hasOther === false) return own();
      // An object that is scaled to nothing has no inverse.
      const other = zeroIfNaN(vec3((axis) => dot([row.x, row.y, row.z][axis], sub(point.position, row.origin))));
      return hasOther === true ? other : select(hasOther, other, own());
    },
    camera: () => point.inCamera,
    window: () => point.inWindow,
    reflection: () => point.reflection,
  }),
});

export const uvMap = defineNode({
  inputs: {},
  outputs: { uv: "vector" },
  settings: { uvMap: layerName, fromInstancer: flag(false) },
  evaluate(_, { point, settings }) {
    if (settings.fromInstancer) return { uv: point.objectAttribute(OF_OBJECT.instanceUv).vector };
    return { uv: settings.uvMap ? point.attribute(settings.uvMap).vector : point.uv };
  },
});

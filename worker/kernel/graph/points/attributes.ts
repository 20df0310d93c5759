// The names of the attributes that nodes other than Attribute read. The Blender add-on writes the same names.
import { eq, lt, mean, select, ZERO, type Float, type Mask, type Vec3 } from "../../../lanes/index.ts";
import type { AttributeValue } from "../../base/graph-point.ts";

export const OF_VERTEX = {
  generated: "generated",
  pointiness: "pointiness",
  color: "vertex_color",
  /** The number of one vertex of the connected part that a face is in. */
  island: "mesh.island",
  /** How far true displacement has moved a vertex, in its object's space with Y up. */
  displacement: "mesh.displacement",
  /** The number of a strand or of a point, how far along its strand a vertex lies, and that strand's length. */
  strand: "strand.number",
  intercept: "strand.intercept",
  strandLength: "strand.length",
  /** Followed by the name of a UV map. */
  tangent: "mesh.tangent.",
};

export const OF_OBJECT = {
  random: "info.random",
  color: "info.color",
  index: "info.index",
  materialIndex: "info.materialIndex",
  /** Generated coordinates are the position × scale + offset, on a mesh that does not store them. */
  generatedScale: "generated.scale",
  generatedOffset: "generated.offset",
  /** It multiplies all of the coefficients of its volume. */
  volumeDensity: "volume.density",
  /** Where an instance sits on its instancer. */
  instanceGenerated: "instance.generated",
  instanceUv: "instance.uv",
  /** Followed by a name. */
  instancer: "instancer.",
  particle: "particle.",
};

export const NO_ATTRIBUTE: AttributeValue = { isFound: false, vector: ZERO, factor: 0, alpha: 0 };

/** Only the first `width` of the four numbers have a meaning. One is a grey, and two are a UV. */
export function attributeOf([x, y, z, w]: readonly Float[], width: Float, isFound: Mask = true): AttributeValue {
  const vector: Vec3 = select(eq(width, 1), [x, x, x] as Vec3, [x, y, select(eq(width, 2), 0, z)] as Vec3);
  return { isFound, vector, factor: select(lt(width, 3), x, mean(vector)), alpha: select(eq(width, 4), w, 1) };
}

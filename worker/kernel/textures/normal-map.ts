import { abs, across, add, choose, cross, dot, eq, gt } from "../../lanes/index.ts";
import { lengthSquared, lt, mul, neg, not, select, sub, unit } from "../../lanes/index.ts";
import type { Case, Float, Vec3 } from "../../lanes/index.ts";
import type { Geometry } from "../aggregates/geometry.ts";
import type { SurfaceInteraction, SurfaceUv } from "../base/interaction.ts";
import type { MeshTriangle } from "../meshes/triangle.ts";

/** The directions that a normal map's red and green stand for. */
export type TangentFrame = readonly [tangent: Vec3, bitangent: Vec3];

/** A frame that needs no (u, v). Its vectors are not normalised. */
export function uprightFrame(normal: Vec3): TangentFrame {
  const isVertical = eq(add(abs(normal[0]), abs(normal[2])), 0);
  const tangent = select(isVertical, [1, 0, 0], cross(normal, [0, 1, 0]));
  return [tangent, cross(tangent, normal)];
}

/** As glTF defines it: orthonormal, and reversed on the back along with the normal. */
function meshFrame(triangle: MeshTriangle, hit: SurfaceInteraction, { dpdu, dpdv }: SurfaceUv): TangentFrame {
  const normal = hit.interpolatedNormal;
  const side = select(hit.isFront, 1, -1);
  const fromUv = { axis: dpdu, handedness: mul(select(lt(dot(cross(normal, dpdu), dpdv), 0), 1, -1), side) };
  const { axis, handedness } = choose(fromUv, [[triangle.has("tangents"), () => triangle.tangent(hit.barycentrics)]]);
  const tangent = unit(across(axis, normal));
  return [mul(tangent, side), mul(cross(normal, tangent), select(lt(handedness, 0), -1, 1))];
}

/** Red runs along u and green against v. On a shape, a negative `scale` mirrors them with the image. */
export function uvFrame(geometry: Geometry, hit: SurfaceInteraction, uv: SurfaceUv, scale: Float[]): TangentFrame {
  const tangent = (axis: Vec3, factor: Float): Vec3 => unit(across(mul(axis, factor), hit.normal));
  const isMesh = geometry.isTriangle(hit);
  const cases: Case<TangentFrame>[] = [
    [not(isMesh), () => [tangent(uv.dpdu, scale[0]), neg(tangent(uv.dpdv, scale[1]))]],
    [isMesh, () => meshFrame(geometry.triangleOf(hit), hit, uv)],
  ];
  return choose([hit.normal, hit.normal], cases);
}

export function perturbNormal(normal: Vec3, [tangent, bitangent]: TangentFrame, texel: Vec3, strength: Float): Vec3 {
  const [x, y, z] = sub(mul(texel, 2), 1);
  const perturbed = add(mul(add(mul(tangent, x), mul(bitangent, y)), strength), mul(normal, z));
  // At a pole there are no tangents.
  return select(gt(lengthSquared(perturbed), 0), unit(perturbed), normal);
}

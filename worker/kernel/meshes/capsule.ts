// One stored segment of a strand, or one sphere of a point cloud, as shading sees it.
import { nearestPlace } from "../../accel/capsules.ts";
import { abs, across, add, along, clamp, div, dot, gt, length, lengthSquared, max } from "../../lanes/index.ts";
import { maxComponent, mix, mul, neg, safeSqrt, safeUnit, select, square, sub } from "../../lanes/index.ts";
import type { Float, Vec3 } from "../../lanes/index.ts";
import type { LocalGeometry } from "../base/aggregate.ts";
import type { Ray } from "../base/ray.ts";
import type { MeshTriangle } from "./triangle.ts";

/** The ray epsilon, relative to the largest coordinate. It is within the skin that a ray may start in. */
const EPSILON = 5e-7;

/** A place on a capsule's axis. */
export interface AxisPoint {
  center: Vec3;
  radius: Float;
  /** It runs from the root to the tip, and is zero on a sphere. */
  tangent: Vec3;
}

/** `place` runs from 0 to 1, and is the first of a hit's barycentrics. */
export function axisPointOf(capsule: MeshTriangle, place: Float): AxisPoint {
  const [start, end] = capsule.corners;
  const [first, second] = capsule.radii;
  return { center: mix(start, end, place), radius: mix(first, second, place), tangent: safeUnit(sub(end, start)) };
}

/** A ribbon is flat, but has the normals of a round strand. The point is put back on the capsule, against rounding. */
export function capsuleGeometry(capsule: MeshTriangle, ray: Ray, distance: Float): Omit<LocalGeometry, "surface"> {
  const { direction } = ray;
  const [start, end] = capsule.corners;
  const offset = sub(start, along(ray.origin, direction, distance));
  const place = nearestPlace(offset, sub(end, start));
  const { center, radius, tangent } = axisPointOf(capsule, place);
  const outward = neg(along(offset, sub(end, start), place));

  const facing = safeUnit(across(neg(direction), tangent));
  const sideways = across(across(outward, tangent), facing);
  const sine = clamp(div(length(sideways), max(1e-30, radius)), 0, 0.999);
  const flat = mul(safeUnit(sideways), sine);
  const onRibbon = along(flat, facing, safeSqrt(sub(1, square(sine))));

  const { isRound } = capsule;
  const bent = select(isRound, safeUnit(outward), onRibbon);
  // Every hit is from outside, so a normal that rounding has turned away is turned back.
  const turned = along(bent, direction, neg(max(0, add(dot(bent, direction), 1e-3))));
  const normal = select(gt(lengthSquared(turned), 1e-8), safeUnit(turned), neg(direction));
  const point = along(center, select(isRound, safeUnit(outward), flat), radius);
  const epsilon = mul(add(maxComponent(abs(point)), radius), EPSILON);
  return { point, normal, interpolatedNormal: normal, epsilon, barycentrics: [place, 0], edgeDistance: 0 };
}

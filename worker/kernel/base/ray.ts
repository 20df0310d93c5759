import { add, along, and, dot, isFiniteFloat, isNaNFloat, le, lengthSquared, lt, max, mul } from "../../lanes/index.ts";
import { neg, not, sqrt, square, sub } from "../../lanes/index.ts";
import type { Float, Mask, Vec3 } from "../../lanes/index.ts";

/** In the world, `direction` has length 1. */
export interface Ray {
  origin: Vec3;
  direction: Vec3;
}

/** A triangle that a ray starts exactly on, and so must not hit. Floats hold both numbers exactly. */
export type RaySource = Record<"firstMesh" | "triangle", Float>;

export const NO_SOURCE: RaySource = { firstMesh: -1, triangle: -1 };

/**
 * A ray that may have gone straight through triangles. It keeps its origin and skips every hit up to the distance
 * `after`, since a new origin beyond one triangle would also lie beyond those coplanar with it.
 */
export interface ContinuedRay extends Ray {
  after?: Float;
  source?: RaySource;
}

/** The distance to a hit when there is none. */
export const FAR = 1e30;

export const reflect = (direction: Vec3, normal: Vec3): Vec3 =>
  along(direction, normal, mul(dot(direction, normal), -2));

/** Snell's law. `normal` faces the ray, and `eta` is the index that it leaves over the index that it enters. */
export function refract(
  direction: Vec3,
  normal: Vec3,
  eta: Float,
): { direction: Vec3; isTotallyReflected: Mask; cosOut: Float } {
  const cosIn = neg(dot(direction, normal));
  const cosOutSquared = sub(1, mul(square(eta), sub(1, square(cosIn))));
  const cosOut = sqrt(max(0, cosOutSquared));
  return {
    direction: along(mul(direction, eta), normal, sub(mul(eta, cosIn), cosOut)),
    isTotallyReflected: lt(cosOutSquared, 0),
    cosOut,
  };
}

/** A ray with a NaN in it, or no direction, would seem to enter every box of a BVH. */
export function isValidRay({ origin, direction }: Ray, reach: Float): Mask {
  const speed = lengthSquared(direction);
  return and(isFiniteFloat(add(lengthSquared(origin), speed)), lt(0, speed), not(isNaNFloat(reach)), le(0, reach));
}

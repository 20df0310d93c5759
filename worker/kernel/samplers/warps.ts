// Maps from uniform numbers in [0, 1) to points and directions. The points are uniform, but for the tent's.
import { add, div, ge, lt, max, mul, neg, pow, select, sinCosTurns, sqrt, square, sub } from "../../lanes/index.ts";
import type { Float, Vec3 } from "../../lanes/index.ts";
import type { Pair } from "../base/sampler.ts";

const ONE_MINUS_EPSILON = 0.9999999;

function sampleCircle(radius: Float, u: Float): Pair {
  const [sin, cos] = sinCosTurns(sub(u, 0.5));
  return [mul(radius, cos), mul(radius, sin)];
}

export const sampleDisc = (u: Pair): Pair => sampleCircle(sqrt(u[0]), u[1]);

/** On the cap of the unit sphere around +Z that has this height, which is 1 − cos θ at its edge. */
export function sampleCap(u: Pair, height: Float): Vec3 {
  const drop = mul(u[0], height);
  return [...sampleCircle(sqrt(max(0, mul(drop, sub(2, drop)))), u[1]), sub(1, drop)];
}

export function sampleSphere(u: Pair): Vec3 {
  const [x, z, y] = sampleCap(u, 2);
  return [x, y, z];
}

export const sampleBall = (u: Pair, uRadius: Float): Vec3 => mul(sampleSphere(u), pow(uRadius, 1 / 3));

/** The barycentrics of the second and third corners, by the low-distortion map of Heitz 2019. */
export function sampleTriangle([u, v]: Pair): Pair {
  const half = mul(select(lt(u, v), u, v), 0.5);
  return [sub(u, half), sub(v, half)];
}

/** Between −1 and 1, with the pdf 1 − |x|. */
export function sampleTent(u: Float): Float {
  const isLow = lt(u, 0.5);
  const magnitude = sub(1, sqrt(mul(select(isLow, u, sub(1, u)), 2)));
  return select(isLow, neg(magnitude), magnitude);
}

/** Takes a vector out of an orthonormal frame whose +Z is `axis` (Duff et al. 2017). */
export function fromLocalFrame(axis: Vec3, [x, y, z]: Vec3): Vec3 {
  const sign = select(lt(axis[2], 0), -1, 1);
  const a = div(-1, add(sign, axis[2]));
  const b = mul(axis[0], axis[1], a);
  const tangent: Vec3 = [add(1, mul(sign, square(axis[0]), a)), mul(sign, b), neg(mul(sign, axis[0]))];
  const bitangent: Vec3 = [b, add(sign, mul(square(axis[1]), a)), neg(axis[1])];
  return add(mul(tangent, x), mul(bitangent, y), mul(axis, z));
}

/** Makes `u` uniform again after it has been compared with `threshold`, so that it can serve another choice. */
export function remapSample(u: Float, threshold: Float): Float {
  const isBelow = lt(u, threshold);
  const remapped = div(select(isBelow, u, sub(u, threshold)), select(isBelow, threshold, sub(1, threshold)));
  return select(lt(remapped, ONE_MINUS_EPSILON), remapped, ONE_MINUS_EPSILON);
}

/** Picks a channel in proportion to `weights`. The result reads that channel of any colour. */
export function channelPicker(weights: Vec3, u: Float): (color: Vec3) => Float {
  const position = mul(u, add(...weights));
  const isBlue = ge(position, add(weights[0], weights[1]));
  const isRed = lt(position, weights[0]);
  return ([red, green, blue]) => select(isRed, red, select(isBlue, blue, green));
}

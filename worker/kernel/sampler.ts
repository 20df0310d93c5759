// Every random number is a hash of the pixel, the sample, the seed and its place in the path.
import {
  add,
  fract,
  max,
  mul,
  sinCosTurns,
  sqrt,
  square,
  sub,
  uint,
  type Float,
  type Uint,
  type Vec3,
} from "../lanes/index.ts";

const GOLDEN_RATIO_BITS = 0x9e37_79b9;
const DRAWS_PER_BOUNCE = 3;

/** MurmurHash3's finaliser. */
function scramble(bits: Uint): Uint {
  const fold = (value: Uint, shift: number): Uint => uint.xor(value, uint.shiftRight(value, shift));
  return fold(uint.mul(fold(uint.mul(fold(bits, 16), 0x85eb_ca6b), 13), 0xc2b2_ae35), 16);
}

/** `count` bits from `lowest` up, as the middle of their step between 0 and 1. */
function share(bits: Uint, lowest: number, count: number): Float {
  const field = uint.and(uint.shiftRight(bits, lowest), (1 << count) - 1);
  return mul(add(uint.toFloat(field), 0.5), 1 / (1 << count));
}

export const pixelKey = (x: Float, y: Float, seed: number): Uint =>
  scramble(uint.xor(uint.or(uint.fromFloat(x), uint.shiftLeft(uint.fromFloat(y), 16)), scramble(seed)));

export const pathKey = (pixel: Uint, sample: Float): Uint => scramble(uint.add(pixel, uint.fromFloat(sample)));

export const nextBounceKey = (key: Uint): Uint => uint.add(key, Math.imul(GOLDEN_RATIO_BITS, DRAWS_PER_BOUNCE) >>> 0);

/** Where in its pixel a sample lies: a golden-ratio lattice about the middle, shifted at random if given a key. */
export function placeInPixel(sample: Float, samples: number, key?: Uint): readonly [Float, Float] {
  if (samples === 1) return [0.5, 0.5];
  const across = mul(add(sample, 0.5), 1 / samples);
  const down = add(mul(sub(sample, (samples - 1) / 2), (Math.sqrt(5) - 1) / 2), 0.5);
  if (key === undefined) return [across, fract(down)];
  return [fract(add(across, share(key, 0, 16))), fract(add(down, share(key, 16, 16)))];
}

/** The random numbers of one bounce. Those that no material reads are never computed. */
export interface Draws {
  /** Uniform over the unit sphere. */
  onSphere: Vec3;
  /** Uniform inside it, along the same direction. */
  inBall: Vec3;
  /** Uniform from 0 to 1. */
  chance: Float;
}

export function drawsFor(key: Uint): Draws {
  const [first, second, third] = [0, 1, 2].map((draw) =>
    scramble(uint.add(key, Math.imul(GOLDEN_RATIO_BITS, draw) >>> 0)),
  );
  const height = sub(mul(share(first, 0, 16), 2), 1);
  const [sin, cos] = sinCosTurns(sub(share(first, 16, 16), 0.5));
  const ring = sqrt(sub(1, square(height)));
  const onSphere: Vec3 = [mul(ring, cos), height, mul(ring, sin)];
  // The largest of three uniform numbers has the density 3r² that a ball needs, with no cube root.
  const radius = max(share(second, 0, 10), share(second, 10, 10), share(second, 20, 10));
  return { onSphere, inBall: mul(onSphere, radius), chance: share(third, 0, 23) };
}

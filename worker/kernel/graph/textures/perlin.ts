// Improved gradient noise (Perlin 2002), with a hash in place of the permutation table.
import { abs, add, choose, div, floor, ge, isFiniteFloat, max, mix, mul, polynomial } from "../../../lanes/index.ts";
import type { Float, Mask, Uint } from "../../../lanes/index.ts";
import { eachLane, fract, quad, repeat, select, square, sub, trunc, uint, variable } from "../../../lanes/index.ts";
import { lowBitsOfHash } from "./hash.ts";
import { times, type Point } from "./points.ts";
import { procedureFor } from "./variants.ts";

/** For each number of dimensions, Cycles' factor that brings the noise to about −1 to 1. */
const SCALES = [0.25, 0.6616, 0.982, 0.8344];
/** The noise repeats, so that a far point keeps some digits after the point. */
const PERIOD = 100_000;

/** From the outermost to the innermost. Corners that differ only along the last share most of their hash. */
const AXIS_ORDERS = [[0], [1, 0], [1, 2, 0], [1, 2, 0, 3]];
/** More corners at once would not fit in the registers. */
const UNROLLED_AXES = 3;

/** Negates `x` if that bit of the hash is set. */
function signedBy(hash: Uint, bit: number, x: Float): Float {
  const moved = uint.shiftLeft(hash, 31 - bit);
  const sign = bit === 0 ? moved : uint.and(moved, 0x8000_0000);
  return uint.asFloat(uint.xor(uint.bitsOf(x), sign));
}

const hasBits = (hash: Uint, mask: number, bits: number): Mask => uint.eq(uint.and(hash, mask), bits);

/** The terms of the dot product of a corner's gradient with the offset from it, before their signs are chosen. */
function termsOf(hash: Uint, offset: Point): Float[] {
  const [x, y, z, w] = offset;
  if (offset.length === 2) {
    const isAlongX = hasBits(hash, 4, 0);
    return [select(isAlongX, x, y), select(isAlongX, add(y, y), add(x, x))];
  }
  const choice = uint.and(hash, offset.length === 3 ? 15 : 31);
  const below = (limit: number, yes: Float, no: Float): Float => select(uint.lt(choice, limit), yes, no);
  if (offset.length === 3) return [below(8, x, y), below(4, y, select(hasBits(hash, 13, 12), x, z))];
  return [below(24, x, y), below(16, y, z), below(8, z, w)];
}

function rampAt(corner: Uint[], offset: Point): Float {
  const hash = lowBitsOfHash(corner);
  if (offset.length === 1) return signedBy(hash, 3, mul(add(uint.toFloat(uint.and(hash, 7)), 1), offset[0]));
  return termsOf(hash, offset).reduce<Float>((sum, term, bit) => add(sum, signedBy(hash, bit, term)), 0);
}

const fade = (t: Float): Float => mul(square(t), t, polynomial(t, [10, -15, 6]));

/** Past ten periods most coordinates are whole, where the noise is 0, so they move by half a cell. */
function wrapped(x: Float): Float {
  const rest = sub(x, mul(trunc(div(x, PERIOD)), PERIOD));
  return select(isFiniteFloat(x), add(rest, select(ge(abs(x), 10 * PERIOD), 0.5, 0)), 0);
}

function noiseAt(given: Point): Float {
  const dimensions = given.length;
  const extent = given.map((part) => abs(part)).reduce((a, b) => max(a, b));
  const point = choose(given, [[ge(extent, PERIOD), () => given.map(wrapped)]]);
  const cell = point.map((part) => uint.fromFloat(floor(part)));
  const local = point.map((part) => fract(part));
  function blend([axis, ...inner]: number[], corner: Uint[], offset: Point): Float {
    if (axis === undefined) return rampAt(corner, offset);
    const sideAt = (side: Uint): Float =>
      blend(
        inner,
        corner.with(axis, uint.add(cell[axis], side)),
        offset.with(axis, sub(local[axis], uint.toFloat(side))),
      );
    if (inner.length < UNROLLED_AXES) return mix(sideAt(0), sideAt(1), fade(local[axis]));
    const sides = variable([local[axis], local[axis]]);
    repeat(2, (side) => (sides.value = [sides.value[1], sideAt(side)]));
    return mix(sides.value[0], sides.value[1], fade(local[axis]));
  }
  return mul(blend(AXIS_ORDERS[dimensions - 1], cell, local), SCALES[dimensions - 1]);
}

const noiseIn = procedureFor((_dimensions: number, point: Point): Float => noiseAt(point));

/** From about −1 to 1. */
export const perlin = (point: Point): Float => noiseIn(point.length, point);

const fourIn = procedureFor((_dimensions: number, input: { point: Point; frequencies: Float[] }): Float[] =>
  eachLane(input, ({ point, frequencies }) => {
    const noiseOf = quad.picker(noiseAt(times(point, quad.ofFour(frequencies))));
    return frequencies.map((_, octave) => noiseOf(octave));
  }),
);

/** The noise at four frequencies. They fill a register for each ray, so the lanes of other materials cost nothing. */
export const perlinOfFour = (point: Point, frequencies: Float[]): Float[] =>
  fourIn(point.length, { point, frequencies });

// Leaves of four capsules, which are the segments of strands and the spheres of point clouds. A leaf is six quads:
//
//   x, y, z, radius, number, and then the leaf's low corner and the length of one step
//
// Each word of the first four holds 16 bits for each end. A coordinate counts steps from that corner, and a radius is the
// high half of a float. The top bits of a number are its `FLAGS`.
import type { Ray } from "../kernel/base/ray.ts";
import { abs, add, along, and, div, dot, gt, le, lengthSquared, loadFloat, loadUint } from "../lanes/index.ts";
import { loadUintQuad, loadVec3, lt, max, maxComponent, mix, mul, neg, not, or, quad } from "../lanes/index.ts";
import { safeSqrt, saturate, select, square, sub, uint, vec3, when } from "../lanes/index.ts";
import type { Buffer, Float, Mask, Uint, Vec3 } from "../lanes/index.ts";
import type { BvhMemory, LeafWriter } from "./fit.ts";
import { LINK_KINDS, MAX_BOUND, WIDTH } from "./layout.ts";
import type { TriangleSource } from "./triangles.ts";

const AT = { radii: 3 * WIDTH, numbers: 4 * WIDTH, corner: 5 * WIDTH, step: 5 * WIDTH + 3 };
export const CAPSULE_LEAF_WORDS = 6 * WIDTH;
/** A stored vertex has its radius where a triangle's has its normal. */
export const RADIUS_AT = 3;

const FLAGS = { isSeeThrough: 1 << 29, isRound: 1 << 30 };
const NUMBER_MASK = FLAGS.isSeeThrough - 1;
const MAX_STEPS = 0xffff;
/** A radius is rounded by up to this share. */
const RADIUS_ERROR = 1 / 256;
/** How far off its capsule rounding may leave a ray's origin: a share of the radius, and one of the coordinates. */
const SKIN = { ofRadius: 0.02, ofPosition: 3e-6 };

export class CapsuleLeaves implements LeafWriter {
  readonly leafWords = CAPSULE_LEAF_WORDS;
  private readonly ends = new Uint32Array(2 * WIDTH);

  constructor(
    private readonly memory: BvhMemory,
    private readonly source: TriangleSource,
  ) {}

  write(at: number, order: Uint32Array, first: number, count: number, box: Float32Array): number {
    const { ends } = this;
    const { words, floats } = this.memory;
    const { records, floats: vertices, flagsOf } = this.source;
    for (let slot = 0; slot < WIDTH; slot++) {
      const capsule = this.source.first + order[first + Math.min(slot, count - 1)];
      const { isSeeThrough, isRound } = flagsOf(records[capsule * 4 + 3]);
      const start = (ends[2 * slot] = records[capsule * 4]);
      const end = (ends[2 * slot + 1] = records[capsule * 4 + 1]);
      words[at + AT.numbers + slot] = capsule | (isSeeThrough ? FLAGS.isSeeThrough : 0) | (isRound ? FLAGS.isRound : 0);
      words[at + AT.radii + slot] =
        ((records[start + RADIUS_AT] + 0x8000) >>> 16) | ((records[end + RADIUS_AT] + 0x8000) & ~0xffff);
    }
    this.fit(box);
    const step = Math.fround(Math.max(box[3] - box[0], box[4] - box[1], box[5] - box[2], 1e-20) / (MAX_STEPS - 1));
    floats[at + AT.step] = step;
    for (let axis = 0; axis < 3; axis++) {
      const low = (floats[at + AT.corner + axis] = box[axis]);
      for (let slot = 0; slot < WIDTH; slot++) {
        const start = Math.round((vertices[ends[2 * slot] + axis] - low) / step);
        const end = Math.round((vertices[ends[2 * slot + 1] + axis] - low) / step);
        words[at + axis * WIDTH + slot] = (start & MAX_STEPS) | (end << 16);
      }
      box[axis] -= step;
      box[axis + 3] += step;
    }
    return at + LINK_KINDS.capsules;
  }

  private fit(box: Float32Array): void {
    const { floats: vertices } = this.source;
    for (let axis = 0; axis < 3; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let end = 0; end < 2 * WIDTH; end++) {
        const vertex = this.ends[end];
        const radius = vertices[vertex + RADIUS_AT] * (1 + RADIUS_ERROR);
        low = Math.min(low, vertices[vertex + axis] - radius);
        high = Math.max(high, vertices[vertex + axis] + radius);
      }
      box[axis] = low > -MAX_BOUND ? low : -MAX_BOUND;
      box[axis + 3] = high < MAX_BOUND ? high : MAX_BOUND;
    }
  }
}

/** A ray whose direction may have any length. */
export interface CapsuleRay extends Ray {
  /** The direction over its squared length, whose dot product with an offset is a distance along the ray. */
  perDistance: Vec3;
}

export const capsuleRayOf = ({ origin, direction }: Ray): CapsuleRay => ({
  origin,
  direction,
  perDistance: mul(direction, div(1, lengthSquared(direction))),
});

/** A segment as a ray sees it: its start and its run, each split into a part across the ray and a distance along it. */
interface Projected {
  start: Vec3;
  run: Vec3;
  depth: Float;
  rise: Float;
}

function projected({ direction, perDistance }: CapsuleRay, offset: Vec3, run: Vec3): Projected {
  const depth = dot(offset, perDistance);
  const rise = dot(run, perDistance);
  return { start: along(offset, direction, neg(depth)), run: along(run, direction, neg(rise)), depth, rise };
}

/** Where along a segment, from 0 to 1, it comes nearest to the origin. */
export const nearestPlace = (start: Vec3, run: Vec3): Float =>
  saturate(div(neg(dot(start, run)), max(1e-30, lengthSquared(run))));

/** The distance at which a ray enters a round capsule. The radius is taken to be the same around the hit. */
function roundDepth({ start, run, depth, rise }: Projected, radius: Float, speedSquared: Float): Float {
  const runSquared = max(1e-30, lengthSquared(run));
  const fullSquared = add(runSquared, mul(square(rise), speedSquared));
  const crossing = div(neg(dot(start, run)), runSquared);
  const chordSquared = sub(square(radius), lengthSquared(along(start, run, crossing)));
  // The ray enters the side before its nearest approach, which is further along the axis if the axis runs toward it.
  const lead = safeSqrt(div(mul(chordSquared, fullSquared), mul(runSquared, speedSquared)));
  const place = saturate(sub(crossing, div(mul(lead, rise, speedSquared), fullSquared)));
  const gapSquared = lengthSquared(along(start, run, place));
  return sub(add(depth, mul(rise, place)), safeSqrt(div(sub(square(radius), gapSquared), speedSquared)));
}

/**
 * A ribbon faces the ray, and is hit where the ray passes its axis. A ray misses any capsule that it starts in or on,
 * which is how it leaves a strand. `report` gets the closest hit between `after` and `reach`.
 */
export function intersectCapsules(
  bvh: Buffer,
  at: Uint,
  ray: CapsuleRay,
  { after, reach, forms }: { after: Float; reach: Float; forms: Record<"ribbons" | "round", boolean> },
  report: (distance: Float, capsule: Uint, isSeeThrough: Mask) => void,
): void {
  const step = loadFloat(bvh, at, AT.step);
  const corner = sub(loadVec3(bvh, at, AT.corner), ray.origin);
  const pairs = [0, 1, 2].map((axis) => loadUintQuad(bvh, at, axis * WIDTH));
  const starts = vec3((axis) => uint.toFloat(uint.and(pairs[axis], MAX_STEPS)));
  const offset = along(corner, starts, step);
  const run = mul(
    sub(
      vec3((axis) => uint.toFloat(uint.shiftRight(pairs[axis], 16))),
      starts,
    ),
    step,
  );
  const radii = loadUintQuad(bvh, at, AT.radii);
  const radiusAt = (place: Float): Float =>
    mix(uint.asFloat(uint.shiftLeft(radii, 16)), uint.asFloat(uint.and(radii, 0xffff_0000)), place);
  const segment = projected(ray, offset, run);
  const place = nearestPlace(segment.start, segment.run);
  const radius = radiusAt(place);
  const isCrossed = lt(lengthSquared(along(segment.start, segment.run, place)), square(radius));
  when(quad.any(isCrossed), () => {
    const has = (numbers: Uint, flag: number): Mask => not(uint.eq(uint.and(numbers, flag), 0));
    const isRound = forms.round && (!forms.ribbons || has(loadUintQuad(bvh, at, AT.numbers), FLAGS.isRound));
    const speedSquared = lengthSquared(ray.direction);
    const flatDepth = add(segment.depth, mul(segment.rise, place));
    const distances = select(isRound, roundDepth(segment, radius, speedSquared), flatDepth);
    // As in Cycles, a ribbon within its own width of the origin is missed too.
    const isClear = or(isRound, gt(mul(square(flatDepth), speedSquared), square(mul(radius, 2))));
    const beside = nearestPlace(offset, run);
    const skin = add(
      mul(radiusAt(beside), 1 + SKIN.ofRadius),
      add(step, mul(maxComponent(abs(ray.origin)), SKIN.ofPosition)),
    );
    const isOutside = gt(lengthSquared(along(offset, run, beside)), square(skin));
    const isHit = and(isCrossed, isClear, isOutside, gt(distances, after), le(distances, reach));
    when(quad.any(isHit), () => {
      const nearest = quad.min(select(isHit, distances, Infinity));
      const slot = quad.first(quad.bits(and(isHit, not(gt(distances, nearest)))));
      const number = loadUint(bvh, uint.add(at, slot), AT.numbers);
      report(nearest, uint.and(number, NUMBER_MASK), has(number, FLAGS.isSeeThrough));
    });
  });
}

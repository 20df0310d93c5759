// Leaves of four triangles. A leaf is ten quads: the three corners' x, then their y, then their z, then the numbers.
// The corners run anticlockwise from the front, and the top bits of a number are the triangle's layer.
import type { Ray } from "../kernel/base/ray.ts";
import { abs, add, and, cross, div, dot, ge, gt, le, loadQuad, loadUint, loadUintQuad, lt } from "../lanes/index.ts";
import { mul, not, or, quad, select, sub, uint, when } from "../lanes/index.ts";
import type { Buffer, Float, Mask, Uint, Vec3 } from "../lanes/index.ts";
import type { BvhMemory, LeafWriter } from "./fit.ts";
import { LINK_KINDS, MAX_BOUND, WIDTH } from "./layout.ts";
import { PRIMITIVE } from "./sah.ts";
import { buildTopology, type Topology } from "./topology.ts";
import { inverseDirectionOf } from "./traverse.ts";

const AXIS_WORDS = 3 * WIDTH;
const NUMBERS_AT = 3 * AXIS_WORDS;
export const TRIANGLE_LEAF_WORDS = NUMBERS_AT + WIDTH;
const LAYER_SHIFT = 30;
const NUMBER_MASK = (1 << LAYER_SHIFT) - 1;
export const MAX_LAYER = 3;

/** Triangles whose corners index `positions`. */
export interface TriangleList {
  indices: Uint32Array;
  positions: Float32Array;
  isSeeThrough: boolean;
  /** With these, they stand for capsules. */
  radii?: Float32Array;
}

function describe(
  { indices, positions, isSeeThrough, radii }: TriangleList,
  primitives: Float32Array,
  at: number,
): number {
  for (let corner = 0; corner < indices.length; corner += 3, at += PRIMITIVE.floats) {
    const first = indices[corner] * 3;
    const second = indices[corner + 1] * 3;
    const third = indices[corner + 2] * 3;
    const radius = radii ? Math.max(radii[indices[corner]], radii[indices[corner + 1]]) : 0;
    for (let axis = 0; axis < 3; axis++) {
      const low = Math.min(positions[first + axis], positions[second + axis], positions[third + axis]) - radius;
      const high = Math.max(positions[first + axis], positions[second + axis], positions[third + axis]) + radius;
      const isInRange = low > -MAX_BOUND && high < MAX_BOUND;
      primitives[at + PRIMITIVE.low + axis] = isInRange ? low : 0;
      primitives[at + PRIMITIVE.high + axis] = isInRange ? high : 0;
    }
    primitives[at + PRIMITIVE.number] = at / PRIMITIVE.floats;
    primitives[at + PRIMITIVE.group] = isSeeThrough ? -1 : 0;
  }
  return at;
}

/** Triangles are numbered through the lists in order. */
export const triangleTopology = (lists: TriangleList[]): Topology =>
  buildTopology(
    lists.reduce((sum, { indices }) => sum + indices.length / 3, 0),
    (primitives) => lists.reduce((at, list) => describe(list, primitives, at), 0),
  );

/** What the triangles of one mesh share. */
export interface MeshFlags {
  isSeeThrough: boolean;
  /** Of triangles in one plane, those of a higher layer lie on top. */
  layer: number;
  /** Whether its stored corners run clockwise from the front. */
  isMirrored: boolean;
  /** Whether its capsules are not ribbons. */
  isRound: boolean;
}

/** Where the leaves' corners come from. */
export interface TriangleSource {
  /** Four words for each triangle: its vertices' offsets in `floats`, and the number of its mesh. */
  records: Uint32Array;
  floats: Float32Array;
  first: number;
  flagsOf: (part: number) => MeshFlags;
}

export class TriangleLeaves implements LeafWriter {
  readonly leafWords = TRIANGLE_LEAF_WORDS;

  constructor(
    private readonly memory: BvhMemory,
    private readonly source: TriangleSource,
  ) {}

  write(at: number, order: Uint32Array, first: number, count: number, box: Float32Array): number {
    const { words, floats } = this.memory;
    const { records, floats: vertices, flagsOf } = this.source;
    let kind: number = LINK_KINDS.triangles;
    for (let slot = 0; slot < WIDTH; slot++) {
      const triangle = this.source.first + order[first + Math.min(slot, count - 1)];
      const { isSeeThrough, layer, isMirrored } = flagsOf(records[triangle * 4 + 3]);
      if (isSeeThrough) kind = LINK_KINDS.seeThroughTriangles;
      words[at + NUMBERS_AT + slot] = triangle | (layer << LAYER_SHIFT);
      for (let corner = 0, to = at + slot; corner < 3; corner++, to += WIDTH) {
        const from = records[triangle * 4 + (isMirrored ? 2 - corner : corner)];
        floats[to] = vertices[from];
        floats[to + AXIS_WORDS] = vertices[from + 1];
        floats[to + 2 * AXIS_WORDS] = vertices[from + 2];
      }
    }
    for (let axis = 0, from = at; axis < 3; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (const end = from + AXIS_WORDS; from < end; from += 2) {
        low = Math.min(low, Math.min(floats[from], floats[from + 1]));
        high = Math.max(high, Math.max(floats[from], floats[from + 1]));
      }
      box[axis] = low > -MAX_BOUND ? low : -MAX_BOUND;
      box[axis + 3] = high < MAX_BOUND ? high : MAX_BOUND;
    }
    return at + kind;
  }
}

/** A ray with its axes permuted so that it runs mostly along z, and the shear that makes it run exactly so. */
export interface ShearedRay {
  /** Where in a leaf each permuted axis starts. */
  axes: Uint[];
  origin: Vec3;
  shear: Vec3;
  /** The triangle that it starts on. It skips that one, and may hit another at a distance of exactly 0. */
  source?: Uint;
}

export function shearRay({ origin, direction }: Ray): ShearedRay {
  const [x, y, z] = abs(direction);
  const alongX = and(ge(x, y), ge(x, z));
  const yBeatsZ = ge(y, z);
  const permuted = <T>(pick: (mask: Mask, yes: T, no: T) => T, parts: readonly T[]): [T, T, T] =>
    [1, 2, 3].map((turn) =>
      pick(alongX, parts[turn % 3], pick(yBeatsZ, parts[(turn + 1) % 3], parts[(turn + 2) % 3])),
    ) as [T, T, T];
  const permutedDirection = permuted<Float>(select, direction);
  const inverseDepth = permuted<Float>(select, inverseDirectionOf(direction))[2];
  return {
    axes: permuted(uint.select, [0, AXIS_WORDS, 2 * AXIS_WORDS]),
    origin: permuted<Float>(select, origin),
    shear: [mul(permutedDirection[0], inverseDepth), mul(permutedDirection[1], inverseDepth), inverseDepth],
  };
}

/** A ray's depth bias, which orders coplanar triangles. */
export interface DepthOrder {
  biased(distance: Float, isBack: Mask, layer: Float): Float;
  /** Only hits whose biased distance is greater count. */
  after: Float;
  /** The true distances between which such a hit may lie. */
  unbiasedFrom: Float;
  unbiasedTo(reach: Float): Float;
}

/** By the plane equation, which gives exactly 0 where the origin lies in a triangle that is aligned with the axes. */
const volumeOf = (a: Vec3, b: Vec3, c: Vec3): Float => dot(cross(sub(c, a), sub(b, a)), a);

/**
 * The watertight test of Woop, Benthin and Wald (2013). Two triangles compute a shared edge function from the same
 * numbers, with opposite signs, so no ray passes between them. `report` gets the closest hit within reach, and of equal
 * ones the lowest number.
 */
export function intersectTriangles(
  bvh: Buffer,
  at: Uint,
  { axes, origin, shear, source }: ShearedRay,
  reach: Float,
  order: DepthOrder | undefined,
  report: (distance: Float, triangle: Uint) => void,
): void {
  const [a, b, c] = [0, 1, 2].map((corner) => {
    const [x, y, z] = axes.map((axis, part) => sub(loadQuad(bvh, uint.add(at, axis), corner * WIDTH), origin[part]));
    return { x: sub(x, mul(z, shear[0])), y: sub(y, mul(z, shear[1])), z, unsheared: [x, y, z] as Vec3 };
  });
  const edges = [
    [c, b],
    [a, c],
    [b, a],
  ].map(([from, to]) => [mul(from.x, to.y), mul(from.y, to.x)] as const);
  // Compared and not subtracted: a GPU would fuse one product into the difference, and neighbours would then disagree.
  const isCrossed = or(and(...edges.map((edge) => ge(...edge))), and(...edges.map((edge) => le(...edge))));
  const numbers = (): Uint => loadUintQuad(bvh, at, NUMBERS_AT);
  const isInside = and(isCrossed, source === undefined || not(uint.eq(uint.and(numbers(), NUMBER_MASK), source)));
  when(quad.any(isInside), () => {
    const [u, v, w] = edges.map((edge) => sub(...edge));
    const scale = div(shear[2], add(u, v, w));
    const volume =
      source === undefined
        ? add(mul(u, a.z), mul(v, b.z), mul(w, c.z))
        : volumeOf(a.unsheared, b.unsheared, c.unsheared);
    const unbiased = mul(volume, scale);
    const isAhead = source === undefined ? gt(unbiased, 0) : ge(unbiased, 0);
    const layers = (): Float => uint.toFloat(uint.shiftRight(numbers(), LAYER_SHIFT));
    const distances = order?.biased(unbiased, lt(scale, 0), layers()) ?? unbiased;
    const isHit = and(isInside, isAhead, !order || gt(distances, order.after), le(distances, reach));
    when(quad.any(isHit), () => {
      const nearest = quad.min(select(isHit, distances, Infinity));
      const isNearest = and(isHit, not(gt(distances, nearest)));
      const slot = quad.first(quad.bits(isNearest));
      report(nearest, uint.and(loadUint(bvh, uint.add(at, slot), NUMBERS_AT), NUMBER_MASK));
    });
  });
}

// Adaptive subdivision. Each pass halves every edge that is too long. Whether an edge is split depends only on its own
// two ends, so triangles that share it agree, and no crack opens.
import type { Mesh } from "../../../src/scene/geometry/mesh.ts";

/** Takes the places of an edge's two ends in `positions`. It must not depend on their order. */
export type IsTooLong = (positions: Float32Array, from: number, to: number) => boolean;

const MAX_PASSES = 12;
const NOT_SPLIT = -1;

/** The new vertex in the middle of each edge that a pass splits. */
class Midpoints {
  /** Two for each new vertex. */
  readonly ends: Uint32Array;
  count = 0;
  /** A hash table with open addressing, of numbers from 1. */
  private readonly slots: Uint32Array;

  constructor(
    maxEdges: number,
    private readonly firstVertex: number,
  ) {
    this.ends = new Uint32Array(2 * maxEdges);
    this.slots = new Uint32Array(1 << (32 - Math.clz32(maxEdges)));
  }

  between(a: number, b: number): number {
    const { ends, slots } = this;
    const low = Math.min(a, b);
    const high = Math.max(a, b);
    const mask = slots.length - 1;
    let slot = (Math.imul(low, 0x9e37_79b1) + high) & mask;
    while (slots[slot] !== 0 && (ends[2 * slots[slot] - 2] !== low || ends[2 * slots[slot] - 1] !== high))
      slot = (slot + 1) & mask;
    if (slots[slot] === 0) {
      ends[2 * this.count] = low;
      ends[2 * this.count + 1] = high;
      slots[slot] = ++this.count;
    }
    return this.firstVertex + slots[slot] - 1;
  }
}

/** A copy with a row for each midpoint. */
function withMidpoints(values: Float32Array, vertices: number, { ends, count }: Midpoints): Float32Array {
  const width = values.length / vertices;
  const result = new Float32Array((vertices + count) * width);
  result.set(values);
  for (let midpoint = 0, to = values.length; midpoint < count; midpoint++) {
    const first = ends[2 * midpoint] * width;
    const second = ends[2 * midpoint + 1] * width;
    for (let part = 0; part < width; part++) result[to++] = (values[first + part] + values[second + part]) / 2;
  }
  return result;
}

function withVertices(mesh: Mesh, midpoints: Midpoints): Mesh {
  const vertices = mesh.positions.length / 3;
  const grown = <Arrays extends object>(arrays: Arrays): Arrays =>
    Object.fromEntries(
      Object.entries(arrays).map(([key, part]: [string, unknown]) => [
        key,
        part instanceof Float32Array ? withMidpoints(part, vertices, midpoints) : part,
      ]),
    ) as Arrays;
  return { ...grown(mesh), targets: mesh.targets?.map(grown), attributes: mesh.attributes?.map(grown) };
}

/** Cuts one corner off each triangle for each edge that is split. `middles` has each edge's midpoint. */
function splitTriangles(indices: Uint32Array, middles: Int32Array, splits: number): Uint32Array {
  const result = new Uint32Array(indices.length + 3 * splits);
  let to = 0;
  function emit(a: number, b: number, c: number): void {
    result[to++] = a;
    result[to++] = b;
    result[to++] = c;
  }
  for (let at = 0; at < indices.length; at += 3) {
    // Start at an edge that is split and follows one that is not, if there is one.
    let turn = 0;
    while (turn < 2 && !(middles[at + turn] !== NOT_SPLIT && middles[at + ((turn + 2) % 3)] === NOT_SPLIT)) turn++;
    const second = at + ((turn + 1) % 3);
    const third = at + ((turn + 2) % 3);
    const a = indices[at + turn];
    const b = indices[second];
    const c = indices[third];
    const ab = middles[at + turn];
    const bc = middles[second];
    const ca = middles[third];
    if (ab === NOT_SPLIT) emit(a, b, c);
    else if (bc === NOT_SPLIT) {
      emit(a, ab, c);
      emit(ab, b, c);
    } else {
      emit(ab, b, bc);
      emit(a, ab, ca === NOT_SPLIT ? bc : ca);
      emit(ca === NOT_SPLIT ? a : ca, bc, c);
      if (ca !== NOT_SPLIT) emit(ab, bc, ca);
    }
  }
  return result;
}

/** It stops before the pass that would give more than `maxTriangles`. The mesh must have no skin. */
export function dice(given: Mesh, isTooLong: IsTooLong, maxTriangles: number): Mesh {
  let mesh = given;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const { indices, positions } = mesh;
    const endOf = (edge: number): number => indices[edge % 3 === 2 ? edge - 2 : edge + 1];
    const middles = new Int32Array(indices.length).fill(NOT_SPLIT);
    let splits = 0;
    for (let edge = 0; edge < indices.length; edge++) {
      if (isTooLong(positions, 3 * indices[edge], 3 * endOf(edge))) middles[edge] = ++splits;
    }
    if (splits === 0 || indices.length / 3 + splits > maxTriangles) break;
    const midpoints = new Midpoints(splits, positions.length / 3);
    for (let edge = 0; edge < indices.length; edge++) {
      if (middles[edge] !== NOT_SPLIT) middles[edge] = midpoints.between(indices[edge], endOf(edge));
    }
    mesh = { ...withVertices(mesh, midpoints), indices: splitTriangles(indices, middles, splits) };
  }
  return mesh;
}

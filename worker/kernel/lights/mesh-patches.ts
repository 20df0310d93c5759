// Splits an emissive mesh into patches, each of which the light tree treats as one light.
import type { Mesh } from "../../../src/scene/geometry/mesh.ts";
import type { DecodedImage } from "../../../src/scene/images/image.ts";
import { cross, dot, length, minus, plus, times, type Vector } from "../../../src/scene/maths.ts";
import type { ImageMap } from "../../../src/scene/schema/images.ts";
import type { Posed } from "../../../src/scene/schema/values.ts";
import { LINEAR_OF_BYTE } from "../textures/mipmap.ts";

/** Consecutive triangles, in the mesh's own space. */
export interface Patch {
  first: number;
  count: number;
  center: Vector;
  radius: number;
  /** Their area, each times the brightness of its part of the map. */
  weight: number;
  /** Two directions in its plane, if it is flat and keeps its shape. */
  plane?: [Vector, Vector];
}

/** Four floats for each triangle. The first two are an alias table over its patch, and `pmf` is within that patch. */
export const ALIAS_ROW = { threshold: 0, alias: 1, pmf: 2, patch: 3, words: 4 } as const;

/** The barycentrics at which a triangle's emission map is read. */
const TAPS = [
  [1 / 3, 1 / 3],
  [1 / 6, 1 / 6],
  [2 / 3, 1 / 6],
  [1 / 6, 2 / 3],
];
/** The taps can miss a bright spot, so every triangle gets this much of the map's mean. */
const MIN_FRACTION_OF_MEAN = 0.1;
/** Relative to a patch's radius. */
const MAX_FLAT_HEIGHT = 1e-5;

const cornerOf = ({ indices, positions }: Mesh, corner: number): Vector => {
  const at = indices[corner] * 3;
  return [positions[at], positions[at + 1], positions[at + 2]];
};

/** An estimate is enough, since it only steers sampling. */
function brightnessIn(
  mesh: Mesh,
  map: Posed<ImageMap>,
  { rgba, width, height }: DecodedImage,
): (triangle: number) => number {
  const { srgb } = LINEAR_OF_BYTE;
  const texel = (at: number): number => (srgb[rgba[at * 4]] + srgb[rgba[at * 4 + 1]] + srgb[rgba[at * 4 + 2]]) / 3;
  let mean = 1e-9;
  for (let at = 0; at < width * height; at++) mean += texel(at) / (width * height);
  const uvs = map.uvSet === 1 ? mesh.uv1 : mesh.uv0;
  if (!uvs || map.rotate !== 0 || [...map.scale, ...map.offset].some(Number.isNaN)) return () => mean;
  const { indices } = mesh;
  const texelAlong = (part: number, size: number, triangle: number, tap: number[]): number => {
    const first = uvs[indices[triangle * 3] * 2 + part];
    const second = uvs[indices[triangle * 3 + 1] * 2 + part];
    const third = uvs[indices[triangle * 3 + 2] * 2 + part];
    const coordinate =
      (first + (second - first) * tap[0] + (third - first) * tap[1]) * map.scale[part] + map.offset[part];
    return Math.min(size - 1, Math.floor((coordinate - Math.floor(coordinate)) * size)) || 0;
  };
  return (triangle) => {
    let sum = 0;
    for (const tap of TAPS)
      sum += texel(texelAlong(1, height, triangle, tap) * width + texelAlong(0, width, triangle, tap));
    return sum / TAPS.length + MIN_FRACTION_OF_MEAN * mean;
  };
}

/** A new patch starts where a triangle lies more than `gap` times the patch's size away from it. */
function cluster(mesh: Mesh, gap: number, maxPatches: number): Omit<Patch, "weight">[] {
  const { indices, positions } = mesh;
  const boxes: { first: number; low: Vector; high: Vector }[] = [];
  const count = indices.length / 3;
  const low: Vector = [0, 0, 0];
  const high: Vector = [0, 0, 0];
  for (let triangle = 0; triangle < count && boxes.length <= maxPatches; triangle++) {
    const last = boxes.at(-1);
    let apart = -Infinity;
    for (let axis = 0; axis < 3; axis++) {
      const first = positions[indices[triangle * 3] * 3 + axis];
      const second = positions[indices[triangle * 3 + 1] * 3 + axis];
      const third = positions[indices[triangle * 3 + 2] * 3 + axis];
      low[axis] = Math.min(first, second, third);
      high[axis] = Math.max(first, second, third);
      if (last) apart = Math.max(apart, low[axis] - last.high[axis], last.low[axis] - high[axis]);
    }
    if (!last || (apart > 0 && apart > gap * length(minus(last.high, last.low)))) {
      boxes.push({ first: triangle, low: [...low], high: [...high] });
      continue;
    }
    for (let axis = 0; axis < 3; axis++) {
      last.low[axis] = Math.min(last.low[axis], low[axis]);
      last.high[axis] = Math.max(last.high[axis], high[axis]);
    }
  }
  if (boxes.length > maxPatches) return cluster(mesh, gap < 100 ? gap * 4 : NaN, maxPatches);
  return boxes.map(({ first, low, high }, index) => ({
    first,
    count: (boxes.at(index + 1)?.first ?? count) - first,
    center: times(plus(low, high), 0.5),
    radius: length(minus(high, low)) / 2,
  }));
}

function sidesOf(mesh: Mesh, triangle: number): [Vector, Vector] {
  const [first, second, third] = [0, 1, 2].map((corner) => cornerOf(mesh, triangle * 3 + corner));
  return [minus(second, first), minus(third, first)];
}

function planeOf(mesh: Mesh, { first, count, center, radius }: Omit<Patch, "weight">): Patch["plane"] {
  if (mesh.skin ?? mesh.targets) return undefined;
  const sides = sidesOf(mesh, first);
  const normal = cross(...sides);
  for (let corner = first * 3; corner < (first + count) * 3; corner++) {
    const height = Math.abs(dot(minus(cornerOf(mesh, corner), center), normal));
    if (!(height < MAX_FLAT_HEIGHT * radius * length(normal))) return undefined;
  }
  return sides;
}

/** Vose's method: each triangle with less than the mean probability is paired with one that has more. */
function fillAliases(aliasTable: Float32Array, { first, count }: Patch): void {
  const rowAt = (at: number): number => (first + at) * ALIAS_ROW.words;
  const scaled = Float64Array.from({ length: count }, (_, at) => aliasTable[rowAt(at) + ALIAS_ROW.pmf] * count);
  const pair = (at: number, threshold: number, alias: number): void =>
    aliasTable.set([threshold, first + alias], rowAt(at));
  const small: number[] = [];
  const large: number[] = [];
  scaled.forEach((size, at) => {
    (size < 1 ? small : large).push(at);
    pair(at, 1, at);
  });
  while (small.length > 0 && large.length > 0) {
    const under = small.pop()!;
    const over = large.at(-1)!;
    pair(under, scaled[under], over);
    scaled[over] -= 1 - scaled[under];
    if (scaled[over] < 1) small.push(large.pop()!);
  }
}

export function splitIntoPatches(
  mesh: Mesh,
  maxPatches: number,
  map?: Posed<ImageMap>,
  image?: DecodedImage,
): { patches: Patch[]; aliasTable: Float32Array } {
  const brightness = map && image ? brightnessIn(mesh, map, image) : () => 1;
  const weights = Float64Array.from(
    { length: mesh.indices.length / 3 },
    (_, triangle) => (length(cross(...sidesOf(mesh, triangle))) / 2) * brightness(triangle),
  );
  const aliasTable = new Float32Array(weights.length * ALIAS_ROW.words);
  const patches = cluster(mesh, 0.25, maxPatches).map((range, index) => {
    const own = weights.subarray(range.first, range.first + range.count);
    const patch = { ...range, weight: own.reduce((sum, weight) => sum + weight), plane: planeOf(mesh, range) };
    own.forEach((weight, at) =>
      aliasTable.set([weight / patch.weight || 0, index], (patch.first + at) * ALIAS_ROW.words + ALIAS_ROW.pmf),
    );
    fillAliases(aliasTable, patch);
    return patch;
  });
  return { patches, aliasTable };
}

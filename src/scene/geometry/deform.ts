// Transforms a mesh's vertices to world space: morph targets first, then skinning or the mesh's own transform.
import { determinant, longestAxis, type Affine } from "../affine.ts";
import type { Mesh } from "./mesh.ts";

/** Normals and tangents are not normalised. A mirroring transform flips the tangents' handedness. */
export type Vertices = Pick<Mesh, "positions" | "normals" | "tangents"> & { radii?: Float32Array };

export interface Deformation {
  toWorld: Affine;
  joints?: Affine[];
  weights?: readonly number[];
}

type Skin = NonNullable<Mesh["skin"]>;

const MATRIX_SIZE = 12;
const ROOT_STEPS = 40;

function morphed(
  mesh: Mesh,
  name: Exclude<keyof Vertices, "radii">,
  weights: readonly number[],
): Float32Array | undefined {
  const result = mesh[name]?.slice();
  if (!result) return undefined;
  const width = name === "tangents" ? 4 : 3;
  mesh.targets?.forEach(({ [name]: offsets }, target) => {
    const weight = weights[target];
    if (!offsets || !weight) return;
    for (let from = 0, to = 0; from < offsets.length; from += 3, to += width) {
      for (let axis = 0; axis < 3; axis++) result[to + axis] += offsets[from + axis] * weight;
    }
  });
  return result;
}

/**
 * Linear blend skinning. A joint that the skin lacks has no weight, and a vertex with no weight follows the first
 * joint.
 */
function blendJoints(
  matrix: Float64Array,
  palette: Float64Array,
  { joints, weights }: Skin,
  from: number,
  count: number,
): void {
  // Separate variables stay in registers, which is several times as fast as an array.
  let total = 0;
  let xx = 0;
  let xy = 0;
  let xz = 0;
  let yx = 0;
  let yy = 0;
  let yz = 0;
  let zx = 0;
  let zy = 0;
  let zz = 0;
  let x = 0;
  let y = 0;
  let z = 0;
  for (let at = from; at < from + count; at++) {
    const weight = weights[at];
    const start = joints[at] * MATRIX_SIZE;
    if (!(weight > 0) || start >= palette.length) continue;
    total += weight;
    xx += palette[start] * weight;
    xy += palette[start + 1] * weight;
    xz += palette[start + 2] * weight;
    yx += palette[start + 3] * weight;
    yy += palette[start + 4] * weight;
    yz += palette[start + 5] * weight;
    zx += palette[start + 6] * weight;
    zy += palette[start + 7] * weight;
    zz += palette[start + 8] * weight;
    x += palette[start + 9] * weight;
    y += palette[start + 10] * weight;
    z += palette[start + 11] * weight;
  }
  if (total === 0) return matrix.set(palette.subarray(0, MATRIX_SIZE));
  matrix[0] = xx;
  matrix[1] = xy;
  matrix[2] = xz;
  matrix[3] = yx;
  matrix[4] = yy;
  matrix[5] = yz;
  matrix[6] = zx;
  matrix[7] = zy;
  matrix[8] = zz;
  matrix[9] = x;
  matrix[10] = y;
  matrix[11] = z;
  if (total !== 1) for (let part = 0; part < MATRIX_SIZE; part++) matrix[part] /= total;
}

/** Sets one column of `cofactors` to the cross product of two of `m`. */
function crossColumns(m: Float64Array, a: number, b: number, cofactors: Float64Array, to: number): void {
  cofactors[to] = m[a + 1] * m[b + 2] - m[a + 2] * m[b + 1];
  cofactors[to + 1] = m[a + 2] * m[b] - m[a] * m[b + 2];
  cofactors[to + 2] = m[a] * m[b + 1] - m[a + 1] * m[b];
}

/** Fills `cofactors` with the inverse transpose times |determinant|, and returns the determinant's sign. */
function findCofactors(m: Float64Array, cofactors: Float64Array): number {
  crossColumns(m, 3, 6, cofactors, 0);
  crossColumns(m, 6, 0, cofactors, 3);
  crossColumns(m, 0, 3, cofactors, 6);
  if (!(m[0] * cofactors[0] + m[1] * cofactors[1] + m[2] * cofactors[2] < 0)) return 1;
  for (let part = 0; part < 9; part++) cofactors[part] *= -1;
  return -1;
}

function transformVector(m: Float64Array, vectors: Float32Array, at: number, isPoint: boolean): void {
  const x = vectors[at];
  const y = vectors[at + 1];
  const z = vectors[at + 2];
  vectors[at] = m[0] * x + m[3] * y + m[6] * z + (isPoint ? m[9] : 0);
  vectors[at + 1] = m[1] * x + m[4] * y + m[7] * z + (isPoint ? m[10] : 0);
  vectors[at + 2] = m[2] * x + m[5] * y + m[8] * z + (isPoint ? m[11] : 0);
}

function paletteOf(transforms: Affine[]): Float64Array {
  const palette = new Float64Array(MATRIX_SIZE * transforms.length);
  transforms.forEach(({ axes, origin }, at) =>
    [...axes, origin].forEach((column, place) => palette.set(column, MATRIX_SIZE * at + 3 * place)),
  );
  return palette;
}

/** In place. */
function transform({ positions, normals, tangents }: Vertices, palette: Float64Array, skin?: Skin): void {
  const matrix = palette.slice(0, MATRIX_SIZE);
  const cofactors = new Float64Array(9);
  const count = positions.length / 3;
  const influences = skin ? skin.joints.length / count : 0;
  for (let vertex = 0, handedness = 1; vertex < count; vertex++) {
    if (skin) blendJoints(matrix, palette, skin, vertex * influences, influences);
    if (skin || vertex === 0) handedness = findCofactors(matrix, cofactors);
    transformVector(matrix, positions, vertex * 3, true);
    if (normals) transformVector(cofactors, normals, vertex * 3, false);
    if (!tangents) continue;
    transformVector(matrix, tangents, vertex * 4, false);
    tangents[vertex * 4 + 3] *= handedness;
  }
}

/** The cube root of its determinant, by Newton's method, which every engine rounds alike. */
function meanScaleOf(transform: Affine): number {
  const volume = Math.abs(determinant(transform));
  let scale = longestAxis(transform);
  for (let step = 0; step < ROOT_STEPS && scale > 0; step++) scale = (2 * scale + volume / (scale * scale)) / 3;
  return scale;
}

export function deform(mesh: Mesh, { toWorld, joints, weights = [] }: Deformation): Vertices {
  const positions = morphed(mesh, "positions", weights)!;
  const vertices = {
    positions,
    normals: morphed(mesh, "normals", weights),
    tangents: morphed(mesh, "tangents", weights),
  };
  const skin = joints?.length ? mesh.skin : undefined;
  const transforms = skin ? joints! : [toWorld];
  transform(vertices, paletteOf(transforms), skin);
  const scale = mesh.capsules ? meanScaleOf(transforms[0]) : 1;
  return { ...vertices, radii: mesh.capsules?.radii.map((radius) => radius * scale) };
}

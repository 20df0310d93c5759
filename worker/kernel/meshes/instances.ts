// An instance's leaf holds the rows of its world-to-object matrix, its origin, its BVH's root and its first mesh.
import { determinant, inverseRows, type Affine } from "../../../src/scene/affine.ts";
import { cross, length, times, type Vector } from "../../../src/scene/maths.ts";
import type { BvhMemory } from "../../accel/fit.ts";
import { loadUint, loadVec3, type Buffer, type Uint, type Vec3 } from "../../lanes/index.ts";
import type { Ray } from "../base/ray.ts";
import { localRay } from "../base/shape.ts";

const LEAF = { rows: 0, origin: 9, root: 12, firstMesh: 13 };
export const INSTANCE_LEAF_WORDS = 16;
export const TRANSFORM_FLOATS = 12;
/** Relative to the coordinates that went into a box. */
const BOX_PADDING = 2e-6;

export interface Instance {
  toWorld: Affine;
  root: number;
  firstMesh: number;
}

/** A mesh that is scaled to zero along an axis is still visible, so that axis gets a tiny length. */
export function invertible(affine: Affine): Affine {
  if (determinant(affine) !== 0) return affine;
  const axes = affine.axes.map((axis, index) => {
    const normal = cross(affine.axes[(index + 1) % 3], affine.axes[(index + 2) % 3]);
    return length(axis) > 0 ? axis : times(normal, 1e-7 / Math.sqrt(length(normal)));
  });
  return { ...affine, axes: axes as Affine["axes"] };
}

/** Whether a transform and its inverse both fit in 32 bits. */
export function isTraceable(toWorld: Affine): boolean {
  const fits = (vector: Vector): boolean => Number.isFinite(Math.fround(length(vector)));
  return fits(toWorld.origin) && toWorld.axes.every(fits) && inverseRows(invertible(toWorld)).every(fits);
}

export const flatTransform = ({ axes: [x, y, z], origin }: Affine): number[] => [...x, ...y, ...z, ...origin];

/** Sets `box` to a mesh's box in world space, padded for rounding. The flat transform starts at `transforms[at]`. */
export function fitInstanceBox(
  transforms: ArrayLike<number>,
  at: number,
  local: Float32Array,
  box: Float32Array | number[],
): void {
  let magnitude = 0;
  for (let part = 0; part < 3; part++) {
    const origin = transforms[at + 9 + part];
    let low = origin;
    let high = origin;
    for (let axis = 0; axis < 3; axis++) {
      const scale = transforms[at + 3 * axis + part];
      low += Math.min(scale * local[axis], scale * local[axis + 3]);
      high += Math.max(scale * local[axis], scale * local[axis + 3]);
    }
    box[part] = low;
    box[part + 3] = high;
    magnitude += Math.max(-low, high) + Math.abs(origin);
  }
  for (let part = 0; part < 3; part++) {
    box[part] -= BOX_PADDING * magnitude;
    box[part + 3] += BOX_PADDING * magnitude;
  }
}

export function writeInstance({ words, floats }: BvhMemory, at: number, { toWorld, root, firstMesh }: Instance): void {
  const rows = inverseRows(invertible(toWorld));
  for (let part = 0; part < 3; part++) {
    for (let row = 0; row < 3; row++) floats[at + LEAF.rows + row * 3 + part] = rows[row][part];
    floats[at + LEAF.origin + part] = toWorld.origin[part];
  }
  words[at + LEAF.root] = root;
  words[at + LEAF.firstMesh] = firstMesh;
}

export function enterInstance(bvh: Buffer, at: Uint, ray: Ray): { ray: Ray; root: Uint; firstMesh: Uint } {
  const vector = (offset: number): Vec3 => loadVec3(bvh, at, offset);
  const [toLocalX, toLocalY, toLocalZ] = [0, 3, 6].map((row) => vector(LEAF.rows + row));
  return {
    ray: localRay(ray, { toLocalX, toLocalY, toLocalZ, origin: vector(LEAF.origin), radiusSquared: 0 }),
    root: loadUint(bvh, at, LEAF.root),
    firstMesh: loadUint(bvh, at, LEAF.firstMesh),
  };
}

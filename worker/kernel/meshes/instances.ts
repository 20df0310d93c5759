// An instance's leaf holds the rows of its world-to-object matrix, its origin, its BVH's root and its first mesh.
import { determinant, inverseRows, mapPoint, type Affine } from "../../../src/scene/affine.ts";
import { cross, length, times, type Vector } from "../../../src/scene/maths.ts";
import type { BvhMemory } from "../../accel/fit.ts";
import { loadUint, loadVec3, type Buffer, type Uint, type Vec3 } from "../../lanes/index.ts";
import type { Ray } from "../base/ray.ts";
import { localRay } from "../base/shape.ts";

const LEAF = { rows: 0, origin: 9, root: 12, firstMesh: 13 };
export const INSTANCE_LEAF_WORDS = 16;

export interface Placement {
  toWorld: Affine;
  /** The rows of the world-to-object matrix. It is absent if they do not fit in 32 bits. */
  toLocal?: readonly Vector[];
}

export interface Instance {
  placement: Placement;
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

export function placementOf(toWorld: Affine): Placement {
  const rows = inverseRows(invertible(toWorld));
  return { toWorld, toLocal: rows.every((row) => Number.isFinite(Math.fround(length(row)))) ? rows : undefined };
}

/** A mesh's box in world space, padded for rounding. It is NaN if the transform has no inverse. */
export function boxOfInstance({ toWorld, toLocal }: Placement, local: Float32Array): number[] {
  const center = mapPoint(toWorld, [(local[0] + local[3]) / 2, (local[1] + local[4]) / 2, (local[2] + local[5]) / 2]);
  const half: Vector = [0, 0, 0];
  for (let axis = 0; axis < 3; axis++) {
    const halfSize = (local[axis + 3] - local[axis]) / 2;
    for (let part = 0; part < 3; part++) half[part] += Math.abs(toWorld.axes[axis][part]) * halfSize;
  }
  const padding = toLocal ? 2e-6 * (length(half) + length(center) + length(toWorld.origin)) : NaN;
  const x = half[0] + padding;
  const y = half[1] + padding;
  const z = half[2] + padding;
  return [center[0] - x, center[1] - y, center[2] - z, center[0] + x, center[1] + y, center[2] + z];
}

export function writeInstance({ words, floats }: BvhMemory, at: number, instance: Instance): void {
  const { toWorld, toLocal } = instance.placement;
  for (let part = 0; part < 3; part++) {
    for (let row = 0; row < 3; row++) floats[at + LEAF.rows + row * 3 + part] = toLocal![row][part];
    floats[at + LEAF.origin + part] = toWorld.origin[part];
  }
  words[at + LEAF.root] = instance.root;
  words[at + LEAF.firstMesh] = instance.firstMesh;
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

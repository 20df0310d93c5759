import earcut from "earcut";
import type { Vector } from "../../scene/maths.ts";

/** Newell's normal, which is twice the area long and right for concave polygons. `corners` index `positions`. */
export function polygonNormal(positions: Float64Array, corners: Int32Array, count: number, normal: Vector): void {
  normal[0] = normal[1] = normal[2] = 0;
  for (let corner = 0, a = corners[count - 1] * 3; corner < count; corner++) {
    const b = corners[corner] * 3;
    normal[0] += (positions[a + 1] - positions[b + 1]) * (positions[a + 2] + positions[b + 2]);
    normal[1] += (positions[a + 2] - positions[b + 2]) * (positions[a] + positions[b]);
    normal[2] += (positions[a] - positions[b]) * (positions[a + 1] + positions[b + 1]);
    a = b;
  }
}

/** Triples of corner numbers, or nothing if a fan from the first corner will do. */
export function concaveTriangles(
  positions: Float64Array,
  corners: Int32Array,
  count: number,
  normal: Vector,
): number[] | undefined {
  const x = Math.abs(normal[0]);
  const y = Math.abs(normal[1]);
  const z = Math.abs(normal[2]);
  const axis = x > y && x > z ? 0 : y > z ? 1 : 2;
  // Seen along its largest axis, with these two the polygon runs anticlockwise.
  const u = (axis + (normal[axis] < 0 ? 2 : 1)) % 3;
  const v = 3 - axis - u;
  const first = corners[0] * 3;
  let isFan = true;
  for (let corner = 2; corner < count && isFan; corner++) {
    const b = corners[corner - 1] * 3;
    const c = corners[corner] * 3;
    isFan =
      (positions[b + u] - positions[first + u]) * (positions[c + v] - positions[first + v]) >=
      (positions[b + v] - positions[first + v]) * (positions[c + u] - positions[first + u]);
  }
  if (isFan) return undefined;
  return earcut(Array.from(corners.subarray(0, count)).flatMap((at) => [positions[at * 3 + u], positions[at * 3 + v]]));
}

import { cosDegrees, cross, dot, length, plus, sinDegrees, times, type Vector } from "./maths.ts";

/** Where the three axes and the origin land. The origin stays apart, so that moving it touches nothing else. */
export interface Affine {
  axes: [Vector, Vector, Vector];
  origin: Vector;
}

export const scaling = ([x, y, z]: Vector): Affine => ({
  axes: [
    [x, 0, 0],
    [0, y, 0],
    [0, 0, z],
  ],
  origin: [0, 0, 0],
});

export const IDENTITY = scaling([1, 1, 1]);

export function rotation(axis: number, degrees: number): Affine {
  const turned = scaling([1, 1, 1]);
  const [first, second] = [(axis + 1) % 3, (axis + 2) % 3];
  turned.axes[first][first] = turned.axes[second][second] = cosDegrees(degrees);
  turned.axes[first][second] = sinDegrees(degrees);
  turned.axes[second][first] = 0 - sinDegrees(degrees);
  return turned;
}

/** A zero wins even over NaN, so that an unknown (animated) part spreads only to where it really counts. */
const product = (a: number, b: number): number => (a === 0 || b === 0 ? 0 : a * b);

export const mapDirection = ({ axes: [x, y, z] }: Affine, direction: Vector): Vector => [
  product(x[0], direction[0]) + product(y[0], direction[1]) + product(z[0], direction[2]),
  product(x[1], direction[0]) + product(y[1], direction[1]) + product(z[1], direction[2]),
  product(x[2], direction[0]) + product(y[2], direction[1]) + product(z[2], direction[2]),
];

export const mapPoint = (affine: Affine, point: Vector): Vector => plus(mapDirection(affine, point), affine.origin);

/** Applies `inner`, then `outer`. */
export const compose = (outer: Affine, { axes, origin }: Affine): Affine => ({
  axes: [mapDirection(outer, axes[0]), mapDirection(outer, axes[1]), mapDirection(outer, axes[2])],
  origin: mapPoint(outer, origin),
});

/** The rows of the inverse of the linear part. A flattened transform gives rows that are not finite. */
export function inverseRows({ axes: [x, y, z] }: Affine): [Vector, Vector, Vector] {
  const factor = 1 / dot(x, cross(y, z));
  return [times(cross(y, z), factor), times(cross(z, x), factor), times(cross(x, y), factor)];
}

/** Whether spheres stay spheres. */
export function isSimilarity({ axes }: Affine): boolean {
  const tolerance = 1e-9 * dot(axes[0], axes[0]);
  return axes.every((axis, index) => {
    const next = axes[(index + 1) % 3];
    return Math.abs(dot(axis, next)) <= tolerance && Math.abs(dot(axis, axis) - dot(next, next)) <= tolerance;
  });
}

export const longestAxis = ({ axes }: Affine): number => Math.max(length(axes[0]), length(axes[1]), length(axes[2]));

// Turns a survey of a medium into the longest step that ray marching may take from each cell of its box.
import { STEP_DEPTH } from "./marching.ts";

/** The survey has this many samples along each side of a cell. */
export const SAMPLES_PER_SIDE = 2;
/** Steps, as shares of the box's size. Space that seems empty is still sampled, since a survey can miss thin wisps. */
const STEP = { inEmptySpace: 1 / 2, longest: 1 / 8, shortest: 1 / 512 };

/**
 * Along one axis, lets each cell's step reach up to a cell with a shorter one, or be as short as that. Doing so for all
 * three gives a distance transform, by the Chebyshev metric.
 */
function limitAlong(steps: Float32Array, side: number, stride: number, cellLength: number): Float32Array {
  return steps.map((own, cell) => {
    const place = Math.floor(cell / stride) % side;
    let step = own;
    for (let away = 1; away < side && (away - 1) * cellLength < step; away++) {
      const before = place >= away ? steps[cell - away * stride] : Infinity;
      const after = place + away < side ? steps[cell + away * stride] : Infinity;
      step = Math.min(step, Math.max((away - 1) * cellLength, Math.min(before, after)));
    }
    return step;
  });
}

/**
 * `densities` has each cell's greatest extinction, x first, which is above 0 wherever the medium emits. `lengths` are
 * those of the box's edges in the world. A step is negative if it crosses only empty cells.
 */
export function stepLengths(densities: Float32Array, side: number, lengths: number[]): Float32Array {
  const size = Math.sqrt(lengths.reduce((sum, length) => sum + length * length, 0) / 3);
  const own = densities.map((density) =>
    density > 0
      ? Math.max(STEP.shortest * size, Math.min(STEP.longest * size, STEP_DEPTH / density))
      : STEP.inEmptySpace * size,
  );
  const strides = [1, side, side * side];
  const limited = strides.reduce<Float32Array>(
    (steps, stride, axis) => limitAlong(steps, side, stride, lengths[axis] / side),
    own,
  );
  const cellLength = Math.min(...lengths) / side;
  return limited.map((step, cell) => (densities[cell] === 0 && step >= cellLength ? -step : step));
}

// Writes grid files from dense grids. Each has a `name`, a `size`, the matrix `toVoxels`, and `width` numbers for each
// sample in `values`, x first.
import { BRICK, MAX_SAMPLE } from "../../src/scene/geometry/grids.ts";
import { joinWords, wordsOfText } from "../../src/scene/geometry/words.ts";

/** Undefined if all of its values are 0. `corner` is in the dense grid's voxels. */
function brickAt(corner, { size, width, values }, quantise) {
  const samples = new Uint16Array(2 * width * BRICK.words).fill(quantise(0));
  const [[x0, x1], [y0, y1], [z0, z1]] = corner.map((from, axis) => [
    Math.max(0, from),
    Math.min(size[axis], from + BRICK.side),
  ]);
  let isEmpty = true;
  for (let z = z0; z < z1; z++) {
    for (let y = y0; y < y1; y++) {
      const row = 2 * BRICK.rowWords * (y - corner[1] + BRICK.side * (z - corner[2])) - corner[0];
      for (let at = x0 * width; at < x1 * width; at++) {
        const value = values[(y + z * size[1]) * size[0] * width + at];
        samples[row + Math.floor(at / width) + 2 * BRICK.words * (at % width)] = quantise(value);
        isEmpty &&= value === 0;
      }
    }
  }
  return isEmpty ? undefined : new Uint32Array(samples.buffer);
}

function wordsOfGrid(grid) {
  const { name, width, size, values } = grid;
  const low = values.reduce((least, value) => Math.min(least, value), 0);
  const high = values.reduce((most, value) => Math.max(most, value), 0);
  const quantise = (value) => Math.round(((value - low) / (high - low || 1)) * MAX_SAMPLE);
  // The bricks start one voxel early, where the values rise from 0.
  const bricks = size.map((samples) => Math.ceil((samples + 1) / BRICK.cells));
  const toVoxels = grid.toVoxels.map((part, at) => (at % 4 === 3 ? part + 1 : part));
  const stored = [];
  const index = new Uint32Array(bricks[0] * bricks[1] * bricks[2]).map((_, at) => {
    const place = [at, at / bricks[0], at / bricks[0] / bricks[1]].map((part, axis) => Math.floor(part) % bricks[axis]);
    const brick = brickAt(
      place.map((part) => part * BRICK.cells - 1),
      grid,
      quantise,
    );
    return brick ? stored.push(brick) : 0;
  });
  const counts = Uint32Array.of(width, stored.length, ...bricks);
  return [...wordsOfText(name), counts, Float32Array.of(low, high, ...toVoxels), index, ...stored];
}

export const encodeGrids = (grids) =>
  joinWords([Uint32Array.of(0x5247_4654, 1, grids.length), ...grids.flatMap(wordsOfGrid)]);

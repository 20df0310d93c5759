// A grid file holds named voxel grids, such as the density and the temperature of smoke. It is 32-bit little-endian words:
//
//   "TFGR", version, grids
//
// and then for each grid:
//
//   its name's length in bytes, and that name in UTF-8 padded to whole words
//   the numbers in a voxel (1 or 3), the count of stored bricks, and the bricks along x, y and z
//   floats: the values that samples of 0 and 65,535 stand for, and three rows of the matrix from object space to voxels
//   an index with a word for each brick, x first: 0 if it is all zeros, and otherwise its number, counted from 1
//   the stored bricks, each with one array of samples for each of a voxel's numbers
//
// A brick spans 8 × 8 × 8 voxels, and has the 9 × 9 × 9 samples at their corners, so that interpolation reads one brick.
// A sample is 16 bits, x comes first, and each row is padded to five words.
import { textOf, wordReader } from "./words.ts";

export const BRICK = { cells: 8, side: 9, rowWords: 5, words: 9 * 9 * 5 } as const;
export const MAX_SAMPLE = 0xffff;
export const MAX_GRIDS = 16;

const MAGIC = 0x5247_4654;
const VERSION = 1;

/** Where a grid lies in its file, and what its samples mean. */
export interface Grid {
  name: string;
  width: number;
  bricks: number[];
  low: number;
  high: number;
  toVoxels: number[];
  /** In words. */
  indexAt: number;
}

/** The grids' headers. It validates the whole file. */
export function viewGrids(file: Uint8Array): Grid[] {
  const aligned = file.byteOffset % 4 === 0 ? file : new Uint8Array(file);
  const take = wordReader(aligned, "grid");
  const [magic, version, count] = take(Uint32Array, 3);
  if (magic !== MAGIC || version !== VERSION) throw new Error(`not a Tabfarm grid file of version ${VERSION}`);
  if (count > MAX_GRIDS) throw new Error(`the file is past the limit of ${MAX_GRIDS} grids`);
  return Array.from({ length: count }, () => {
    const name = textOf(take, "a grid's name");
    const [width, stored, ...bricks] = take(Uint32Array, 5);
    const [low, high, ...toVoxels] = take(Float32Array, 14);
    const error = (cause: string): Error => new Error(`the grid ${JSON.stringify(name)} ${cause}`);
    if (width !== 1 && width !== 3) throw error("must have one or three numbers in a voxel");
    if (![low, high, ...toVoxels].every(Number.isFinite)) throw error("has a range or a matrix that is not finite");
    const index = take(Uint32Array, bricks[0] * bricks[1] * bricks[2]);
    if (index.some((number) => number > stored)) throw error("names a brick that it lacks");
    take(Uint32Array, stored * width * BRICK.words);
    return { name, width, bricks, low, high, toVoxels, indexAt: (index.byteOffset - aligned.byteOffset) / 4 };
  });
}

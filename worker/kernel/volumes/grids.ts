// Voxel grids in the kernel. Each sequence of files has one block of the buffer, into which its current file is copied.
import { viewGrids, type Grid } from "../../../src/scene/geometry/grids.ts";
import { BRICK, MAX_SAMPLE } from "../../../src/scene/geometry/grids.ts";
import { add, and, choose, dot, floor, ge, gt, loadUint, lt, mix, mul, select, sub, uint } from "../../lanes/index.ts";
import { vec3, ZERO, type Buffer, type Float, type Uint, type Vec3 } from "../../lanes/index.ts";
import type { AttributeValue } from "../base/graph-point.ts";
import type { PosedScene } from "../data/posed-scene.ts";
import type { SceneData } from "../data/scene-data.ts";
import type { Entry, Fields, Table } from "../data/table.ts";
import { attributeOf, NO_ATTRIBUTE } from "../graph/points/attributes.ts";
import { objectsOf, type Placed } from "../graph/points/object-tables.ts";

type Sequence = NonNullable<Placed["grids"]>;

/** A float cannot hold every word's place exactly, so `indexAt` has its high bits and then its `PLACE_SHIFT` low ones. */
type GridRow = Partial<Pick<Grid, "width" | "low" | "high">> & {
  isFound: number;
  toVoxels?: readonly number[];
  bricks?: readonly number[];
  indexAt?: readonly number[];
};

const PLACE_SHIFT = 12;

const fileIn = ({ files, step }: Sequence): string | undefined =>
  files[Math.max(0, Math.min(files.length - 1, Math.floor(step)))]?.file;

/** Each object's sequence is told from others by its files and its step, so that instances share a block. */
const keyOf = ({ files, step }: Sequence, object: number): string =>
  JSON.stringify([files, Number.isNaN(step) ? `object ${object}` : step]);

/** The words that a scene's grids take in a kernel's buffer. */
export function gridWords(scene: PosedScene, files: ReadonlyMap<string, Uint8Array>): Map<string, number> {
  const sizes = objectsOf(scene).flatMap(({ grids }, object) => {
    const bytes = grids?.files.reduce((most, { file }) => Math.max(most, files.get(file)!.length), 0);
    return grids ? [[keyOf(grids, object), Math.ceil(bytes! / 4)] as const] : [];
  });
  return new Map(sizes);
}

function interpolated(buffer: Buffer, brickAt: Uint, voxel: Vec3): Float {
  const corner = floor(voxel);
  const [x, y, z] = corner.map((part) => uint.and(uint.fromFloat(part), BRICK.cells - 1));
  const weights = sub(voxel, corner);
  const row = uint.add(brickAt, uint.mul(uint.add(y, uint.mul(z, BRICK.side)), BRICK.rowWords));
  const [firstAt, secondAt] = [x, uint.add(x, 1)].map((column) => uint.add(row, uint.shiftRight(column, 1)));
  const isEven = uint.eq(uint.and(x, 1), 0);
  function alongRow(offset: number): Float {
    const [first, second] = [firstAt, secondAt].map((at) => loadUint(buffer, at, offset * BRICK.rowWords));
    const low = uint.select(isEven, uint.and(first, 0xffff), uint.shiftRight(first, 16));
    const high = uint.select(isEven, uint.shiftRight(second, 16), uint.and(second, 0xffff));
    return mix(uint.toFloat(low), uint.toFloat(high), weights[0]);
  }
  const [near, far] = [0, BRICK.side].map((layer) => mix(alongRow(layer), alongRow(layer + 1), weights[1]));
  return mix(near, far, weights[2]);
}

export class Grids {
  private readonly starts = new Map<number, number>();
  private readonly tables = new Map<string, Table<GridRow>>();
  private readonly opened: (file: string) => Grid[];
  private buffer?: Buffer;

  constructor(
    private readonly data: SceneData,
    files: ReadonlyMap<string, Uint8Array>,
  ) {
    const { staticScene } = data;
    const headers = new Map<string, Grid[]>();
    this.opened = (file) => headers.get(file) ?? headers.set(file, viewGrids(files.get(file)!)).get(file)!;
    const sizes = gridWords(staticScene, files);
    const blocks = new Map<string, number>();
    objectsOf(staticScene).forEach(({ grids }, object) => {
      if (!grids) return;
      const key = keyOf(grids, object);
      if (!blocks.has(key)) blocks.set(key, this.store(object, sizes.get(key)!, files));
      this.starts.set(object, blocks.get(key)!);
    });
  }

  has(object: number): boolean {
    return this.starts.has(object);
  }

  /** `positionOf` gives the point in the object's own space, with Y up. Outside its bricks, a grid is 0. */
  valueAt(object: Entry, name: string, positionOf: () => Vec3): AttributeValue {
    if (!object.among.some((each) => this.has(each))) return NO_ATTRIBUTE;
    if (!this.tables.has(name))
      this.tables.set(
        name,
        this.data.table((posed) => this.rowsOf(posed, name)),
      );
    const grid = this.tables.get(name)!.at(object);
    const isFound = gt(grid.isFound, 0);
    if (isFound === false) return NO_ATTRIBUTE;
    const position = positionOf();
    const voxel = vec3((axis) => {
      const [x, y, z, offset] = grid.toVoxels.slice(4 * axis);
      return add(dot([x, y, z], position), offset);
    });
    const isInside = and(...voxel.map((part, axis) => and(ge(part, 0), lt(part, mul(grid.bricks[axis], BRICK.cells)))));
    const value = choose(ZERO, [[and(isFound, isInside), () => this.inside(grid, voxel)]]);
    return { ...attributeOf([...value, 1], grid.width, isFound), alpha: select(isFound, 1, 0) };
  }

  private inside(grid: Fields<GridRow>, voxel: Vec3): Vec3 {
    const buffer = this.buffer!;
    const [across, up, deep] = grid.bricks.map(uint.fromFloat);
    const [x, y, z] = voxel.map((part) => uint.fromFloat(mul(part, 1 / BRICK.cells)));
    const [high, low] = grid.indexAt.map(uint.fromFloat);
    const indexAt = uint.add(uint.shiftLeft(high, PLACE_SHIFT), low);
    const number = loadUint(buffer, uint.add(indexAt, x, uint.mul(across, uint.add(y, uint.mul(up, z)))));
    const brickWords = uint.mul(uint.fromFloat(grid.width), BRICK.words);
    const brickAt = uint.add(indexAt, uint.mul(across, up, deep), uint.mul(uint.sub(number, 1), brickWords));
    const part = (channel: number): Float => {
      const sample = interpolated(buffer, uint.add(brickAt, channel * BRICK.words), voxel);
      return mix(grid.low, grid.high, mul(sample, 1 / MAX_SAMPLE));
    };
    const isStored = uint.lt(0, number);
    return vec3((channel) => choose<Float>(0, [[and(isStored, gt(grid.width, channel)), () => part(channel)]]));
  }

  private store(object: number, words: number, files: ReadonlyMap<string, Uint8Array>): number {
    const isAnimated = Number.isNaN(objectsOf(this.data.staticScene)[object].grids!.step);
    let stored: string | undefined;
    const { buffer, start } = this.data.block("texels", words, isAnimated, (target, posed) => {
      const file = fileIn(objectsOf(posed)[object].grids!)!;
      if (file !== stored) new Uint8Array(target.buffer, target.byteOffset).set(files.get(file)!);
      stored = file;
    });
    this.buffer = buffer;
    return start;
  }

  private rowsOf(posed: PosedScene, name: string): GridRow[] {
    const gridIn = (file: string): Grid | undefined => this.opened(file).find((grid) => grid.name === name);
    return objectsOf(posed).map(({ grids }, object): GridRow => {
      if (!grids) return { isFound: 0 };
      const file = fileIn(grids);
      if (file === undefined) return unknownRow(grids.files.flatMap((each) => gridIn(each.file) ?? []));
      const grid = gridIn(file);
      if (!grid) return { isFound: 0 };
      const { width, low, high, toVoxels, bricks } = grid;
      const place = this.starts.get(object)! + grid.indexAt;
      return {
        isFound: 1,
        width,
        low,
        high,
        toVoxels,
        bricks,
        indexAt: [place >>> PLACE_SHIFT, place % (1 << PLACE_SHIFT)],
      };
    });
  }
}

/** The row of a sequence in the static pose. `grids` are those of this name in all of its files. */
function unknownRow(grids: Grid[]): GridRow {
  if (grids.length === 0) return { isFound: 0 };
  const unknown = (length: number): number[] => new Array<number>(length).fill(NaN);
  const width = grids.every((grid) => grid.width === grids[0].width) ? grids[0].width : NaN;
  return { isFound: NaN, width, low: NaN, high: NaN, toVoxels: unknown(12), bricks: unknown(3), indexAt: unknown(2) };
}

// Many shapes. A ray's candidates are a cell of a pencil's map, which holds a count and then that many shapes.
// A ray with no cell, or with one that overflowed, goes through the tree.
import { loadUint, loop, not, or, uint, uintVariable, when, type Uint } from "../lanes/index.ts";
import { BeamTree } from "./beam-tree.ts";
import { PencilMaps, type Mapped } from "./pencil-maps.ts";
import type { Ray } from "./ray.ts";
import type { SceneData } from "./scene-data.ts";
import type { Search } from "./search.ts";
import { EVERY_CANDIDATE, testShape, type ShapeSet } from "./shape-set.ts";
import type { ShapeRow } from "./shapes/rows.ts";
import type { Table } from "./table.ts";

/** A longer list takes as long to test as the tree does for a beam to walk. */
const CELL_WORDS = 6;
const CELLS_PER_SHAPE = 64;
/** Over all the maps of a scene. */
const MOST_CELLS = 1 << 19;
/** Drawing a cell costs about as much as a few rays save by it. */
const RAYS_PER_CELL = 8;

/** 0 where maps would be too coarse to pay. */
function sideCellsFor(shapes: number, pencils: number, { width, height, samples }: SceneData["settings"]): number {
  const cells = Math.min(shapes * CELLS_PER_SHAPE, MOST_CELLS / pencils, (width * height * samples) / RAYS_PER_CELL);
  return pencils > 0 && cells >= 4 * shapes ? Math.floor(Math.sqrt(cells)) : 0;
}

export class ShapeCrowd implements ShapeSet {
  readonly narrows: boolean;
  private readonly tree: BeamTree;
  private readonly maps?: PencilMaps;

  constructor(
    data: SceneData,
    private readonly shapes: Table<ShapeRow>,
    private readonly members: readonly number[],
    mapped: Mapped,
  ) {
    this.tree = new BeamTree(data, shapes, members);
    const pencils = mapped.pencilsOf(data.resting).length;
    const sideCells = sideCellsFor(members.length, pencils, data.settings);
    function mark(words: Uint32Array, cell: number, place: number): void {
      const count = words[cell];
      if (count === CELL_WORDS || (count > 0 && words[cell + count] === members[place])) return;
      if (++words[cell] < CELL_WORDS) words[cell + count + 1] = members[place];
    }
    this.narrows = sideCells > 0;
    if (this.narrows) this.maps = new PencilMaps(data, mapped, { sideCells, cellWords: CELL_WORDS, mark });
  }

  candidatesInPencil(pencil: Uint, ray: Ray): Uint {
    return this.maps?.cellOf(pencil, ray) ?? EVERY_CANDIDATE;
  }

  candidatesOf(): Uint {
    return EVERY_CANDIDATE;
  }

  search(ray: Ray, search: Search, cell: Uint): void {
    if (!this.maps || cell === EVERY_CANDIDATE) return this.tree.search(ray, search);
    const { buffer } = this.maps;
    const left = uintVariable(CELL_WORDS);
    when(not(uint.eq(cell, EVERY_CANDIDATE)), () => (left.value = loadUint(buffer, cell)));
    when(
      uint.lt(left.value, CELL_WORDS),
      () =>
        loop((exitIf) => {
          exitIf(or(uint.eq(left.value, 0), search.isOver));
          const index = loadUint(buffer, uint.add(cell, left.value));
          testShape(this.shapes, { index, among: this.members }, ray, search);
          left.value = uint.sub(left.value, 1);
        }),
      () => this.tree.search(ray, search),
    );
  }
}

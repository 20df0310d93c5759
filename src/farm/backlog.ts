import { byFirst, cellsIn, type Grid, type Span } from "./grid.ts";

/** The cells that are neither stored nor leased. */
export class Backlog {
  cells = 0;
  /** Frames that were begun. They go first, so that few frames are open at a time. */
  readonly #begun = new Map<number, Span[]>();
  /** Last frame first. */
  readonly #untouched: number[] = [];

  constructor(
    readonly grid: Grid,
    missing: ReadonlyMap<number, Span[]>,
  ) {
    for (const [frame, spans] of missing) {
      const cells = cellsIn(spans);
      this.cells += cells;
      if (cells === grid.cells) this.#untouched.push(frame);
      else if (cells > 0) this.#begun.set(frame, [...spans]);
    }
    this.#untouched.reverse();
  }

  has(frame: number): boolean {
    return this.#begun.has(frame);
  }

  /** A frame that nobody is on or, once those run out, the one with most left to share. Needs `cells > 0`. */
  nextFrame(attended: ReadonlySet<number | undefined>): number {
    const begun = [...this.#begun.keys()];
    const abandoned = begun.find((frame) => !attended.has(frame));
    if (abandoned !== undefined) return abandoned;
    const fresh = this.#untouched.pop();
    if (fresh !== undefined) {
      this.#begun.set(fresh, [{ first: 0, count: this.grid.cells }]);
      return fresh;
    }
    const left = (frame: number): number => cellsIn(this.#begun.get(frame)!);
    return begun.reduce((best, frame) => (left(frame) > left(best) ? frame : best));
  }

  take(frame: number, mostCells: number): Span {
    const spans = this.#begun.get(frame)!;
    const taken = this.grid.rectangleOf(spans[0], mostCells);
    spans[0] = { first: taken.first + taken.count, count: spans[0].count - taken.count };
    if (spans[0].count === 0) spans.shift();
    if (spans.length === 0) this.#begun.delete(frame);
    this.cells -= taken.count;
    return taken;
  }

  giveBack(frame: number, span: Span): void {
    this.#begun.set(frame, [...(this.#begun.get(frame) ?? []), span].sort(byFirst));
    this.cells += span.count;
  }
}

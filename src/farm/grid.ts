import type { Region, Size } from "../../worker/index.ts";

export const CELL_PIXELS = 32;
/** A whole 1080p frame, and more than one row of the widest frame. */
export const MOST_LEASE_CELLS = 2048;

/** Consecutive cells, counted row by row. */
export interface Span {
  first: number;
  count: number;
}

/** A frame as the square cells from which leases are made. */
export class Grid {
  readonly columns: number;
  readonly cells: number;

  constructor(readonly size: Size) {
    this.columns = Math.ceil(size.width / CELL_PIXELS);
    this.cells = this.columns * Math.ceil(size.height / CELL_PIXELS);
  }

  /** The longest start of `span`, up to `most` cells, that is a rectangle: part of one row, or whole rows. */
  rectangleOf({ first, count }: Span, most: number): Span {
    const allowed = Math.min(count, most);
    const column = first % this.columns;
    if (column === 0 && allowed >= this.columns) return { first, count: allowed - (allowed % this.columns) };
    return { first, count: Math.min(allowed, this.columns - column) };
  }

  regionOf({ first, count }: Span): Region {
    const x = (first % this.columns) * CELL_PIXELS;
    const y = Math.floor(first / this.columns) * CELL_PIXELS;
    const width = Math.min(count * CELL_PIXELS, this.size.width - x);
    const height = Math.min(Math.ceil(count / this.columns) * CELL_PIXELS, this.size.height - y);
    return { x, y, width, height };
  }

  spanOf({ x, y, width, height }: Region): Span {
    const first = (y / CELL_PIXELS) * this.columns + x / CELL_PIXELS;
    return { first, count: Math.ceil(width / CELL_PIXELS) * Math.ceil(height / CELL_PIXELS) };
  }

  /** The cells in none of `spans`, which may overlap. */
  gaps(spans: Span[]): Span[] {
    const gaps: Span[] = [];
    let next = 0;
    for (const { first, count } of [...spans.toSorted(byFirst), { first: this.cells, count: 0 }]) {
      if (first > next) gaps.push({ first: next, count: first - next });
      next = Math.max(next, first + count);
    }
    return gaps;
  }
}

export const byFirst = (a: Span, b: Span): number => a.first - b.first;
export const cellsIn = (spans: Span[]): number => spans.reduce((sum, { count }) => sum + count, 0);

/** A typed array that grows. */
export class List<Items extends Float32Array | Float64Array | Int32Array | Uint32Array> {
  length = 0;
  items: Items;

  constructor(private readonly Type: new (length: number) => Items) {
    this.items = new Type(12);
  }

  get filled(): Items {
    return this.items.subarray(0, this.length) as Items;
  }

  push(a: number, b: number, c: number): void {
    if (this.length === this.items.length) {
      const larger = new this.Type(this.length * 2);
      larger.set(this.items);
      this.items = larger;
    }
    this.items[this.length++] = a;
    this.items[this.length++] = b;
    this.items[this.length++] = c;
  }
}

/** A vertex at the tip of a huge fan would otherwise make the search quadratic. A twin does no harm. */
const LONGEST_SEARCH = 24;

/** Remembers a number for each combination of a vertex with three other numbers. */
export class Welder {
  /** One more than the place of each vertex's newest entry. */
  private newest = new Int32Array(1024);
  /** Three keys, the value, the vertex's entry before and a gap. */
  private readonly entries = new List(Int32Array);

  /** The number that this combination was first given; `fresh` if it is new. */
  find(vertex: number, a: number, b: number, c: number, fresh: number): number {
    if (vertex >= this.newest.length) {
      const larger = new Int32Array(vertex * 2);
      larger.set(this.newest);
      this.newest = larger;
    }
    const { entries, newest } = this;
    const { items } = entries;
    for (let at = newest[vertex] - 1, steps = 0; at >= 0 && steps < LONGEST_SEARCH; at = items[at + 4] - 1, steps++) {
      if (items[at] === a && items[at + 1] === b && items[at + 2] === c) return items[at + 3];
    }
    entries.push(a, b, c);
    entries.push(fresh, newest[vertex], 0);
    newest[vertex] = entries.length - 5;
    return fresh;
  }
}

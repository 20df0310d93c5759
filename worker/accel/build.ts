// Builds a tree with four children to a node, by the surface area heuristic over binned centres.
import { BOX_WORDS, CHILDREN_AT, KIND_BITS, NODE_WORDS, WIDTH } from "./layout.ts";

export interface Primitives {
  /** Six numbers each: the low corner, then the high one. */
  boxes: Float32Array;
  /** A leaf holds primitives of one kind, from 0 to 14, so that one routine tests all four at once. */
  kinds: Uint8Array;
  leafWords: number;
  /** `members` always has four; a short leaf repeats its last. */
  writeLeaf(at: number, members: Uint32Array): void;
}

interface Span {
  start: number;
  end: number;
  box: Float64Array;
  isLeaf: boolean;
}

const BINS = 16;
/** Below this many levels spans are simply halved, which bounds the traversal stack whatever the scene. */
const HEURISTIC_LEVELS = 20;
/** Each level leaves at most three children waiting, and halving empties 2³² primitives in 16 more. */
export const MOST_WAITING = 3 * (HEURISTIC_LEVELS + 16);

/** Room for the worst case, one primitive to a leaf. */
export const treeWords = (count: number, leafWords: number): number => count * (leafWords + NODE_WORDS);

function clear(boxes: Float64Array): Float64Array {
  for (let at = 0; at < boxes.length; at++) boxes[at] = at % 6 < 3 ? Infinity : -Infinity;
  return boxes;
}

function grow(target: Float64Array, at: number, source: Float32Array | Float64Array, from: number): void {
  for (let axis = 0; axis < 3; axis++) {
    if (source[from + axis] < target[at + axis]) target[at + axis] = source[from + axis];
    if (source[from + axis + 3] > target[at + axis + 3]) target[at + axis + 3] = source[from + axis + 3];
  }
}

function area(box: Float64Array): number {
  const [x, y, z] = [box[3] - box[0], box[4] - box[1], box[5] - box[2]];
  return x * y + y * z + z * x;
}

class Builder {
  private readonly order: Uint32Array;
  private readonly floats: Float32Array;
  private readonly binBoxes = new Float64Array(BINS * 6);
  private readonly binCounts = new Uint32Array(BINS);
  private readonly costsAbove = new Float64Array(BINS);
  private readonly swept = new Float64Array(6);
  private used = 0;
  private latestLeaf = 0;

  constructor(
    private readonly primitives: Primitives,
    private readonly words: Uint32Array,
  ) {
    this.order = Uint32Array.from(primitives.kinds, (_, index) => index);
    this.floats = new Float32Array(words.buffer, words.byteOffset, words.length);
  }

  span(start: number, end: number): Span {
    const { boxes, kinds } = this.primitives;
    const box = clear(new Float64Array(6));
    let isLeaf = end - start <= WIDTH;
    for (let at = start; at < end; at++) {
      grow(box, 0, boxes, this.order[at] * 6);
      isLeaf &&= kinds[this.order[at]] === kinds[this.order[start]];
    }
    return { start, end, box, isLeaf };
  }

  node(span: Span, level: number): number {
    const at = this.used;
    this.used += NODE_WORDS;
    const children = this.childrenOf(span, level < HEURISTIC_LEVELS);
    for (let slot = 0; slot < WIDTH; slot++) {
      const child = children.at(slot);
      for (let axis = 0; axis < 3; axis++) {
        this.floats[at + axis * BOX_WORDS + slot] = child ? child.box[axis] : Infinity;
        this.floats[at + axis * BOX_WORDS + WIDTH + slot] = child ? child.box[axis + 3] : -Infinity;
      }
      this.words[at + CHILDREN_AT + slot] = !child
        ? this.latestLeaf
        : child.isLeaf
          ? this.leaf(child)
          : this.node(child, level + 1);
    }
    return at << (KIND_BITS - 2);
  }

  private leaf({ start, end }: Span): number {
    const at = this.used;
    this.used += this.primitives.leafWords;
    const members = new Uint32Array(WIDTH).fill(this.order[end - 1]);
    members.set(this.order.subarray(start, end));
    this.primitives.writeLeaf(at, members);
    this.latestLeaf = (at << (KIND_BITS - 2)) | (this.primitives.kinds[members[0]] + 1);
    return this.latestLeaf;
  }

  /** Splits the largest child until there are four. */
  private childrenOf(span: Span, byHeuristic: boolean): Span[] {
    const children = [span];
    const size = (child: Span): number => (byHeuristic ? area(child.box) : child.end - child.start);
    while (children.length < WIDTH) {
      let largest: Span | undefined;
      for (const child of children) if (!child.isLeaf && (!largest || size(child) > size(largest))) largest = child;
      if (!largest) break;
      const { start, end } = largest;
      const middle = (byHeuristic ? this.partition(largest) : undefined) ?? (start + end) >>> 1;
      children.splice(children.indexOf(largest), 1, this.span(start, middle), this.span(middle, end));
    }
    return children;
  }

  /** Reorders the span about its cheapest split, and returns where that is. */
  private partition({ start, end }: Span): number | undefined {
    const { order } = this;
    const { boxes } = this.primitives;
    let best: { cost: number; isBelow: (primitive: number) => boolean } | undefined;
    for (let axis = 0; axis < 3; axis++) {
      const centerOf = (primitive: number): number => boxes[primitive * 6 + axis] + boxes[primitive * 6 + axis + 3];
      let [low, high] = [Infinity, -Infinity];
      for (let at = start; at < end; at++) {
        low = Math.min(low, centerOf(order[at]));
        high = Math.max(high, centerOf(order[at]));
      }
      if (!(high > low)) continue;
      const scale = (BINS - 0.001) / (high - low);
      const binOf = (primitive: number): number => ((centerOf(primitive) - low) * scale) | 0;
      clear(this.binBoxes);
      this.binCounts.fill(0);
      for (let at = start; at < end; at++) {
        const bin = binOf(order[at]);
        this.binCounts[bin]++;
        grow(this.binBoxes, bin * 6, boxes, order[at] * 6);
      }
      const { cost, bin } = this.cheapestCut();
      if (cost < (best?.cost ?? Infinity)) best = { cost, isBelow: (primitive) => binOf(primitive) < bin };
    }
    if (!best) return undefined;
    let middle = start;
    for (let at = start; at < end; at++) {
      const primitive = order[at];
      if (!best.isBelow(primitive)) continue;
      order[at] = order[middle];
      order[middle++] = primitive;
    }
    return middle;
  }

  private cheapestCut(): { cost: number; bin: number } {
    const { swept, binCounts, costsAbove } = this;
    let count = 0;
    const sweep = (bin: number): number => {
      count += binCounts[bin];
      if (binCounts[bin] > 0) grow(swept, 0, this.binBoxes, bin * 6);
      return area(swept) * Math.ceil(count / WIDTH);
    };
    clear(swept);
    for (let bin = BINS - 1; bin > 0; bin--) costsAbove[bin] = sweep(bin);
    clear(swept);
    count = 0;
    const best = { cost: Infinity, bin: 0 };
    for (let bin = 1; bin < BINS; bin++) {
      const cost = sweep(bin - 1) + costsAbove[bin];
      if (cost < best.cost) [best.cost, best.bin] = [cost, bin];
    }
    return best;
  }
}

/** Writes the tree into `words`, with its root at the start. */
export function buildTree(primitives: Primitives, words: Uint32Array): void {
  const builder = new Builder(primitives, words);
  builder.node(builder.span(0, primitives.kinds.length), 0);
}

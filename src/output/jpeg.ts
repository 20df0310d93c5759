// Baseline JPEG, with full-size colour and codes made for the picture. jpeg-js and mozjpeg in WebAssembly each take
// several times as long as tracing a simple frame does.
import { range, type Frame } from "./frames.ts";
import { BLOCK, COMPONENTS, forEachBlock, stepsFor } from "./jpeg-blocks.ts";

const MARKERS = { start: 0xd8, jfif: 0xe0, steps: 0xdb, frame: 0xc0, codes: 0xc4, scan: 0xda, end: 0xd9 };
/** Version 1.1, square pixels, and no thumbnail. */
const JFIF = [...new TextEncoder().encode("JFIF\0"), 1, 1, 0, 0, 1, 0, 1, 0, 0];
/** Each table's class and number: luma's first level and its others, then chroma's. */
const TABLES = [0x00, 0x10, 0x01, 0x11];
const SYMBOLS = 256;
const END_OF_BLOCK = 0x00;
const SIXTEEN_ZEROS = 0xf0;
const LONGEST_CODE = 16;

/** The picture before it is coded. A token has a table's place and a symbol in its high half, and raw bits in its low. */
class Tokens {
  list = new Int32Array(1 << 16);
  length = 0;
  readonly counts = new Uint32Array(TABLES.length * SYMBOLS);
  readonly #lastFirst = new Int32Array(COMPONENTS);

  addBlock(levels: Int32Array, component: number): void {
    if (this.length + BLOCK > this.list.length) this.#grow();
    const table = component === 0 ? 0 : 2;
    this.#add(table, 0, levels[0] - this.#lastFirst[component]);
    this.#lastFirst[component] = levels[0];
    let zeros = 0;
    for (let at = 1; at < BLOCK; at++, zeros++) {
      if (levels[at] === 0) continue;
      for (; zeros >= 16; zeros -= 16) this.#add(table + 1, SIXTEEN_ZEROS, 0);
      this.#add(table + 1, zeros << 4, levels[at]);
      zeros = -1;
    }
    if (zeros > 0) this.#add(table + 1, END_OF_BLOCK, 0);
  }

  #add(table: number, run: number, level: number): void {
    const bits = 32 - Math.clz32(Math.abs(level));
    const symbol = table * SYMBOLS + run + bits;
    this.counts[symbol]++;
    this.list[this.length++] = (symbol << 16) | ((level + (level >> 31)) & ((1 << bits) - 1));
  }

  #grow(): void {
    const list = new Int32Array(2 * this.list.length);
    list.set(this.list);
    this.list = list;
  }
}

/** Every code starts at its longest, and whichever saves most for the room that it takes is shortened. */
function lengthsFor(counts: Uint32Array): { symbol: number; length: number }[] {
  const codes = range(0, SYMBOLS).flatMap((symbol) => (counts[symbol] ? { symbol, length: LONGEST_CODE } : []));
  // No code may be all ones.
  for (let room = (1 << LONGEST_CODE) - 1 - codes.length; ;) {
    let best: (typeof codes)[number] | undefined;
    let most = 0;
    for (const code of codes) {
      const worth = counts[code.symbol] * (1 << code.length);
      if (worth <= most || 1 << (LONGEST_CODE - code.length) > room) continue;
      best = code;
      most = worth;
    }
    if (!best) return codes.sort((a, b) => a.length - b.length);
    room -= 1 << (LONGEST_CODE - best.length--);
  }
}

/** `codes` has each symbol's bits behind a leading 1. */
function codesFor(counts: Uint32Array): { codes: Int32Array; description: number[] } {
  const codes = new Int32Array(counts.length);
  const description = TABLES.flatMap((name, table) => {
    const sorted = lengthsFor(counts.subarray(table * SYMBOLS));
    const ofEachLength = Array<number>(LONGEST_CODE).fill(0);
    let next = 1 << LONGEST_CODE;
    for (const { symbol, length } of sorted) {
      codes[table * SYMBOLS + symbol] = next >> (LONGEST_CODE - length);
      next += 1 << (LONGEST_CODE - length);
      ofEachLength[length - 1]++;
    }
    return [name, ...ofEachLength, ...sorted.map(({ symbol }) => symbol)];
  });
  return { codes, description };
}

/** Writes from `at`, and gives where it ends. */
function writeScan({ list, length }: Tokens, codes: Int32Array, file: Uint8Array, at: number): number {
  let pending = 0;
  let count = 0;
  // Each token is a code and then its raw bits. Ones fill the last byte.
  for (let half = 0; half <= 2 * length; half++) {
    const token = list[half >> 1];
    const code =
      half === 2 * length ? 0xff : half & 1 ? (1 << ((token >> 16) & 15)) | (token & 0xffff) : codes[token >> 16];
    const bits = 31 - Math.clz32(code);
    pending = (pending << bits) | (code ^ (1 << bits));
    for (count += bits; count >= 8; count -= 8) {
      const byte = (pending >> (count - 8)) & 0xff;
      file[at++] = byte;
      if (byte === 0xff) file[at++] = 0;
    }
  }
  return at;
}

const pair = (value: number): number[] => [value >> 8, value & 0xff];
const segment = (marker: number, body: number[]): number[] => [0xff, marker, ...pair(body.length + 2), ...body];

/** `quality` is from 0 to 100. */
export function encodeJpeg(frame: Frame, quality: number): Uint8Array<ArrayBuffer> {
  const [steps, tokens] = [stepsFor(quality), new Tokens()];
  forEachBlock(frame, steps, tokens);
  const { codes, description } = codesFor(tokens.counts);
  const head = [
    [0xff, MARKERS.start],
    segment(MARKERS.jfif, JFIF),
    segment(MARKERS.steps, [0, ...steps[0], 1, ...steps[1]]),
    segment(MARKERS.frame, [
      8,
      ...pair(frame.height),
      ...pair(frame.width),
      COMPONENTS,
      1,
      0x11,
      0,
      2,
      0x11,
      1,
      3,
      0x11,
      1,
    ]),
    segment(MARKERS.codes, description),
    segment(MARKERS.scan, [COMPONENTS, 1, 0x00, 2, 0x11, 3, 0x11, 0, BLOCK - 1, 0]),
  ].flat();
  const bits = codes.reduce(
    (sum, code, symbol) => sum + tokens.counts[symbol] * (31 - Math.clz32(code) + (symbol & 15)),
    0,
  );
  // At worst every byte is 0xff, and needs a 0 after it.
  const file = new Uint8Array(head.length + 2 * Math.ceil(bits / 8) + 2);
  file.set(head);
  const end = writeScan(tokens, codes, file, head.length);
  file.set([0xff, MARKERS.end], end);
  return file.slice(0, end + 2);
}

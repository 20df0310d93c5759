// The WebAssembly binary format, as far as kernels need it.

export type Bytes = readonly number[];

function unsigned(value: number): Bytes {
  const bytes: number[] = [];
  for (; value > 127; value >>>= 7) bytes.push((value & 127) | 128);
  bytes.push(value);
  return bytes;
}

function signed(value: number): Bytes {
  const bytes: number[] = [];
  for (value |= 0; value < -64 || value > 63; value >>= 7) bytes.push((value & 127) | 128);
  bytes.push(value & 127);
  return bytes;
}

export const I32 = 0x7f;
export const F32 = 0x7d;
export const V128 = 0x7b;
export type WasmType = typeof I32 | typeof F32 | typeof V128;

export const simd = (opcode: number): Bytes => [0xfd, ...unsigned(opcode)];
/** A load or a store, with no alignment hint and no static offset. */
const access = (opcode: Bytes): Bytes => [...opcode, 0, 0];

export const BLOCK = [0x02, 0x40];
export const LOOP = [0x03, 0x40];
export const IF = [0x04, 0x40];
export const ELSE = [0x05];
export const END = [0x0b];
export const SELECT = [0x1b];
export const branch = (depth: number): Bytes => [0x0c, ...unsigned(depth)];
export const branchIf = (depth: number): Bytes => [0x0d, ...unsigned(depth)];
export const call = (index: number): Bytes => [0x10, ...unsigned(index)];

/** Most of a kernel's instructions are these, so each is spelt out once. */
function onLocal(opcode: number): (local: number) => Bytes {
  const known = new Map<number, Bytes>();
  return (local) => known.get(local) ?? known.set(local, [opcode, ...unsigned(local)]).get(local)!;
}
export const [get, set, tee] = [0x20, 0x21, 0x22].map(onLocal);

export const i32 = {
  constant: (value: number): Bytes => [0x41, ...signed(value)],
  load: access([0x28]),
  store: access([0x36]),
  isZero: [0x45],
  trailingZeros: [0x68],
  add: [0x6a],
  sub: [0x6b],
  and: [0x71],
  shl: [0x74],
  lessSigned: [0x48],
};

export const f32 = {
  constant: (value: number): Bytes => [0x43, ...new Uint8Array(Float32Array.of(value).buffer)],
  load: access([0x2a]),
  store: access([0x38]),
  less: [0x5d],
};

export const v128 = {
  constant: (words: Float32Array | Uint32Array): Bytes => [...simd(12), ...new Uint8Array(words.buffer)],
  load: access(simd(0)),
  loadSplat: access(simd(9)),
  store: access(simd(11)),
  loadLane: (lane: number): Bytes => [...access(simd(86)), lane],
  storeLane: (lane: number): Bytes => [...access(simd(90)), lane],
  /** Lanes 0 to 3 are the first operand's, 4 to 7 the second's. */
  shuffle: (...lanes: number[]): Bytes => [
    ...simd(13),
    ...lanes.flatMap((lane) => [0, 1, 2, 3].map((byte) => lane * 4 + byte)),
  ],
  evenBytes: [...simd(13), ...Array.from({ length: 16 }, (_, byte) => 2 * byte)],
  splatI32: simd(17),
  splatF32: simd(19),
  extractI32: (lane: number): Bytes => [...simd(27), lane],
  extractF32: (lane: number): Bytes => [...simd(31), lane],
  replaceF32: (lane: number): Bytes => [...simd(32), lane],
  and: simd(78),
  andNot: simd(79),
  or: simd(80),
  bitselect: simd(82),
  anyTrue: simd(83),
  bitmask: simd(164),
  shl: simd(171),
  addI32: simd(174),
  minF32: simd(234),
};

export interface WasmFunction {
  parameters: WasmType[];
  results: WasmType[];
  locals: WasmType[];
  code: Bytes;
}

export const PAGE_BYTES = 65_536;

const sized = (bytes: Bytes): Bytes => unsigned(bytes.length).concat(bytes);
const list = (items: Bytes[]): Bytes => unsigned(items.length).concat(...items);
const name = (text: string): Bytes => sized([...new TextEncoder().encode(text)]);
const section = (id: number, items: Bytes[]): Bytes => [id].concat(sized(list(items)));

/** A module that exports its last function as `main`, and imports at least `pages` of `host.memory`. */
export function encodeModule(functions: WasmFunction[], pages: number): Uint8Array<ArrayBuffer> {
  const header = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const types = functions.map(({ parameters, results }) => [0x60, ...sized(parameters), ...sized(results)]);
  const typeIndices = functions.map((_, index) => unsigned(index));
  const bodies = functions.map(({ locals, code }) => sized(list(locals.map((type) => [1, type])).concat(code, END)));
  return new Uint8Array(
    header.concat(
      section(1, types),
      section(2, [[...name("host"), ...name("memory"), 2, 0, ...unsigned(pages)]]),
      section(3, typeIndices),
      section(7, [[...name("main"), 0, ...unsigned(functions.length - 1)]]),
      section(10, bodies),
    ),
  );
}

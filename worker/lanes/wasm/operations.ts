import type { Elementwise, Operand, StatementOf } from "../program.ts";
import { accessOf } from "./accesses.ts";
import { isWide, type Assembler } from "./assembler.ts";
import { f32, get, i32, SELECT, simd, v128, V128, type Bytes } from "./encoding.ts";
import { LANES, VECTOR_BYTES } from "./layout.ts";

/** For the four operations that have no scalar instruction, this is the comparison that they select by. */
const OPCODES: Record<Elementwise, [scalar: Bytes, wide: Bytes]> = {
  add: [[0x92], simd(228)],
  sub: [[0x93], simd(229)],
  mul: [[0x94], simd(230)],
  div: [[0x95], simd(231)],
  min: [f32.less, v128.minF32],
  max: [f32.less, simd(235)],
  neg: [[0x8c], simd(225)],
  abs: [[0x8b], simd(224)],
  sqrt: [[0x91], simd(227)],
  floor: [[0x8e], simd(104)],
  lt: [f32.less, simd(67)],
  le: [[0x5f], simd(69)],
  eq: [[0x5b], simd(65)],
  iadd: [i32.add, v128.addI32],
  isub: [i32.sub, simd(177)],
  imul: [[0x6c], simd(181)],
  iand: [i32.and, v128.and],
  ior: [[0x72], v128.or],
  ixor: [[0x73], simd(81)],
  shl: [i32.shl, v128.shl],
  sar: [[0x75], simd(172)],
  shr: [[0x76], simd(173)],
  ilt: [[0x49], simd(58)],
  ieq: [[0x46], simd(55)],
  imin: [i32.lessSigned, simd(182)],
  imax: [i32.lessSigned, simd(184)],
  and: [i32.and, v128.and],
  or: [[0x72], v128.or],
  not: [i32.isZero, simd(77)],
  select: [SELECT, v128.bitselect],
  toInt: [[0xfc, 0x00], simd(248)],
  toFloat: [[0xb2], simd(250)],
  toBits: [[0xbc], []],
  fromBits: [[0xbe], []],
};

/** V8 compiles an integer `select` to a branch on Arm, and a ray's choices are too random to predict. */
export function selectInteger(out: Assembler, yes: Operand, no: Operand, mask: Operand): void {
  for (const operand of [no, yes, no]) out.push(operand);
  out.write(OPCODES.ixor[0], i32.constant(0));
  out.push(mask);
  out.write(i32.sub, i32.and, OPCODES.ixor[0]);
}

/** A store and a load, which the engine does not move. */
function pin(out: Assembler, value: Operand): void {
  const scratch = i32.constant(out.layout.reserve(VECTOR_BYTES));
  out.write(scratch);
  out.push(value);
  out.write(accessOf(value).store, scratch, accessOf(value).load);
}

function elementwise(out: Assembler, operation: Elementwise, args: Operand[], wide: boolean): void {
  const opcode = OPCODES[operation][Number(wide)];
  const [a, b] = args;
  if (!wide && operation === "select" && a.kind !== "float") return selectInteger(out, a, b, args[2]);
  if (!wide && /^i?(min|max)$/.test(operation)) {
    for (const arg of operation.endsWith("min") ? [b, a, b, a] : [b, a, a, b]) out.push(arg);
    return out.write(opcode, SELECT);
  }
  const isShift = operation === "shl" || operation === "shr" || operation === "sar";
  args.forEach((arg, index) => out.push(arg, wide && !(isShift && index === 1)));
  out.write(opcode);
}

/** Combines the four lanes of the vector on the stack, into each of them. */
function reduce(out: Assembler, combine: Bytes): void {
  for (const swap of [v128.shuffle(1, 0, 3, 2), v128.shuffle(2, 3, 0, 1)]) {
    const partial = get(out.keep(V128));
    out.write(partial, partial, partial, swap, combine);
  }
}

function packetBits(out: Assembler, bits: Operand): void {
  out.eachGroup((group) => {
    out.push(bits, true);
    out.maskOff();
    if (group > 0) out.write(v128.or);
  });
  reduce(out, v128.or);
  out.write(v128.extractI32(0));
}

function packetMin(out: Assembler, own: Operand): void {
  out.eachGroup((group) => {
    out.push(own, true);
    out.push({ kind: "float", spread: "single", literal: Infinity }, true);
    out.pushActive();
    out.write(v128.bitselect, group > 0 ? v128.minF32 : []);
  });
  reduce(out, v128.minF32);
  out.write(v128.extractF32(0));
}

function packetFirst(out: Assembler, own: Operand): void {
  const scratch = out.spill(own);
  out.pushActiveBits();
  out.write(i32.trailingZeros, i32.constant(2), i32.shl, i32.constant(scratch), i32.add, f32.load);
}

/** Leaves the result on the stack. */
export function emitOperation(out: Assembler, { operation, args, result }: StatementOf<"compute">): void {
  switch (operation) {
    case "invocation":
      return out.write(v128.constant(Uint32Array.from({ length: LANES }, (_, lane) => out.group * LANES + lane)));
    case "quad":
      return args.forEach((element, index) => {
        out.push(element, index === 0);
        if (index > 0) out.write(v128.replaceF32(index));
      });
    case "any":
      out.push(args[0], true);
      return out.write(v128.anyTrue);
    case "maskBits":
      // Arm has no instruction for a bit mask, and packing bytes takes half as long as what stands in for one.
      out.push(args[0], true);
      for (let halving = 0; halving < 2; halving++) {
        const wider = get(out.keep(V128));
        out.write(wider, wider, v128.evenBytes);
      }
      return out.write(v128.extractI32(0), i32.constant(0x0101_0101), i32.and);
    case "lowestBit":
      out.push(args[0]);
      return out.write(i32.trailingZeros);
    case "quadMin":
      out.push(args[0], true);
      reduce(out, v128.minF32);
      return out.write(v128.extractF32(0));
    case "pin":
      return pin(out, args[0]);
    case "packetBits":
      return packetBits(out, args[0]);
    case "packetFirst":
      return packetFirst(out, args[0]);
    case "packetMin":
      return packetMin(out, args[0]);
    default:
      return elementwise(out, operation, args, isWide(result));
  }
}

import { Value, type Elementwise, type Kind, type Operand, type StatementOf } from "../program.ts";

const SCALAR_TYPES: Record<Kind, string> = { float: "f32", uint: "u32", mask: "bool" };
const MAX_FLOAT = "0x1.fffffep127f";

const widened = (type: string, isQuad: boolean): string => (isQuad ? `vec4<${type}>` : type);
export const typeOf = ({ kind, spread }: Operand): string => widened(SCALAR_TYPES[kind], spread === "quad");

function literal(kind: Kind, value: number): string {
  if (kind !== "float") return kind === "uint" ? `${value}u` : `${value === 1}`;
  // WGSL has no way to write an infinity or a NaN.
  if (!Number.isFinite(value)) return value < 0 ? `(-${MAX_FLOAT})` : MAX_FLOAT;
  return `(${value.toExponential()}f)`;
}

export function expression(operand: Operand, asQuad = false): string {
  const text = operand instanceof Value ? `v${operand.id}` : literal(operand.kind, operand.literal);
  return asQuad && operand.spread !== "quad" ? `vec4(${text})` : text;
}

/** `$0` to `$2` are the arguments; `F`, `U` and `I` are the float, unsigned and signed types of the right width. */
const TEMPLATES: Record<Elementwise, string> = {
  add: "$0 + $1",
  sub: "$0 - $1",
  mul: "$0 * $1",
  div: "$0 / $1",
  min: "select($0, $1, $1 < $0)",
  max: "select($0, $1, $0 < $1)",
  neg: "-$0",
  abs: "abs($0)",
  sqrt: "sqrt($0)",
  floor: "floor($0)",
  lt: "$0 < $1",
  le: "$0 <= $1",
  eq: "$0 == $1",
  iadd: "$0 + $1",
  isub: "$0 - $1",
  imul: "$0 * $1",
  iand: "$0 & $1",
  ior: "$0 | $1",
  ixor: "$0 ^ $1",
  shl: "$0 << $1",
  sar: "U(I($0) >> $1)",
  shr: "$0 >> $1",
  ilt: "$0 < $1",
  ieq: "$0 == $1",
  imin: "U(min(I($0), I($1)))",
  imax: "U(max(I($0), I($1)))",
  and: "$0 & $1",
  or: "$0 | $1",
  not: "!$0",
  select: "select($1, $0, $2)",
  toInt: "U(I($0))",
  toFloat: "F(I($0))",
  toBits: "bitcast<U>($0)",
  fromBits: "bitcast<F>($0)",
};

export function computation({ operation, args, result }: StatementOf<"compute">): string {
  const quad = (): string => expression(args[0], true);
  switch (operation) {
    case "invocation":
      return "invocation.x";
    case "pin":
    case "packetBits":
    case "packetFirst":
    case "packetMin":
      return expression(args[0]);
    case "quad":
      return args.length === 1 ? quad() : `vec4(${args.map((element) => expression(element)).join(", ")})`;
    case "any":
      return `any(${quad()})`;
    case "maskBits":
      return `dot(vec4<u32>(${quad()}), vec4(0x1u, 0x100u, 0x10000u, 0x1000000u))`;
    case "lowestBit":
      return `countTrailingZeros(${expression(args[0])})`;
    case "quadMin":
      return `min(min(${quad()}.x, ${quad()}.y), min(${quad()}.z, ${quad()}.w))`;
    default: {
      const isQuad = result.spread === "quad";
      return TEMPLATES[operation]
        .replace(/[FUI]/g, (type) => widened(`${type.toLowerCase()}32`, isQuad))
        .replace(/\$(\d)/g, (_, index: string) => expression(args[Number(index)], isQuad));
    }
  }
}

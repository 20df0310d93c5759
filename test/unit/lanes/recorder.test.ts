// Random programs must record, and give what their formulas give when worked out one by one.
import { expect, test } from "vitest";
import * as L from "../../../worker/lanes/index.ts";
import { compileToWasm } from "../../../worker/lanes/wasm/index.ts";
import { seededRandom } from "../../support/meshes.ts";

const { fround } = Math;
const STEPS = 60;
const RAY_NUMBERS = [0, 1, 2, 3];
const RAYS = RAY_NUMBERS.length;
/** So few that statements often differ only in their types. */
const LITERALS = { float: [0, 1, 2, 0.5], uint: [0, 1, 2, 3], mask: [false, true] };
const TABLE = Uint32Array.of(7, 0x3f80_0000, 0x4000_0000, 0);
const table = { space: "read", name: "table", words: TABLE.length };

const picked = (mask, yes, no) => (mask ? yes : no);
const within = (index) => L.uint.and(index, 3);

/** The result's type, the arguments' types, the kernel's function and the plain one. */
const OPERATIONS = [
  ["float", ["float", "float"], L.add, (a, b) => fround(a + b)],
  ["float", ["float", "float"], L.sub, (a, b) => fround(a - b)],
  ["float", ["float", "float"], L.min, Math.min],
  ["float", ["float"], L.floor, Math.floor],
  ["float", ["uint"], L.uint.toFloat, (a) => fround(a | 0)],
  ["float", ["mask", "float", "float"], L.select, picked],
  ["float", ["uint"], (at) => L.loadFloat(table, within(at)), (at) => L.floatsIn(TABLE)[at & 3]],
  ["uint", ["uint", "uint"], L.uint.add, (a, b) => (a + b) >>> 0],
  ["uint", ["uint", "uint"], L.uint.xor, (a, b) => (a ^ b) >>> 0],
  ["uint", ["mask", "uint", "uint"], L.uint.select, picked],
  ["uint", ["uint"], (at) => L.loadUint(table, within(at)), (at) => TABLE[at & 3]],
  ["mask", ["float", "float"], L.lt, (a, b) => a < b],
  ["mask", ["uint", "uint"], L.uint.lt, (a, b) => a < b],
  ["mask", ["mask", "mask"], L.and, (a, b) => a && b],
  ["mask", ["mask"], L.not, (a) => !a],
  ["float", ["mask", "float", "float"], (mask, yes, no) => L.choose(no, [[mask, () => L.add(yes, 0)]]), picked],
];

/** Each step has its term in the kernel, and its value for each ray. */
function randomSteps(random, invocation) {
  const anyOf = (list) => list[Math.floor(random() * list.length)];
  const float = L.sub(L.mul(L.uint.toFloat(invocation), 1.5), 1.5);
  const steps = [
    { kind: "float", term: float, values: RAY_NUMBERS.map((ray) => 1.5 * ray - 1.5) },
    { kind: "uint", term: invocation, values: RAY_NUMBERS },
    { kind: "mask", term: L.uint.lt(invocation, 2), values: [true, true, false, false] },
  ];
  function argument(kind) {
    if (random() < (kind === "mask" ? 0.9 : 0.4)) return anyOf(steps.filter((step) => step.kind === kind));
    const term = anyOf(LITERALS[kind]);
    return { term, values: Array(RAYS).fill(term) };
  }
  while (steps.length < STEPS) {
    const [kind, kinds, recorded, plain] = anyOf(OPERATIONS);
    const args = kinds.map(argument);
    const values = Array.from({ length: RAYS }, (_, ray) => plain(...args.map((each) => each.values[ray])));
    steps.push({ kind, term: recorded(...args.map(({ term }) => term)), values });
  }
  return steps;
}

test("300 random programs give the values of their formulas", () => {
  for (let seed = 0; seed < 300; seed++) {
    const output = { space: "write", name: "output", words: RAYS * STEPS };
    let steps;
    const program = L.record((invocation) => {
      steps = randomSteps(seededRandom(seed), invocation);
      steps.forEach(({ kind, term }, step) => {
        const store = kind === "uint" ? L.storeUint : L.storeFloat;
        store(output, invocation, kind === "mask" ? L.select(term, 5, 7) : term, step * RAYS);
      });
    });
    const kernel = compileToWasm(program, [table, output], 1);
    kernel.words(table).set(TABLE);
    kernel.run();
    const words = kernel.words(output);
    const got = steps.map(({ kind }, step) =>
      Array.from((kind === "uint" ? words : L.floatsIn(words)).subarray(step * RAYS, (step + 1) * RAYS), (x) => x + 0),
    );
    const expected = steps.map(({ kind, values }) => values.map((x) => (kind === "mask" ? picked(x, 5, 7) : x + 0)));
    expect(got, `seed ${seed}`).toEqual(expected);
  }
});

test("0 and −0 are different literals", () => {
  const output = { space: "write", name: "output", words: 2 * RAYS };
  const program = L.record((invocation) =>
    [0, -0].forEach((zero, at) => {
      const signed = L.select(L.uint.lt(invocation, RAYS), zero, 1);
      L.storeFloat(output, invocation, L.div(1, signed), at * RAYS);
    }),
  );
  const kernel = compileToWasm(program, [output], 1);
  kernel.run();
  const floats = L.floatsIn(kernel.words(output));
  expect([floats[0], floats[RAYS]]).toEqual([Infinity, -Infinity]);
});

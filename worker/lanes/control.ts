import { and, not, type Mask } from "./masks.ts";
import { Value, type Statement } from "./program.ts";
import { compute, emit, kindOf, newValue, once, operand, recordBlock, recording, recordRoutine } from "./recorder.ts";
import type { Term } from "./recorder.ts";
import { rebuild, termsOf } from "./structures.ts";
import { sharedUintVariable, Variable } from "./variables.ts";
import * as uint from "./uints.ts";

function whenAnyElement(mask: Value<"mask">, body: () => void): void {
  const elements = and(mask, recording().quadMask) as Value<"mask">;
  const condition = compute("any", "mask", [elements], "single");
  emit({ type: "if", condition, body: recordBlock(body, elements), otherwise: [] });
}

/** Runs `body` for the rays (or the elements of a quad) where `mask` holds, and `otherwise` for the rest. */
export function when(mask: Mask, body: () => void, otherwise?: () => void): void {
  if (typeof mask === "boolean") return (mask ? body : otherwise)?.();
  if (mask.spread === "quad") {
    whenAnyElement(mask, body);
    return otherwise && when(not(mask), otherwise);
  }
  const condition = operand(mask, "mask") as Value;
  emit({ type: "if", condition, body: recordBlock(body), otherwise: otherwise ? recordBlock(otherwise) : [] });
}

/** Records `body` and throws its statements away. That shows which of its results are known numbers. */
export function discarded<T>(body: () => T): T {
  let result!: T;
  recordBlock(() => (result = body()));
  return result;
}

export type Case<T> = readonly [applies: Mask, result: () => T];

/** The result of the case that applies, or `fallback`. At most one case may apply to a ray. */
export function choose<T>(fallback: T, cases: Case<T>[]): T {
  const possible = cases.filter(([applies]) => applies !== false);
  if (possible.length === 0) return fallback;
  if (possible[0][0] === true) return possible[0][1]();
  const chosen = new Variable(fallback);
  // A flag that no case changes stays known, so that the caller's branches on it record no code.
  let flags = termsOf(fallback).map((term) => (typeof term === "boolean" ? term : undefined));
  for (const [applies, resultOf] of possible) {
    when(applies, () => {
      const result = resultOf();
      chosen.value = result;
      flags = termsOf(result, fallback).map((term, at) => (term === flags[at] ? flags[at] : undefined));
    });
  }
  const terms = termsOf(chosen.value, fallback).map((term, at) => flags[at] ?? term);
  return rebuild(fallback, terms) as T;
}

/** Repeats `body`. A ray leaves at the first `exitIf` that holds for it; each call exits this loop, not an inner one. */
export function loop(body: (exitIf: (mask: Mask) => void) => void): void {
  let top: Statement[];
  function exitIf(mask: Mask): void {
    if (mask === false) return;
    if (recording().statements !== top && !recording().inSection) {
      throw new Error("Outside a lane section, exitIf must stand directly in its loop");
    }
    emit({ type: "exit", condition: operand(mask, "mask") });
  }
  const statements = recordBlock(() => {
    top = recording().statements;
    body(exitIf);
  });
  emit({ type: "loop", body: statements });
}

/**
 * Runs `body` for 0 to `count` − 1, with all rays in step, so `count` must be the same for all. A constant count of up
 * to `unrolled` is unrolled.
 */
export function repeat(count: uint.Uint, body: (index: uint.Uint) => void, unrolled = 1): void {
  if (typeof count === "number" && count <= unrolled) {
    for (let index = 0; index < count; index++) body(index);
    return;
  }
  const counter = sharedUintVariable(0);
  loop((exitIf) => {
    body(counter.value);
    counter.assign(true, uint.add(counter.value, 1));
    exitIf(uint.eq(counter.value, count));
  });
}

/** A lane section runs one active ray at a time, which frees the registers for quads. It sees only `input`. */
export function eachLane<Input, Output>(input: Input, body: (input: Input) => Output): Output {
  if (recording().inSection) throw new Error("Lane sections do not nest");
  const terms = termsOf(input);
  const unknown = terms.filter((term) => term instanceof Value);
  let output!: Output;
  const section = recordRoutine(unknown.map(kindOf), true, (parameters) => {
    const own = terms.map((term) => (term instanceof Value ? parameters[unknown.indexOf(term)] : term));
    output = body(rebuild(input, own) as Input);
    return termsOf(output ?? []);
  });
  const results = section.returns.map(({ kind }) => newValue(kind, "lanes"));
  emit({ type: "eachLane", args: unknown.map((term) => operand(term)), results, section });
  return rebuild(output, results) as Output;
}

/** The same value, computed at this point. V8 would otherwise sink the computation into the loop that uses it. */
export const pinned = <T extends Term>(value: T): T =>
  value instanceof Value ? (compute("pin", value.kind, [operand(value)]) as T) : value;

/** Makes `body` a real function: recorded once, however often it is called. It sees only its argument. */
export function procedure<Input, Output>(body: (input: Input) => Output): (input: Input) => Output {
  let like: { input: Input; output: Output };
  return (input) => {
    const { procedures, inSection } = recording();
    if (inSection) throw new Error("A procedure cannot be called from a lane section");
    const routine =
      procedures.get(body) ??
      recordRoutine(termsOf(input).map(kindOf), false, (parameters) => {
        like = { input, output: body(rebuild(input, parameters) as Input) };
        return termsOf(like.output);
      });
    procedures.set(body, routine);
    const args = termsOf(input, like.input).map((term, index) => operand(term, routine.parameters[index].kind));
    function call(): Value[] {
      const results = routine.returns.map(({ kind }) => newValue(kind, "lanes"));
      emit({ type: "call", args, results, procedure: routine });
      return results;
    }
    const isShared = routine.isPure && routine.returns.length > 0;
    const results = isShared ? once(`call ${routine.id}`, args, call) : call();
    return rebuild(like.output, results) as Output;
  };
}

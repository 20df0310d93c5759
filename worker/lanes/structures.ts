import type { Float } from "./floats.ts";
import type { Mask } from "./masks.ts";
import { Value } from "./program.ts";
import type { Term } from "./recorder.ts";

/** `T` with its plain numbers and booleans opened up to run-time values. A plain number counts as a float. */
export type Symbolic<T> =
  T extends Value<"uint">
    ? T | number
    : T extends Float
      ? Float
      : T extends Mask
        ? Mask
        : { readonly [Key in keyof T]: Symbolic<T[Key]> };

const isTerm = (node: unknown): node is Term => typeof node !== "object" || node instanceof Value;

/** The terms of nested arrays and records, in the order that `like` has its keys. */
export function termsOf(structure: unknown, like: unknown = structure): Term[] {
  if (isTerm(like)) return [structure as Term];
  return Object.entries(like as object).flatMap(([key, part]) => termsOf((structure as never)[key], part));
}

/** The reverse of `termsOf`. */
export function rebuild<T>(like: T, terms: Term[]): Symbolic<T> {
  let next = 0;
  function build(node: unknown): unknown {
    if (isTerm(node)) return terms[next++];
    if (Array.isArray(node)) return node.map(build);
    return Object.fromEntries(Object.entries(node as object).map(([key, part]) => [key, build(part)]));
  }
  return build(like) as Symbolic<T>;
}

// Four numbers of one ray inside `eachLane`, or of one packet outside it. All ordinary arithmetic works on them too.
import type { Float } from "./floats.ts";
import type { Mask } from "./masks.ts";
import { loadFloat, localArray, storeFloat } from "./memory.ts";
import { compute, operand } from "./recorder.ts";
import { shiftRight, type Uint } from "./uints.ts";

/** The same number four times. */
export const of = (x: Float): Float => compute("quad", "float", [operand(x, "float")], "quad");

export const ofFour = (elements: readonly Float[]): Float =>
  compute(
    "quad",
    "float",
    elements.map((element) => operand(element, "float")),
    "quad",
  );

export const ofUint = (x: Uint): Uint => compute("quad", "uint", [operand(x, "uint")], "quad");

/** Bit 8n is set where element n holds. */
export const bits = (mask: Mask): Uint => compute("maskBits", "uint", [operand(mask, "mask")], "single");

/** The number of the first element among such bits. */
export const first = (set: Uint): Uint => shiftRight(compute("lowestBit", "uint", [operand(set, "uint")]), 3);

export const min = (quad: Float): Float => compute("quadMin", "float", [operand(quad, "float")], "single");

export const any = (mask: Mask): Mask => compute("any", "mask", [operand(mask, "mask")], "single");

/** Spills the quad to memory, so that an element can be chosen at run time. */
export function picker(quad: Float): (element: Uint) => Float {
  const elements = localArray(4, "single");
  storeFloat(elements, 0, of(quad));
  return (element) => loadFloat(elements, element);
}

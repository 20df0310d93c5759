// Guards against NaN that test bits. A GPU's compiler may assume that no float is NaN, as Metal's fast maths does, and
// then drop or reverse a guard that compares floats.
import { partwise, select, type Float } from "./floats.ts";
import type { Mask } from "./masks.ts";
import * as uint from "./uints.ts";

const INFINITY_BITS = 0x7f80_0000;

const magnitudeBits = (x: Float): uint.Uint => uint.and(uint.bitsOf(x), 0x7fff_ffff);

export const isFiniteFloat = (x: Float): Mask => uint.lt(magnitudeBits(x), INFINITY_BITS);

export const isNaNFloat = (x: Float): Mask => uint.lt(INFINITY_BITS, magnitudeBits(x));

export const zeroIfNaN = partwise((x) => select(isNaNFloat(x), 0, x));

import {
  loadFloat,
  localArray,
  lt,
  rebuild,
  storeFloat,
  termsOf,
  uint,
  variable,
  add,
  sub,
  ZERO,
} from "../../lanes/index.ts";
import type { Float, Mask } from "../../lanes/index.ts";
import type { Ray } from "../ray.ts";

/** A ray of a Whitted tree, and the share of its light that reaches the pixel. */
export interface Branch extends Ray {
  weight: Float;
  bouncesLeft: Float;
}

const BLANK: Branch = { origin: ZERO, direction: ZERO, weight: 0, bouncesLeft: 0 };
const BRANCH_WORDS = termsOf(BLANK).length;

/** The stack that takes the place of recursion where a ray splits in two. */
export class WaitingRays {
  private readonly words: ReturnType<typeof localArray>;
  private readonly top = variable(0);

  constructor(mostWaiting: number) {
    this.words = localArray(mostWaiting * BRANCH_WORDS);
  }

  get hasAny(): Mask {
    return lt(0, this.top.value);
  }

  push(branch: Branch): void {
    const at = uint.fromFloat(this.top.value);
    termsOf(branch, BLANK).forEach((term, offset) => storeFloat(this.words, at, term as Float, offset));
    this.top.value = add(this.top.value, BRANCH_WORDS);
  }

  pop(): Branch {
    this.top.value = sub(this.top.value, BRANCH_WORDS);
    const at = uint.fromFloat(this.top.value);
    return rebuild(
      BLANK,
      termsOf(BLANK).map((_, offset) => loadFloat(this.words, at, offset)),
    );
  }
}

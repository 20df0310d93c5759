// The media that a ray is inside, by their numbers. The one that it entered last comes first, and `NO_MEDIUM` fills the rest.
import { and, eq, ge, loop, lt, not, or, select, variable, when } from "../../lanes/index.ts";
import type { Float, Mask } from "../../lanes/index.ts";

export type MediumStack = readonly Float[];

export const NO_MEDIUM = -1;
/** Where more media overlap, the ray forgets the one that it entered first. */
export const MAX_OVERLAPS = 8;

export const emptyStack = (slots: number): MediumStack => new Array<Float>(slots).fill(NO_MEDIUM);

export const holdsMedium = (stack: MediumStack, medium: Float): Mask => or(...stack.map((each) => eq(each, medium)));

/** The stack after a ray has crossed a surface. Entering a medium twice, or leaving one not entered, changes nothing. */
export function crossed(stack: MediumStack, medium: Float, isEntering: Mask): MediumStack {
  const isBoundary = ge(medium, 0);
  const enters = and(isBoundary, isEntering, not(holdsMedium(stack, medium)));
  return stack.map((own, slot) => {
    const movesUp = and(isBoundary, not(isEntering), holdsMedium(stack.slice(0, slot + 1), medium));
    return select(enters, stack[slot - 1] ?? medium, select(movesUp, stack[slot + 1] ?? NO_MEDIUM, own));
  });
}

/** Folds over the media of a stack. `combine` is recorded once. */
export function overMedia<T>(stack: MediumStack, initial: T, combine: (sum: T, medium: Float) => T): T {
  const sum = variable(initial) as { value: T };
  if (stack.length === 1) {
    when(ge(stack[0], 0), () => (sum.value = combine(initial, stack[0])));
    return sum.value;
  }
  const rest = variable(stack);
  loop((exitIf) => {
    const [medium, ...others] = rest.value;
    exitIf(lt(medium, 0));
    sum.value = combine(sum.value, medium);
    rest.value = [...others, NO_MEDIUM];
  });
  return sum.value;
}

// One ray against four boxes at a time, nearest child first. For use inside a lane section.
import {
  div,
  le,
  loadFloat,
  loadQuad,
  loadUint,
  localArray,
  loop,
  lt,
  max,
  min,
  mul,
  not,
  quad,
  select,
} from "../lanes/index.ts";
import {
  and,
  lengthSquared,
  storeFloat,
  storeUint,
  sub,
  uint,
  uintVariable,
  variable,
  vec3,
  when,
} from "../lanes/index.ts";
import type { Buffer, Float, Mask, Uint, Vec3 } from "../lanes/index.ts";
import { MOST_WAITING } from "./build.ts";
import { BOX_WORDS, CHILDREN_AT, KIND_BITS, WIDTH } from "./layout.ts";

export interface Visitor {
  /** Boxes beyond this are passed over. It may shrink as leaves are visited. */
  reach(): Float;
  /** Tests the leaf that starts at word `at`, and says whether the search is over. */
  visit(at: Uint, isKind: (kind: number) => Mask): Mask;
}

/** Lets a hit on the very edge of a box through, whichever way the distances round. */
const GRAZING = 1 + 1e-6;
const KIND_MASK = (1 << KIND_BITS) - 1;
/** No link has this value. It lies at the bottom of the stack. */
const END = 0xffff_ffff;

export function traverse(tree: Buffer, origin: Vec3, direction: Vec3, visitor: Visitor): void {
  const perStep = div(1, direction);
  const nearSides = perStep.map((part) => uint.select(lt(part, 0), WIDTH, 0));
  const [from, perStepOfAll] = [vec3((axis) => quad.of(origin[axis])), vec3((axis) => quad.of(perStep[axis]))];
  const stack = localArray(2 * (MOST_WAITING + 1));
  const top = uintVariable(0);
  const link = uintVariable(0);

  function push(child: Uint, distance: Float): void {
    storeUint(stack, top.value, child);
    storeFloat(stack, top.value, distance, 1);
    top.value = uint.add(top.value, 2);
  }

  function pop(): void {
    loop((exitIf) => {
      top.value = uint.sub(top.value, 2);
      exitIf(le(loadFloat(stack, top.value, 1), mul(visitor.reach(), GRAZING)));
    });
    link.value = loadUint(stack, top.value);
  }

  /** Goes on to the nearest child that the ray enters, and leaves the others waiting. */
  function descend(at: Uint, entered: Uint, distances: Float): void {
    const waiting = uintVariable(entered);
    const take = (): [Uint, Float] => {
      const slot = quad.lowestBit(waiting.value);
      waiting.value = uint.and(waiting.value, uint.sub(waiting.value, 1));
      return [loadUint(tree, uint.add(at, slot), CHILDREN_AT), quad.pick(distances, slot)];
    };
    const [first, firstDistance] = take();
    const nearest = variable(firstDistance);
    link.value = first;
    loop((exitIf) => {
      exitIf(uint.eq(waiting.value, 0));
      const [child, distance] = take();
      const isNearer = lt(distance, nearest.value);
      push(uint.select(isNearer, link.value, child), select(isNearer, nearest.value, distance));
      link.setIf(isNearer, child);
      nearest.setIf(isNearer, distance);
    });
  }

  function visitNode(at: Uint): void {
    const sides = (flip: number): Vec3 =>
      vec3((axis) => loadQuad(tree, uint.add(at, uint.xor(nearSides[axis], flip)), axis * BOX_WORDS));
    const enter = max(0, ...mul(sub(sides(0), from), perStepOfAll));
    const leave = min(visitor.reach(), ...mul(sub(sides(WIDTH), from), perStepOfAll));
    const entered = quad.bits(le(enter, mul(leave, GRAZING)));
    when(uint.eq(entered, 0), pop, () => descend(at, entered, enter));
  }

  push(END, -1);
  // A ray with a NaN in it, or no direction, would seem to enter every box.
  const [size, pace] = [lengthSquared(origin), lengthSquared(direction)];
  link.setIf(not(and(le(size, Infinity), lt(0, pace), lt(pace, Infinity), le(0, visitor.reach()))), END);
  loop((exitIf) => {
    exitIf(uint.eq(link.value, END));
    const kind = uint.and(link.value, KIND_MASK);
    const at = uint.shiftLeft(uint.shiftRight(link.value, KIND_BITS), 2);
    when(
      uint.eq(kind, 0),
      () => visitNode(at),
      () => {
        exitIf(visitor.visit(at, (leafKind) => uint.eq(kind, leafKind + 1)));
        pop();
      },
    );
  });
}

import { and, eq, lt, or, uint, uintVariable, variable, type Float, type Mask, type Uint } from "../lanes/index.ts";
import type { Variable } from "../lanes/index.ts";

/** The state of one ray's search through shapes. */
export interface Search {
  /** Nothing further away than this matters any more. */
  readonly reach: Float;
  /** Whether the first hit found settles it. */
  readonly stopsAtAnyHit: boolean;
  offer(distance: Float, isHit: Mask, shape: Uint): void;
}

/** Finds the nearest hit. Of equally near ones the earliest shape wins, whatever the order of the search. */
export class NearestSearch implements Search {
  readonly stopsAtAnyHit = false;
  private readonly distance: Variable<Float>;
  private readonly found: Variable<Uint>;
  private latestOffered: number;

  constructor(reach: Float, shape: Uint = 0) {
    this.distance = variable(reach);
    this.found = uintVariable(shape);
    this.latestOffered = typeof shape === "number" ? shape : Infinity;
  }

  get reach(): Float {
    return this.distance.value;
  }

  get shape(): Uint {
    return this.found.value;
  }

  offer(distance: Float, isHit: Mask, shape: Uint): void {
    const isInOrder = typeof shape === "number" && shape >= this.latestOffered;
    this.latestOffered = typeof shape === "number" ? Math.max(shape, this.latestOffered) : Infinity;
    const { reach } = this;
    const winsTie = !isInOrder && and(eq(distance, reach), uint.lt(shape, this.shape));
    const isNearer = and(isHit, or(lt(distance, reach), winsTie));
    this.distance.setIf(isNearer, distance);
    this.found.setIf(isNearer, shape);
  }
}

/** Finds whether anything is hit. */
export class AnySearch implements Search {
  readonly stopsAtAnyHit = true;
  private readonly blocked = variable(false);

  constructor(readonly reach: Float) {}

  get isBlocked(): Mask {
    return this.blocked.value;
  }

  offer(distance: Float, isHit: Mask): void {
    this.blocked.setIf(and(isHit, lt(distance, this.reach)), true);
  }
}

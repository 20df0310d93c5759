import { and, eachLane, eq, lt, not, or, uint, uintVariable, variable, when } from "../lanes/index.ts";
import type { Float, Mask, Uint, Variable } from "../lanes/index.ts";
import type { Ray } from "./ray.ts";

/** The state of one ray's search through shapes. */
export interface Search {
  /** Nothing further away than this matters any more. */
  readonly reach: Float;
  /** Whether no hit can change the answer. */
  readonly isOver: Mask;
  offer(distance: Float, isHit: Mask, shape: Uint): void;
  /** Carries on with one ray at a time, in a lane section. */
  rayByRay(ray: Ray, body: (ray: Ray, search: Search) => void): void;
}

/** Later than any shape, so that it loses every tie. */
const NO_SHAPE = 0xffff_ffff;

/** Finds the nearest hit. Of equally near ones the earliest shape wins, whatever the order of the search. */
export class NearestSearch implements Search {
  readonly isOver = false;
  private readonly distance: Variable<Float>;
  private readonly found: Variable<Uint>;
  /** While shapes come in order, a tie needs no test. */
  private latestOffered: number;

  constructor(reach: Float, shape = 0) {
    this.distance = variable(reach);
    this.found = uintVariable(shape);
    this.latestOffered = shape;
  }

  get reach(): Float {
    return this.distance.value;
  }

  get shape(): Uint {
    return this.found.value;
  }

  offer(distance: Float, isHit: Mask, shape: Uint): void {
    const isInOrder = typeof shape === "number" && shape >= this.latestOffered;
    this.latestOffered = typeof shape === "number" ? Math.max(shape, this.latestOffered) : NO_SHAPE;
    const { reach } = this;
    const winsTie = !isInOrder && and(eq(distance, reach), uint.lt(shape, this.shape));
    const isNearer = and(isHit, or(lt(distance, reach), winsTie));
    this.distance.setIf(isNearer, distance);
    this.found.setIf(isNearer, shape);
  }

  rayByRay(ray: Ray, body: (ray: Ray, search: Search) => void): void {
    const { distance, shape } = eachLane({ ray, reach: this.reach }, ({ ray, reach }) => {
      const own = new NearestSearch(reach, NO_SHAPE);
      body(ray, own);
      return { distance: own.reach, shape: own.shape };
    });
    this.offer(distance, true, shape);
  }
}

/** Finds whether anything is hit. */
export class AnySearch implements Search {
  private readonly blocked = variable(false);

  constructor(readonly reach: Float) {}

  get isOver(): Mask {
    return this.blocked.value;
  }

  offer(distance: Float, isHit: Mask): void {
    this.blocked.setIf(and(isHit, lt(distance, this.reach)), true);
  }

  rayByRay(ray: Ray, body: (ray: Ray, search: Search) => void): void {
    when(not(this.isOver), () => {
      this.blocked.value = eachLane({ ray, reach: this.reach }, ({ ray, reach }) => {
        const own = new AnySearch(reach);
        body(ray, own);
        return own.isOver;
      });
    });
  }
}

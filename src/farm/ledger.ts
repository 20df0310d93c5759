import type { Region } from "../../worker/index.ts";
import type { FarmStore, Job, Plan } from "../store/index.ts";
import { cellsIn, Grid, type Span } from "./grid.ts";

export interface Progress {
  /** The share of the work that is stored, from 0 to 1. */
  share: number;
  framesDone: number;
}

/** What is stored of a job. Equal frames count as one piece of work, known by the first of them. */
export class Ledger {
  /** What was missing when the ledger was read. */
  readonly missing = new Map<number, Span[]>();
  readonly #frames = new Map<string, { cellsLeft: number; copies: number }>();
  #cellsLeft = 0;
  #framesDone = 0;

  /** Reads the keys of the job's tiles, and none of their bytes. */
  static async read(store: FarmStore, job: Job): Promise<Ledger> {
    const plan = await store.plan(job.id);
    return new Ledger(new Grid(job), plan, await store.regionsByPose(plan.still));
  }

  constructor(
    readonly grid: Grid,
    readonly plan: Plan,
    stored: ReadonlyMap<string, Region[]>,
  ) {
    for (const [frame, pose] of plan.poses.entries()) {
      if (!this.#frames.has(pose)) {
        const gaps = grid.gaps((stored.get(pose) ?? []).map((region) => grid.spanOf(region)));
        this.missing.set(frame, gaps);
        this.#frames.set(pose, { cellsLeft: cellsIn(gaps), copies: 0 });
        this.#cellsLeft += cellsIn(gaps);
      }
      const entry = this.#frames.get(pose)!;
      entry.copies++;
      if (entry.cellsLeft === 0) this.#framesDone++;
    }
  }

  get cellsLeft(): number {
    return this.#cellsLeft;
  }

  get progress(): Progress {
    return { share: 1 - this.#cellsLeft / (this.#frames.size * this.grid.cells), framesDone: this.#framesDone };
  }

  isDone(frame: number): boolean {
    return this.#frames.get(this.plan.poses[frame])!.cellsLeft === 0;
  }

  record(frame: number, region: Region): void {
    const entry = this.#frames.get(this.plan.poses[frame])!;
    const { count } = this.grid.spanOf(region);
    entry.cellsLeft -= count;
    this.#cellsLeft -= count;
    if (entry.cellsLeft === 0) this.#framesDone += entry.copies;
  }
}

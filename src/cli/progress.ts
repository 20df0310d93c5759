import { clearLine, note, progressPeriodMs, tell } from "./events.ts";

const BAR_CELLS = 30;

export function formatSeconds(seconds: number): string {
  if (seconds < 59.5) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export const rounded = (value: number): number => Number(value.toFixed(3));

const draw = (bar: string): unknown => process.stderr.write(process.stderr.isTTY ? bar : `${bar}\n`);

/** A bar on standard error, or `progress` events. */
export class Progress {
  readonly note = note;
  readonly clear = clearLine;
  /** The seconds left, where the speed so far is no guide. */
  forecast?: () => number | undefined;
  private readonly startMs = performance.now();
  private shownMs = this.startMs;
  private done = 0;
  private inherited = 0;

  /** Without `showsEnd`, a quick job shows nothing. */
  constructor(
    private readonly total: number,
    private readonly showsEnd = true,
  ) {}

  get seconds(): number {
    return (performance.now() - this.startMs) / 1000;
  }

  /** The share that an earlier run did. */
  get inheritedShare(): number {
    return this.inherited / this.total;
  }

  /** Counts an earlier run's work, which says nothing of this one's speed. */
  inherit(amount: number): void {
    this.inherited += Math.min(amount, this.total - this.done);
    this.advance(amount);
  }

  advance(amount: number): void {
    // A frame may be asked for again, as for a thumbnail.
    const before = this.done;
    this.done = Math.min(this.total, before + amount);
    const { done, total, inherited, seconds } = this;
    const isDue = done === total && this.showsEnd;
    if (done === before || (!isDue && performance.now() - this.shownMs < progressPeriodMs())) return;
    this.shownMs = performance.now();
    const share = done / total;
    const atThisSpeed = done > inherited ? (seconds * (total - done)) / (done - inherited) : undefined;
    const estimate = this.forecast ? this.forecast() : atThisSpeed;
    const secondsLeft = estimate && rounded(estimate);
    const bar = "#".repeat(share * BAR_CELLS).padEnd(BAR_CELLS, "-");
    const left = secondsLeft ? `, ${formatSeconds(secondsLeft)} left` : "";
    const event = { type: "progress", share, seconds: rounded(seconds), secondsLeft };
    tell(event, `[${bar}] ${Math.floor(100 * share)}%${left}`, draw);
  }
}

/** A token bucket that can be overdrawn. */
export class Allowance {
  readonly #perSecond: number;
  readonly #most: number;
  #left: number;
  #sinceMs = performance.now();

  constructor(perSecond: number, most: number) {
    this.#perSecond = perSecond;
    this.#left = this.#most = most;
  }

  /** Gives the milliseconds until the allowance is out of debt. */
  spend(amount: number): number {
    const nowMs = performance.now();
    this.#left = Math.min(this.#most, this.#left + ((nowMs - this.#sinceMs) * this.#perSecond) / 1000) - amount;
    this.#sinceMs = nowMs;
    return Math.max(0, (-this.#left * 1000) / this.#perSecond);
  }
}

/** Counts what each address holds. */
export class Tally {
  readonly #counts = new Map<string, number>();
  readonly #most: number;

  constructor(most: number) {
    this.#most = most;
  }

  /** Gives the way to hand it back, or undefined when the address has its share. */
  take(address: string): (() => void) | undefined {
    if ((this.#counts.get(address) ?? 0) >= this.#most) return undefined;
    this.#add(address, 1);
    return () => this.#add(address, -1);
  }

  /** Whether the address had room for one more. It is handed back after `ms`. */
  takeFor(address: string, ms: number): boolean {
    const giveBack = this.take(address);
    if (giveBack) setTimeout(giveBack, ms).unref();
    return giveBack !== undefined;
  }

  #add(address: string, change: number): void {
    const count = (this.#counts.get(address) ?? 0) + change;
    if (count === 0) this.#counts.delete(address);
    else this.#counts.set(address, count);
  }
}

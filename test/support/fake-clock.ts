import { setImmediate } from "node:timers/promises";
import type { Clock } from "../../src/farm/clock.ts";

/** Time that passes only when a test says so. Promises settle between one timer and the next. */
export class FakeClock implements Clock {
  #nowMs = 0;
  #timers = [];

  nowMs() {
    return this.#nowMs;
  }

  after(delayMs, action) {
    const timer = { atMs: this.#nowMs + delayMs, action };
    this.#timers.splice(this.#timers.findLastIndex(({ atMs }) => atMs <= timer.atMs) + 1, 0, timer);
    return () => void (this.#timers = this.#timers.filter((other) => other !== timer));
  }

  sleep(delayMs) {
    return new Promise((resolve) => this.after(delayMs, resolve));
  }

  /** Stops early once `isDone` holds. */
  async advance(durationMs, isDone = () => false) {
    const endMs = this.#nowMs + durationMs;
    for (await setImmediate(); !isDone(); await setImmediate()) {
      if (!(this.#timers[0]?.atMs <= endMs)) return void (this.#nowMs = endMs);
      const { atMs, action } = this.#timers.shift();
      this.#nowMs = atMs;
      action();
    }
  }
}

/** Runs work one piece at a time, in the order given. A failure holds up nothing. */
export class WorkQueue {
  #latest: Promise<unknown> = Promise.resolve();

  /** Resolves once all that was given so far has ended. */
  get ended(): Promise<unknown> {
    return this.#latest;
  }

  run<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.#latest.then(work);
    this.#latest = done.catch(() => {});
    return done;
  }
}

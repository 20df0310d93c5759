import { wrap, type Endpoint, type Remote } from "comlink";
import type { Region, TracedTile, TraceService } from "../../worker/index.ts";
import type { Scene } from "../scene/index.ts";

export interface Thread {
  endpoint: Endpoint;
  terminate(): void;
}

/** Starts a thread that runs `serveTracer`. Comlink cannot tell that a thread died, so `onCrash` must. */
export type SpawnThread = (onCrash: (error: Error) => void) => Thread;

type Service = Remote<TraceService>;

/** Threads that all hold one scene. Calls start in the order made, each on the first thread to be free. */
export class WorkerPool {
  readonly #threads: Thread[];
  readonly #services: Service[];
  readonly #idle: Service[];
  readonly #waiting: ((service: Service) => void)[] = [];
  readonly #unsettled = new Set<(error: Error) => void>();
  #closedBy?: Error;

  constructor(
    spawn: SpawnThread,
    readonly size: number,
  ) {
    this.#threads = Array.from({ length: size }, () => spawn((error) => this.close(error)));
    this.#services = this.#threads.map(({ endpoint }) => wrap<TraceService>(endpoint));
    this.#idle = [...this.#services];
  }

  async load(scene: Scene): Promise<void> {
    await this.#untilClosed(() => Promise.all(this.#services.map((service) => service.load(scene))));
  }

  /** RGBA bytes, row by row from the top. */
  trace(frame: number, region: Region): Promise<Uint8Array<ArrayBuffer>> {
    return this.#onFreeThread((service) => service.trace(frame, region));
  }

  traceTile(frame: number, region: Region): Promise<TracedTile> {
    return this.#onFreeThread((service) => service.traceTile(frame, region));
  }

  /** Ends the threads at once. Every unfinished call rejects with `reason`. */
  close(reason = new Error("The workers were stopped.")): void {
    if (this.#closedBy) return;
    this.#closedBy = reason;
    for (const thread of this.#threads) thread.terminate();
    for (const reject of this.#unsettled) reject(reason);
  }

  #onFreeThread<Result>(call: (service: Service) => Promise<Result>): Promise<Result> {
    return this.#untilClosed(
      () =>
        new Promise<Result>((resolve) => {
          this.#waiting.push((service) => resolve(call(service).finally(() => this.#release(service))));
          const service = this.#idle.pop();
          if (service) this.#release(service);
        }),
    );
  }

  #release(service: Service): void {
    const start = this.#waiting.shift();
    if (start) start(service);
    else this.#idle.push(service);
  }

  #untilClosed<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#closedBy) return Promise.reject(this.#closedBy);
    return new Promise((resolve, reject) => {
      this.#unsettled.add(reject);
      void work()
        .then(resolve, reject)
        .finally(() => this.#unsettled.delete(reject));
    });
  }
}

import { wrap, type Remote } from "comlink";
import { Rota } from "../../farm/rota.ts";
import type { ExportService, News } from "./thread.ts";

/** Each may hold an ffmpeg.wasm and a segment's pixels, which come to half a gigabyte. */
const MOST_THREADS = 4;
const IDLE_MS = 10_000;

export const EXPORT_THREADS = Math.min(MOST_THREADS, navigator.hardwareConcurrency);

type Call<Result> = (service: Remote<ExportService>) => Promise<Result>;

/** A thread that starts when it is needed, and gives its memory back when it is not. */
class Seat {
  #running?: { worker: Worker; service: Remote<ExportService> };
  #idle?: number;

  async run<Result>(call: Call<Result>, signal: AbortSignal, onNews?: (news: News) => void): Promise<Result> {
    signal.throwIfAborted();
    clearTimeout(this.#idle);
    const { worker, service } = (this.#running ??= this.#start());
    const ended = new AbortController();
    try {
      return await new Promise((resolve, reject) => {
        signal.addEventListener("abort", () => reject(signal.reason as Error), { signal: ended.signal });
        worker.onerror = ({ message }) => reject(new Error(message || "A worker could not start. Reload the page."));
        // Comlink's own messages have an id.
        worker.onmessage = ({ data }: MessageEvent<News>) => "id" in data || onNews?.(data);
        call(service).then(resolve, reject);
      });
    } catch (error) {
      // That stops a cancelled encoder at once, whatever it is doing.
      this.#end();
      throw error;
    } finally {
      ended.abort();
      this.#idle = window.setTimeout(() => this.#end(), IDLE_MS);
    }
  }

  #start(): { worker: Worker; service: Remote<ExportService> } {
    const worker = new Worker(new URL("./thread.ts", import.meta.url), { type: "module" });
    return { worker, service: wrap<ExportService>(worker) };
  }

  #end(): void {
    this.#running?.worker.terminate();
    this.#running = undefined;
  }
}

/** One more than an export takes, so that a picture need not wait for a video. */
const seats = new Rota(Array.from({ length: EXPORT_THREADS + 1 }, () => new Seat()));

export const onThread = <Result>(
  call: Call<Result>,
  signal: AbortSignal,
  onNews?: (news: News) => void,
): Promise<Result> => seats.lend((seat) => seat.run(call, signal, onNews));

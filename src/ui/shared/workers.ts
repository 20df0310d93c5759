import { WorkerPool, type SpawnThread } from "../../farm/pool.ts";
import { MOST_THREADS } from "../../farm/protocol.ts";

const spawnThread: SpawnThread = (onCrash) => {
  const worker = new Worker(new URL("../../../worker/browser.ts", import.meta.url), { type: "module" });
  worker.onerror = ({ message }) => onCrash(new Error(message || "A worker could not start. Reload the page."));
  return { endpoint: worker, terminate: () => worker.terminate() };
};

export const startWorkers = (threads: number): WorkerPool => new WorkerPool(spawnThread, threads);

/** A thread for each core, unless the page's address has `?threads=N`. */
export function threadCount(): number {
  const asked = Math.floor(Number(new URLSearchParams(location.search).get("threads")));
  return Math.min(MOST_THREADS, asked >= 1 ? asked : navigator.hardwareConcurrency);
}

import { Worker } from "node:worker_threads";
import nodeEndpoint from "comlink/dist/umd/node-adapter.js";
import { WorkerPool } from "../farm/pool.ts";

export const threadPool = (size: number): WorkerPool =>
  new WorkerPool((onCrash) => {
    const worker = new Worker(new URL("./trace-thread.js", import.meta.url)).on("error", onCrash);
    return { endpoint: nodeEndpoint(worker), terminate: () => void worker.terminate() };
  }, size);

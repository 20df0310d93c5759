import { ffmpegFailure, type Encoder, type FfmpegJob } from "./encoder.ts";

export const INPUT_FOLDER = "/input";
const FRAMES_FILE = "frames.rgba";
/** A busy machine can take this long over one large frame, or over fetching the core. */
const STALL_MS = 120_000;

export interface WasmTask {
  arguments: string[];
  /** To be found in `INPUT_FOLDER`. */
  files: Record<string, Blob>;
  output: string;
}

export interface WasmListener {
  onLog: (line: string) => void;
  onProgress: (microseconds: number) => void;
}

/** Runs a task on a new ffmpeg.wasm in a thread of its own. The result is undefined when ffmpeg itself fails. */
export type StartWasm = (
  task: WasmTask,
  listener: WasmListener,
) => { result: Promise<Blob | undefined>; terminate(): void };

class StalledError extends Error {}

async function taskOf(job: FfmpegJob): Promise<WasmTask> {
  // A browser can move each Blob out of memory as soon as it is made.
  const frames: Blob[] = [];
  for await (const frame of job.frames) frames.push(new Blob([frame as Uint8Array<ArrayBuffer>]));
  const file = (name: string): string => `${INPUT_FOLDER}/${name}`;
  return {
    arguments: ["-v", "error", ...job.arguments({ frames: file(FRAMES_FILE), file }), job.output],
    files: { ...job.files, [FRAMES_FILE]: new Blob(frames) },
    output: job.output,
  };
}

/** An instance leaks until it hangs, so each run has a new one, and a watchdog ends it if it falls silent. */
async function watchedRun(start: StartWasm, task: WasmTask, job: FfmpegJob, signal?: AbortSignal): Promise<Blob> {
  signal?.throwIfAborted();
  let stop: (reason: unknown) => void;
  const stopped = new Promise<never>((_, reject) => (stop = reject));
  const onAbort = (): void => stop(signal?.reason);
  const arm = (): ReturnType<typeof setTimeout> =>
    setTimeout(() => stop(new StalledError("The video encoder stopped answering.")), STALL_MS);
  let watchdog = arm();
  const log: string[] = [];
  const run = start(task, {
    // The core logs "Aborted()" at every exit, good or bad.
    onLog: (line) => line.startsWith("Aborted(") || log.push(line),
    onProgress(microseconds) {
      clearTimeout(watchdog);
      watchdog = arm();
      job.onProgress?.(microseconds / 1e6);
    },
  });
  signal?.addEventListener("abort", onAbort);
  try {
    const output = await Promise.race([run.result, stopped]);
    if (!output) throw ffmpegFailure(log);
    return output;
  } finally {
    clearTimeout(watchdog);
    signal?.removeEventListener("abort", onAbort);
    run.terminate();
  }
}

export const wasmEncoder = (start: StartWasm, segmentBytes: number): Encoder => ({
  segmentBytes,
  async run(job, signal) {
    const task = await taskOf(job);
    return watchedRun(start, task, job, signal).catch((error: unknown) => {
      if (!(error instanceof StalledError)) throw error;
      return watchedRun(start, task, job, signal);
    });
  },
});

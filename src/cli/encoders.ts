import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { openAsBlob } from "node:fs";
import { mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import { Worker } from "node:worker_threads";
import { ffmpegFailure, type Encoder, type FfmpegJob } from "../output/encoder.ts";
import { wasmEncoder, type StartWasm } from "../output/wasm-encoder.ts";
import type { FfmpegMessage } from "./ffmpeg-thread.ts";
import { removeAtExit } from "./temporary.ts";

/** Node keeps a Blob in memory, and the core copies it once more. */
const WASM_SEGMENT_BYTES = 64 * 1024 * 1024;

/** ffmpeg sees only names of our choosing, in a folder of its own: never a user's, which it might read as a protocol. */
async function runProgram(program: string, job: FfmpegJob): Promise<Blob> {
  const folder = removeAtExit(await mkdtemp(join(tmpdir(), "tabfarm-")));
  const file = (name: string): string => join(folder, name);
  for (const [name, blob] of Object.entries(job.files))
    await writeFile(file(name), new Uint8Array(await blob.arrayBuffer()));
  const args = ["-v", "error", ...job.arguments({ frames: "pipe:0", file }), file(job.output)];
  const child = spawn(program, args, { stdio: ["pipe", "ignore", "pipe"] });
  const kill = (): unknown => child.kill("SIGKILL");
  process.once("exit", kill);
  let log = "";
  child.stderr.on("data", (text: Buffer) => (log = (log + text.toString()).slice(-2000)));
  const [fed] = await Promise.allSettled([pipeline(job.frames, child.stdin), once(child, "close")]);
  process.off("exit", kill);
  if (child.exitCode !== 0 && log) throw ffmpegFailure(log.trim().split(/\r?\n/));
  if (fed.status === "rejected") throw fed.reason;
  if (child.exitCode !== 0) throw ffmpegFailure([`it ended with ${child.signalCode ?? `status ${child.exitCode}`}`]);
  return openAsBlob(file(job.output));
}

const startThread: StartWasm = (task, { onLog, onProgress }) => {
  const worker = new Worker(new URL("./ffmpeg-thread.js", import.meta.url), { workerData: task });
  const result = new Promise<Blob | undefined>((resolve, reject) => {
    worker.on("error", reject).on("message", (message: FfmpegMessage) => {
      if (message.type === "log") onLog(message.line);
      else if (message.type === "progress") onProgress(message.microseconds);
      else resolve(message.output && new Blob([message.output]));
    });
  });
  return { result, terminate: () => void worker.terminate() };
};

/** Its banner, which gives its version. Nothing for an ffmpeg without x264, which some systems ship. */
const bannerOf = (program: string): Promise<string | undefined> =>
  promisify(execFile)(program, ["-encoders"]).then(
    ({ stdout, stderr }) => (/\slibx264\s/.test(stdout) ? stderr : undefined),
    () => undefined,
  );

/** The system's ffmpeg takes any length of video as one stream. */
export async function chooseEncoder(choice: string | undefined): Promise<Encoder> {
  const program = choice ?? "ffmpeg";
  const name = choice === "wasm" ? undefined : await bannerOf(program);
  if (name !== undefined) return { name, segmentBytes: Infinity, run: (job) => runProgram(program, job) };
  if (choice === undefined || choice === "wasm") return wasmEncoder(startThread, WASM_SEGMENT_BYTES);
  throw new Error(`--ffmpeg ${choice} is not an ffmpeg with libx264`);
}

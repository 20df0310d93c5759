import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { openAsBlob } from "node:fs";
import { stat, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import { Worker } from "node:worker_threads";
import { FFMPEG_STALL_SECONDS, FfmpegFailure, type Encoder, type FfmpegJob } from "../output/encoder.ts";
import type { VideoFormat } from "../output/formats.ts";
import { wasmEncoder, type StartWasm } from "../output/wasm-encoder.ts";
import { triedAgainIfStalled, watched } from "../output/watchdog.ts";
import { warn } from "./events.ts";
import type { FfmpegMessage } from "./ffmpeg-thread.ts";

/** Node keeps a Blob in memory, and the core copies it once more. */
const WASM_SEGMENT_BYTES = 64 * 1024 * 1024;

/** Node 20 refuses a larger Blob, and gives a wrong size for a larger file. */
const MOST_BLOB_BYTES = 4e9;

const CODECS = { mp4: ["libx264"], webm: ["libvpx-vp9", "libvorbis"], gif: ["gif"], mov: ["prores_ks"] };

/** Makes a folder that is deleted later. */
export type Scratch = () => Promise<string>;

/** ffmpeg sees only names of our choosing, in a folder of its own. */
async function runProgram(program: string, job: FfmpegJob, scratch: Scratch): Promise<Blob> {
  const folder = await scratch();
  const file = (name: string): string => join(folder, name);
  for (const [name, blob] of Object.entries(job.files ?? {})) await writeFile(file(name), blob.stream());
  const args = ["-v", "error", "-progress", "pipe:1", ...job.arguments({ frames: "pipe:0", file: String }), job.output];
  const child = spawn(basename(program) === program ? program : resolve(program), args, { cwd: folder });
  const kill = (): unknown => child.kill("SIGKILL");
  process.once("exit", kill);
  let log = "";
  child.stderr.on("data", (text: Buffer) => (log = (log + text.toString()).slice(-2000)));
  const [fed] = await watched(FFMPEG_STALL_SECONDS, undefined, (watchdog) => {
    createInterface(child.stdout).on("line", (line) => {
      const microseconds = /^out_time_us=(\d+)/.exec(line)?.[1];
      if (microseconds) watchdog.feed(Number(microseconds));
    });
    return Promise.allSettled([pipeline(watchdog.excusing(job.frames?.() ?? []), child.stdin), once(child, "close")]);
  }).finally(() => (kill(), process.off("exit", kill)));
  if (child.exitCode !== 0 && log) throw new FfmpegFailure(log.trim().split(/\r?\n/));
  if (fed.status === "rejected") throw fed.reason;
  if (child.exitCode !== 0)
    throw new FfmpegFailure([`it ended with ${child.signalCode ?? `status ${child.exitCode}`}`]);
  if ((await stat(file(job.output))).size > MOST_BLOB_BYTES)
    throw new Error("the video is over 4 GB; choose .mp4 or .mov");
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

/** Its banner, which gives its version. Nothing if it lacks a codec, as some systems' ffmpeg does. */
const bannerOf = (program: string, codecs: string[]): Promise<string | undefined> =>
  promisify(execFile)(program, ["-encoders"]).then(
    ({ stdout, stderr }) => (codecs.every((codec) => stdout.includes(` ${codec} `)) ? stderr : undefined),
    () => undefined,
  );

/** The system's ffmpeg takes any length of video as one stream. */
export async function chooseEncoder(
  choice: string | undefined,
  format: VideoFormat,
  scratch: Scratch,
): Promise<Encoder> {
  const program = choice ?? "ffmpeg";
  const onStall = (): void => warn("the video encoder stopped answering, so another has taken over");
  const name = choice === "wasm" ? undefined : await bannerOf(program, CODECS[format]);
  if (name !== undefined) {
    const run: Encoder["run"] = (job) => triedAgainIfStalled(() => runProgram(program, job, scratch), onStall);
    return { name, segmentBytes: Infinity, mostFileBytes: MOST_BLOB_BYTES, webmCodec: "vp9", run };
  }
  if (choice === undefined || choice === "wasm") return wasmEncoder(startThread, WASM_SEGMENT_BYTES, onStall);
  throw new Error(`--ffmpeg ${choice} is not an ffmpeg with ${CODECS[format].join(" and ")}`);
}

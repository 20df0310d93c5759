import { availableParallelism } from "node:os";
import { areaOf, TRACER_VERSION } from "../../../worker/index.ts";
import { Engine } from "../../engine/engine.ts";
import { Checkpoints } from "../../engine/resume/checkpoints.ts";
import { rowCheckpoints } from "../../engine/resume/row-checkpoints.ts";
import { raysPerPixel } from "../../engine/stream/cell-layout.ts";
import { FrameStream } from "../../engine/stream/frame-stream.ts";
import { traceOnMachine } from "../../engine/stream/local-workers.ts";
import { systemClock as clock } from "../../farm/clock.ts";
import { BRIGHTNESS, brightnessOf } from "../../formats/lighting/brightness.ts";
import { isVideoFormat } from "../../output/video/formats.ts";
import { fileHashesOf } from "../../platform/node/files/hashes.ts";
import { causeOf, counted } from "../../platform/node/messages.ts";
import { chooseAfterUpdate } from "../../platform/node/output/after-update.ts";
import { hardwareOf, spareBytesOf } from "../../platform/node/threads/hardware.ts";
import { inWorkerThread, onThisThread } from "../../platform/node/threads/spawn.ts";
import { formatBytes, gpuFits, memoryNeed } from "../../runtime/memory.ts";
import { Processors } from "../../runtime/processors.ts";
import { FarmStore } from "../../store/index.ts";
import { memoryStore } from "../../store/memory-store.ts";
import type { RenderJob } from "./job.ts";
import type { RenderOptions } from "../types.ts";

/** Fewer rays than this are traced in about the time that a thread takes to start. */
const RAYS_WORTH_A_THREAD = 2_000_000;
/** One thread traces this many in the seconds that a GPU takes to start and to compile a kernel. */
const RAYS_WORTH_A_GPU = 30_000_000;

/** Unless the options say otherwise, a small job gets few threads and no GPU. */
async function machineFor({ scene, frames, signal }: RenderJob, options: RenderOptions): Promise<Processors> {
  const { settings } = scene.document;
  const rays = raysPerPixel(scene.document) * areaOf(settings) * frames.length;
  const threads = options.threads ?? Math.min(availableParallelism(), Math.ceil(rays / RAYS_WORTH_A_THREAD));
  const need = memoryNeed(scene);
  // A GPU gets only the memory that the threads leave. It hands back a flat frame more slowly than a thread paints it.
  const isWorthAGpu =
    settings.integrator !== "flat" &&
    rays >= threads * RAYS_WORTH_A_GPU &&
    gpuFits(need, spareBytesOf(options.memory) - (threads - 1) * need.workerBytes);
  const { backend = "auto" } = options;
  const hardware = await hardwareOf(
    { ...options, backend: backend === "auto" && !isWorthAGpu ? "cpu" : backend },
    signal,
  );
  return new Processors({ ...hardware, threads, spawnThread: threads === 1 ? onThisThread : inWorkerThread });
}

function startWorkers(stream: FrameStream, machine: Processors, { scene, reporter }: RenderJob): void {
  const { backend, threads: wanted } = machine.hardware;
  const besideCpu = "is tracing too; --backend cpu gives the same bytes every time";
  traceOnMachine(stream, machine, {
    onThreads(threads) {
      if (threads === wanted) return;
      const each = formatBytes(memoryNeed(scene).workerBytes);
      reporter.note(`memory allows ${counted(threads, "thread")} of ${wanted}, since each takes about ${each}`);
    },
    onGpuJoined: (name) => reporter.note(backend === "gpu" ? `tracing on ${name}` : `${name} ${besideCpu}`),
    onGpuLost: (reason) => reporter.note(`the CPU goes on without the GPU. ${reason}`),
  });
}

function checkpointsFor(job: RenderJob, { backend = "auto", afterUpdate }: RenderOptions): Checkpoints {
  const { scene, folder, progress, reporter } = job;
  return new Checkpoints(folder, {
    ...job,
    backend,
    fileHashes: () => fileHashesOf(scene),
    keepsOtherTracersFrames: () => chooseAfterUpdate(afterUpdate, folder.path, reporter) === "mix",
    onNote: reporter.note,
    onResumed: (count) => progress.addResumed(count * areaOf(scene.document.settings)),
    onWriteFailed: (error) => reporter.warn(`${folder.path}: ${causeOf(error)}, so no more work is kept for resuming`),
  });
}

/** Renders a job on this machine alone, and keeps what an interruption would lose in the output's work folder. */
export async function renderLocally(job: RenderJob, options: RenderOptions): Promise<{ brightness: number }> {
  const { scene, frames, format, progress, signal } = job;
  const { settings } = scene.document;
  const checkpoints = checkpointsFor(job, options);
  const machine = await machineFor(job, options);
  signal.throwIfAborted();
  const engine = new Engine({ store: new FarmStore(memoryStore()), clock, tracerVersion: TRACER_VERSION });
  let brightness: number = BRIGHTNESS.black;
  const stream = new FrameStream(engine, {
    scene,
    frames,
    format,
    threads: machine.hardware.threads,
    tileSide: options.tile,
    checkpoints: rowCheckpoints(checkpoints, settings, isVideoFormat(job.destination.format), clock),
    onPixels: (count, isResumed) => (isResumed ? progress.addResumed(count) : progress.advance(count)),
    onFrame(pixels) {
      if (brightness < BRIGHTNESS.lit) brightness = Math.max(brightness, brightnessOf(pixels, format));
    },
  });
  const stop = (): void => stream.close();
  signal.addEventListener("abort", stop);
  try {
    startWorkers(stream, machine, job);
    await job.save(stream, checkpoints);
    // Frames that a GIF drops are never traced.
    progress.advance(Infinity);
    return { brightness };
  } finally {
    signal.removeEventListener("abort", stop);
    stop();
    await Promise.all([engine.close(), checkpoints.close()]);
  }
}

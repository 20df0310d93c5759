import { availableParallelism } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Region } from "../../worker/index.ts";
import type { Scene, SceneDocument } from "../scene/index.ts";

export interface Tracers {
  size: number;
  trace(frame: number, region: Region): Promise<Uint8Array>;
  close(): void;
}

/** Fewer rays than this are traced in about the time that threads take to start. */
const RAYS_WORTH_A_THREAD = 2_000_000;

/** A rough count, from what is known before any tracing. */
export function raysPerPixel({ settings, lights }: SceneDocument): number {
  return settings.samples * (settings.integrator === "path" ? 1 + Math.min(settings.bounces, 3) : 1 + lights.length);
}

export function defaultThreads(document: SceneDocument, frames: number): number {
  const rays = raysPerPixel(document) * document.settings.width * document.settings.height * frames;
  return Math.min(availableParallelism(), Math.ceil(rays / RAYS_WORTH_A_THREAD));
}

async function onThisThread(scene: Scene): Promise<Tracers> {
  const tracer = await (await import("../../worker/index.ts")).Tracer.load(scene);
  let turn: Promise<unknown> = Promise.resolve();
  return {
    size: 1,
    // One region a turn of the event loop, so that signals, pipes and writes are served in between.
    trace: (frame, region) =>
      (turn = turn.then(() => nextTurn()).then(() => tracer.trace(frame, region))) as Promise<Uint8Array>,
    close: () => undefined,
  };
}

async function onWorkerThreads(scene: Scene, threads: number): Promise<Tracers> {
  const pool = (await import("./thread-pool.ts")).threadPool(threads);
  await pool.load(scene);
  return pool;
}

export const startTracers = (scene: Scene, threads: number): Promise<Tracers> =>
  threads === 1 ? onThisThread(scene) : onWorkerThreads(scene, threads);

// Times a small sample of a job on one thread, to estimate how long all of it will take.
import {
  areaOf,
  encodeTile,
  grown,
  DENOISER_HALO,
  blankAovs,
  isDenoised,
  Tracer,
  wholeOf,
} from "../../worker/index.ts";
import type { Region, Size, TileFormat } from "../../worker/index.ts";
import {
  frameIdentity,
  shutterOffsets,
  shutterSweeps,
  type Scene,
  type SceneDocument,
  type Settings,
} from "../scene/index.ts";

export interface Cost {
  /** The time before a thread can trace anything. */
  loadMs: number;
  /** One thread's time for a pixel, with its share of posing, denoising and encoding. */
  pixelMs: number;
  /** Fewer than were asked for, if some are held. */
  distinctFrames: number;
}

/** Long enough for a page's coarse clock, and short enough to often run with no other thread cutting in. */
const PATCH_MS = 1.5;
const ROUND_MS = 200;
const ROUNDS = { min: 3, max: 6 };
/** Rounds go on until the mean time of one is more than this share of the one before. */
const CONVERGED = 0.9;
const PATCHES = { min: 32, max: 160, perFrame: 8 };
const FRAMES_COMPARED = 200;
const DENOISED = wholeOf({ width: 192, height: 192 });
/** The steps of low-discrepancy sequences, whose multiples cover a line or a square evenly wherever they stop. */
const QUASI_RANDOM_STEPS = { frame: 0.618034, x: 0.754878, y: 0.56984 };

const quasiRandom = (step: number, index: number, count: number): number =>
  Math.floor(((0.5 + step * index) % 1) * count);

const mean = (list: number[]): number => list.reduce((sum, ms) => sum + ms) / list.length;

async function timed(work: () => unknown): Promise<number> {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}

/** The picture is cut into whole patches, so that its edges are drawn as often as its middle. */
function patchAt(index: number, side: number, { width, height }: Size): Region {
  const along = (step: number, length: number): [number, number] => {
    const size = Math.min(side, length);
    return [Math.min(length - size, size * Math.floor(quasiRandom(step, index, length) / size)), size];
  };
  const [x, across] = along(QUASI_RANDOM_STEPS.x, width);
  const [y, down] = along(QUASI_RANDOM_STEPS.y, height);
  return { x, y, width: across, height: down };
}

function distinctAmong(frames: number[], document: SceneDocument): number {
  const { movingAt } = frameIdentity(document);
  const steps = frames.length - 1;
  const compared = Math.min(steps, FRAMES_COMPARED);
  let moves = 0;
  for (let index = 0; index < compared; index++) {
    const at = compared === steps ? index : quasiRandom(QUASI_RANDOM_STEPS.frame, index, steps);
    const before = movingAt(frames[at]);
    const after = movingAt(frames[at + 1]);
    if (before.some((value, place) => value !== after[place])) moves++;
  }
  return 1 + Math.round((steps * moves) / Math.max(1, compared));
}

/** Times patches of one scene. Of several timings the quickest counts, which leaves out other threads and cold code. */
class PatchTimer {
  constructor(
    private readonly tracer: Tracer,
    private readonly settings: Settings,
    private readonly frames: number[],
  ) {}

  /** The side from which a patch takes long enough to be timed. */
  async sideFrom(minSide: number): Promise<number> {
    let side = minSide;
    while (!this.covers(side) && Math.min(await this.#time(0, side), await this.#time(0, side)) < PATCH_MS) side *= 2;
    return side;
  }

  covers(side: number): boolean {
    return side >= Math.max(this.settings.width, this.settings.height);
  }

  async measure(side: number): Promise<{ patchMs: number; poseMs: number; denoiseMs: number }> {
    const patches: number[] = [];
    const poses: number[] = [];
    const denoisings: number[] = [];
    const keepMin = (list: number[], at: number, ms: number): number => (list[at] = Math.min(list[at] ?? ms, ms));
    for (let round = 0, count = PATCHES.max, beforeMs = Infinity; round < ROUNDS.max; round++) {
      const endMs = performance.now() + ROUND_MS;
      for (let index = 0; index < count; index++) {
        if (index % PATCHES.perFrame === 0) {
          const posing = await this.#time(index, 1);
          const posed = await this.#time(index, 1);
          keepMin(poses, index / PATCHES.perFrame, Math.max(0, posing - posed));
        }
        keepMin(patches, index, await this.#time(index, side));
        if (round === 0 && index + 1 >= PATCHES.min && performance.now() > endMs) count = index + 1;
      }
      keepMin(denoisings, 0, await this.#timeDenoiser());
      if (round + 1 >= ROUNDS.min && mean(patches) > CONVERGED * beforeMs) break;
      beforeMs = mean(patches);
    }
    return { patchMs: mean(patches), poseMs: mean(poses), denoiseMs: denoisings[0] };
  }

  /** The denoiser does the same work whatever it is given. */
  async #timeDenoiser(): Promise<number> {
    if (!isDenoised(this.settings)) return 0;
    return timed(() => this.tracer.trace(0, DENOISED, undefined, blankAovs(grown(DENOISED, DENOISER_HALO))));
  }

  #time(index: number, side: number): Promise<number> {
    const { tracer, frames } = this;
    const frame = frames[quasiRandom(QUASI_RANDOM_STEPS.frame, Math.floor(index / PATCHES.perFrame), frames.length)];
    const region = patchAt(index, side, this.settings);
    return timed(async () =>
      isDenoised(this.settings)
        ? tracer.traceAovs(frame, region)
        : encodeTile(await tracer.trace(frame, region), region),
    );
  }
}

export async function estimateCost({ document, files }: Scene, frames: number[], format: TileFormat): Promise<Cost> {
  const { settings } = document;
  const startMs = performance.now();
  // With an open shutter each patch would pose the scene many times, as only a whole lease does.
  const sharp = { ...document, settings: { ...settings, shutter: 0 } };
  const sampler = new PatchTimer(await Tracer.load({ document: sharp, files }, format), settings, frames);
  const loadMs = performance.now() - startMs;

  for (let side = await sampler.sideFrom(2); ; side = await sampler.sideFrom(2 * side)) {
    const { patchMs, poseMs, denoiseMs } = await sampler.measure(side);
    // A slow start made it seem large enough, and what was timed is mostly the cost of a call.
    if (patchMs < PATCH_MS / 3 && !sampler.covers(side)) continue;
    const posingMs = poseMs * shutterOffsets(settings).length * shutterSweeps(settings).length;
    const pixelMs =
      patchMs / areaOf(patchAt(0, side, settings)) + posingMs / areaOf(settings) + denoiseMs / areaOf(DENOISED);
    return { loadMs, pixelMs, distinctFrames: distinctAmong(frames, document) };
  }
}

import { areaOf } from "../../../worker/index.ts";
import type { OpenOptions } from "../../formats/index.ts";
import { parseFrameList } from "../../scene/frame-list.ts";
import { BRIGHTNESS } from "../../formats/lighting/brightness.ts";
import type { FrameSource } from "../../output/frames.ts";
import { IMAGE_FORMATS, pixelFormatOf } from "../../output/image/index.ts";
import { MAX_GIF_FPS, gifFrameCount, isSubsampled, isVideoFormat, keepsAlpha } from "../../output/video/formats.ts";
import type { RenderResult } from "../../platform/node/events.ts";
import type { SceneOnDisk } from "../../platform/node/files/scene-files.ts";
import { destinationOf, prepareOutputs, type Destination } from "../../platform/node/output/destination.ts";
import { encodingFor } from "../../platform/node/output/encoding.ts";
import type { Checkpoints } from "../../engine/resume/checkpoints.ts";
import type { OverwriteGuard } from "../../platform/node/output/overwrite-guard.ts";
import { save } from "../../platform/node/output/save.ts";
import { clearTrailingFrames } from "../../platform/node/output/stale-outputs.ts";
import { WorkFolder } from "../../platform/node/output/work-folder.ts";
import { Progress } from "../../platform/node/progress.ts";
import type { CallContext } from "../../platform/node/reporter.ts";
import { ImagePool, imageThreadCount } from "../../platform/node/threads/image-pool.ts";
import { frameCount, selectFrames, withTurntable, type Scene, type Settings } from "../../scene/index.ts";
import { proofOf } from "../proof.ts";
import type { RenderOptions } from "../types.ts";

/** What is to be rendered, on this machine or on a farm, and where it goes. */
export interface RenderJob extends CallContext {
  name: string;
  scene: Scene;
  frames: number[];
  format: "bytes" | "halves";
  destination: Destination;
  folder: WorkFolder;
  imagePool: ImagePool;
  /** Counts the frames' pixels. */
  progress: Progress;
  save(this: void, source: FrameSource, work?: Checkpoints): Promise<void>;
}

/** Traces and saves the jobs of one call, one after another. */
export interface Renderer {
  /** Gives the brightness of the brightest frame. Rejects soon after the job's signal aborts. */
  render(job: RenderJob): Promise<{ brightness: number }>;
  /** Leaves no thread, socket, timer or file open. */
  close(): Promise<void>;
}

/** What the jobs of one call to `render` share. */
export interface RenderContext extends CallContext {
  options: RenderOptions;
  /** Opens the renderer on first use, so that a bad scene or output starts no farm. */
  renderer(this: void): Promise<Renderer>;
}

export function openOptionsOf(options: RenderOptions): OpenOptions {
  const { width, height, fps, samples, bounces, seed, adaptive, denoise, exposure, tonemap, shutter, transparent } =
    options;
  const clamp = options.clamp === "off" ? null : options.clamp;
  const sampling = { samples, bounces, seed, clamp, adaptive, denoise };
  return { ...options, settings: { width, height, fps, exposure, tonemap, shutter, transparent, ...sampling } };
}

function* notesOn({ format }: Destination, settings: Settings): Generator<string> {
  const { width, height, fps } = settings;
  if (settings.denoise && settings.integrator !== "path")
    yield "only path-traced scenes are denoised, and this is not one";
  if (settings.transparent && !keepsAlpha(format)) {
    const withAlpha = Object.values(IMAGE_FORMATS).flatMap(({ hasAlpha, label }) => (hasAlpha ? label : []));
    yield `the output has no alpha, so the picture goes over black; ${withAlpha.join(", ")} and MOV keep it`;
  }
  if (!isVideoFormat(format)) return;
  if (frameCount(settings) === 1) yield "the scene is a still, so the video has one frame; --turntable animates it";
  else if (format === "gif" && fps > MAX_GIF_FPS)
    yield `a GIF shows at most ${MAX_GIF_FPS} frames a second, so some frames are dropped`;
  if (isSubsampled(format) && (width % 2) + (height % 2) > 0) {
    yield `this format needs even sides, so the video is ${width + (width % 2)}x${height + (height % 2)}`;
  }
}

async function guardFor({ name, paths }: Destination, frames: number[], folder: WorkFolder): Promise<OverwriteGuard> {
  const overwriteGuard = await (
    await import("../../platform/node/output/overwrite-guard.ts")
  ).OverwriteGuard.open(name, folder);
  for (const [index, frame] of frames.entries()) await overwriteGuard.check(frame, paths[index]);
  return overwriteGuard;
}

/** Works out what is to be rendered, and refuses an output that cannot be written. */
export async function jobFor(
  opened: SceneOnDisk,
  context: RenderContext,
  outputFor: (frames: number[]) => string,
): Promise<RenderJob> {
  const { options, reporter, signal } = context;
  const { turntable, audio } = options;
  const document = turntable ? withTurntable(opened.scene.document, turntable) : opened.scene.document;
  const { settings } = document;
  const ranges = options.frames === undefined ? undefined : parseFrameList(String(options.frames));
  const frames = selectFrames(ranges, frameCount(settings));
  const destination = destinationOf(outputFor(frames), frames);
  await prepareOutputs(destination.paths, audio === undefined ? opened.inputs : [...opened.inputs, audio]);
  const proof = await proofOf(opened, options, context);
  if (proof) reporter.emit({ type: "proof", file: opened.file, ...proof });
  const folder = new WorkFolder(destination.workFolder, context);
  const overwriteGuard = options.output === undefined ? await guardFor(destination, frames, folder) : undefined;
  const scratch = (): Promise<string> => folder.scratch(frames[0]);
  const input = { scratch, call: context, frames, fps: settings.fps, jpegQuality: opened.output?.jpegQuality };
  const encoding = await encodingFor(destination, input, options).catch(async (error: unknown) => {
    await folder.close();
    throw error;
  });
  for (const text of notesOn(destination, settings)) reporter.note(text);

  const progress = new Progress(frames.length * areaOf(settings), reporter);
  const format = pixelFormatOf(destination.format);
  const imagePool = new ImagePool(imageThreadCount(areaOf(settings), frames.length, options));
  return {
    name: opened.file,
    scene: { ...opened.scene, document },
    frames,
    format,
    destination,
    folder,
    imagePool,
    progress,
    reporter,
    signal,
    save: (source, work) =>
      save(source, destination, { frames, folder, imagePool, reporter, work, overwriteGuard, ...encoding }),
  };
}

function factsOf({ scene, frames, destination }: RenderJob): Record<"width" | "height" | "frames", number> {
  const { width, height, fps } = scene.document.settings;
  return { width, height, frames: destination.format === "gif" ? gifFrameCount(frames.length, fps) : frames.length };
}

export function resultOf(job: RenderJob): RenderResult {
  const { resumedShare, seconds } = job.progress;
  return { outputs: job.destination.paths, ...factsOf(job), resumedShare, seconds };
}

async function renderLocked(job: RenderJob, { renderer }: RenderContext): Promise<{ brightness: number }> {
  const { name, scene, destination, folder, reporter } = job;
  reporter.emit({ type: "start", file: name, ...factsOf(job) });
  const rendered = await (await renderer()).render(job).finally(() => job.imagePool.close());
  const ownFrames = new Set(job.frames);
  const count = frameCount(scene.document.settings);
  await clearTrailingFrames(destination, count, folder, reporter);
  folder.clear((frame) => !destination.isNumbered || ownFrames.has(frame) || frame >= count);
  return rendered;
}

export async function runJob(job: RenderJob, context: RenderContext): Promise<RenderResult> {
  const { name, destination, progress, reporter } = job;
  const lockedFrames = destination.isNumbered ? job.frames : undefined;
  const { brightness } = await job.folder.locked(destination.name, lockedFrames, () => renderLocked(job, context));

  if (brightness < BRIGHTNESS.lit && progress.resumedShare === 0) {
    const { darkPictureWarning } = await import("../../formats/lighting/dark-picture.ts");
    const warning = await darkPictureWarning(job.scene, job.frames, brightness);
    if (warning) reporter.warn(`${name}: ${warning}`);
  }
  const result = resultOf(job);
  reporter.emit({ type: "result", ...result });
  return result;
}

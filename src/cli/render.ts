import { areaOf } from "../../worker/index.ts";
import { GIF_MOST_FPS, isSubsampled, isVideoFormat, keepsAlpha } from "../output/formats.ts";
import type { FrameSource } from "../output/frames.ts";
import { frameCount, selectFrames, withTurntable, type FrameRange, type Scene, type Settings } from "../scene/index.ts";
import { destinationOf, isImageFormat, prepare, sceneOutputName, type Destination } from "./destination.ts";
import { encodingFor, type EncodingOptions } from "./encoding.ts";
import { note, tell, warn } from "./events.ts";
import type { FarmOptions } from "./farm/farm.ts";
import type { GpuHand } from "./gpu.ts";
import { KeptWork } from "./kept-work.ts";
import { counted } from "./messages.ts";
import { formatSeconds, Progress, rounded } from "./progress.ts";
import { save } from "./save.ts";
import { openFromDisk, type FileOptions } from "./scene-files.ts";
import { TracedFrames } from "./traced-frames.ts";
import { defaultThreads, isWorthAGpu, spareBytesOf, startTracers } from "./tracers.ts";
import { WorkFolder } from "./work-folder.ts";

/** Options that have a setting's name and type. */
const SETTINGS = ["fps", "samples", "bounces", "seed", "exposure", "tonemap", "shutter", "transparent"] as const;

export interface RenderOptions
  extends FileOptions, EncodingOptions, FarmOptions, Partial<Pick<Settings, (typeof SETTINGS)[number]>> {
  clamp?: number | "off";
  denoise?: "on" | "off";
  adaptive?: "on" | "off";
  farm?: boolean;
  output?: string;
  size?: { width: number; height: number };
  frames?: FrameRange[];
  turntable?: number;
  tile?: number;
}

/** What is to be drawn, on this machine or on a farm, and where it goes. */
export interface RenderJob {
  name: string;
  scene: Scene;
  frames: number[];
  format: "bytes" | "halves";
  destination: Destination;
  folder: WorkFolder;
  /** Counts the frames' pixels. */
  progress: Progress;
  save(this: void, source: FrameSource, work?: KeptWork): Promise<void>;
}

function overridesOf(options: RenderOptions): Partial<Settings> {
  const { size, clamp, denoise, adaptive } = options;
  return {
    ...Object.fromEntries(SETTINGS.map((name) => [name, options[name]])),
    ...size,
    clamp: clamp === "off" ? null : clamp,
    denoise: denoise && denoise === "on",
    adaptive: adaptive && adaptive === "on",
  };
}

function* notesOn({ format }: Destination, settings: Settings): Generator<string> {
  const { width, height, fps } = settings;
  if (settings.denoise && settings.integrator !== "path")
    yield "only path-traced scenes are denoised, and this is not one";
  if (settings.transparent && !keepsAlpha(format)) {
    yield "the output has no alpha, so the picture goes over black; PNG, EXR and MOV keep it";
  }
  if (!isVideoFormat(format)) return;
  if (frameCount(settings) === 1) yield "the scene is a still, so the video has one frame; --turntable animates it";
  else if (format === "gif" && fps > GIF_MOST_FPS)
    yield `a GIF shows at most ${GIF_MOST_FPS} frames a second, so it will play at that rate`;
  if (isSubsampled(format) && (width % 2) + (height % 2) > 0) {
    yield `this format needs even sides, so the video is ${width + (width % 2)}x${height + (height % 2)}`;
  }
}

async function renderHere(
  { scene, frames, format, destination, folder, progress, save }: RenderJob,
  options: RenderOptions,
): Promise<{ allBlack: boolean }> {
  const [{ document }, { backend = "auto" }] = [scene, options];
  const threads = options.threads ?? defaultThreads(document, frames.length);
  const spareBytes = spareBytesOf(options.memory);
  const onInherited = (count: number): void => progress.inherit(count * areaOf(document.settings));
  const work = new KeptWork(folder, { scene, format, backend, frames, onInherited });
  const tracers = await startTracers(scene, format, threads, spareBytes);
  const plan = {
    frames,
    format,
    tileSide: options.tile,
    isBatched: !isImageFormat(destination.format) && destination.format !== "zip",
  } as const;
  const source = new TracedFrames(document, plan, tracers, work, progress);
  let gpu: GpuHand | undefined;
  try {
    if (backend === "gpu" || (backend === "auto" && isWorthAGpu(scene, frames.length, tracers.size, spareBytes))) {
      const job = { scene, format, firstFrame: frames[0], dealer: source.dealer, note: progress.note } as const;
      gpu = new (await import("./gpu.ts")).GpuHand(backend, job);
      if (backend === "gpu") await gpu.join();
      else gpu.join().catch(() => gpu?.close());
    }
    await save(source, work);
    return source;
  } finally {
    gpu?.close();
    tracers.close();
    await work.settle();
  }
}

export async function render(paths: string[], options: RenderOptions): Promise<void> {
  const { turntable, audio } = options;
  const opened = await openFromDisk(paths, { ...options, settings: overridesOf(options) });
  const document = turntable ? withTurntable(opened.scene.document, turntable) : opened.scene.document;
  const { settings } = document;
  const frames = selectFrames(options.frames, frameCount(settings));
  const destination = destinationOf(options.output ?? sceneOutputName(opened.output?.file), frames);
  await prepare(destination, audio === undefined ? opened.inputs : [...opened.inputs, audio]);
  const film = { frames, fps: settings.fps, jpegQuality: opened.output?.jpegQuality };
  const encoding = await encodingFor(destination, film, options);
  for (const text of notesOn(destination, settings)) note(text);

  const progress = new Progress(frames.length * settings.width * settings.height);
  const format = destination.format === "exr" ? "halves" : "bytes";
  const folder = new WorkFolder(destination.workFolder);
  const job: RenderJob = {
    name: opened.file,
    scene: { ...opened.scene, document },
    frames,
    format,
    destination,
    folder,
    progress,
    save: (source, work) => save(source, destination, { frames, folder, work, ...encoding }),
  };
  const draw = options.farm ? (await import("./farm/render.ts")).renderOnFarm : renderHere;
  const source = await draw(job, options).finally(progress.clear);
  const [mine, count] = [new Set(frames), frameCount(settings)];
  folder.close((frame) => !destination.isNumbered || mine.has(frame) || frame >= count);

  if (source.allBlack && progress.inheritedShare === 0) {
    warn(`${opened.file}: the picture is all black; is the camera inside a shape, or facing away from them all?`);
  }
  const names = [...new Set([destination.paths[0], destination.paths.at(-1)])].join(" to ");
  const facts = `${counted(frames.length, "frame")} of ${settings.width}x${settings.height}`;
  const { width, height } = settings;
  const event = { type: "result", outputs: destination.paths, frames: frames.length, width, height };
  tell(
    { ...event, resumedShare: progress.inheritedShare, seconds: rounded(progress.seconds) },
    `Wrote ${names}: ${facts} in ${formatSeconds(progress.seconds)}`,
  );
}

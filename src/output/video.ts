import type { Encoder, FfmpegJob } from "./encoder.ts";
import {
  GIF_MOST_FPS,
  gifArguments,
  mp4Arguments,
  PALETTE_FILE,
  paletteArguments,
  type VideoFormat,
} from "./ffmpeg-arguments.ts";
import { range, readFrames, type Convert, type FrameSource, type OutputOptions } from "./frames.ts";
import { toYuv } from "./yuv.ts";

/** The most raw video that is held to choose a GIF's colours. */
const PALETTE_SAMPLE_BYTES = 64 * 1024 * 1024;
/** ffmpeg's GIFs start with a screen descriptor, a table of 256 colours and the extension that makes them loop. */
const GIF_HEADER_BYTES = 13 + 768 + 19;
const GIF_TRAILER = Uint8Array.of(0x3b);

interface Segment {
  video: Blob;
  frames: number;
}

type JobFor = (start: number, end: number) => Omit<FfmpegJob, "frames">;

const framesIn = (bytes: number, { width, height }: FrameSource): number =>
  Math.max(1, Math.floor(bytes / (width * height * 4)));

async function encodeSegments(
  source: FrameSource,
  encoder: Encoder,
  options: OutputOptions,
  jobFor: JobFor,
  convert?: Convert,
): Promise<Segment[]> {
  const segments: Segment[] = [];
  const { keeper } = options;
  const length = Math.min(framesIn(encoder.segmentBytes, source), keeper?.segmentFrames ?? Infinity);
  for (let start = 0; start < source.count; start += length) {
    const end = Math.min(source.count, start + length);
    const frames = readFrames(source, range(start, end), options.signal, convert);
    const onProgress = (seconds: number): void => {
      // Until a frame is out, ffmpeg's clock holds nonsense.
      const frame = start + seconds * source.fps;
      if (frame > start && frame < end) options.onProgress?.(frame / source.count);
    };
    const job = jobFor(start, end);
    const encode = (): Promise<Blob> => encoder.run({ ...job, frames, onProgress }, options.signal);
    const recipe = [encoder.name, job.arguments({ frames: "", file: String })];
    const video = await (keeper?.encoded(range(start, end), recipe, encode) ?? encode());
    segments.push({ video, frames: end - start });
    options.onProgress?.(end / source.count);
  }
  return segments;
}

async function encodeMp4(source: FrameSource, encoder: Encoder, options: OutputOptions): Promise<Blob> {
  const job: ReturnType<JobFor> = { arguments: (where) => mp4Arguments(source, where), files: {}, output: "out.mp4" };
  const segments = await encodeSegments(
    source,
    encoder,
    options,
    () => job,
    (rgba) => toYuv(rgba, source),
  );
  if (segments.length === 1) return segments[0].video;
  return (await import("./join-mp4.ts")).joinMp4(segments, source.fps);
}

/** Frames spread evenly from the first to the last. */
async function sampleFrames(source: FrameSource, signal?: AbortSignal): Promise<Map<number, Uint8Array>> {
  const count = Math.min(source.count, Math.max(4, framesIn(PALETTE_SAMPLE_BYTES, source)));
  const indices = range(0, count).map((at) => Math.round((at * (source.count - 1)) / Math.max(1, count - 1)));
  const samples = new Map<number, Uint8Array>();
  for await (const rgba of readFrames(source, indices, signal)) samples.set(indices[samples.size], rgba);
  return samples;
}

/** One palette serves the whole GIF, so colours do not flicker and segments join end to end. */
async function encodeGif(source: FrameSource, encoder: Encoder, options: OutputOptions): Promise<Blob> {
  const samples = await sampleFrames(source, options.signal);
  const palette = await encoder.run(
    {
      arguments: (where) => paletteArguments(source, where),
      frames: [...samples.values()],
      files: {},
      output: PALETTE_FILE,
    },
    options.signal,
  );
  const { width, height, count, parallelism, isTransparent } = source;
  const rgba = async (index: number): Promise<Uint8Array> => samples.get(index) ?? source.rgba(index);
  const gif = { width, height, count, parallelism, isTransparent, rgba, fps: Math.min(source.fps, GIF_MOST_FPS) };
  // Its segments are not kept, since each depends on the frames that chose the palette.
  const segments = await encodeSegments(gif, encoder, { ...options, keeper: undefined }, (start, end) => ({
    arguments: (where) => gifArguments(gif, where, start, end),
    files: { [PALETTE_FILE]: palette },
    output: "out.gif",
  }));
  if (segments.length === 1) return segments[0].video;
  const pictures = segments.map(({ video }, at) => video.slice(at === 0 ? 0 : GIF_HEADER_BYTES, -GIF_TRAILER.length));
  return new Blob([...pictures, GIF_TRAILER]);
}

export const encodeWith = (
  encoder: Encoder,
  source: FrameSource,
  format: VideoFormat,
  options: OutputOptions = {},
): Promise<Blob> => (format === "mp4" ? encodeMp4 : encodeGif)(source, encoder, options);

// What the pages use. Each encoder is fetched only when it is asked for.
import type { VideoFormat } from "./ffmpeg-arguments.ts";
import { frameOf, type EncodeImage, type FrameSource, type OutputOptions } from "./frames.ts";
import type { Mp4Part } from "./join-mp4.ts";
import { encodeJpegInPage } from "./jpeg.ts";
import { encodePng } from "./png.ts";
import { encodeWith } from "./video.ts";

export type ImageFormat = "png" | "jpg" | "exr";
export type { FrameSource, OutputOptions, VideoFormat };

const MEDIA_TYPES = { mp4: "video/mp4", gif: "image/gif", png: "image/png", jpg: "image/jpeg", exr: "image/x-exr" };

const IMAGE_ENCODERS: Record<ImageFormat, EncodeImage> = {
  png: encodePng,
  jpg: encodeJpegInPage,
  exr: async (frame) => (await import("./exr.ts")).encodeExr(frame),
};

export async function encodeFirstFrame(source: FrameSource, format: ImageFormat): Promise<Blob> {
  const file = await IMAGE_ENCODERS[format](await frameOf(source, 0));
  return new Blob([file as Uint8Array<ArrayBuffer>], { type: MEDIA_TYPES[format] });
}

export async function encodeVideo(source: FrameSource, format: VideoFormat, options?: OutputOptions): Promise<Blob> {
  const { pageEncoder } = await import("./page-encoder.ts");
  return new Blob([await encodeWith(pageEncoder, source, format, options)], { type: MEDIA_TYPES[format] });
}

export async function joinVideo(parts: Mp4Part[], fps: number): Promise<Blob> {
  return (await import("./join-mp4.ts")).joinMp4(parts, fps);
}

export async function zipFrames(
  source: FrameSource,
  format: ImageFormat,
  options?: OutputOptions & { numbers?: number[] },
): Promise<ReadableStream<Uint8Array>> {
  const { zipStream } = await import("./zip.ts");
  return zipStream(source, { ...options, extension: format, encode: IMAGE_ENCODERS[format] });
}

// What the pages use. Each encoder is fetched only when it is asked for.
import type { VideoFormat } from "./ffmpeg-arguments.ts";
import type { FrameSource, OutputOptions } from "./frames.ts";
import { encodeWith } from "./video.ts";

export { encodePng } from "./png.ts";
export type { FrameSource, OutputOptions, VideoFormat };

const MEDIA_TYPES = { mp4: "video/mp4", gif: "image/gif" };

export async function encodeVideo(source: FrameSource, format: VideoFormat, options?: OutputOptions): Promise<Blob> {
  const { pageEncoder } = await import("./page-encoder.ts");
  return new Blob([await encodeWith(pageEncoder, source, format, options)], { type: MEDIA_TYPES[format] });
}

export async function zipFrames(source: FrameSource, options?: OutputOptions): Promise<Blob> {
  const reader = (await import("./zip.ts")).zipStream(source, options).getReader();
  // Response.blob() would do, but it hides the cause of a failure behind "Failed to fetch".
  const parts: Blob[] = [];
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    parts.push(new Blob([part.value as Uint8Array<ArrayBuffer>]));
  }
  return new Blob(parts, { type: "application/zip" });
}

import { makeZip } from "client-zip";
import { inOrder, range, type FrameSource, type OutputOptions } from "./frames.ts";
import { encodePng, type Deflate } from "./png.ts";

export interface ZipOptions extends OutputOptions {
  /** The number in each frame's name, where it is not the frame's index. */
  numbers?: number[];
  deflate?: Deflate;
}

/** Fixed, so that the same frames make the same zip. */
const FILE_DATE = new Date(2000, 0, 1);

/** A zip of frame-0000.png, frame-0001.png and so on, made as it is read. */
export function zipStream(source: FrameSource, options: ZipOptions = {}): ReadableStream<Uint8Array> {
  const { onProgress, signal, deflate, numbers = range(0, source.count) } = options;
  const { width, height, count } = source;
  const digits = `${numbers.reduce((a, b) => Math.max(a, b), 9999)}`.length;
  let done = 0;
  const files = inOrder(range(0, count), source.parallelism ?? 2, async (index) => {
    signal?.throwIfAborted();
    const input = await encodePng({ width, height, rgba: await source.rgba(index) }, deflate);
    onProgress?.(++done / count);
    return { name: `frame-${`${numbers[index]}`.padStart(digits, "0")}.png`, input, lastModified: FILE_DATE };
  });
  return makeZip(files);
}

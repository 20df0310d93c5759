import { makeZip } from "client-zip";
import { frameOf, inOrder, range, type EncodeImage, type FrameSource, type OutputOptions } from "./frames.ts";

export interface ZipOptions extends OutputOptions {
  /** The number in each frame's name, where it is not the frame's index. */
  numbers?: number[];
  extension: string;
  encode: EncodeImage;
}

/** Fixed, so that the same frames make the same zip. */
const FILE_DATE = new Date(2000, 0, 1);

/** A zip of frame-0000.png, frame-0001.png and so on, made as it is read. */
export function zipStream(source: FrameSource, options: ZipOptions): ReadableStream<Uint8Array> {
  const { onProgress, signal, keeper, extension, encode, numbers = range(0, source.count) } = options;
  const { count } = source;
  const digits = `${numbers.reduce((a, b) => Math.max(a, b), 9999)}`.length;
  let done = 0;
  const files = inOrder(range(0, count), source.parallelism ?? 2, async (index) => {
    signal?.throwIfAborted();
    const file = async (): Promise<Blob> =>
      new Blob([(await encode(await frameOf(source, index))) as Uint8Array<ArrayBuffer>]);
    const input = await (keeper?.encoded([index], extension, file) ?? file());
    onProgress?.(++done / count);
    return { name: `frame-${`${numbers[index]}`.padStart(digits, "0")}.${extension}`, input, lastModified: FILE_DATE };
  });
  return makeZip(files);
}

import { promisify } from "node:util";
import { deflate as zlibDeflate } from "node:zlib";
import type { Deflate } from "../output/deflate.ts";
import { encodeExr } from "../output/exr.ts";
import { frameOf, inOrder, range, type EncodeImage, type FrameSource } from "../output/frames.ts";
import { encodeJpeg } from "../output/jpeg.ts";
import { encodePng } from "../output/png.ts";
import { isImageFormat, type Destination } from "./destination.ts";
import type { Encoding } from "./encoding.ts";
import type { KeptWork } from "./kept-work.ts";
import type { Content } from "./temporary.ts";
import type { WorkFolder } from "./work-folder.ts";

export interface SaveOptions extends Encoding {
  frames: number[];
  folder: WorkFolder;
  /** Without it, nothing that is encoded outlasts an interruption. */
  work?: KeptWork;
}

/** Higher levels take several times as long, for files about a tenth smaller. */
export const deflate: Deflate = (bytes) => promisify(zlibDeflate)(bytes, { level: 2, chunkSize: 1 << 20 });

async function saveImages(
  source: FrameSource,
  paths: string[],
  encode: EncodeImage,
  { frames, folder, work, jpegQuality }: SaveOptions,
): Promise<void> {
  const { count, parallelism = 2 } = source;
  const saved = inOrder(range(0, count), parallelism, async (index) => {
    const file = async (): Promise<Uint8Array> => encode(await frameOf(source, index));
    if (work) return work.image(index, paths[index], jpegQuality, file);
    const bytes = await file();
    await folder.deliver(frames[index], paths[index], () => bytes);
  });
  while (!(await saved.next()).done);
}

export async function save(source: FrameSource, destination: Destination, options: SaveOptions): Promise<void> {
  const { format, paths } = destination;
  const encoders = {
    png: (frame) => encodePng(frame, deflate),
    jpeg: (frame) => encodeJpeg(frame, options.jpegQuality),
    exr: (frame) => encodeExr(frame, deflate),
  } satisfies Record<string, EncodeImage>;
  if (isImageFormat(format)) return saveImages(source, paths, encoders[format], options);
  const { frames, folder, work } = options;
  const write = (content: () => Content): Promise<void> => folder.deliver(frames[0], paths[0], content);
  if (format === "zip") {
    const { zipStream } = await import("../output/zip.ts");
    const fileOf = async (index: number): Promise<Uint8Array> => encoders.png(await frameOf(source, index));
    const { parallelism } = source;
    return write(() => zipStream(fileOf, { numbers: frames, extension: "png", parallelism, keeper: work }));
  }
  const pieces = await options.video!(source, { keeper: work });
  return write(async function* () {
    for (const piece of pieces) yield* piece.stream();
  });
}

import { transfer } from "comlink";
import { frameOf, inOrder, range, type FrameSource } from "../output/frames.ts";
import { isImageFormat, type Destination, type ImageKind } from "./destination.ts";
import type { Encoding } from "./encoding.ts";
import type { KeptWork } from "./kept-work.ts";
import type { PictureThreads } from "./picture-threads.ts";
import type { Content } from "./temporary.ts";
import type { WorkFolder } from "./work-folder.ts";

export interface SaveOptions extends Encoding {
  frames: number[];
  folder: WorkFolder;
  pictures: PictureThreads;
  /** Without it, nothing that is encoded outlasts an interruption. */
  work?: KeptWork;
}

async function imageOf(source: FrameSource, index: number, kind: ImageKind, options: SaveOptions): Promise<Uint8Array> {
  const frame = await frameOf(source, index);
  const given = source.givesAway ? transfer(frame, [frame.rgba.buffer]) : frame;
  return options.pictures.run((work) => work.encode(kind, given, options.jpegQuality));
}

export async function save(source: FrameSource, destination: Destination, options: SaveOptions): Promise<void> {
  const { format, paths } = destination;
  const { frames, folder, work, pictures, jpegQuality } = options;
  const parallelism = (source.parallelism ?? 2) + pictures.count;
  if (isImageFormat(format)) {
    const saved = inOrder(range(0, source.count), parallelism, async (index) => {
      const file = (): Promise<Uint8Array> => imageOf(source, index, format, options);
      if (work) return work.image(index, paths[index], jpegQuality, file);
      const bytes = await file();
      await folder.deliver(frames[index], paths[index], () => bytes);
    });
    while (!(await saved.next()).done);
    return;
  }
  const write = (content: () => Content): Promise<void> => folder.deliver(frames[0], paths[0], content);
  if (format === "zip") {
    const { zipStream } = await import("../output/zip.ts");
    const fileOf = (index: number): Promise<Uint8Array> => imageOf(source, index, "png", options);
    return write(() => zipStream(fileOf, { numbers: frames, extension: "png", parallelism, keeper: work }));
  }
  const pieces = await options.video!(source, { keeper: work });
  return write(async function* () {
    for (const piece of pieces) yield* piece.stream();
  });
}

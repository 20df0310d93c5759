import { stat } from "node:fs/promises";
import { transfer } from "comlink";
import pMap from "p-map";
import { readFrame, type FrameSource } from "../../../output/frames.ts";
import { isImageFormat } from "../../../output/image/index.ts";
import type { Destination } from "./destination.ts";
import type { Encoding } from "./encoding.ts";
import type { Reporter } from "../reporter.ts";
import type { Checkpoints } from "../../../engine/resume/checkpoints.ts";
import { counted, pathRange } from "../messages.ts";
import type { OverwriteGuard } from "./overwrite-guard.ts";
import type { ImagePool } from "../threads/image-pool.ts";
import type { Content } from "../../../engine/resume/checkpoint-store.ts";
import type { WorkFolder } from "./work-folder.ts";

const ZIPPED_FORMAT = "png";

export interface SaveOptions extends Encoding {
  frames: number[];
  folder: WorkFolder;
  reporter: Reporter;
  imagePool: ImagePool;
  /** Without it, nothing that is encoded outlasts an interruption. */
  work?: Checkpoints;
  /** Present if the scene, and not the user, named the output. */
  overwriteGuard?: OverwriteGuard;
}

/** A source's frames as image files. */
interface Images {
  encode(this: void, index: number): Promise<Uint8Array>;
  parallelism: number;
}

/** Nothing if no file is there. */
const sizeOf = (path: string): Promise<number | undefined> =>
  stat(path).then(
    ({ size }) => size,
    () => undefined,
  );

/** The user may delete or move files during a long render, so all are looked for at the end, and lost ones drawn again. */
async function saveImages(paths: string[], { encode, parallelism }: Images, options: SaveOptions): Promise<void> {
  const { frames, folder, work, overwriteGuard, jpegQuality, reporter } = options;
  const sizes: (number | undefined)[] = [];
  async function saveOne(index: number): Promise<void> {
    async function file(): Promise<Uint8Array> {
      const bytes = await encode(index);
      await overwriteGuard?.approve(frames[index], paths[index], bytes);
      return bytes;
    }
    if (work) await work.image(index, paths[index], jpegQuality, file);
    else await file().then((bytes) => folder.writeOutput(frames[index], paths[index], () => bytes));
    sizes[index] = await sizeOf(paths[index]);
  }
  /** Gives the frames whose files are gone or changed afterwards. */
  async function saveAll(indices: number[]): Promise<number[]> {
    await pMap(indices, saveOne, { concurrency: parallelism });
    const sizesNow = await Promise.all(paths.map(sizeOf));
    return [...paths.keys()].filter((index) => !sizesNow[index] || sizesNow[index] !== sizes[index]);
  }
  const lossOf = (lost: number[]): string =>
    `${counted(lost.length, "frame")} got deleted, moved or changed during the render (${pathRange(lost.map((index) => paths[index]))})`;

  const lost = await saveAll([...paths.keys()]);
  if (lost.length === 0) return;
  reporter.warn(`${lossOf(lost)}, and will be drawn again`);
  const lostAgain = await saveAll(lost);
  if (lostAgain.length > 0) throw new Error(`${lossOf(lostAgain)}; run the command again to draw what is missing`);
}

export async function save(source: FrameSource, destination: Destination, options: SaveOptions): Promise<void> {
  const { format, paths } = destination;
  const { frames, folder, work, imagePool, jpegQuality } = options;
  const parallelism = (source.parallelism ?? 2) + imagePool.count;
  async function encode(index: number): Promise<Uint8Array> {
    const frame = await readFrame(source, index);
    const given = source.isTransferable ? transfer(frame, [frame.rgba.buffer]) : frame;
    return imagePool.run((tasks) => tasks.encode(isImageFormat(format) ? format : ZIPPED_FORMAT, given, jpegQuality));
  }
  if (isImageFormat(format)) return saveImages(paths, { encode, parallelism }, options);
  const write = (content: () => Content): Promise<void> => folder.writeOutput(frames[0], paths[0], content);
  if (format === "zip") {
    const { zipStream } = await import("../../../output/image/zip.ts");
    return write(() => zipStream(encode, { numbers: frames, extension: ZIPPED_FORMAT, parallelism, cache: work }));
  }
  const pieces = await options.video!(source, { cache: work });
  return write(async function* () {
    for (const piece of pieces) yield* piece.stream();
  });
}

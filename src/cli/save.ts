import { promisify } from "node:util";
import { deflate as zlibDeflate } from "node:zlib";
import { inOrder, range, type FrameSource } from "../output/frames.ts";
import { encodeJpeg } from "../output/jpeg.ts";
import { encodePng, type Deflate } from "../output/png.ts";
import type { Destination } from "./destination.ts";
import { writeAtomically } from "./temporary.ts";

export interface SaveOptions {
  frames: number[];
  jpegQuality: number;
  ffmpeg?: string;
}

/** Higher levels take several times as long, for files about a tenth smaller. */
const deflate: Deflate = (bytes) => promisify(zlibDeflate)(bytes, { level: 2, chunkSize: 1 << 20 });

async function saveImages(source: FrameSource, { format, paths }: Destination, jpegQuality: number): Promise<void> {
  const { width, height, count, parallelism = 2 } = source;
  const saved = inOrder(range(0, count), parallelism, async (index) => {
    const image = { width, height, rgba: await source.rgba(index) };
    await writeAtomically(
      paths[index],
      await (format === "png" ? encodePng(image, deflate) : encodeJpeg(image, jpegQuality)),
    );
  });
  while (!(await saved.next()).done);
}

export async function save(source: FrameSource, destination: Destination, options: SaveOptions): Promise<void> {
  const { format, paths } = destination;
  if (format === "png" || format === "jpeg") return saveImages(source, destination, options.jpegQuality);
  if (format === "zip") {
    const { zipStream } = await import("../output/zip.ts");
    return writeAtomically(paths[0], zipStream(source, { numbers: options.frames, deflate }));
  }
  const [{ chooseEncoder }, { encodeWith }] = await Promise.all([
    import("./encoders.ts"),
    import("../output/video.ts"),
  ]);
  const video = await encodeWith(await chooseEncoder(options.ffmpeg), source, format);
  return writeAtomically(paths[0], video.stream());
}

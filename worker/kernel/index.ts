import { decodeImage, imageSize, type DecodedImage } from "../../src/scene/images/index.ts";
import { fileUses, LIMITS, type Scene } from "../../src/scene/index.ts";
import { record, uint, type Buffer, type Program } from "../lanes/index.ts";
import { Film, type FilmFormat } from "./film.ts";
import { path } from "./integrators/path.ts";
import { whitted } from "./integrators/whitted.ts";
import { SceneData } from "./scene-data.ts";
import { makeWorld } from "./world.ts";

/** A scene's program, for any back end, and the means to fill its buffers. */
export interface Kernel {
  program: Program;
  buffers: Buffer[];
  data: SceneData;
  film: Film;
}

const INTEGRATORS = { whitted, path };

async function decodeImages({ document, files }: Scene): Promise<Map<string, DecodedImage>> {
  const images = new Map<string, DecodedImage>();
  const names = new Set([...fileUses(document)].map(({ file }) => file));
  const bytesOf = (name: string): Uint8Array => {
    if (!files.has(name)) throw new Error(`The scene needs the file ${JSON.stringify(name)}`);
    return files.get(name)!;
  };
  const pixels = [...names]
    .map((name) => imageSize(bytesOf(name)))
    .reduce((sum, size) => sum + size.width * size.height, 0);
  if (pixels > LIMITS.imagePixels) throw new Error(`The scene's images hold more than ${LIMITS.imagePixels} pixels`);
  for (const name of names) images.set(name, await decodeImage(bytesOf(name)));
  return images;
}

export async function recordKernel(scene: Scene, format: FilmFormat = "bytes"): Promise<Kernel> {
  const data = new SceneData(scene.document);
  const world = makeWorld(data, await decodeImages(scene));
  const film = new Film(data.settings, format);
  const program = record((invocation) => INTEGRATORS[data.settings.integrator](world, film, uint.toFloat(invocation)));
  return { program, buffers: [film.batch, film.pixels, ...data.buffers], data, film };
}

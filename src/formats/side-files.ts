import { decodeImage, imageSize } from "../scene/images/index.ts";
import { LIMITS } from "../scene/index.ts";
import { baseName, beside, isImageName, normalPath } from "./paths.ts";
import type { Place } from "./report.ts";
import type { ImportContext, InputFile } from "./types.ts";

/** For each image that a scene names, where it first does so. Finding a line can be slow, so it waits for a fault. */
export type ImageUses = Map<string, () => Place>;

const folded = (path: string): string => normalPath(path).toLowerCase();

/** A file picker drops folders, and Windows ignores letter case, so the best fit among namesakes wins. */
function amongGiven(path: string, { file, companions }: ImportContext): InputFile | undefined {
  const bareName = folded(baseName(path));
  const namesakes = companions.filter(({ name }) => folded(baseName(name)) === bareName);
  const fits: ((name: string) => boolean)[] = [
    (name) => normalPath(name) === beside(file, path),
    (name) => folded(name) === folded(beside(file, path)),
    (name) => `/${folded(name)}`.endsWith(`/${folded(path)}`),
    () => true,
  ];
  const best = fits.map((fit) => namesakes.filter(({ name }) => fit(name))).find((found) => found.length > 0) ?? [];
  if (best.length > 1) throw new Error(`could be any of ${best.map(({ name }) => name).join(", ")}`);
  return best[0];
}

async function find(path: string, context: ImportContext): Promise<Uint8Array> {
  const { file, options } = context;
  // miniRT itself looks from the working folder.
  for (const candidate of [beside(file, path), normalPath(path)]) {
    const bytes = isImageName(path) && (await options.readImage?.(candidate));
    if (bytes) return bytes;
  }
  if (!isImageName(path)) throw new Error("is missing: an image's name must end in .png, .jpg or .ppm");
  const bytes = amongGiven(path, context)?.bytes ?? (await options.readImage?.(beside(file, baseName(path))));
  if (!bytes) throw new Error("is missing: open it together with the scene");
  return bytes;
}

/** Finds each image and proves that it decodes, so that no volunteer is the first to learn otherwise. */
export async function loadImages(uses: ImageUses, context: ImportContext): Promise<Map<string, Uint8Array>> {
  const files = new Map<string, Uint8Array>();
  async function forEach(paths: Iterable<string>, step: (path: string) => Promise<unknown>): Promise<void> {
    for (const path of paths) {
      await step(path).catch(({ message }: Error) => context.report.fault(uses.get(path)!(), `"${path}": ${message}`));
    }
  }
  let pixels = 0;
  await forEach(uses.keys(), async (path) => {
    const bytes = await find(path, context);
    const { width, height } = imageSize(bytes);
    pixels += width * height;
    if (pixels > LIMITS.imagePixels) throw new Error(`the limit for all images is ${LIMITS.imagePixels} pixels`);
    files.set(path, bytes);
  });
  if (pixels <= LIMITS.imagePixels) await forEach(files.keys(), (path) => decodeImage(files.get(path)!));
  return files;
}

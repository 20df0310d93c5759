import { OpenSceneError, type SourceLocation } from "../report.ts";
import type { ImportContext, InputFile } from "../types.ts";
import { decodingsOf } from "./legacy-names.ts";
import { baseName, beside, caseFolded, isAbsolute, isImageName, isUrl, normalPath } from "./paths.ts";

/** The location of each file's first use. It is a function because finding a line is slow, and seldom needed. */
export type FileUses = Map<string, () => SourceLocation>;

const IS_URL = "is a URL, and nothing is fetched: save it beside the scene";
const MAX_TAIL_FOLDERS = 3;

/** A file picker drops folders, and Windows ignores case, so the closest match among files of that name wins. */
function amongGiven(path: string, from: string, companions: InputFile[]): InputFile | undefined {
  const bareName = caseFolded(baseName(path));
  const sameName = companions.filter(({ name }) => baseName(name).normalize().toLowerCase() === bareName);
  const fits: ((name: string) => boolean)[] = [
    (name) => normalPath(name) === beside(from, path),
    (name) => caseFolded(name) === caseFolded(beside(from, path)),
    (name) => `/${caseFolded(name)}`.endsWith(`/${caseFolded(path)}`),
    () => true,
  ];
  const best = fits.map((fit) => sameName.filter(({ name }) => fit(name))).find((found) => found.length > 0) ?? [];
  if (best.length > 1) throw new Error(`could be any of ${best.map(({ name }) => name).join(", ")}`);
  return best[0];
}

/** Resolves `path`, as named in the file `from`. Throws an `Error` that gives the cause. */
export function findSideFile(path: string, from: string, context: ImportContext): InputFile {
  // This is a URL without its scheme, or else a path on a Windows share.
  const namesHost = path.startsWith("//");
  if (isUrl(path) && !namesHost && !/^file:/i.test(path)) throw new Error(IS_URL);
  let failure = new Error("is missing: open it together with the scene");
  function onDisk(name: string): InputFile | undefined {
    try {
      const bytes = context.options.readSideFile?.(name, context.file);
      return bytes && { name, bytes };
    } catch (error) {
      failure = error as Error;
    }
  }
  const found =
    onDisk(isAbsolute(path) ? normalPath(path) : beside(from, path)) ??
    amongGiven(path, from, context.companions) ??
    onDisk(beside(from, baseName(path)));
  if (!found) throw namesHost ? new Error(IS_URL) : failure;
  return found;
}

/** An absolute path from the author's machine, such as C:\art\maps\a.png, often ends as the relative one does. */
function withTails(path: string): string[] {
  const steps = isAbsolute(path) && !isUrl(path) ? path.split(/[\\/]+/).slice(1) : [];
  const folders = Math.max(0, Math.min(MAX_TAIL_FOLDERS, steps.length - 1));
  return [path, ...Array.from({ length: folders }, (_, skipped) => steps.slice(skipped - folders - 1).join("/"))];
}

/** The first side file that any decoding of `paths` finds. Otherwise it throws the error of the likeliest. */
export function findInAnyEncoding(paths: string[], from: string, context: ImportContext): InputFile {
  let failure: unknown;
  for (const spelling of new Set(paths.flatMap(decodingsOf).flatMap(withTails))) {
    try {
      return findSideFile(spelling, from, context);
    } catch (error) {
      if (error instanceof OpenSceneError) throw error;
      failure ??= error;
    }
  }
  throw failure;
}

/** Without this, a scene could send any file of its folder to the volunteers. */
export function checkImageName(path: string): void {
  if (!isImageName(path))
    throw new Error(
      "is not read: an image's name must end in .png, .jpg, .webp, .ktx2, .tga, .bmp, .tif, .hdr, .exr or .ppm",
    );
}

/** Passes the cause of a failure to `onError`. An `OpenSceneError` is thrown on. */
export function attempt<Result>(step: () => Result, onError: (cause: string) => void): Result | undefined {
  try {
    return step();
  } catch (error) {
    if (error instanceof OpenSceneError) throw error;
    return void onError((error as Error).message);
  }
}

/** Adds files to the scene's assets under the names that the scene gives them. */
export function loadFiles(
  uses: FileUses,
  kind: "image" | "mesh" | "drawing" | "grid" | "lut",
  context: ImportContext,
): void {
  const { assets, report, file } = context;
  for (const [path, location] of uses) {
    const onError = (cause: string): void => report.error(location(), `"${path}": ${cause}`);
    attempt(() => {
      // A scene that was opened before names its parts like "mesh:1x2y", and can be given again with them.
      const part = isUrl(path) ? context.companions.find(({ name }) => name === path) : undefined;
      if (kind === "image" && !part) checkImageName(path);
      const { bytes } = part ?? findSideFile(path, file, context);
      if (kind === "lut") return assets.addLutFile(bytes, path);
      if (kind === "grid") return assets.addGridFile(bytes, path);
      if (kind === "drawing") return assets.addDrawingFile(bytes, path);
      return kind === "image" ? assets.addImage(bytes, onError, path) : assets.addMeshFile(bytes, path);
    }, onError);
  }
}

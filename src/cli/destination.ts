import { access, constants, mkdir, stat } from "node:fs/promises";
import { basename, dirname, extname, isAbsolute, join } from "node:path";
import { causeOf } from "./messages.ts";

const FORMATS = {
  ".png": "png",
  ".jpg": "jpeg",
  ".jpeg": "jpeg",
  ".exr": "exr",
  ".mp4": "mp4",
  ".webm": "webm",
  ".gif": "gif",
  ".mov": "mov",
  ".zip": "zip",
} as const;
const NUMBER_PATTERN = /%(?:0(\d))?d/g;

export interface Destination {
  format: (typeof FORMATS)[keyof typeof FORMATS];
  /** One for each frame in an image format, else one in all. */
  paths: string[];
  /** Whether each frame has a name of its own, so that other processes may be writing the rest. */
  isNumbered: boolean;
  /** Where unfinished work is kept. */
  workFolder: string;
}

export const isOutputName = (name: string): boolean => extname(name).toLowerCase() in FORMATS;

export type ImageKind = "png" | "jpeg" | "exr";

export const isImageFormat = (format: Destination["format"]): format is ImageKind =>
  format === "png" || format === "jpeg" || format === "exr";

/** As YOPyRa names its frames: out.jpg becomes out000.jpg. */
const numbered = (name: string): string => name.replace(/\.[^.]*$/, "%03d$&");

/** A scene may come from a stranger, so its own choice of output must be an image under the working folder. */
export function sceneOutputName(file: string | undefined): string {
  if (file === undefined) throw new Error("name the output with -o, such as -o picture.png or -o video.mp4");
  const staysHere = !isAbsolute(file) && !file.includes(":") && !file.split(/[\\/]/).includes("..");
  if (staysHere && /\.(jpe?g|png)$/i.test(file)) return numbered(file);
  throw new Error(
    `the scene's output ${JSON.stringify(file)} is not a .jpg or .png under this folder; name one with -o`,
  );
}

const workFolderOf = (name: string): string => join(dirname(name), `.${basename(name)}.unfinished`);

export function destinationOf(name: string, frames: number[]): Destination {
  const format = FORMATS[extname(name).toLowerCase() as keyof typeof FORMATS] as Destination["format"] | undefined;
  if (!format) throw new Error(`${name}: the output's name must end in ${Object.keys(FORMATS).join(", ")}`);
  if (!isImageFormat(format)) return { format, paths: [name], isNumbered: false, workFolder: workFolderOf(name) };
  const pattern = frames.length > 1 && name.search(NUMBER_PATTERN) < 0 ? numbered(name) : name;
  const pathOf = (frame: number): string =>
    pattern.replace(NUMBER_PATTERN, (_, digits = 0) => `${frame}`.padStart(Number(digits), "0"));
  const numberAt = pattern.search(NUMBER_PATTERN);
  // The number may be in a folder's name, and the work folder must lie outside all of those.
  const flat = numberAt < 0 ? pattern : pattern.slice(0, numberAt) + pattern.slice(numberAt).replace(/[\\/]/g, "-");
  return { format, paths: frames.map(pathOf), isNumbered: numberAt >= 0, workFolder: workFolderOf(flat) };
}

async function existing(path: string): Promise<{ identity: string; isFile: boolean } | undefined> {
  const stats = await stat(path, { bigint: true }).catch(() => undefined);
  return stats && { identity: `${stats.dev}:${stats.ino}`, isFile: stats.isFile() };
}

/** Makes the folders, and finds what would go wrong before hours of tracing rather than after. */
export async function prepare(paths: string[], inputs: string[]): Promise<void> {
  const inputIdentities = (await Promise.all(inputs.map(existing))).map((input) => input?.identity);
  for (const path of paths) {
    const old = await existing(path);
    if (old && inputIdentities.includes(old.identity))
      throw new Error(`${path} is one of the scene's own files; name another output`);
    if (old && !old.isFile) throw new Error(`${path} cannot be written: it is not a regular file`);
  }
  for (const folder of new Set(paths.map((path) => dirname(path)))) {
    try {
      await mkdir(folder, { recursive: true });
      await access(folder, constants.W_OK);
    } catch (error) {
      throw new Error(`${folder} cannot be written to: ${causeOf(error)}`, { cause: error });
    }
  }
}

import { readFile, stat } from "node:fs/promises";
import {
  FILE_LIMITS,
  openScene,
  OpenSceneError,
  overLimit,
  type InputFile,
  type OpenedScene,
  type OpenOptions,
} from "../formats/index.ts";
import { causeOf } from "./messages.ts";

export type FileOptions = Pick<OpenOptions, "dialect" | "lenient">;

/** A pipe or a device could be read for ever. */
async function readRegularFile(path: string): Promise<Uint8Array> {
  const stats = await stat(path);
  if (stats.isDirectory()) throw new Error("is a folder, not a file");
  if (!stats.isFile()) throw new Error("is not a regular file");
  if (stats.size > FILE_LIMITS.fileBytes) throw new Error(overLimit(FILE_LIMITS.fileBytes));
  return readFile(path);
}

async function readGiven(paths: string[]): Promise<InputFile[]> {
  const files: InputFile[] = [];
  const faults: { file: string; cause: string }[] = [];
  for (const name of new Set(paths)) {
    await readRegularFile(name).then(
      (bytes) => files.push({ name, bytes }),
      (error: unknown) => faults.push({ file: name, cause: causeOf(error) }),
    );
  }
  if (faults.length > 0) throw new OpenSceneError(faults);
  return files;
}

/** Opens a scene and prints its warnings. `inputs` names every file that was read. */
export async function openFromDisk(paths: string[], options: OpenOptions): Promise<OpenedScene & { inputs: string[] }> {
  const inputs = [...paths];
  async function readImage(path: string): Promise<Uint8Array | undefined> {
    if (!(await stat(path).catch(() => undefined))) return undefined;
    inputs.push(path);
    return readRegularFile(path);
  }
  const opened = await openScene(await readGiven(paths), { ...options, readImage });
  for (const warning of opened.warnings) console.error(`warning: ${warning}`);
  if (opened.otherDialect) {
    const { file, dialect, otherDialect } = opened;
    console.error(
      `note: ${file} fits two dialects and is read as "${dialect}"; for the other, add --dialect ${otherDialect}`,
    );
  }
  return { ...opened, inputs };
}

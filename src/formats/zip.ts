import { unzipSync, type UnzipFileInfo } from "fflate";
import { FILE_LIMITS, overLimit } from "./limits.ts";
import { baseName, isConfigName, isImageName, isSceneName } from "./paths.ts";
import { OpenSceneError, refusal } from "./report.ts";
import type { InputFile } from "./types.ts";

/** macOS adds a `._` twin of each file. */
const isWanted = (name: string): boolean =>
  !baseName(name).startsWith("._") && (isSceneName(name) || isConfigName(name) || isImageName(name));

/** Reads the directory alone. fflate never unpacks more than an entry declares. */
function checkSizes({ name: file, bytes }: InputFile): void {
  let [entries, totalBytes] = [0, 0];
  const count = ({ name, size, originalSize }: UnzipFileInfo): boolean => {
    if (++entries > FILE_LIMITS.zipEntries) throw refusal({ file }, `the limit is ${FILE_LIMITS.zipEntries} entries`);
    if (isWanted(name)) totalBytes += Math.max(size, originalSize);
    if (totalBytes > FILE_LIMITS.fileBytes) throw refusal({ file }, `unpacked, it ${overLimit(FILE_LIMITS.fileBytes)}`);
    return false;
  };
  unzipSync(bytes, { filter: count });
}

/** Entries are named as if the zip were a folder. Nothing is written anywhere. */
export function unpackZip(zip: InputFile): InputFile[] {
  try {
    checkSizes(zip);
    const entries = unzipSync(zip.bytes, { filter: ({ name }) => isWanted(name) });
    return Object.entries(entries).map(([name, bytes]) => ({ name: `${zip.name}/${name}`, bytes }));
  } catch (error) {
    if (error instanceof OpenSceneError) throw error;
    throw refusal({ file: zip.name }, `cannot be unpacked (${(error as Error).message}); is it damaged or encrypted?`);
  }
}

import type { Stats } from "node:fs";
import { chmod, chown, rename, rm, stat, writeFile } from "node:fs/promises";
import type { Content } from "../../../engine/resume/checkpoint-store.ts";
import { causeOf, codeOf } from "../messages.ts";

/** The errors that Windows gives while a virus scanner, an indexer or a viewer has a file open. */
const FILE_IN_USE_CODES = ["EPERM", "EACCES", "EBUSY"];
const RENAME_RETRY_MS = 100;
const MAX_RENAME_ATTEMPTS = 100;

export async function renameOver(from: string, to: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await rename(from, to);
    } catch (error) {
      const isInUse = process.platform === "win32" && FILE_IN_USE_CODES.includes(codeOf(error));
      if (!isInUse || attempt === MAX_RENAME_ATTEMPTS) throw error;
      await new Promise((wake) => setTimeout(wake, RENAME_RETRY_MS));
    }
  }
}

/** Failures are ignored, since only root can change a file's owner, and FAT has no modes. */
async function copyPermissions({ mode, uid, gid }: Stats, path: string): Promise<void> {
  await chown(path, uid, gid)
    .catch(() => chown(path, -1, gid))
    .catch(() => {});
  await chmod(path, mode & 0o777).catch(() => {});
}

/**
 * `path` holds either the old file or the whole new one, and keeps its permissions unless `mode` is given. `partial` must
 * be a new name on the same disk.
 */
export async function writeAtomically(path: string, content: Content, partial: string, mode?: number): Promise<void> {
  try {
    const old = mode === undefined ? await stat(path).catch(() => undefined) : undefined;
    // Even while it is being written, the new file is open to no more people than the old.
    await writeFile(partial, content, { mode: old ? old.mode & 0o777 : mode, flag: "wx" });
    if (old) await copyPermissions(old, partial);
    await renameOver(partial, path);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    throw new Error(`${path} was not written: ${causeOf(error)}`, { cause: error });
  }
}

import { rmdirSync, rmSync } from "node:fs";
import { rename, rm, writeFile } from "node:fs/promises";
import { constants } from "node:os";
import { tell } from "./events.ts";
import { causeOf } from "./messages.ts";

export type Content = Uint8Array | AsyncIterable<Uint8Array>;

const leftovers = new Set<string>();
const folders = new Set<string>();

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It was never made, or it still holds something.
  }
}

export const removeIfEmptyAtExit = (folder: string): unknown => folders.add(folder);

/** From now on the process deletes its temporary files however it ends, short of `kill -9`. */
export function cleanUpAtExit(): void {
  process.on("exit", () => {
    for (const path of leftovers) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
    folders.forEach(removeIfEmpty);
  });
  // A signal's default action would skip the handler above.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => {
      tell({ type: "interrupted", signal }, "Interrupted. Run the same command again to go on from here.");
      process.exit(128 + constants.signals[signal]);
    });
  }
}

export function removeAtExit(path: string): string {
  leftovers.add(path);
  return path;
}

/** The name holds the old file or the whole new one, never a part. `partial` must be on the same disk. */
export async function writeAtomically(path: string, content: Content, partial: string): Promise<void> {
  try {
    await writeFile(removeAtExit(partial), content);
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    throw new Error(`${path} was not written: ${causeOf(error)}`, { cause: error });
  } finally {
    leftovers.delete(partial);
  }
}

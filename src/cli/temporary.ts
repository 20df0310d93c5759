import { rmSync } from "node:fs";
import { rename, rm, writeFile } from "node:fs/promises";
import { constants } from "node:os";
import { tell } from "./events.ts";
import { causeOf } from "./messages.ts";

export type Content = Uint8Array | AsyncIterable<Uint8Array>;

const leftovers = new Set<string>();

process.on("exit", () => {
  for (const path of leftovers) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
});
// A signal's default action would skip the handler above.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => {
    tell({ type: "interrupted", signal }, "Interrupted. Run the same command again to go on from here.");
    process.exit(128 + constants.signals[signal]);
  });
}

export function removeAtExit(path: string): string {
  leftovers.add(path);
  return path;
}

/** Not the process's id, which machines and containers that share a folder may have in common. */
export const partSuffix = (): string => `${Math.random().toString(36).slice(2)}.part`;

/** The name holds the old file or the whole new one, never a part. */
export async function writeAtomically(
  path: string,
  content: Content,
  partial = `${path}.${partSuffix()}`,
): Promise<void> {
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

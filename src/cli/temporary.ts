import { rmSync } from "node:fs";
import { rename, writeFile } from "node:fs/promises";
import { constants } from "node:os";
import { causeOf } from "./messages.ts";

const leftovers = new Set<string>();
let serial = 0;

process.on("exit", () => {
  for (const path of leftovers) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
});
// A signal's default action would skip the handler above.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

export function removeAtExit(path: string): string {
  leftovers.add(path);
  return path;
}

/** The name holds the old file or the whole new one, never a part. */
export async function writeAtomically(path: string, content: Uint8Array | AsyncIterable<Uint8Array>): Promise<void> {
  const partial = removeAtExit(`${path}.${process.pid}-${serial++}.part`);
  try {
    await writeFile(partial, content);
    await rename(partial, path);
    leftovers.delete(partial);
  } catch (error) {
    throw new Error(`${path} was not written: ${causeOf(error)}`, { cause: error });
  }
}

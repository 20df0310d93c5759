import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { nextTask } from "../../worker/index.ts";

const SLICE_BYTES = 1024 * 1024;
const BYTES_BETWEEN_PAUSES = 4 * SLICE_BYTES;
const FRAMES_BETWEEN_PAUSES = 1024;

export const hashOf = (bytes: Uint8Array): string => bytesToHex(sha256(bytes));

/** Visits a job's frames, and gives the page's other tasks a turn now and then. */
export async function forEachFrame(count: number, visit: (frame: number) => void): Promise<void> {
  for (let frame = 0; frame < count; frame++) {
    visit(frame);
    if (frame % FRAMES_BETWEEN_PAUSES === FRAMES_BETWEEN_PAUSES - 1) await nextTask();
  }
}

/** Is told of work done, and now and then gives a pause. A page that froze over a large scene would be hung up on. */
export function pacer(): (bytes: number) => Promise<void> | undefined {
  let sincePause = 0;
  return (bytes) => {
    if ((sincePause += bytes) < BYTES_BETWEEN_PAUSES) return undefined;
    sincePause = 0;
    return nextTask();
  };
}

export function patientHasher(): (bytes: Uint8Array) => Promise<string> {
  const pauseAfter = pacer();
  return async (bytes) => {
    const hasher = sha256.create();
    for (let offset = 0; offset < bytes.length; offset += SLICE_BYTES) {
      const slice = bytes.subarray(offset, offset + SLICE_BYTES);
      hasher.update(slice);
      await pauseAfter(slice.length);
    }
    return bytesToHex(hasher.digest());
  };
}

import type { Patch, Size } from "../../../worker/index.ts";
import type { Clock } from "../../farm/clock.ts";
import type { RowCheckpoints } from "../stream/frame-stream.ts";
import type { RegionListener } from "../stream/frame-window.ts";
import type { Checkpoints } from "./checkpoints.ts";

/** How long a frame's finished rows wait, to be written together. */
const PERIOD_MS = 1000;
/** Saving pixels may take this share of the time, counted from when a render is no longer short. */
const BUDGET = { share: 0.04, fromMs: 250 };
const COST_MS = { file: 0.3, storedByte: 1.5e-6, compressedByte: 1e-5 };
/** Pixels are compressed only when that leaves enough of the budget for the next ones. */
const COMPRESSION_RESERVE = 2;
/** This bounds the memory that a slow disk ties up. */
const MAX_PENDING_WRITES = 8;

/**
 * Saves the rows of frames that are traced and not yet encoded, as far as that is much cheaper than tracing them again.
 * `savesWholeFrames` is for outputs that do not keep each frame as soon as it is complete.
 */
export function rowCheckpoints(
  checkpoints: Checkpoints,
  size: Size,
  savesWholeFrames: boolean,
  clock: Clock,
): RowCheckpoints {
  const { width, height } = size;
  const startMs = clock.nowMs();
  let spentMs = 0;
  let pendingWrites = 0;

  function save(index: number, kind: string, pixels: Uint8Array): boolean {
    const spareMs = BUDGET.share * (clock.nowMs() - startMs - BUDGET.fromMs) - spentMs;
    const isCompressed = spareMs > COMPRESSION_RESERVE * pixels.length * COST_MS.compressedByte;
    const costMs = COST_MS.file + pixels.length * (isCompressed ? COST_MS.compressedByte : COST_MS.storedByte);
    if (costMs > spareMs || pendingWrites >= MAX_PENDING_WRITES) return false;
    spentMs += costMs;
    pendingWrites++;
    // The pixels are copied, since the frame's memory is used again.
    void checkpoints.store
      .deflate(pixels.slice(), isCompressed ? 1 : 0)
      .then((bytes) => checkpoints.saveRows(index, kind, bytes))
      .finally(() => pendingWrites--);
    return true;
  }

  async function load(index: number): Promise<Patch<Uint8Array>[]> {
    const bands = await checkpoints.bands(index);
    return bands.map(({ pixels, ...rows }) => ({ region: { x: 0, width, ...rows }, pixels }));
  }

  function listener(index: number): RegionListener {
    const unsavedPixels = new Uint32Array(height);
    let sinceMs: number | undefined;
    return (region, pixels, isComplete) => {
      for (let y = region.y; y < region.y + region.height; y++) unsavedPixels[y] += region.width;
      sinceMs ??= clock.nowMs();
      if (isComplete ? !savesWholeFrames : clock.nowMs() - sinceMs < PERIOD_MS) return;
      const rowBytes = pixels.length / height;
      for (let start = unsavedPixels.indexOf(width); start >= 0; start = unsavedPixels.indexOf(width)) {
        let end = start;
        while (unsavedPixels[end] === width) end++;
        if (!save(index, `rows-${start}-${end - start}`, pixels.subarray(start * rowBytes, end * rowBytes))) return;
        unsavedPixels.fill(0, start, end);
        sinceMs = clock.nowMs();
      }
    };
  }

  return { keyAt: (index) => checkpoints.keyAt(index), load, listener };
}

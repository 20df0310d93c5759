import type { Job } from "../store/index.ts";
import type { Ledger } from "./ledger.ts";
import type { Run } from "./run.ts";
import type { Tally } from "./tally.ts";

/** An `encoded` frame is only in the video. */
export const FRAME_STATES = { waiting: 0, begun: 1, unchecked: 2, done: 3, reused: 4, encoded: 5 } as const;

export const isPlayable = (state: number): boolean => state >= FRAME_STATES.unchecked && state <= FRAME_STATES.reused;

const latestStates = new WeakMap<Ledger, Uint8Array>();

/**
 * One of `FRAME_STATES` for each frame. A finished job has no ledger. While an unfinished one stands still it gives the
 * same array, so that a page that polls has nothing to draw again.
 */
export function frameStates(
  job: Job,
  { ledger, tally, run }: { ledger?: Ledger; tally?: Tally; run?: Run },
): Uint8Array {
  const { waiting, begun, unchecked, done, reused, encoded } = FRAME_STATES;
  const leased = run?.leasedFrames;
  const framesEncoded = ledger?.store.framesEncoded(job.id) ?? 0;
  const stateOf = (frame: number): number => {
    if (!ledger && job.state !== "finished") return waiting;
    if (ledger && !ledger.isDone(frame))
      return ledger.isBegun(frame) || leased?.has(ledger.firstLike(frame)) ? begun : waiting;
    if (job.keepsOnlyVideo && (!ledger || frame < framesEncoded)) return encoded;
    if (tally?.isReused(frame)) return reused;
    return ledger && run?.isUnchecked(ledger.firstLike(frame)) ? unchecked : done;
  };
  const latest = ledger && latestStates.get(ledger);
  if (latest?.every((state, frame) => state === stateOf(frame))) return latest;
  const states = new Uint8Array(job.frames);
  for (let frame = 0; frame < job.frames; frame++) states[frame] = stateOf(frame);
  if (ledger) latestStates.set(ledger, states);
  return states;
}

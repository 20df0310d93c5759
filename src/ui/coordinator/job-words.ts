import type { JobStatus } from "../../farm/coordinator.ts";
import { counted, percent, roughDuration } from "../shared/words.ts";

export const STATE_NAMES: Record<JobStatus["state"], string> = {
  queued: "Queued",
  running: "Running",
  paused: "Paused",
  stopped: "Stopped",
  finished: "Finished",
};

export function progressLine({ job, state, share, framesDone, msLeft }: JobStatus, hasWorkers: boolean): string {
  if (state === "finished") return STATE_NAMES.finished;
  const frames = job.frames > 1 ? `${framesDone.toLocaleString("en")} of ${counted(job.frames, "frame")}` : "";
  const timeLeft = msLeft === undefined ? "" : `about ${roughDuration(msLeft)} left`;
  const outlook = state !== "running" ? STATE_NAMES[state] : hasWorkers ? timeLeft : "waiting for a volunteer";
  return [`${percent(share)}%`, frames, outlook].filter(Boolean).join(" · ");
}

import type { JobStatus } from "../../farm/coordinator.ts";
import { counted, roughDuration } from "../shared/words.ts";
import { isUnderWay, scenesOf, summaryOf, type Folder } from "./folder.ts";

export interface News {
  /** Of the job or folder. */
  id: string;
  headline: string;
  detail: string;
}

function endOf({ job, state, problem, tally }: JobStatus): News {
  if (state === "stopped") return { id: job.id, headline: `Stopped: ${job.name}`, detail: problem! };
  const time = tally?.runMs ? ` in ${roughDuration(tally.runMs)}` : "";
  return { id: job.id, headline: `Finished: ${job.name}`, detail: `${counted(job.frames, "frame")}${time}` };
}

/** What has ended between two lists of the jobs. A folder is told of once, when the last of its jobs ends. */
export function newsOf(before: JobStatus[], now: JobStatus[], folders: Folder[]): News[] {
  const active = new Set(before.filter(({ state }) => ["running", "queued"].includes(state)).map(({ job }) => job.id));
  const ended = now.filter(({ job, state }) => active.has(job.id) && ["finished", "stopped"].includes(state));
  const ofFolders = folders
    .filter(({ id }) => ended.some(({ job }) => job.folderId === id))
    .map((folder) => ({ folder, scenes: scenesOf(folder, now) }))
    .filter(({ scenes }) => !scenes.some(isUnderWay))
    .map(({ folder, scenes }) => ({ id: folder.id, headline: `Finished: ${folder.name}`, detail: summaryOf(scenes) }));
  return [...ended.filter(({ job }) => !job.folderId).map(endOf), ...ofFolders];
}

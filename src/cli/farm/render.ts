import { basename, resolve } from "node:path";
import { areaOf } from "../../../worker/index.ts";
import type { Coordinator, JobStatus } from "../../farm/coordinator.ts";
import { TRUSTED } from "../../farm/roster.ts";
import { note } from "../events.ts";
import type { Progress } from "../progress.ts";
import type { RenderJob } from "../render.ts";
import { Farm, type FarmOptions } from "./farm.ts";
import { tellCredits } from "./news.ts";
import { StoredFrames, type RunningJob } from "./stored-frames.ts";

/** By job, the output that is still to be written from it. */
const OWED = "owed-outputs-1";

let opening: Promise<Farm> | undefined;

/** Tiles are stored by what they show, so the new job has all that still fits it before the old ones go. */
async function replaceJobs(coordinator: Coordinator, id: string, output: string): Promise<Map<string, string>> {
  const { store } = coordinator.options;
  const before = (await store.note<Map<string, string>>(OWED)) ?? [];
  const others = new Map([...before].filter(([, path]) => path !== output));
  await store.putNote(OWED, new Map(others).set(id, output));
  for (const { job } of coordinator.jobs) if (job.id !== id && !others.has(job.id)) await coordinator.remove(job.id);
  return others;
}

async function follow(farm: Farm, id: string, progress: Progress): Promise<RunningJob> {
  const { coordinator } = farm;
  const status = (): JobStatus => coordinator.jobs.find(({ job }) => job.id === id)!;
  const { job, share } = status();
  const pixelsAt = (done: number): number => Math.round(done * areaOf(job) * job.frames);
  let counted = pixelsAt(share);
  if (share > 0) note(`${Math.floor(100 * share)}% is already in ${farm.shelf.folder}`);
  progress.inherit(counted);
  let latest = status();
  const update = (): void => {
    latest = status();
    progress.advance(pixelsAt(latest.share) - counted);
    counted = pixelsAt(latest.share);
    if (latest.state === "finished") farm.changes.off("change", update);
  };
  farm.changes.on("change", update);
  // With no volunteer approved, nobody else can check.
  const ownFault = (): string | undefined =>
    farm.members.find(({ volunteer, activity }) => volunteer === TRUSTED && activity === "failed")?.problem;
  const until = async (isMet: () => boolean): Promise<void> => {
    for (; !isMet(); await farm.changed()) {
      const problem = latest.problem ?? ownFault();
      if (problem) throw new Error(problem);
    }
  };
  const plan = await coordinator.options.store.plan(id);
  return { coordinator, job, plan, until, isFinished: () => latest.state === "finished" };
}

/** The farm stays open for the next job, until the process is ended. */
export async function renderOnFarm(given: RenderJob, options: FarmOptions): Promise<{ allBlack: boolean }> {
  const { name, scene, frames, format, progress, save } = given;
  const farm = await (opening ??= Farm.open(options));
  const { coordinator } = farm;
  const choices = { frames, isExact: options.backend === "cpu", state: "paused" } as const;
  const id = await coordinator.submit(basename(name), scene, format === "halves" ? "both" : "bytes", choices);
  const others = await replaceJobs(coordinator, id, resolve(given.destination.paths[0]));
  for (const path of others.values()) note(`${farm.shelf.folder} also keeps the unfinished work for ${path}`);
  await coordinator.resume(id);
  farm.refresh();
  const running = await follow(farm, id, progress);
  let source = new StoredFrames(running, format);
  try {
    await save(source);
  } catch (error) {
    if (!source.isStale) {
      await coordinator.pause(id).catch(() => {});
      throw error;
    }
    note("some work was thrown out and traced again, so the output is written afresh");
    await save((source = new StoredFrames(running, format)));
  }
  await coordinator.options.store.putNote(OWED, others);
  tellCredits(coordinator.jobs.find(({ job }) => job.id === id)?.tally?.credits ?? []);
  return source;
}

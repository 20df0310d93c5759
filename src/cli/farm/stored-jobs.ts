import type { Coordinator } from "../../farm/coordinator.ts";

/** By job, the output that is still to be written from it. */
const OWED = "owed-outputs-1";

const owedBy = async ({ options }: Coordinator): Promise<Map<string, string>> =>
  (await options.store.note(OWED)) ?? new Map();

/**
 * Deletes the jobs that `id` supersedes: those that were written out, or were for the same output. Tiles are stored by
 * what they show, so it keeps all of theirs that still fit. Gives the outputs of the jobs that stay.
 */
export async function supersede(
  coordinator: Coordinator,
  id: string,
  output: string,
  dropsUnfinished = false,
): Promise<string[]> {
  const begun = new Set(coordinator.jobs.filter(({ share }) => share > 0).map(({ job }) => job.id));
  const owed = dropsUnfinished ? [] : await owedBy(coordinator);
  const kept = new Map([...owed].filter(([other, path]) => path !== output && begun.has(other)));
  await coordinator.options.store.putNote(OWED, new Map(kept).set(id, output));
  for (const { job } of coordinator.jobs) if (job.id !== id && !kept.has(job.id)) await coordinator.remove(job.id);
  return [...kept.values()];
}

export async function noteWritten(coordinator: Coordinator, id: string): Promise<void> {
  const owed = await owedBy(coordinator);
  owed.delete(id);
  await coordinator.options.store.putNote(OWED, owed);
}

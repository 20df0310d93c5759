import { expect, test } from "vitest";
import { exportJob, importJob } from "../../src/farm/job-file.ts";
import { ballScene, World } from "./world.ts";

async function opened(options) {
  const world = new World(options);
  await world.openCoordinator();
  return world;
}

const statusOf = (world, id) => world.coordinator.jobs.find(({ job }) => job.id === id);
const until = (world, isDone) => world.clock.advance(600_000, isDone);

test("a job over a list of frames keeps their poses through checks, a crash and a job file", async () => {
  const [world, scene, frames] = [await opened(), ballScene({ duration: 100 }), [90, 3, 4, 5, 40, 50]];
  const tab = world.addVolunteer();
  const id = await world.submit(scene, { frames });
  await until(world, () => statusOf(world, id).framesDone >= 2);
  world.killCoordinator();
  await world.openCoordinator();
  await until(world, () => statusOf(world, id).framesDone >= 4);
  const file = await new Response(exportJob(world.store, statusOf(world, id).job, () => {})).blob();
  await world.finish();
  expect(statusOf(world, id).job).toMatchObject({ frames: 6, numbers: frames });
  expect(await world.wrongFrames(id, scene)).toEqual([]);
  expect(world.tracedPixels).toBe(6 * 150 * 100);
  expect(world.coordinator.roster.passesOf(tab.id)).toBeGreaterThan(0);

  const other = await opened();
  const imported = await other.settle(importJob(other.coordinator, file));
  other.addVolunteer();
  await other.finish();
  expect(statusOf(other, imported).job.numbers).toEqual(frames);
  expect(await other.wrongFrames(imported, scene)).toEqual([]);
  expect(other.tracedPixels).toBeLessThanOrEqual(2 * 150 * 100);
});

test.each([[[]], [[6]], [[1, 1]], [[0.5]]])("frames %j are refused", async (frames) => {
  await expect((await opened()).submit(ballScene(), { frames })).rejects.toThrow("frames, 0 to 5");
});

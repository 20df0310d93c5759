import { expect, test } from "vitest";
import { Desk } from "./support.ts";

test("an audio track outlasts redone frames and other jobs, and goes with its own job", async () => {
  const desk = await new Desk().open();
  const { store, coordinator } = desk;
  const other = (await desk.submit(1)).job.id;
  await desk.submit(2);
  const { id } = (await store.jobs()).find((job) => job.id !== other);
  await store.setAudio(id, new File(["la"], "song.wav"));
  await coordinator.redo(id, [0]);
  await coordinator.remove(other);
  const track = await store.audio(id);
  expect([track.name, await track.text()]).toEqual(["song.wav", "la"]);
  await coordinator.remove(id);
  await store.setAudio(id, track);
  expect(desk.keys("audio/")).toEqual([]);
});

// The page's videos of a fast scene's scattered frames.
import { expect, test } from "vitest";
import { testLab } from "../support/browser-job.ts";
import { button, download, openFiles, untilProgress } from "../support/browser-lab.ts";
import { rollingBalls } from "../support/browser-scenes.ts";
import { inspectSound, inspectVideo, toneFile } from "../support/video.ts";

test("each frame has its own sound, and a GIF keeps its length", async () => {
  const lab = await testLab();
  const page = await lab.browser("coordinator");
  await page.goto(lab.url);
  await openFiles(page, { "balls.json": rollingBalls({ width: 32, height: 24, fps: 60, duration: 5, samples: 1 }) });
  await page.getByRole("textbox", { name: "Frames" }).fill("30-59,240-269");
  await button(page, "Render").click();
  await untilProgress(page, 100);

  const buffer = toneFile(5, (time) => (time < 1 ? 0.2 : time < 4 ? 0 : 0.8));
  await page.getByLabel("Add audio track").setInputFiles({ name: "tone.wav", mimeType: "", buffer });
  await button(page, "Remove audio track").waitFor();
  const { loudnessAt } = await inspectSound(await download(page, "Download video"));
  expect([0.3, 0.7].map(loudnessAt)).toEqual([expect.closeTo(0.2, 1), expect.closeTo(0.8, 1)]);

  await page.getByRole("combobox", { name: "Format of video" }).selectOption("gif");
  const { frames, seconds } = await inspectVideo(await download(page, "Download video"));
  expect([frames.length, seconds]).toEqual([50, expect.closeTo(1, 2)]);
});

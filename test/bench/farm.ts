import { deepStrictEqual } from "node:assert";
import { digests, downloadedFrames, framesInNode } from "../support/browser-frames.ts";
import { button, farmLink, Lab, openFiles, renderHere, untilProgress, volunteerRows } from "../support/browser-lab.ts";
import { rollingBalls } from "../support/browser-scenes.ts";

const SIZE = { width: 640, height: 360 };
const SECONDS_A_FRAME = 2;
const FRAMES = 40;

/** The samples that make one thread of this machine take about `SECONDS_A_FRAME`. */
async function calibratedSamples(): Promise<number> {
  const secondsFor = async (samples) => {
    const startMs = performance.now();
    await framesInNode({ "balls.json": rollingBalls({ ...SIZE, samples, fps: 2, duration: 1 }) });
    return (performance.now() - startMs) / 1000 / 2;
  };
  const rough = Math.ceil((4 * SECONDS_A_FRAME) / (await secondsFor(4)));
  return Math.ceil((rough * SECONDS_A_FRAME) / (await secondsFor(rough)));
}

/** From the press of Render until the last tile is stored: sending the scene and compiling count, encoding does not. */
async function timeJob(lab: Lab, page, files) {
  await openFiles(page, files);
  await button(page, "Render").click({ trial: true });
  const startMs = performance.now();
  await button(page, "Render").click();
  for (const percent of [25, 50, 75, 100]) await untilProgress(page, percent);
  const seconds = (performance.now() - startMs) / 1000;
  const pictures = digests(await downloadedFrames(page));
  await lab.closeBrowsers();
  return { seconds, pictures };
}

/** One job on the coordinator's own two threads, then on two one-thread volunteers in browsers of their own. */
export async function benchFarm(frames = FRAMES) {
  const samples = await calibratedSamples();
  const files = { "balls.json": rollingBalls({ ...SIZE, samples, fps: frames, duration: 1 }) };
  const lab = await Lab.start();
  try {
    const alone = await lab.browser("alone");
    await alone.goto(`${lab.url}?threads=2`);
    const local = await timeJob(lab, alone, files);

    const coordinator = await lab.browser("coordinator");
    await coordinator.goto(lab.url);
    await renderHere(coordinator).uncheck();
    for (const name of ["first", "second"]) await (await lab.browser(name)).goto(await farmLink(coordinator, 1));
    await volunteerRows(coordinator).nth(1).waitFor();
    const farmed = await timeJob(lab, coordinator, files);

    deepStrictEqual(new Set(local.pictures).size, frames, "The local job did not give distinct frames.");
    deepStrictEqual(farmed.pictures, local.pictures, "The farm's pictures differ from the local ones.");
    return { localSeconds: local.seconds, farmSeconds: farmed.seconds, frames, samples, ...SIZE };
  } finally {
    await lab.close();
  }
}

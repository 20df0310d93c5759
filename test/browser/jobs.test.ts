import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { expectAccessible } from "../support/axe.ts";
import { digests, downloadedFrames, framesInNode } from "../support/browser-frames.ts";
import { holdWorkers, release, startJob, untilHeld } from "../support/browser-job.ts";
import {
  button,
  farmLink,
  Lab,
  PATIENCE_MS,
  renderHere,
  untilProgress,
  volunteerRows,
} from "../support/browser-lab.ts";
import { rollingBalls } from "../support/browser-scenes.ts";

const [WIDTH, HEIGHT, FRAMES] = [32, 24, 32];
const NIGHT = { "night.json": rollingBalls({ width: WIDTH, height: HEIGHT, fps: 16, duration: 2, samples: 2 }) };

let lab, context, page;

const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS });
const queue = () => page.getByRole("list", { name: "Jobs" }).locator("strong").allTextContents();
const dialogField = (name) => page.getByRole("dialog").getByLabel(name);

/** Runs in the page. */
function pixelsOnShow() {
  const shown = document.querySelector("[role=img] canvas");
  const copy = new OffscreenCanvas(shown.width, shown.height).getContext("2d");
  copy.drawImage(shown, 0, 0);
  return [...copy.getImageData(0, 0, shown.width, shown.height).data];
}

/** Runs in the page. A headless browser shows no notifications, and always has the focus. */
function recordNotifications() {
  window.told = [];
  document.hasFocus = () => false;
  window.Notification = class {
    static permission = "granted";
    static requestPermission = async () => "granted";
    constructor(title, { body }) {
      window.told.push(`${title}: ${body}`);
    }
  };
}

async function reopen() {
  const old = page;
  page = await context.newPage();
  await old.close();
  await page.goto(`${lab.url}?threads=1`);
}

beforeAll(async () => {
  lab = await Lab.start();
  page = await lab.browser("coordinator", { serviceWorkers: "block" });
  context = page.context();
  await context.addInitScript(recordNotifications);
  await page.goto(`${lab.url}?threads=1`);
});
afterEach(() => expect(lab.faults.splice(0)).toEqual([]));
afterAll(() => lab.close());

test("an overnight job plays early, is reopened with its queue and credits, and tells of its end", async () => {
  const frames = await framesInNode(NIGHT);
  const shows = (frame) => eventually(() => page.evaluate(pixelsOnShow)).toEqual([...frames[frame]]);
  await renderHere(page).uncheck();
  const volunteer = await context.newPage();
  await volunteer.addInitScript(holdWorkers, 8 * WIDTH * HEIGHT);
  await volunteer.goto(await farmLink(page, 1));
  await startJob(page, NIGHT);
  await untilHeld(volunteer);
  await page.getByText("8 of 32 frames").waitFor();
  expect(await page.title()).toBe("25% night · Tabfarm");
  await volunteerRows(page)
    .filter({ hasText: /\d passed\s*Direct/ })
    .waitFor();

  // The eight are every fourth, so they span the whole motion.
  await button(page, "Play frames").click();
  await page.waitForFunction(() => document.querySelector("[aria-label=Filmstrip]").valueAsNumber > 20);
  await page.getByRole("spinbutton", { name: "Go to frame" }).fill("27");
  await page.getByText("This frame is waiting").waitFor();
  await page.getByRole("slider", { name: "Filmstrip" }).press("ArrowRight");
  await shows(28);
  await page.getByRole("checkbox", { name: "Notify me at the end" }).check();

  await button(page, "Duplicate").click();
  await dialogField("Frames").fill("30-32");
  await button(page, "Queue the copy").click();
  await page.getByText("There is no frame 32").waitFor();
  await expectAccessible(page);
  await dialogField("Frames").fill("28-31:3");
  await button(page, "Queue the copy").click();
  await page.getByRole("heading", { name: "night copy" }).waitFor();
  await button(page, "Pause").click();
  await button(page, "Move up").last().press("Enter");
  await eventually(queue).toEqual(["night copy", "night"]);
  await page.getByRole("listitem").filter({ hasText: "night copy" }).locator(":focus").waitFor();
  await page.getByRole("button", { name: /^night Running/ }).click();
  await expectAccessible(page);

  const credits = () => page.getByRole("list", { name: "Credits" }).textContent();
  const creditsAtDusk = await credits();
  expect(creditsAtDusk).toMatch("6.14 kpx · 100%");
  // Stopping a job stores its tally at once, and running does so every two seconds.
  for (const name of ["Pause", "Resume"]) await button(page, name).click();
  await button(page, "Pause").waitFor();
  await reopen();
  expect([await credits(), await queue()]).toEqual([creditsAtDusk, ["night copy", "night"]]);
  await release(volunteer);
  await eventually(() => page.evaluate(() => window.told)).toEqual([
    expect.stringMatching(/^Finished: night: 32 frames/),
  ]);
  expect(await page.title()).toBe("Finished: night · Tabfarm");
  expect(await credits()).toMatch("24.6 kpx · 100%");

  await button(page, "Redo frames").click();
  await dialogField("Frames").fill("3, 30-99");
  await button(page, "Trace again").click();
  await eventually(credits).toMatch("26.9 kpx");
  expect(digests(await downloadedFrames(page))).toEqual(digests(frames));
  await expectAccessible(page);

  await page.getByRole("button", { name: /^night copy/ }).click();
  await button(page, "Resume").click();
  await page.getByText("2 frames already stored").waitFor();
  await untilProgress(page, 100);
  expect(digests(await downloadedFrames(page))).toEqual(digests([frames[28], frames[31]]));
  await volunteer.close();
});

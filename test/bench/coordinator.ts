import { ok } from "node:assert";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { build } from "vite";
import commandConfig from "../../vite.cli.config.ts";
import { button, farmLink, Lab, openFiles, renderHere, volunteerRows } from "../support/browser-lab.ts";
import { rollingBalls } from "../support/browser-scenes.ts";
import { atMost } from "./report.ts";
import { watchTasks } from "./tasks.ts";

const pathTo = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const BUNDLE = pathTo("../../dist/bench");
const [COUNT, THREADS] = [50, 4];
const HALF_MS = 20_000;
const JOBS = [
  { name: "1080p, 2,400 frames", size: { width: 1920, height: 1080 }, frames: 2400, pixelsPerMs: 25 },
  { name: "64 x 36, 100,000 frames", size: { width: 64, height: 36 }, frames: 100_000, pixelsPerMs: 2 },
];

/** The one ball that moves is deep under the floor, so the frames are all traced, and all alike. */
function sceneOf({ size, frames }) {
  const scene = rollingBalls({ ...size, samples: 2, fps: 25, duration: frames / 25 });
  for (const key of scene.objects.at(-1).translate.keyframes) key.value[1] = -100;
  return scene;
}

async function measure(lab: Lab, job) {
  const page = await lab.browser(`coordinator-${job.frames}`, { serviceWorkers: "block" });
  await page.goto(lab.url);
  await renderHere(page).uncheck();
  const words = [`${BUNDLE}/volunteers.js`, await farmLink(page), COUNT, THREADS, job.pixelsPerMs].map(String);
  const { child } = await lab.network.start([process.execPath, ...words]);
  await volunteerRows(page)
    .nth(COUNT - 1)
    .waitFor();
  // Playwright's own searches of the page run on its main thread too, so few are made while it is watched.
  const tasksSince = await watchTasks(page);
  await openFiles(page, { "echo.json": sceneOf(job) });
  await button(page, "Render").click();
  await page.locator("[aria-labelledby=credits]").waitFor();
  await setTimeout(HALF_MS);
  await button(page, "Play frames").click();
  await setTimeout(HALF_MS);
  const tasks = await tasksSince();

  await volunteerRows(page)
    .filter({ hasText: /[1-9]\d* passed/ })
    .first()
    .waitFor();
  const rows = await volunteerRows(page).allTextContents();
  const reporting = rows.filter((row) => /px\/s.*passed/s.test(row)).length;
  ok(reporting === COUNT, `Only ${reporting} volunteers delivered tiles and failed no check.`);
  const pace = await page.getByText(/^mean .*px\/s$/).textContent();
  child.kill();
  await lab.closeBrowsers();
  return { tasks, pace };
}

/** From the opening of a scene, through Render, until 40 s after the first tile. Frames play for the second half. */
export async function benchCoordinator() {
  // Node cannot import PeerJS as it is, so they are bundled as the command is.
  const rolldownOptions = { input: { volunteers: pathTo("echo-volunteers.ts") } };
  await build({
    ...commandConfig,
    configFile: false,
    logLevel: "error",
    plugins: [],
    build: { ssr: true, outDir: BUNDLE, rolldownOptions },
  });
  const lab = await Lab.start();
  try {
    for (const job of JOBS) {
      const { tasks, pace } = await measure(lab, job);
      const [wall, cpu] = ["wall", "cpu"].map((kind) => tasks.reduce((most, task) => Math.max(most, task[kind]), 0));
      console.log(
        `coordinator, ${job.name}: the longest of ${tasks.length} tasks took ${wall.toFixed(0)} ms ` +
          `${atMost(wall, 100, " ms")} by the clock, and ${cpu.toFixed(0)} ms of CPU time. ${COUNT} volunteers, ${pace}.`,
      );
    }
    ok(lab.faults.length === 0, lab.faults.join("\n"));
  } finally {
    await lab.close();
  }
}

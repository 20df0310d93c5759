// Every kind of job through the coordinator alone, and through a farm, at its usual size and at ten times that.
import { ok } from "node:assert";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openCoordinator, openVolunteer } from "../support/browser-job.ts";
import { button, download, Lab, untilProgress, volunteerRows } from "../support/browser-lab.ts";
import { sum } from "../support/light-pictures.ts";
import { journeyNames, laidOut } from "./journeys.ts";
import { each } from "./report.ts";

const FIELDS = { width: "Width", height: "Height", samples: "Samples" };

/** Of the page's own process, which holds its workers too. */
async function peakMegabytes(page) {
  const session = await page.context().browser().newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const peakOf = ({ id }) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))[1] / 1024;
  return Math.max(...processInfo.filter(({ type }) => type === "renderer").map(peakOf));
}

/** Seconds by the clock for each step. */
async function walk(page, { folder, files, frames, settings }) {
  const steps = {};
  async function step(name, work) {
    const startMs = performance.now();
    await work();
    steps[name] = (performance.now() - startMs) / 1000;
  }
  await step("open", async () => {
    await page.getByLabel("Open scene").setInputFiles(files.map((name) => join(folder, name)));
    await button(page, "Render").click({ trial: true });
  });
  for (const [key, value] of Object.entries(settings))
    await page.getByRole("spinbutton", { name: FIELDS[key] }).fill(`${value}`);
  await step("render", () =>
    button(page, "Render")
      .click()
      .then(() => untilProgress(page, 100)),
  );
  await step("save", async () => {
    const file = await download(page, frames > 1 ? "Download video" : "Download picture");
    ok(file.includes(frames > 1 ? "moov" : "IDAT"), "The download is not what was asked for.");
  });
  const megabytes = await peakMegabytes(page);
  await step("reopen", () => page.reload().then(() => untilProgress(page, 100)));
  return { steps, megabytes };
}

const WAYS = {
  async alone(lab, profile) {
    const page = await lab.browser(profile, { serviceWorkers: "block" });
    await page.goto(lab.url);
    return page;
  },
  async farm(lab, profile) {
    const page = await openCoordinator(lab, lab.url, { serviceWorkers: "block" }, profile);
    await openVolunteer(lab, page, { name: `${profile}-volunteer` });
    await volunteerRows(page).first().waitFor();
    return page;
  },
};

export async function benchPageJourneys() {
  const lab = await Lab.start();
  let profiles = 0;
  try {
    // A job is the same whatever is made of it afterwards.
    await each(
      journeyNames().filter((name) => !/ frames to (?!MP4)/.test(name)),
      async (name) => {
        for (const size of [1, 10]) {
          const journey = await laidOut(name, size);
          for (const [way, start] of Object.entries(WAYS)) {
            const { steps, megabytes } = await walk(await start(lab, `page-${profiles++}`), journey).finally(() =>
              lab.closeBrowsers(),
            );
            const parts = Object.entries(steps).map(([step, seconds]) => `${step} ${seconds.toFixed(1)}`);
            console.log(
              `${name}, × ${size}, ${way}: ${sum(Object.values(steps)).toFixed(1)} s (${parts.join(", ")}), ${megabytes.toFixed(0)} MB.`,
            );
          }
        }
      },
    );
    ok(lab.faults.length === 0, lab.faults.join("\n"));
  } finally {
    await lab.close();
  }
}

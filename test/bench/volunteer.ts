import { deepStrictEqual, ok } from "node:assert";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { holdWorkers, openCoordinator, startJob } from "../support/browser-job.ts";
import { button, farmLink, Lab, openFiles, volunteerRows } from "../support/browser-lab.ts";
import { cannotTest } from "../support/browser-network.ts";
import { rollingBalls } from "../support/browser-scenes.ts";
import { atMost, CORPUS, hasCorpusFor } from "./report.ts";

const EXAMPLES = new URL("../../examples/", import.meta.url).pathname;
const VISITS = 3;
const file = (path) => ({ [path.split("/").at(-1)]: readFileSync(path) });
const SKIES = new URL("../unit/cycles/scenes/skies.json.gz", import.meta.url);
const exportedSky = () => Buffer.from(Object.values(JSON.parse(gunzipSync(readFileSync(SKIES))))[0].glb, "base64");
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs in the volunteer's page. Notes when a tile first goes out, and the bytes that came over WebRTC until then. */
function watchFirstTile() {
  let sceneBytes = 0;
  const { send } = RTCDataChannel.prototype;
  const heard = new WeakSet();
  RTCDataChannel.prototype.send = function (chunk) {
    if (!heard.has(this)) this.addEventListener("message", ({ data }) => (sceneBytes += data.byteLength));
    heard.add(this);
    const isTile = new TextDecoder("latin1").decode(chunk.subarray(0, 16)).includes("tile");
    if (isTile) window.firstTile ??= { ms: performance.now(), sceneBytes };
    send.call(this, chunk);
  };
}

/** All that the machine has received over TCP, headers and signaling included, as its own firewall counts it. */
function meterOn(machine) {
  machine.shell(`nft -f - <<END
table inet bytes_in {
  chain in { type filter hook input priority 0; iifname != "lo" meta l4proto tcp counter; }
}
END`);
  return () => {
    const [, packets, bytes] = /packets (\d+) bytes (\d+)/.exec(machine.shell("nft list table inet bytes_in"));
    // Without the IP and TCP headers.
    return bytes - 52 * packets;
  };
}

/** A new browser with nothing cached, on a machine of its own, opens the link of a running job. */
async function visit(lab: Lab, link: string, profile: string) {
  const machine = await lab.network.addMachine();
  const page = await lab.browser(profile, { machine });
  const received = meterOn(machine);
  await page.addInitScript(watchFirstTile);
  // One tile each, so that the job is still running for the next visitor.
  await page.addInitScript(holdWorkers, 1);
  // The browser's own start is not the page's.
  await sleep(1500);
  const session = await page.context().browser().newBrowserCDPSession();
  const cpuSeconds = async () =>
    (await session.send("SystemInfo.getProcessInfo")).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  const cpuBefore = await cpuSeconds();
  await page.goto(link, { waitUntil: "commit" });
  const firstTile = await (await page.waitForFunction(() => window.firstTile, null, { polling: 200 })).jsonValue();
  return { page, ...firstTile, appBytes: received(), cpu: (await cpuSeconds()) - cpuBefore };
}

async function benchFirstTile(name: string, files, size = {}) {
  const lab = await Lab.start();
  try {
    const coordinator = await openCoordinator(lab);
    await openFiles(coordinator, files);
    for (const [name, pixels] of Object.entries(size)) await coordinator.getByRole("spinbutton", { name }).fill(pixels);
    await button(coordinator, "Render").click();
    await coordinator.getByRole("progressbar", { name: "Job progress" }).waitFor();
    const visits = [];
    for (let count = 0; count < VISITS; count++) {
      visits.push(await visit(lab, await farmLink(coordinator), `volunteer-${count}`));
      // A volunteer that pauses has its tiles checked at once.
      await button(visits.at(-1).page, "Pause").click();
      const verdict = await volunteerRows(coordinator)
        .getByText(/^([1-9]\d* passed|Failed)$/)
        .textContent();
      ok(verdict.includes("passed"), `The first tile of ${name} is wrong.`);
      await visits.at(-1).page.context().close();
      await volunteerRows(coordinator).waitFor({ state: "detached" });
    }
    deepStrictEqual(lab.errors, []);
    const kB = Math.max(...visits.map(({ appBytes }) => appBytes)) / 1000;
    const seconds = median(visits.map(({ ms }) => ms)) / 1000;
    console.log(
      `volunteer, ${name}: loads ${kB.toFixed(0)} kB ${atMost(kB, 250, " kB")}, and ` +
        `${(visits[0].sceneBytes / 1000).toFixed(0)} kB of scene; first tile after ${seconds.toFixed(2)} s ${atMost(seconds, 2, " s")}, ` +
        `with ${median(visits.map(({ cpu }) => cpu)).toFixed(2)} s of CPU time in its whole browser.`,
    );
  } finally {
    await lab.close();
  }
}

/** Runs in the volunteer's page. A worker holds a lock for as long as it lives, so the lock shows when it is gone. */
const untilWorkersEnd = async (name) => {
  const control = document.querySelector(name === "Pause" ? ".top button" : "#cores");
  const startMs = performance.now();
  if (name === "Pause") control.click();
  else
    for (const type of ["input", "change"])
      Object.assign(control, { value: 1 }).dispatchEvent(new Event(type, { bubbles: true }));
  await navigator.locks.request("worker", () => {});
  return performance.now() - startMs;
};

/** Each lease is one cell that takes many seconds. */
async function benchControls(name: string, settings, backend: "cpu" | "gpu") {
  const lab = await Lab.start();
  try {
    const coordinator = await openCoordinator(lab);
    const files = { "balls.json": rollingBalls({ width: 64, height: 64, fps: 1, duration: 1, ...settings }) };
    await startJob(coordinator, files);
    const page = await lab.browser("volunteer", { args: ["--enable-unsafe-webgpu"] });
    // Locks need a secure context.
    const link = (await farmLink(coordinator, 2)).replace(/\/\/[^:]+/, "//localhost");
    await page.goto(link.replace("?", `?backend=${backend}&`));
    const times = {};
    for (const control of backend === "cpu" ? ["the core limit", "Pause"] : ["Pause"]) {
      await page.getByText(backend === "cpu" ? "Rendering balls" : "is rendering too").waitFor();
      const lockThen = () =>
        new Promise((held) => navigator.locks.request("worker", { mode: "shared" }, () => new Promise(held)));
      await sleep(2000);
      await Promise.all(page.workers().map((worker) => worker.evaluate(`(${lockThen})().then(() => {})`)));
      ok((await page.evaluate(() => navigator.locks.query())).held.length > 0, "No worker was running.");
      times[control] = await page.evaluate(untilWorkersEnd, control);
    }
    await volunteerRows(coordinator).filter({ hasText: "Paused" }).first().waitFor();
    const told = Object.entries(times).map(
      ([control, ms]) => `${control} ends its workers in ${ms.toFixed(0)} ms ${atMost(ms, 1000, " ms")}`,
    );
    console.log(`volunteer, ${name}: ${told.join("; ")}.`);
  } finally {
    await lab.close();
  }
}

export async function benchVolunteer(): Promise<void> {
  if (cannotTest("a volunteer's start and stop", "nft")) return;
  await benchFirstTile(".rt", file(`${EXAMPLES}still-life.rt`));
  await benchFirstTile("flat script", file(`${EXAMPLES}derivative.ts`));
  await benchFirstTile("traced script", file(`${EXAMPLES}lettering.ts`));
  await benchFirstTile(
    "Blender scene under a Sky node",
    { "sky.glb": exportedSky() },
    { Width: "1920", Height: "1280" },
  );
  if (hasCorpusFor("volunteer, glTF")) {
    await benchFirstTile("glTF with a PNG", file(`${CORPUS}/gltf/Fox.glb`));
    await benchFirstTile("glTF with a JPEG", file(`${CORPUS}/gltf/CesiumMan.glb`));
  }
  await benchControls("65,536 samples a pixel", { samples: 65_536 }, "cpu");
  await benchControls("the same on a GPU", { samples: 65_536 }, "gpu");
}

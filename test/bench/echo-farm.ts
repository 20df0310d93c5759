// A real coordinator page, with more volunteers than two cores could be.
import { fileURLToPath } from "node:url";
import { build } from "vite";
import commandConfig from "../../vite.cli.config.ts";
import { openCoordinator } from "../support/browser-job.ts";
import { farmLink, volunteerRows, type Lab } from "../support/browser-lab.ts";
import { rollingBalls } from "../support/browser-scenes.ts";

const pathTo = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const BUNDLE = pathTo("../../dist/bench");

/** The one ball that moves is deep under the floor, so the frames are all traced, and all alike. */
export function echoScene(settings, frames) {
  const scene = rollingBalls({ ...settings, fps: 25, duration: frames / 25 });
  for (const key of scene.objects.at(-1).translate.keyframes) key.value[1] = -100;
  return { "echo.json": scene };
}

/** `numbers` are the arguments of echo-volunteers.ts. */
export async function echoFarm(lab: Lab, profile, numbers) {
  // Node cannot import PeerJS as it is, so they are bundled as the command is.
  const rolldownOptions = { input: { volunteers: pathTo("echo-volunteers.ts") } };
  const bundling = { ssr: true, outDir: BUNDLE, rolldownOptions };
  await build({ ...commandConfig, configFile: false, logLevel: "error", plugins: [], build: bundling });
  const page = await openCoordinator(lab, lab.url, { serviceWorkers: "block" }, profile);
  const words = [`${BUNDLE}/volunteers.js`, await farmLink(page), ...numbers].map(String);
  const { child } = await lab.network.start([process.execPath, ...words]);
  await volunteerRows(page)
    .nth(numbers[0] - 1)
    .waitFor();
  return { page, child };
}

import { ok } from "node:assert";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { decodeImage } from "../../src/scene/images/index.ts";
import { blockError } from "../support/pictures.ts";
import { OUTPUT, ROUNDS, timeTabfarm } from "./measure.ts";

const DRIVER = fileURLToPath(new URL("cycles.py", import.meta.url));

export async function benchAgainstCycles(name, scene) {
  const [input, picture] = [join(OUTPUT, `${name}.json`), join(OUTPUT, `${name}-cycles.png`)];
  writeFileSync(input, JSON.stringify(scene.document));
  const options = ["-b", "--factory-startup", "-P", DRIVER, "--", input, picture, `${ROUNDS}`];
  const { stdout, stderr, error } = spawnSync("blender", options, { encoding: "utf8", maxBuffer: Infinity });
  const peerSeconds = Number(/cpu-seconds ([\d.]+)/.exec(stdout ?? "")?.[1]);
  ok(peerSeconds, `blender did not run: ${error?.message ?? stderr}`);
  const ours = await timeTabfarm(scene, name);
  const difference = blockError(ours.image, await decodeImage(readFileSync(picture)), 16);
  ok(difference < 1.5, `${name}: blocks differ from Cycles' by ${difference.toFixed(2)} of 255.`);
  return { ...ours, peerSeconds, check: `16-pixel blocks within ${difference.toFixed(2)} of 255` };
}

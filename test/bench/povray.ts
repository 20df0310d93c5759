import { ok } from "node:assert";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decodeImage } from "../../src/scene/images/index.ts";
import { percentMatching } from "../support/pictures.ts";
import { ROUNDS, timeTabfarm } from "./measure.ts";
import { OUTPUT } from "./output.ts";
import { toPovray } from "./povray-scene.ts";

/** Returns POV-Ray's own count of the CPU seconds that it spent tracing, which leaves out parsing. */
function runPovray(name, { width, height }, ...output) {
  const options = [`+I${name}.pov`, `+W${width}`, `+H${height}`, "+WT1", "-A", "-D", ...output];
  const { stderr, error } = spawnSync("povray", options, { cwd: OUTPUT, encoding: "utf8" });
  const seconds = /Trace Time:[^]*?with ([\d.]+) CPU-seconds/.exec(stderr ?? "")?.[1];
  ok(seconds, `povray did not run: ${error?.message ?? stderr}`);
  return Number(seconds);
}

export async function benchAgainstPovray(name, scene) {
  const { settings } = scene.document;
  writeFileSync(join(OUTPUT, `${name}.pov`), toPovray(scene.document));
  for (const [file, bytes] of scene.files) writeFileSync(join(OUTPUT, file), bytes);
  runPovray(name, settings, "+FN", `+O${name}-povray.png`, `File_Gamma=${settings.transfer === "linear" ? 1 : "sRGB"}`);
  const peerSeconds = Math.min(...Array.from({ length: ROUNDS }, () => runPovray(name, settings, "-F")));
  const ours = await timeTabfarm(scene, name);
  const matching = percentMatching(ours.image, await decodeImage(readFileSync(join(OUTPUT, `${name}-povray.png`))));
  ok(matching >= 98, `${name}: only ${matching.toFixed(2)}% of pixels match POV-Ray's.`);
  return { ...ours, peerSeconds, check: `${matching.toFixed(2)}% of pixels within 2` };
}

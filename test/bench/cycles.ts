import { ok } from "node:assert";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { fastest } from "./measure.ts";
import { readFloats } from "./output.ts";

const DRIVER = fileURLToPath(new URL("blender/driver.py", import.meta.url));

function blender(...options) {
  const { stdout, stderr, status, error } = spawnSync("blender", options, { encoding: "utf8", maxBuffer: Infinity });
  ok(status === 0, `blender did not run: ${error?.message ?? stderr}`);
  return stdout;
}

/** `job` has `settings` and a `document` or a `model`. Each `{ samples, seed }` gives a light picture and its time. */
function renderWithCycles(job, wanted) {
  const folder = mkdtempSync(join(tmpdir(), "tabfarm-cycles-"));
  try {
    const renders = wanted.map((render, index) => ({ ...render, file: join(folder, `${index}.f32`) }));
    const jobFile = join(folder, "job.json");
    writeFileSync(jobFile, JSON.stringify({ ...job, renders }));
    const log = blender("-b", "--factory-startup", "--python-exit-code", "1", "-P", DRIVER, "--", jobFile);
    const seconds = [...log.matchAll(/cpu-seconds ([\d.]+)/g)].map(([, time]) => Number(time));
    const { width, height } = job.settings;
    return renders.map(({ file }, index) => ({ width, height, light: readFloats(file), seconds: seconds[index] }));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** A picture for each seed, and the best time for that many samples with none of Cycles' setting up. */
export function timeCycles(job, samples, seeds) {
  const renders = seeds.flatMap((seed) => [samples, 1].map((samples) => ({ samples, seed })));
  const [, ...results] = renderWithCycles(job, [{ samples: 1, seed: 0 }, ...renders]);
  const [pictures, singles] = [0, 1].map((turn) => results.filter((_, index) => index % 2 === turn));
  return { pictures, seconds: ((fastest(pictures).seconds - fastest(singles).seconds) * samples) / (samples - 1) };
}

// Fog, smoke, subsurface scattering and fur, beside Cycles 5 with Embree.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { compareWithCycles, corpusRows, isAsked, runBlender } from "./blend-files.ts";
import { atLeast, each } from "./report.ts";

const MAKER = fileURLToPath(new URL("blender/slow_scenes.py", import.meta.url));
const OWN = ["fog", "smoke", "subsurface", "fur"];

export async function benchSlowScenes() {
  const folder = mkdtempSync(join(tmpdir(), "tabfarm-bench-"));
  const others = corpusRows(({ kinds }) => /hair|subsurface|volume/.test(kinds));
  runBlender("--factory-startup", MAKER, [folder]);
  const own = OWN.map((name) => ({
    name,
    file: join(folder, `${name}.blend`),
    frame: 1,
    index: 0,
    width: 128,
    height: 72,
  }));
  await each([...own.filter(isAsked), ...others], async (row) => {
    const ratio = await compareWithCycles(row, folder);
    console.log(`  ${atLeast(ratio, 2, "x")}`);
  });
  rmSync(folder, { recursive: true });
}

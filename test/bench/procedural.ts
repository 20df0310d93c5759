// The corpus's procedural Blender scenes, beside Cycles 5 with Embree.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compareWithCycles, corpusRows } from "./blend-files.ts";
import { atLeast, each } from "./report.ts";

export async function benchProcedural() {
  const folder = mkdtempSync(join(tmpdir(), "tabfarm-bench-"));
  const rows = corpusRows(({ kinds }) => kinds.includes("procedural") && !/displacement|volume/.test(kinds));
  const ratios = (await each(rows, (row) => compareWithCycles(row, folder))).sort((a, b) => a - b);
  rmSync(folder, { recursive: true });
  const median = (ratios[ratios.length >> 1] + ratios[(ratios.length - 1) >> 1]) / 2;
  console.log(
    `Procedural, ${ratios.length} scenes: median ${median.toFixed(1)}x ${atLeast(median, 2, "x")}, ` +
      `worst ${ratios[0].toFixed(1)}x ${atLeast(ratios[0], 1, "x")}.`,
  );
}

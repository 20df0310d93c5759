// The memory that a worker takes for large geometry, against what the job declares.
import { ok } from "node:assert";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { encodeMesh } from "../../src/scene/geometry/mesh.ts";
import { seededRandom } from "../support/meshes.ts";
import { OUTPUT } from "./output.ts";
import { atMost } from "./report.ts";
import { lumpyBall } from "./scenes.ts";

/** Each of four segments, on a ball. */
function strands(count) {
  const random = seededRandom(2);
  const positions = new Float32Array(count * 15);
  const indices = new Uint32Array(count * 12);
  for (let strand = 0; strand < count; strand++) {
    const height = 2 * random() - 1;
    const angle = 2 * Math.PI * random();
    const ring = Math.sqrt(1 - height ** 2);
    for (let point = 0; point < 5; point++) {
      const radius = 1 + 0.02 * point;
      const vertex = 5 * strand + point;
      const droop = 0.002 * point ** 2;
      positions.set(
        [radius * ring * Math.cos(angle), radius * height - droop, radius * ring * Math.sin(angle)],
        3 * vertex,
      );
      if (point < 4) indices.set([vertex, vertex + 1, vertex + 1], 12 * strand + 3 * point);
    }
  }
  return { positions, indices, capsules: { form: "ribbons", radii: new Float32Array(count * 5).fill(3e-4) } };
}

const DISPLACED = {
  dicing: { length: 0.006 },
  material: {
    type: "graph",
    nodes: {
      clay: { type: "diffuse" },
      noise: { type: "noise" },
      bumps: { type: "displacement", height: "noise", scale: 0.1 },
    },
    surface: "clay",
    displacement: "bumps",
    displacementMethod: "both",
  },
};

function measure(what, mesh, { object = {}, maxMegabytes = undefined }) {
  const file = join(OUTPUT, "million.mesh");
  writeFileSync(file, encodeMesh(mesh));
  const probe = fileURLToPath(new URL("memory-probe.ts", import.meta.url));
  const line = ["--expose-gc", "--import", "tsx", probe, file, JSON.stringify(object)];
  const printed = execFileSync(process.execPath, line, { encoding: "utf8" });
  const [held, peak, declared] = JSON.parse(printed).map((bytes) => Math.round(bytes / 1e6));
  console.log(
    `${what}: ${peak} MB at the peak${maxMegabytes ? ` ${atMost(peak, maxMegabytes, " MB")}` : ""}. ` +
      `${held} MB once loaded; the job declares ${declared} MB.`,
  );
  ok(peak <= declared, `The job declares ${declared} MB, and took ${peak} MB.`);
}

export function benchMemory() {
  measure("a million triangles", lumpyBall(1e6), { maxMegabytes: 150 });
  measure("a million strands", strands(1e6), { maxMegabytes: 400 });
  measure("a diced ball", lumpyBall(1000), { object: DISPLACED });
}

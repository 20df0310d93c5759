// `npm run bench` runs every group; `npm run bench -- whitted path` runs those named. A wrong answer is an error.
import { spawnSync } from "node:child_process";
import { cpus } from "node:os";
import { benchBaking } from "./baking.ts";
import { benchDenoiser, benchShimmer } from "./denoise.ts";
import { benchGrowth } from "./growth.ts";
import { benchMemory } from "./memory.ts";
import { TUNED_MODELS } from "./models.ts";
import { benchAnalytic, benchModels, benchScaling, benchWhitted } from "./peers.ts";
import { benchRays } from "./rays.ts";
import { CORPUS_MESHES, corpusMesh, dragon } from "./real-meshes.ts";
import { atLeast, each, hasCorpusFor } from "./report.ts";
import { benchTracedPaths } from "./traced-paths.ts";

const GROUPS = {
  whitted: benchWhitted,
  scaling: benchScaling,
  path: benchAnalytic,
  gltf: benchModels,
  async slow() {
    if (hasCorpusFor("slow")) await (await import("./slow-scenes.ts")).benchSlowScenes();
  },
  async procedural() {
    if (hasCorpusFor("procedural")) await (await import("./procedural.ts")).benchProcedural();
  },
  graphs: async () => (await import("./many-graphs.ts")).benchManyGraphs(),
  async rays() {
    await benchRays("dragon", dragon());
    if (!hasCorpusFor("other meshes")) return;
    await each(Object.entries(CORPUS_MESHES), async ([name, source]) => benchRays(name, await corpusMesh(source)));
  },
  async denoise() {
    if (!hasCorpusFor("denoise")) return;
    await each(TUNED_MODELS, benchDenoiser);
    await benchShimmer();
  },
  growth: benchGrowth,
  memory: benchMemory,
  stages: async () => (await import("./stages.ts")).benchStages(),
  journeys: async () => (await import("./journeys.ts")).benchJourneys(),
  pages: async () => (await import("./page-journeys.ts")).benchPageJourneys(),
  "start-up": async () => (await import("./start-up.ts")).benchStartUp(),
  baking: benchBaking,
  flat: async () => (await import("./flat.ts")).benchFlat(),
  paths: benchTracedPaths,
  hits: async () => (await import("./hits.ts")).benchHits(),
  async gpu() {
    if (hasCorpusFor("gpu")) await (await import("./gpu.ts")).benchGpu();
  },
  estimate: async () => (await import("./estimate.ts")).benchEstimate(),
  preview: async () => (await import("./preview.ts")).benchPreview(),
  coordinator: async () => (await import("./coordinator.ts")).benchCoordinator(),
  serial: async () => (await import("./serial.ts")).benchSerial(),
  volunteer: async () => (await import("./volunteer.ts")).benchVolunteer(),
  headless: async () => (await import("./headless.ts")).benchHeadless(),
  video: async () => (await import("./video.ts")).benchVideo(),
  async farm() {
    const { benchFarm } = await import("./farm.ts");
    const { localSeconds, farmSeconds, frames } = await benchFarm();
    const percent = (100 * localSeconds) / farmSeconds;
    console.log(
      `farm: ${percent.toFixed(1)}% of two local threads ${atLeast(percent, 95, "%")}. ` +
        `${farmSeconds.toFixed(1)} s against ${localSeconds.toFixed(1)} s for ${frames} identical frames.`,
    );
  },
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROUPS);
const unknown = chosen.find((name) => !Object.hasOwn(GROUPS, name));
if (unknown) throw new Error(`There is no group "${unknown}". Choose from: ${Object.keys(GROUPS).join(", ")}.`);
if (chosen.length === 1) {
  console.log(`${cpus().length} ${process.arch} cores, Node ${process.versions.node}. Times are CPU time on one core.`);
  await each(chosen, (name) => GROUPS[name]());
} else {
  // A process that has grown large is slow to start others, which would flatter the start-up's ratio.
  const alone = (name) =>
    spawnSync(process.execPath, [...process.execArgv, process.argv[1], name], { stdio: "inherit" });
  if (chosen.map(alone).some(({ status }) => status !== 0)) process.exitCode = 1;
}

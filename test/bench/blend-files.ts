// Times a .blend file beside Cycles 5 with Embree, at equal error.
import { ok } from "node:assert";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { openScene } from "../../src/formats/index.ts";
import { decodeImage } from "../../src/scene/images/index.ts";
import { withSettings } from "../../src/scene/index.ts";
import { Tracer, wholeOf } from "../../worker/index.ts";
import { BLEND_SCENES, inShared } from "../support/blend-corpus.ts";
import { mean } from "../support/light-pictures.ts";
import { fastest, timed } from "./measure.ts";
import { each, milliseconds } from "./report.ts";

/** The rows of the corpus that `SCENES` matches, each with its file. */
export const corpusRows = (isWanted) =>
  BLEND_SCENES.filter((row) => isWanted(row) && isAsked(row)).map((row) => ({
    ...row,
    file: inShared(`corpus/blend/${row.name}.blend`),
  }));

export const isAsked = ({ name }) => name.match(process.env.SCENES ?? "");

const SAMPLES = 64;
const SEEDS = [1, 2];
/** Of 255, between the two pictures' means. */
const MAX_DIFFERENCE = 3;
const EXPORTER = fileURLToPath(new URL("../../blender/tabfarm_export/start.py", import.meta.url));

export function runBlender(file, script, words) {
  const args = ["-b", "--factory-startup", "--disable-autoexec", file];
  return execFileSync(inShared("peers/blender5"), [...args, "-P", script, "--", ...words], {
    stdio: "pipe",
  }).toString();
}

/** The standard deviation of a displayed value from seed to seed. */
const noiseOf = ([first, second]) => Math.sqrt(mean(first.map((value, at) => (value - second[at]) ** 2)) / 2);
/** Over black, since a clear pixel's colour means nothing. */
const shown = (rgba) =>
  Float32Array.from(rgba, (value, at) => (value * rgba[at | 3]) / 255).filter((_, at) => at % 4 < 3);

/** The time is that of the samples alone, without building the scene. */
async function byCycles({ file, width, height, frame }, folder) {
  async function render(samples, seed) {
    const path = join(folder, "cycles.png");
    const log = runBlender(
      file,
      inShared("peers/blend.py"),
      [path, width, height, frame, samples, 1, seed].map(String),
    );
    const { rgba } = await decodeImage(readFileSync(path));
    return { picture: shown(rgba), seconds: Number(/cpu-seconds (\S+)/.exec(log)[1]) };
  }
  const rounds = await each(SEEDS, (seed) => render(SAMPLES, seed));
  const seconds = ((fastest(rounds).seconds - (await render(1, 0)).seconds) * SAMPLES) / (SAMPLES - 1);
  return { pictures: rounds.map(({ picture }) => picture), seconds };
}

async function byTabfarm(scene, index, samples) {
  const rounds = await each(SEEDS, async (seed) => {
    const tracer = await Tracer.load({ ...scene, document: withSettings(scene.document, { samples, seed }) });
    const whole = wholeOf(scene.document.settings);
    // This builds the scene and warms the engine.
    await tracer.trace(index, { ...whole, y: whole.height >> 1, height: whole.height >> 2 });
    return timed(() => tracer.trace(index, whole));
  });
  const pictures = rounds.map(({ result }) => shown(result));
  return { pictures, error: noiseOf(pictures), seconds: fastest(rounds).seconds };
}

/** Gives how many times faster Tabfarm is. */
export async function compareWithCycles(row, folder) {
  const index = Number(row.index);
  writeFileSync(join(folder, "request.json"), JSON.stringify({ frames: [index] }));
  runBlender(row.file, EXPORTER, [folder]);
  const settings = { width: Number(row.width), height: Number(row.height), adaptive: false, denoise: false };
  const { scene } = await openScene([{ name: "scene.glb", bytes: readFileSync(join(folder, "scene.glb")) }], {
    settings,
  });
  const peer = await byCycles(row, folder);
  const near = await byTabfarm(scene, index, SAMPLES);
  const difference = Math.abs(mean(near.pictures[0]) - mean(peer.pictures[0]));
  ok(difference < MAX_DIFFERENCE, `${row.name}: the pictures' means differ by ${difference.toFixed(1)} of 255.`);

  // Time and error follow a power law through the two trials.
  const error = noiseOf(peer.pictures);
  const far = await byTabfarm(scene, index, near.error > error ? 2 * SAMPLES : SAMPLES / 2);
  const seconds =
    near.seconds * (far.seconds / near.seconds) ** (Math.log(error / near.error) / Math.log(far.error / near.error));
  console.log(
    `${row.name}: ${(peer.seconds / seconds).toFixed(1)}x Cycles 5. At ${SAMPLES} samples, an error of ` +
      `${near.error.toFixed(2)} in ${milliseconds(near.seconds)}, against ${error.toFixed(2)} in ${milliseconds(peer.seconds)}.`,
  );
  return peer.seconds / seconds;
}

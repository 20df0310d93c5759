// Converged pictures, and the error of others against them. An error is an RMS over sRGB values from 0 to 255.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { averaged, mean, srgbOf, traceLight } from "../support/light-pictures.ts";
import { MODEL_SETTINGS } from "./models.ts";
import { cachedFloats, saveLight } from "./output.ts";

/** A converged picture is the mean of two halves, whose difference tells how much noise it still has. */
const HALF_SEEDS = [101, 102];
const HALF_SAMPLES = 512;

const sourcesIn = (folder) =>
  readdirSync(fileURLToPath(new URL(`../../${folder}`, import.meta.url)), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .sort();

export const meanSquaredDifference = (a, b) =>
  mean(a.light.map((value, at) => (srgbOf(value) - srgbOf(b.light[at])) ** 2));

async function converged(name, halfOf) {
  const halves = [];
  for (const seed of HALF_SEEDS) halves.push(await halfOf(seed));
  const picture = averaged(halves);
  await saveLight(`${name}-converged`, picture);
  const ownNoise = meanSquaredDifference(...halves) / 4;
  const errorOf = (pictures) =>
    Math.sqrt(mean(pictures.map((each) => meanSquaredDifference(each, picture))) - ownNoise);
  return { picture, errorOf };
}

export function convergedByTabfarm(name, scene) {
  const sources = ["worker", "src/scene"].flatMap(sourcesIn).map((path) => readFileSync(path));
  return converged(`${name}-tabfarm`, async (seed) => {
    const settings = { samples: HALF_SAMPLES, seed };
    const inputs = [JSON.stringify([scene.document, settings]), ...scene.files.values(), ...sources];
    const light = await cachedFloats(`${name}-tabfarm`, inputs, async () => (await traceLight(scene, settings)).light);
    return { ...MODEL_SETTINGS, light };
  });
}

// Small lit scenes against Cycles 5. draw.py makes the fixtures.
import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { openScene } from "../../../src/formats/index.ts";
import { withSettings } from "../../../src/scene/index.ts";
import { wholeOf } from "../../../worker/index.ts";
import { IS_ON_SOFTWARE_GPU, loadTracer } from "../../support/backend.ts";

const FOLDER = new URL("scenes/", import.meta.url);
const GROUPS = readdirSync(FOLDER).flatMap((name) => /^(.*)\.json\.gz$/.exec(name)?.[1] ?? []);
/** A block may be off by a share of its light, a little more near black, and some times the gap between Cycles' seeds. */
const TOLERANCE = { share: 0.03, light: 0.003, gaps: 3 };
const MAX_BRIGHTNESS_ERROR = 0.015;

async function blockMeans(glb, block) {
  const bytes = Buffer.from(glb, "base64");
  const opened = await openScene([{ name: "scene.glb", bytes }], { settings: { denoise: false, adaptive: false } });
  // A noisy scene asks for more samples than the rest.
  const samples = Math.min(512, Math.max(128, opened.scene.document.settings.samples));
  const scene = { ...opened.scene, document: withSettings(opened.scene.document, { samples }) };
  const { width, height } = scene.document.settings;
  const rgba = new Float32Array((await (await loadTracer(scene, "light")).trace(0, wholeOf({ width, height }))).buffer);
  const means = new Array(rgba.length / block ** 2).fill(0);
  rgba.forEach((value, at) => {
    const row = Math.floor(at / 4 / width / block);
    const column = Math.floor(((at >> 2) % width) / block);
    means[4 * (row * (width / block) + column) + (at % 4)] += value / block ** 2;
  });
  return means;
}

const brightnessOf = (means) => means.reduce((sum, value, at) => (at % 4 < 3 ? sum + value : sum), 0);

describe.each(GROUPS)("%s", (group) => {
  const fixtures = JSON.parse(gunzipSync(readFileSync(new URL(`${group}.json.gz`, FOLDER))).toString());

  test.each(Object.keys(fixtures).slice(0, IS_ON_SOFTWARE_GPU ? 1 : undefined))("%s", async (name) => {
    const { glb, block, means } = fixtures[name];
    const cycles = means[0].map((value, at) => (value + means[1][at]) / 2);
    const ours = await blockMeans(glb, block);
    const wrong = cycles.flatMap((value, at) => {
      const allowed =
        TOLERANCE.share * value + TOLERANCE.light + TOLERANCE.gaps * Math.abs(means[0][at] - means[1][at]);
      return Math.abs(ours[at] - value) <= allowed
        ? []
        : `block ${at >> 2} ${"rgba"[at % 4]}: ${ours[at]} for ${value}`;
    });
    expect(wrong).toEqual([]);
    expect(Math.abs(brightnessOf(ours) - brightnessOf(cycles))).toBeLessThanOrEqual(
      MAX_BRIGHTNESS_ERROR * brightnessOf(cycles),
    );
  });
});

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openScene } from "../../src/formats/index.ts";
import { blockError } from "../support/pictures.ts";
import { corpus, draw, fileAt, reference } from "./support.ts";

const BLOCK_SIDE = 10;

async function drawStock(sceneName, frame, sampling, seed, name = "") {
  const config = readFileSync(corpus("yopyra/config.ini"), "utf8").replace("sampling = 20", `sampling = ${sampling}`);
  const files = [fileAt(corpus("yopyra", sceneName)), { name: "config.ini", bytes: Buffer.from(config) }];
  const { scene } = await openScene(files, { settings: { width: 200, height: 100, seed } });
  return draw(scene, { frame, name });
}

const psnr = (a, b) => 20 * Math.log10(255 / blockError(a, b, 1));

// Two runs of the original at 100 samples are 37.0 dB apart, and noise power goes as 1 / samples.
const noiseDb = (samples) => 37 + 10 * Math.log10(samples / 100);

test.each([
  ["scene.json", 0, 100, "scene-f00"],
  ["scene.json", 59, 100, "scene-f59"],
  ["testing.json", 0, 40, "testing-f00"],
  ["testing.json", 59, 40, "testing-f59"],
])("%s frame %i matches to within noise", async (sceneName, frame, sampling, name) => {
  const ours = await drawStock(sceneName, frame, sampling, 0, name);
  const theirs = await reference("yopyra", `${name}.png`);
  expect(psnr(ours, theirs)).toBeGreaterThan(noiseDb(sampling) - 0.7);
  // Pure noise shrinks by the block's side.
  expect(blockError(ours, theirs, BLOCK_SIDE)).toBeLessThan((1.5 * blockError(ours, theirs, 1)) / BLOCK_SIDE);
});

test("frame 59 does not match the original program's faulty motion", async () => {
  const ours = await drawStock("scene.json", 59, 100, 0);
  expect(blockError(ours, await reference("yopyra/scene-f59-original-motion.png"), BLOCK_SIDE)).toBeGreaterThan(2);
});

test("sampling = 1 has no gamma and no jitter", async () => {
  const ours = await drawStock("scene.json", 0, 1, 0, "scene-f00-sampling1");
  const noise = psnr(ours, await drawStock("scene.json", 0, 1, 1));
  expect(psnr(ours, await reference("yopyra/scene-f00-sampling1.png"))).toBeGreaterThan(noise - 0.7);
});

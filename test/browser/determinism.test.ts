import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { digests, downloadedFrames, framesInNode } from "../support/browser-frames.ts";
import { button, farmLink, Lab, openFiles, renderHere, volunteerRows } from "../support/browser-lab.ts";
import { busyScene, filesOf } from "../support/flat-scenes.ts";

const settings = { width: 161, height: 91, samples: 3 };
const example = (name) => readFileSync(new URL(`../../examples/${name}`, import.meta.url));

/** The whole of an example's motion, in a few frames. */
function sparse(name) {
  const document = JSON.parse(example(name));
  return { ...document, settings: { ...document.settings, fps: 1.3 } };
}

/** The first scene of a group that test/unit/cycles compares with Cycles. */
function exported(group) {
  const fixtures = gunzipSync(readFileSync(new URL(`../unit/cycles/scenes/${group}.json.gz`, import.meta.url)));
  return { [`${group}.glb`]: Buffer.from(Object.values(JSON.parse(fixtures))[0].glb, "base64") };
}

const SCENES = {
  "textures, spot lights and refraction": { "stage.json": sparse("stage.json"), "agate.jpg": example("agate.jpg") },
  "many moving objects": { "ripple.json": sparse("ripple.json") },
  "path tracing": { "cradle.json": sparse("cradle.json") },
  "a flat scene": filesOf(busyScene({})),
  "a .rt file": { "still-life.rt": example("still-life.rt") },
  // Volunteers fetch the code for some of these only when they need it.
  volumes: exported("volumes"),
  "voxel grids": exported("grids"),
  "subsurface scattering": exported("subsurface"),
  hair: exported("hair"),
  "true displacement": exported("displacement"),
  "shadow catchers": exported("linking"),
};

let lab;
let alone;
let farmed;

beforeAll(async () => {
  lab = await Lab.start();
  [alone, farmed] = await Promise.all([lab.browser("alone"), lab.browser("farmed")]);
  await Promise.all([alone.goto(`${lab.url}?threads=3`), farmed.goto(lab.url)]);
  await renderHere(farmed).uncheck();
  const volunteer = await lab.browser("volunteer");
  await volunteer.goto(await farmLink(farmed, 1));
  await (await volunteer.context().newPage()).goto(await farmLink(farmed, 2));
  await volunteerRows(farmed).nth(1).waitFor();
});

afterAll(() => lab.close());

async function render(page, files) {
  await openFiles(page, files);
  await button(page, "Render").click({ trial: true });
  // A flat scene has no field for samples.
  for (const [name, value] of Object.entries(settings))
    for (const field of await page.getByRole("spinbutton", { name }).all()) await field.fill(`${value}`);
  await button(page, "Render").click();
  return digests(await downloadedFrames(page));
}

test.each(Object.entries(SCENES))("Node, Chromium alone and a farm give the same bytes for %s", async (_, files) => {
  const inNode = digests(await framesInNode(files, { settings }));
  expect(await render(alone, files)).toEqual(inNode);
  expect(await render(farmed, files)).toEqual(inNode);
  expect(lab.errors).toEqual([]);
});

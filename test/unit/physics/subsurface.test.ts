import { expect, test } from "vitest";
import { channelOf, estimateOf, expectEstimate, pathTrace, rayTo } from "./support.ts";

const scattering = (inputs) => ({
  type: "graph",
  nodes: { skin: { type: "subsurface-scattering", radius: [1, 1, 1], ...inputs } },
  surface: "skin",
});

const fromAbove = async (objects, more = {}, channel = 0) =>
  estimateOf(
    channelOf(
      await pathTrace({ camera: rayTo([0, 1, 0]), sky: 1, objects, settings: { samples: 128 }, ...more }),
      channel,
    ),
  );

test.each([0, 0.6])("a white ball stays white in a furnace, at an anisotropy of %s", async (anisotropy) => {
  const material = scattering({ color: 1, scale: 0.6, radius: [1, 0.7, 0.5], anisotropy });
  for (const channel of [0, 2]) expectEstimate(await fromAbove([{ type: "sphere", material }], {}, channel), 1, 0.01);
});

test("the diffusion profile gives a flat surface its colour", async () => {
  const material = scattering({ falloff: "burley", color: 0.6, scale: 0.1, radius: [1, 0.3, 0.1] });
  for (const channel of [0, 2])
    expectEstimate(
      await fromAbove([{ type: "plane", translate: [0, 1, 0], material }], { settings: { samples: 512 } }, channel),
      0.6,
      0.01,
    );
});

test("a walk does not see another object inside its own", async () => {
  const ball = { type: "sphere", material: scattering({ color: 0.8, scale: 0.3 }) };
  const core = { type: "sphere", scale: 0.9, material: { type: "diffuse", color: 0 } };
  expectEstimate(await fromAbove([ball, core]), (await fromAbove([ball])).value, 0.01);
});

test("a radius too small to resolve is diffuse", async () => {
  const material = scattering({ color: 0.5, scale: 1e-9 });
  expect((await fromAbove([{ type: "sphere", material }])).value).toBeCloseTo(0.5, 3);
});

// The lobes that send light all round a hair, or into a body.
import { describe, expect, test } from "vitest";
import { mean } from "../../support/light-pictures.ts";
import { bsdfEvaluator } from "../../support/scattering.ts";
import { checksWith, directionAt } from "./bsdf-checks.ts";

const graphOf = (surface, more = {}) => ({ type: "graph", nodes: { ...more, surface }, surface: "surface" });
const CLEAR = { type: "hair-principled", parametrization: "absorption", absorptionCoefficient: [0, 0, 0] };
const SIMPLE = { type: "hair", color: 1, roughnessU: 0.3, roughnessV: 0.6, offset: 0.1, tangent: "east" };
const EAST = { east: { type: "color", color: [1, 0.3, 0] } };

/** Their lobes are wide enough to integrate on a grid. */
const WHITE_HAIR = {
  "clear Principled Hair": graphOf({ ...CLEAR, roughness: 0.5, radialRoughness: 0.4 }),
  "rough Principled Hair": graphOf({ ...CLEAR, roughness: 1, radialRoughness: 1 }),
  "coated Principled Hair": graphOf({ ...CLEAR, roughness: 0.7, radialRoughness: 0.7, coat: 0.5, offset: 0.2 }),
  "reflecting Hair": graphOf({ ...SIMPLE, component: "reflection" }, EAST),
  "transmitting Hair": graphOf({ ...SIMPLE, component: "transmission" }, EAST),
};
const HAIR = {
  ...WHITE_HAIR,
  "brown Principled Hair": graphOf({
    type: "hair-principled",
    parametrization: "melanin",
    melanin: 0.6,
    roughness: 0.5,
  }),
};

const body = (inputs) => graphOf({ type: "subsurface-scattering", color: 1, scale: 0.5, ior: 1.4, ...inputs });
const refraction = (alpha) => ({
  type: "refraction",
  distribution: "ggx",
  color: 1,
  ior: 1.4,
  roughness: Math.sqrt(alpha),
});
const HALF_DIFFUSE = graphOf(
  { type: "mix-shader", shader: "rough", shader2: "diffuse" },
  { rough: refraction(1), diffuse: { type: "translucent", color: 1 } },
);

/** The way into a body has no pdf of its own, so each is paired with the surface that sends light the same way. */
const WAYS_IN = {
  "a random walk": [body({ falloff: "random-walk", roughness: 0.6 }), graphOf(refraction(0.6))],
  "a legacy random walk": [body({ falloff: "random-walk-legacy", roughness: 1 }), graphOf(refraction(1))],
  skin: [body({ falloff: "random-walk-skin" }), HALF_DIFFUSE],
};

const evaluate = await bsdfEvaluator([...Object.values(HAIR), ...Object.values(WAYS_IN).flat()]);
const { samplesOf, misfitOf, weightGapsOf } = checksWith(evaluate);

describe.each(Object.entries(HAIR))("%s", (_, material) => {
  test("samples directions with the pdf that it claims", async () => {
    for (const cos of [0.9, 0.4]) expect(await misfitOf(material, material, cos), `${cos}`).toBeLessThan(4);
  });

  test("weighs a sample by its value over its pdf", async () => {
    const gaps = await weightGapsOf(material);
    expect(gaps.length).toBeGreaterThan(290);
    expect(Math.max(...gaps)).toBeLessThan(0.002);
  });
});

test.each(Object.entries(WHITE_HAIR))("%s keeps all light in a furnace", async (_, material) => {
  for (const cos of [1, 0.5, 0.15]) {
    const samples = await samplesOf(material, directionAt(cos), 8000);
    expect(mean(samples.map(({ weight }) => weight[0])), `${cos}`).toBeCloseTo(1, 2);
  }
});

/** Refraction's pdf ends abruptly where wo + eta wi is level. These views put that edge between two rings of bins. */
const COSINES_AT_RINGS = [0.1, 0.2].map((share) => 1.4 * Math.sin(share * Math.PI));

test.each(Object.entries(WAYS_IN))("light enters %s as it passes a rough surface", async (_, [material, surface]) => {
  for (const cos of COSINES_AT_RINGS) expect(await misfitOf(material, surface, cos), `${cos}`).toBeLessThan(4);
});

test("the test tells one of these lobes from another", async () => {
  expect(await misfitOf(HAIR["clear Principled Hair"], HAIR["coated Principled Hair"], 0.9)).toBeGreaterThan(20);
  expect(await misfitOf(WAYS_IN["a random walk"][0], WAYS_IN["a legacy random walk"][1], 0.4)).toBeGreaterThan(20);
});

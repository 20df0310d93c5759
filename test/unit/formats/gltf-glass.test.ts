import { describe, expect, test } from "vitest";
import { mean, traceLight } from "../../support/light-pictures.ts";
import { ball, emitter, modelOf, paint, quad, reversed } from "../../support/staged-models.ts";
import { glbScene } from "./support.ts";

const SETTINGS = { width: 8, height: 8, denoise: false, adaptive: false };

const glass = (roughnessFactor, thicknessFactor = 1) => ({
  pbrMetallicRoughness: { metallicFactor: 0, roughnessFactor },
  extensions: { KHR_materials_transmission: { transmissionFactor: 1 }, KHR_materials_volume: { thicknessFactor } },
  doubleSided: true,
});

describe("a light in a hollow glass globe", () => {
  const WALL = [quad(9), paint([0.5, 0.5, 0.5])];
  const CENTRE = [0, 1, 1];
  const GLOBE = [
    [ball(0.3, CENTRE), glass(0)],
    [reversed(ball(0.28, CENTRE)), glass(0)],
  ];
  const camera = { translation: [0, 0, 1] };
  const lightOn = async (parts, lamps) =>
    (
      await traceLight(await glbScene(modelOf(parts, { camera, lamps }), { environment: "black" }), {
        ...SETTINGS,
        samples: 64,
      })
    ).light;

  test.each([
    ["an emitter", [[ball(0.1, CENTRE), emitter(200)]], []],
    ["a lamp", [], [{ light: { type: "point", intensity: 6 }, node: { translation: CENTRE } }]],
  ])("as %s, lights a wall evenly with all that the glass does not reflect", async (_, source, lamps) => {
    const bare = await lightOn([WALL, ...source], lamps);
    const shares = (await lightOn([WALL, ...source, ...GLOBE], lamps)).map((light, at) => light / bare[at]);
    expect(mean(shares)).toBeCloseTo(0.92, 1);
    expect(Math.min(...shares)).toBeGreaterThan(0.7);
  });

  test("leaves glass beside it to cast its caustics", async () => {
    const parts = [WALL, [ball(0.1, [0, 1, 2]), emitter(200)], ...GLOBE];
    const { materials } = (await glbScene(modelOf(parts))).document;
    expect(Object.values(materials).some(({ clearShadow }) => clearShadow)).toBe(false);
  });
});

test.each([
  ["thin", 0],
  ["solid", 1],
])("white %s glass vanishes in a uniform sky, however rough", async (_, thickness) => {
  for (const roughness of [0.3, 0.7, 1]) {
    const { document, files } = await glbScene(
      modelOf([[ball(), glass(roughness, thickness)]], { camera: { translation: [0, 0, 4] } }),
    );
    const scene = { document: { ...document, sky: [1, 1, 1] }, files };
    const { light } = await traceLight(scene, { ...SETTINGS, samples: 256, bounces: 32 });
    expect(Math.abs(mean(light) - 1), `roughness ${roughness}`).toBeLessThan(0.025);
  }
});

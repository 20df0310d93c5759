// Volumes against closed forms.
import { describe, expect, test } from "vitest";
import { encodeGrids } from "../../support/grids.ts";
import { mean } from "../../support/light-pictures.ts";
import { channelOf, estimateOf, expectEstimate, pathTrace, rayTo } from "./support.ts";

/** The volume is the node `medium`. */
const graphOf = (medium, nodes = {}) => ({ nodes: { medium, ...nodes }, volume: "medium" });
const filled = (medium, nodes?) => ({ type: "graph", ...graphOf(medium, nodes) });
const absorbing = (density) => ({ type: "volume-absorption", color: 0, density });
const scattering = (density, more = {}) => ({ type: "volume-scatter", color: 1, density, ...more });
/** A box that runs from `from` to `to` along Z, and is wide across it. */
const slab = (from, to, material, more = {}) => ({
  type: "box",
  scale: [8, 8, to - from],
  translate: [0, 0, (from + to) / 2],
  material,
  ...more,
});
/** It is 1 everywhere, but the kernel cannot know that, and so marches. */
const UNEVEN = {
  place: { type: "geometry" },
  one: { type: "math", operation: "less-than", value: "place.position", value2: 1e9 },
  parts: { type: "separate-xyz", vector: "place.position" },
};
const uneven = (medium) =>
  filled(
    { ...medium, density: "density" },
    {
      ...UNEVEN,
      density: { type: "math", operation: "multiply", value: "one", value2: medium.density },
    },
  );

/** The light that a ray from z = 5 finds on its way down the Z axis. */
const downZ = async (scene, frame?) =>
  estimateOf(channelOf(await pathTrace({ camera: rayTo([0, 0, 0], [0, 0, 5]), ...scene }, frame)));

describe("Beer's law", () => {
  test.each([
    ["even", filled(absorbing(0.7))],
    ["marched", uneven(absorbing(0.7))],
  ])("holds through a medium that is %s", async (_, material) => {
    expectEstimate(await downZ({ sky: 1, objects: [slab(-1, 1, material)] }), Math.exp(-1.4));
  });

  test("holds where the density rises with depth", async () => {
    // Z is a graph's −Y.
    const nodes = { ...UNEVEN, depth: { type: "math", operation: "multiply", value: "parts.y", value2: -1 } };
    expectEstimate(
      await downZ({ sky: 1, objects: [slab(0, 2, filled(absorbing("depth"), nodes))] }),
      Math.exp(-2),
      0.005,
    );
  });

  test("media that overlap and nest add up", async () => {
    const objects = [
      slab(-1, 1, filled(absorbing(0.2))),
      slab(0, 2, uneven(absorbing(0.3))),
      slab(0.2, 0.7, filled(absorbing(1))),
    ];
    expectEstimate(await downZ({ sky: 1, objects }), Math.exp(-0.4 - 0.6 - 0.5));
  });

  test("the camera may be inside two media", async () => {
    const objects = [slab(3, 6, filled(absorbing(0.2))), slab(4, 7, filled(absorbing(0.5)), { scale: [6, 6, 3] })];
    expectEstimate(await downZ({ sky: 1, objects }), Math.exp(-0.4 - 0.5));
  });

  test("fog dims an emitter, and hides the sky", async () => {
    const glow = { type: "graph", nodes: { glow: { type: "emission" } }, surface: "glow" };
    const fog = graphOf(absorbing(0.25));
    expectEstimate(await downZ({ fog, objects: [slab(0, 1, glow)] }), Math.exp(-1));
    expect((await downZ({ fog, sky: 1, objects: [] })).value).toBe(0);
  });

  test("fog that ends at a height is marched through", async () => {
    const density = { type: "map-range", value: "parts.y", fromMin: -3, fromMax: -1, toMin: 0.5, toMax: 0 };
    const fog = graphOf(absorbing("density"), { ...UNEVEN, density });
    expectEstimate(await downZ({ fog, sky: 1, objects: [] }), Math.exp(-1 - 0.5), 0.01);
  });

  test("a volume shadows a lamp", async () => {
    const lights = [{ type: "sun-lamp", direction: [0, 0, -1], intensity: 1 }];
    const wall = slab(-1, 0, { type: "diffuse", color: 1 });
    const camera = rayTo([0, 0, 0], [0, 0, 0.5]);
    const settings = { bounces: 0 };
    const lit = await downZ({ camera, settings, lights, objects: [wall] });
    const shaded = await downZ({ camera, settings, lights, objects: [wall, slab(1, 3, uneven(scattering(0.4)))] });
    expectEstimate(shaded, lit.value * Math.exp(-0.8));
  });
});

test.each([
  ["even", filled],
  ["marched", uneven],
])("a medium that is %s and emits saturates", async (_, material) => {
  const glowing = { type: "volume-principled", color: 0, density: 2, emissionStrength: 3 };
  expectEstimate(await downZ({ objects: [slab(0, 1, material(glowing))] }), (3 / 2) * (1 - Math.exp(-2)));
});

describe("single scattering", () => {
  const DENSITY = 0.15;
  const LAMP = [0.3, 0, 1];
  const settings = { volumeBounces: 0, samples: 128 };

  /** By the midpoint rule. A lamp of intensity 1 gives an irradiance of π at a distance of 1. */
  function expected(anisotropy, isLit: (toLamp) => boolean = () => true) {
    const steps = 20_000;
    const terms = Array.from({ length: steps }, (_, step) => {
      const travelled = ((step + 0.5) / steps) * 6;
      const toLamp = [LAMP[0], 0, LAMP[2] - (5 - travelled)];
      const distance = Math.hypot(...toLamp);
      const base = 1 + anisotropy ** 2 + (2 * anisotropy * toLamp[2]) / distance;
      const phase = (1 - anisotropy ** 2) / (4 * Math.PI * base ** 1.5);
      return isLit(toLamp)
        ? (DENSITY * Math.exp(-DENSITY * (travelled + distance)) * phase * Math.PI) / distance ** 2
        : 0;
    });
    return mean(terms) * 6;
  }
  const wall = slab(-2, -1, { type: "diffuse", color: 0 });
  const lamp = { type: "point-lamp", position: LAMP, intensity: 1 };

  test.each([0, 0.7, -0.4])("of a point lamp in fog, at an anisotropy of %s", async (anisotropy) => {
    const fog = graphOf(scattering(DENSITY, { anisotropy }));
    expectEstimate(await downZ({ settings, fog, lights: [lamp], objects: [wall] }), expected(anisotropy));
  });

  test("of a point lamp in a marched medium", async () => {
    const objects = [wall, slab(-1.5, 6, uneven(scattering(DENSITY)))];
    expectEstimate(await downZ({ settings, lights: [lamp], objects }), expected(0), 0.01);
  });

  test("of a narrow spot lamp, whose shaft converges as fast", async () => {
    const spot = { ...lamp, type: "spot-lamp", direction: [-1, 0, 0], angle: 10, blend: 0 };
    const isLit = ([x, , z]) => Math.abs(z / x) < Math.tan((10 * Math.PI) / 180);
    const scene = {
      settings: { ...settings, samples: 16 },
      fog: graphOf(scattering(DENSITY)),
      lights: [spot],
      objects: [wall],
    };
    expectEstimate(await downZ(scene), expected(0, isLit), 0.005);
  });
});

describe("a white furnace", () => {
  const PHASES = ["henyey-greenstein", "fournier-forand", "draine", "rayleigh", "mie"];
  const furnace = (material, samples = 128) =>
    downZ({ sky: 1, settings: { bounces: 64, samples }, objects: [{ type: "sphere", scale: 0.5, material }] });

  test.each(PHASES)("stays white through a dense medium with the phase function %s", async (phase) => {
    expectEstimate(await furnace(filled(scattering(5, { phase, anisotropy: 0.5, diameter: 2 }))), 1, 0.005);
  });

  test("stays white through a marched medium", async () => {
    expectEstimate(await furnace(uneven(scattering(5))), 1);
  });

  test("stays white through two media of different colours and phase functions", async () => {
    const nodes = {
      a: scattering(3, { color: [1, 0.2, 0], anisotropy: 0.6 }),
      b: scattering(2, { color: [0.3, 1, 1] }),
    };
    expectEstimate(await furnace(filled({ type: "add-shader", shader: "a", shader2: "b" }, nodes), 2048), 1);
  });
});

describe("grids", () => {
  /** Twenty samples along Z, 0.1 apart, from z = −1 on. Each is `peak` times its number, over 19. */
  const ramp = (peak, name = "density") => ({
    name,
    width: 1,
    size: [3, 3, 20],
    toVoxels: [1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 10, 10],
    values: new Float32Array(180).map((_, at) => (peak * Math.floor(at / 9)) / 19),
  });
  const smoke = filled({ type: "volume-principled", color: 0 });
  const files = { a: encodeGrids([ramp(1)]), b: encodeGrids([ramp(9, "other"), ramp(0.5)]) };

  test("are interpolated across bricks, fall to 0 outside, and change with their step", async () => {
    const grids = {
      files: [{ file: "a" }, { file: "b" }],
      step: {
        keyframes: [
          { time: 0, value: 0 },
          { time: 1, value: 1 },
        ],
      },
    };
    const objects = [{ type: "sphere", scale: 1, material: smoke, grids: { ...grids } }];
    // The samples add up to ten times the peak, and each stands for 0.1.
    const scene = { sky: 1, settings: { fps: 1, duration: 2 }, objects, files };
    expectEstimate(await downZ(scene, 0), Math.exp(-1), 0.01);
    expectEstimate(await downZ(scene, 1), Math.exp(-0.5), 0.01);
  });

  test.each([
    ["is cut short", files.a.subarray(0, 200), "the grid file is cut short"],
    ["is of another kind", new Uint8Array(64), "not a Tabfarm grid file of version 1"],
    ["names a brick that it lacks", files.a.map((byte, at) => (at === 100 ? 99 : byte)), "names a brick that it lacks"],
  ])("a file that %s is refused", async (_, bytes, cause) => {
    const objects = [{ type: "sphere", material: smoke, grids: { files: [{ file: "a" }] } }];
    await expect(downZ({ objects, files: { a: bytes } })).rejects.toThrow(cause);
  });
});

// Light linking and shadow catchers, in scenes whose light is known on paper.
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../../src/scene/limits.ts";
import { wholeOf } from "../../../worker/index.ts";
import { loadTracer } from "../../support/backend.ts";
import { sceneOf } from "../../support/kernel-scenes.ts";
import { mean } from "../../support/light-pictures.ts";
import { estimateOf, expectEstimate, floor, glowing, lightAtOrigin, matte, panelFactor, rayTo } from "./support.ts";

const inGroups = (object, ...groups) => ({ ...object, visibility: { groups } });
const roof = (height, size, material = matte(0)) => ({
  type: "square",
  translate: [0, height, 0],
  scale: size,
  material,
});
const PANEL = { height: 2, size: 4 };
const UNDER_PANEL = panelFactor([0, PANEL.height, 0], PANEL.size);

/** Each has a radiance of 1, and is large enough that bounces find much of its light. */
const EMITTERS = {
  lamp: (rules) => ({
    lights: [{ type: "area-lamp", position: [0, 2, 0], size: [4, 4], intensity: 16 / Math.PI, ...rules }],
    objects: [],
  }),
  "glowing shape": (rules) => ({ objects: [{ ...roof(2, 4, glowing(1)), visibility: rules }] }),
  "glowing mesh": (rules) => ({
    objects: [{ ...roof(2, 4, glowing(1)), type: "mesh", file: "square.mesh", visibility: rules }],
  }),
};

describe.each(Object.entries(EMITTERS))("a %s", (_, emitter) => {
  const lit = (rules, ...more) => {
    const { objects, lights } = emitter(rules);
    return lightAtOrigin({ sky: 0, lights, objects: [inGroups(floor(), "a", "b"), ...objects, ...more] });
  };

  test("shines only on its receivers", async () => {
    expectEstimate(await lit({ receivers: { include: ["c", "b"], exclude: ["d"] } }), UNDER_PANEL);
    expect((await lit({ receivers: { include: ["c"] } })).value).toBe(0);
    expect((await lit({ receivers: { include: ["a"], exclude: ["b"] } })).value).toBe(0);
  });

  test("loses none of its light to objects that are not its blockers", async () => {
    const veil = roof(1.5, 2, matte(0, { opacity: 0.5 }));
    const spared = [roof(1, 1), veil].map((object) => inGroups(object, "spared"));
    const rules = { blockers: { exclude: ["spared"] } };
    expectEstimate(await lit(rules, ...spared), UNDER_PANEL);
    expectEstimate(await lit(rules, ...spared, roof(0.5, 0.3)), UNDER_PANEL - panelFactor([0, 0.5, 0], 0.3));
  });
});

test("too many different rules are refused", () => {
  const lights = Array.from({ length: LIMITS.linkRules + 1 }, (_, at) => ({
    type: "sun-lamp",
    receivers: { include: [`${at}`] },
  }));
  const document = { settings: { integrator: "path" }, camera: { position: [0, 0, 1] }, objects: [], lights };
  expect(() => sceneOf(document)).toThrow("lights: the limit is 128 different rules for receivers and blockers");
});

describe("a shadow catcher", () => {
  const SKY = 0.5;
  const SHADOW = panelFactor([0, 1, 0], 2);
  const catcher = (object) => ({ ...object, visibility: { shadowCatcher: true } });
  const sceneWith = (settings, objects = [roof(1, 2)], camera = rayTo([0, 0, 0])) =>
    sceneOf({
      settings: {
        integrator: "path",
        width: 24,
        height: 24,
        samples: 64,
        adaptive: false,
        denoise: false,
        ...settings,
      },
      camera,
      sky: SKY,
      objects: [catcher(floor(matte([0.9, 0.5, 0.2]))), ...objects],
    });
  async function channelsOf(scene) {
    const tracer = await loadTracer(scene, "light");
    const rgba = new Float32Array((await tracer.trace(0, wholeOf(scene.document.settings))).buffer);
    const [red, , , alpha] = [0, 1, 2, 3].map((channel) => rgba.filter((_, at) => at % 4 === channel));
    return { red, alpha };
  }

  test("is black over a clear background, and as opaque as its shadow is deep", async () => {
    const { red, alpha } = await channelsOf(sceneWith({ transparent: true }));
    expect(Math.max(...red)).toBe(0);
    expectEstimate(estimateOf(alpha), SHADOW);
  });

  test("darkens the sky behind it", async () => {
    const { red, alpha } = await channelsOf(sceneWith({}));
    expect(Math.min(...alpha)).toBe(1);
    expectEstimate(estimateOf(red), SKY * (1 - SHADOW));
  });

  test("shows no shadow of another catcher, and no noise", async () => {
    const { alpha } = await channelsOf(sceneWith({ transparent: true }, [catcher(roof(1, 2))]));
    expect(Math.max(...alpha)).toBe(0);
  });

  test.each([true, false])("has its shadow denoised, when transparent is %s", async (transparent) => {
    const shadowOf = async (denoise) => {
      const { red, alpha } = await channelsOf(sceneWith({ transparent, denoise, samples: 16 }));
      return transparent ? alpha : red.map((light) => 1 - light / SKY);
    };
    const noisy = await shadowOf(false);
    const smooth = await shadowOf(true);
    expect(estimateOf(smooth).error).toBeLessThan(estimateOf(noisy).error / 3);
    expect(mean(smooth)).toBeCloseTo(SHADOW, 1.5);
  });

  test.each([true, false])("gives the same bytes in any tile, when denoise is %s", async (denoise) => {
    const ball = { type: "sphere", translate: [0, 1, 0] };
    const scene = sceneWith({ transparent: true, adaptive: true, denoise }, [ball], { position: [0, 3, 6] });
    const tracer = await loadTracer(scene);
    const whole = await tracer.trace(0, wholeOf(scene.document.settings));
    const rows = Array.from({ length: 9 }, (_, row) => ((11 + row) * 24 + 5) * 4);
    const expected = Buffer.concat(rows.map((at) => whole.subarray(at, at + 13 * 4)));
    expect(new Set(expected).size).toBeGreaterThan(20);
    expect(Buffer.from(await tracer.trace(0, { x: 5, y: 11, width: 13, height: 9 }))).toEqual(expected);
  });
});

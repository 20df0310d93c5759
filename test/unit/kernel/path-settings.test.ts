// What a comparison with Cycles cannot show of a scene's own settings. test/unit/cycles has the rest.
import * as v from "valibot";
import { expect, test } from "vitest";
import { cyclesSettings, withCyclesSettings } from "../../../src/formats/blender/setup/cycles-settings.ts";
import { withSettings } from "../../../src/scene/index.ts";
import { pathSettings } from "../../../src/scene/schema/light-paths.ts";
import { wholeOf } from "../../../worker/index.ts";
import { AOV_WORDS, AOVS } from "../../../worker/kernel/film/aovs.ts";
import { loadTracer } from "../../support/backend.ts";
import { light, sceneOf } from "../../support/kernel-scenes.ts";

const BLENDER_DEFAULTS = {
  ...{ samples: 4096, use_adaptive_sampling: true, adaptive_threshold: 0.01, adaptive_min_samples: 0 },
  ...{ use_denoising: true, seed: 0, max_bounces: 12, diffuse_bounces: 4, glossy_bounces: 4 },
  ...{ transmission_bounces: 12, transparent_max_bounces: 8, sample_clamp_direct: 0, sample_clamp_indirect: 10 },
  ...{ blur_glossy: 1, caustics_reflective: true, caustics_refractive: true, has_alpha: true, has_holdouts: false },
  ...{ pixel_filter_type: "BLACKMAN_HARRIS", filter_width: 1.5 },
  ...{ film_transparent_glass: false, film_transparent_roughness: 0.1 },
};

const imported = (changes) =>
  withCyclesSettings({ width: 64, height: 32 }, v.parse(cyclesSettings, { ...BLENDER_DEFAULTS, ...changes }));

const ballScene = (settings, more = {}) =>
  sceneOf({
    settings: { integrator: "path", width: 12, height: 8, ...settings },
    camera: { position: [0, 3, 3] },
    sky: 1,
    objects: [{ type: "plane" }, { type: "sphere" }],
    ...more,
  });

test("a file's sampling is carried, within the limits", () => {
  const written = { samples: 200, adaptive_threshold: 0, adaptive_min_samples: 24, use_denoising: false, seed: 7 };
  expect(imported(written)).toMatchObject({
    samples: 200,
    noiseThreshold: 0.005,
    minSamples: 24,
    denoise: false,
    seed: 7,
  });
  const huge = { samples: 1 << 24, max_bounces: 1024, transparent_max_bounces: 1024, sample_clamp_indirect: 0 };
  expect(ballScene(imported(huge)).document.settings).toMatchObject({ samples: 65_536, bounces: 64, clamp: null });
});

test("a scene without these settings gains no key, so its stored frames stay valid", () => {
  expect(Object.keys(ballScene({}).document.settings).filter((key) => key in pathSettings)).toEqual([]);
});

test("options override a file's settings", () => {
  const { document } = ballScene(imported({ sample_clamp_direct: 2, has_holdouts: true }));
  expect(document.settings).toMatchObject({ directClamp: 2, transparent: true, opaqueSky: true });
  const { settings } = withSettings(document, { samples: 3, bounces: 1, clamp: null, transparent: true });
  expect(settings).toMatchObject({ samples: 3, bounces: 1, clamp: null });
  expect([settings.directClamp, settings.opaqueSky]).toEqual([undefined, undefined]);
});

test.each([
  [{ integrator: "whitted", filterGlossy: 1 }, {}, 'settings.filterGlossy: needs "path"'],
  [{ integrator: "whitted" }, { camera: { position: [0, 0, 1], far: 9 } }, 'camera.far: needs "path"'],
  [{ integrator: "whitted" }, { objects: [{ type: "box", visibility: {} }] }, 'visibility: needs "path"'],
  [{ region: { x: [0.5, 0.5], y: [0, 1] } }, {}, "the second number must be more than the first"],
])("%j with %j is refused", (settings, more, cause) => expect(() => ballScene(settings, more)).toThrow(cause));

test("with a wide filter and a region, a tile has the bytes of the whole frame", async () => {
  const settings = { samples: 8, filter: { type: "gaussian", width: 6 }, region: { x: [0.25, 1], y: [0, 1] } };
  const tracer = await loadTracer(ballScene(settings));
  const whole = (await tracer.trace(0, { x: 0, y: 0, width: 12, height: 8 })).slice();
  const tile = await tracer.trace(0, { x: 2, y: 5, width: 5, height: 1 });
  expect([...tile]).toEqual([...whole.subarray(4 * (5 * 12 + 2), 4 * (5 * 12 + 7))]);
  expect([tile[0], tile[4] > 0]).toEqual([0, true]);
});

test("a single sample stays at its pixel's middle, whatever the filter", async () => {
  const filtered = await light(ballScene({ samples: 1, filter: { type: "blackman-harris", width: 4 } }));
  expect(filtered).toEqual(await light(ballScene({ samples: 1 })));
});

test("with motion blur, smooth pixels stop at the noise threshold, and only once they have seen the whole shutter", async () => {
  const translate = { keyframes: [-6, 6].map((x, time) => ({ time: 2 * time, value: [x, 0, 0] })) };
  const traced = async (more) => {
    const scene = sceneOf({
      settings: { width: 32, height: 8, fps: 1, duration: 3, integrator: "path", shutter: 1, samples: 1024, ...more },
      camera: { position: [0, 0, 4] },
      sky: 0.5,
      objects: [{ type: "sphere", translate, material: { color: 0.2 } }],
    });
    const tracer = await loadTracer({ ...scene, document: withSettings(scene.document, { denoise: true }) });
    const { pixels } = await tracer.traceAovs(1, wholeOf(scene.document.settings));
    const floats = new Float32Array(pixels.buffer);
    const column = (at) => floats.filter((_, word) => word % AOV_WORDS === at);
    const counts = column(AOVS.samples);
    return { counts, reds: column(AOVS.light).map((sum, pixel) => sum / counts[pixel]) };
  };
  const exact = await traced({ adaptive: false });
  const { counts, reds } = await traced({ noiseThreshold: 0.01 });
  expect([...new Set(counts)].sort((a, b) => a - b)).toEqual([128, 256, 512]);
  expect(Math.max(...reds.map((red, pixel) => Math.abs(red - exact.reds[pixel])))).toBeLessThan(0.04);
});

test("a light threshold makes faint light noisy, keeps its mean, and follows the exposure", async () => {
  const lit = (more) =>
    light(
      sceneOf({
        settings: { width: 32, height: 32, integrator: "path", samples: 16, ...more },
        camera: { position: [0, 1, 0], up: [0, 0, -1], fov: 1 },
        sky: 0,
        lights: [{ type: "sun-lamp", intensity: 0.01 }],
        objects: [{ type: "plane" }],
      }),
    );
  const sum = (pixels) => pixels.reduce((total, value) => total + value);
  const exact = await lit({});
  const noisy = await lit({ lightThreshold: 0.1 });
  expect(Math.min(...noisy)).toBeLessThan(0.9 * Math.min(...exact));
  expect(sum(noisy) / sum(exact)).toBeCloseTo(1, 1);
  expect(await lit({ lightThreshold: 0.1, exposure: 8 })).toEqual(await lit({ exposure: 8 }));
});

test("a lower noise threshold leaves less noise, and no more than it allows", async () => {
  const exact = await light(ballScene({ samples: 1024, adaptive: false }));
  const noiseAt = async (noiseThreshold) => {
    const pixels = await light(ballScene({ samples: 1024, noiseThreshold, minSamples: 16 }));
    return Math.sqrt(pixels.reduce((sum, value, at) => sum + (value - exact[at]) ** 2, 0) / pixels.length);
  };
  const fine = await noiseAt(0.002);
  expect(fine).toBeGreaterThan(0);
  expect(fine).toBeLessThan(0.005);
  expect(await noiseAt(0.2)).toBeGreaterThan(1.5 * fine);
});

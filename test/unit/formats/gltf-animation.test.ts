import { expect, test } from "vitest";
import { frameRateOf } from "../../../src/formats/gltf/frame-rate.ts";
import { poseAt } from "../../../src/scene/index.ts";
import { cornersAt, meshesAt, near } from "../../support/models.ts";
import { glbScene, openGlb } from "./support.ts";

const along = (...xs) => xs.map((x) => [x, 0, 0]);
const moving = (...track) => glbScene(({ clip }) => ({ animations: [clip("a", [0, ...track])] }));

test.each([
  ["STEP", along(2, 6), [2, 2, 2, 6, 6]],
  ["LINEAR", along(2, 6), [2, 2, 3, 6, 6]],
  // At a quarter of two seconds: 2·27/32 + 2·1·9/64 + 6·5/32 − 2·(−3)·3/64.
  ["CUBICSPLINE", along(9, 2, 1, -3, 6, 9), [2, 2, 3.1875, 6, 6]],
])("%s translation, before, between and after its keys", async (interpolation, values, expected) => {
  const scene = await moving("translation", [1, 3], values, interpolation);
  expect([0, 1, 1.5, 3, 4].map((time) => cornersAt(scene, time)[0][0])).toEqual(near(expected));
  expect(scene.document.settings.duration).toBe(3);
});

test("rotation takes the short way, at an even pace", async () => {
  const scene = await moving(
    "rotation",
    [0, 3],
    [
      [0, 0, 0, 1],
      [0, 0, -Math.SQRT1_2, -Math.SQRT1_2],
    ],
  );
  expect(cornersAt(scene, 1)[1]).toEqual(near([Math.sqrt(3) / 2, 0.5, 0]));
});

test("two keys at one time are a jump, and a pause keeps its length", async () => {
  const scene = await moving("translation", [0, 1, 1, 2, 3, 4], along(0, 1, 5, 5, 5, 7));
  expect([0.5, 1.01, 3, 3.5].map((time) => cornersAt(scene, time)[0][0])).toEqual(near([0.5, 5, 5, 6]));
});

test("morph weights are animated together", async () => {
  const scene = await glbScene(({ triangle, data, clip }) => ({
    meshes: [
      triangle({
        targets: [
          [1, 0, 0],
          [0, 0, 1],
        ].map((offset) => ({ POSITION: data(Array(3).fill(offset)) })),
      }),
    ],
    animations: [clip("a", [0, "weights", [0, 1], [0, 1, 1, 0]])],
  }));
  expect(cornersAt(scene, 0.25)[0]).toEqual([0.25, 0, 0.75]);
});

test("a track that never changes becomes its value", async () => {
  const scene = await moving("translation", [0, 1, 2], along(3, 3.0000002, 3));
  expect(scene.document.objects[0].translate).toEqual([3, 0, 0]);
});

test("a cubic track between equal keys still moves", async () => {
  const scene = await moving("translation", [0, 1], along(0, 0, 4, -4, 0, 0), "CUBICSPLINE");
  expect(cornersAt(scene, 0.5)[0][0]).toBeCloseTo(1);
});

const threeClips = ({ clip }) => ({
  nodes: [{ mesh: 0 }, { mesh: 0 }],
  animations: [
    clip("Walk", [0, "translation", [0, 1], along(0, 1)]),
    clip("Run", [0, "translation", [0, 4], along(0, 20)]),
    clip(undefined, [1, "translation", [0, 2], along(0, -4)]),
  ],
});

test.each([
  [undefined, "Walk", [1, -2], 2],
  ["run", "Run", [5, -2], 4],
])("clips that move different things play together (choosing %s)", async (clip, chosen, places, duration) => {
  const { scene, clips } = await openGlb(threeClips, { clip });
  expect(clips).toEqual({ names: ["Walk", "Run"], chosen });
  expect(meshesAt(scene, 1).map(({ points }) => points[0][0])).toEqual(near(places));
  expect(scene.document.settings.duration).toBe(duration);
});

test("a clip that is not there is refused with the names", async () => {
  await expect(openGlb(threeClips, { clip: "Fly" })).rejects.toThrow(
    'no clip is named "Fly"; choose from "Walk", "Run", "clip-3"',
  );
});

const framesAt = (rate, count, first = 0) => Array.from({ length: count }, (_, frame) => (first + frame) / rate);

test.each([
  ...[12, 24, 25, 30, 50, 60, 120].map((rate) => [framesAt(rate, 40, 1), rate]),
  [framesAt(30 / 1.001, 300), 30 / 1.001],
  [framesAt(24, 50_000), 24],
  [framesAt(60, 200).map((time) => +time.toFixed(3)), 60],
  [[0, 7, 9, 31].map((frame) => frame / 25), 25],
  [[0, 10, 11, 44].map((frame) => frame / 30), 30],
  [[0, 1, 2], 24],
])("the frame rate comes from the keys (%#)", (times, rate) => {
  expect(frameRateOf([Float32Array.from(times)])).toBe(rate);
});

test("pointers move materials, textures, cameras, lamps and nodes", async () => {
  const { scene, warnings } = await openGlb(
    ({ triangle, clip }) => {
      const pointing = (pointer, values, interpolation) => [pointer, "pointer", [0, 2], values, interpolation];
      return {
        materials: [{ alphaMode: "BLEND" }],
        meshes: [triangle({ material: 0 })],
        cameras: [{ type: "perspective", perspective: { yfov: 1, znear: 0.1 } }],
        extensions: { KHR_lights_punctual: { lights: [{ type: "spot", spot: { outerConeAngle: 1 } }] } },
        nodes: [{ mesh: 0, camera: 0, extensions: { KHR_lights_punctual: { light: 0 } } }],
        animations: [
          clip(
            "a",
            pointing("/materials/0/pbrMetallicRoughness/baseColorFactor", [
              [1, 0, 0, 1],
              [0, 0, 1, 0.5],
            ]),
            pointing("/materials/0/emissiveFactor", along(0, 1)),
            pointing("/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength", [0, 8]),
            pointing("/cameras/0/perspective/yfov", [0, Math.PI / 2, Math.PI / 4, 0, Math.PI / 2, 0], "CUBICSPLINE"),
            pointing("/extensions/KHR_lights_punctual/lights/0/intensity", [0, 6 * Math.PI]),
            pointing("/extensions/KHR_lights_punctual/lights/0/spot/innerConeAngle", [0, 0.5]),
            pointing("/nodes/0/translation", along(0, 10)),
            pointing("/materials/0/extensions/KHR_materials_iridescence/iridescenceFactor", [0, 1]),
          ),
        ],
      };
    },
    { environment: "black" },
  );
  const [{ material, points }] = meshesAt(scene, 1);
  const { camera, lights } = poseAt(scene.document, scene.document.settings.fps);
  expect(material).toMatchObject({ color: [0.5, 0, 0.5], opacity: 0.75, emission: [0.5, 0, 0], emissionStrength: 4 });
  expect([camera.fov, lights[0].intensity, lights[0].softness, points[0][0]]).toEqual(near([101.25, 3, 0.75, 5], 3));
  expect(warnings).toEqual([
    "m.glb: ignored animation of /materials/0/extensions/KHR_materials_iridescence/iridescenceFactor",
  ]);
});

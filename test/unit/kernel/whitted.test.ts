import { expect, test } from "vitest";
import { alongRay, light, picture, pngOf, sceneOf } from "../../support/kernel-scenes.ts";

const DOWN = [0, -1, 0];
const grey = (level) => Array(3).fill(expect.closeTo(level, 4));
const floor = (material = {}) => ({ type: "plane", material: { color: 1, ...material } });
const onFloor = (x, lights, objects = [floor()]) => alongRay([x, 0.5, 0], DOWN, { lights, objects });
const lamp = { type: "point", position: [0, 4, 0] };
const spot = { ...lamp, type: "spot", direction: [0, -2, 0] };

test.each([
  ["point", 3, { ...lamp, intensity: 0.5 }, 0.4],
  ["weakening point", 3, { ...lamp, falloff: "inverse-square" }, 0.8 / 25],
  ["spot, inside", 3, { ...spot, angle: 37 }, 0.8],
  ["spot, outside", 3, { ...spot, angle: 36.8 }, 0],
  ["soft spot, half way", 3, { ...spot, angle: (Math.acos(0.6) * 180) / Math.PI, softness: 1 }, 0.4],
  ["directional", 100, { type: "directional", direction: [3, -4, 0] }, 0.8],
  ["buried", 3, { ...lamp, position: [0, -4, 0] }, 0],
])("a %s lamp", async (_, x, source, level) => {
  expect(await onFloor(x, [source])).toEqual(grey(level));
});

test("Phong and Blinn-Phong highlights", async () => {
  const shiny = (highlight) => [floor({ diffuse: 0, specular: 0.5, shininess: 2.5, highlight })];
  expect(await onFloor(3, [lamp], shiny("phong"))).toEqual(grey(0.5 * 0.8 ** 2.5));
  expect(await onFloor(3, [lamp], shiny("blinn-phong"))).toEqual(grey(0.5 * Math.sqrt(0.9) ** 2.5));
});

test("shadows end at the lamp, which may lie in a ceiling, and clear things cast lighter ones", async () => {
  const ball = (y, opacity = 1) => ({ type: "sphere", scale: 0.5, translate: [0, y, 0], material: { opacity } });
  expect(await onFloor(0, [lamp], [floor(), ball(2)])).toEqual(grey(0));
  expect(await onFloor(0, [lamp], [floor(), ball(6)])).toEqual(grey(1));
  expect(await onFloor(3, [lamp], [floor(), { type: "plane", translate: [0, 4, 0] }])).toEqual(grey(0.8));
  expect(await onFloor(0, [lamp], [floor(), ball(2, 0.25)])).toEqual(grey(0.75 ** 2));
});

test.each([0, 1, 5])("%i bounces follow the first hit", async (bounces) => {
  const mirror = (y) => ({ ...floor({ reflection: 0.5 }), translate: [0, y, 0] });
  const scene = { settings: { bounces }, ambient: 1, objects: [mirror(0), mirror(1)] };
  expect(await alongRay([0, 0.5, 0], DOWN, scene)).toEqual(grey(2 - 0.5 ** bounces));
});

test("refraction follows Snell's law, and light is trapped past the critical angle", async () => {
  const scene = { sky: { type: "gradient", bottom: 0, top: 2 }, objects: [floor({ opacity: 0, ior: 1.6 })] };
  expect(await alongRay([0, 1, 0], [0.8, -0.6, 0], scene)).toEqual(grey(1 - Math.sqrt(0.75)));
  expect(await alongRay([0, -1, 0], [0.5, Math.sqrt(0.75), 0], scene)).toEqual(grey(1.6));
  expect(await alongRay([0, -1, 0], [0.8, 0.6, 0], scene)).toEqual(grey(0.4));
});

test("rays that split at every surface lose no light", async () => {
  const material = { color: 0, opacity: 0, reflection: 0.3, ior: 1.3 };
  const objects = [1, 0.6].map((scale) => ({ type: "sphere", scale, material }));
  const [level] = await alongRay([0.2, 5, 0], DOWN, { settings: { bounces: 64 }, sky: 1, objects });
  expect(level).toBeCloseTo(1, 4);
});

const QUARTERS = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [128, 128, 128],
];

test.each([
  ["square", { rotate: [90, 0, 0] }],
  ["disc", { rotate: [90, 0, 0] }],
  ["box", {}],
  ["sphere", {}],
  ["cylinder", { translate: [0, -0.5, 0] }],
])("an image stands upright and unmirrored on a %s, and keeps its bytes", async (type, placement) => {
  const material = { color: { type: "image", file: "a.png", filter: "nearest" } };
  const document = {
    settings: { width: 2, height: 2, samples: 1 },
    camera: { type: "orthographic", size: 0.8, position: [0, 0, 5] },
    ambient: 1,
    objects: [{ type, material, ...placement }],
  };
  const { rgba } = await picture(sceneOf(document, { "a.png": await pngOf(2, 2, QUARTERS) }));
  expect([...rgba]).toEqual(QUARTERS.flatMap((color) => [...color, 255]));
});

test("every sRGB byte comes back as itself", async () => {
  const levels = Array.from({ length: 256 }, (_, level) => [level, level, level]);
  const material = { color: { type: "image", file: "a.png", filter: "nearest" } };
  const document = {
    settings: { width: 256, height: 1, samples: 1 },
    camera: { type: "orthographic", size: 1, fit: "horizontal", position: [0, 0, 5] },
    ambient: 1,
    objects: [{ type: "box", material }],
  };
  const { rgba } = await picture(sceneOf(document, { "a.png": await pngOf(256, 1, levels) }));
  expect([...rgba]).toEqual(levels.flatMap((color) => [...color, 255]));
});

test("images are blended in linear light, and repeat", async () => {
  const files = {
    "a.png": await pngOf(2, 1, [
      [0, 0, 0],
      [255, 255, 255],
    ]),
  };
  const scene = { ambient: 1, objects: [floor({ color: { type: "image", file: "a.png" } })] };
  expect(await alongRay([0.5, 1, 0], DOWN, scene, files)).toEqual(grey(0.5));
  expect(await alongRay([-2.875, 1, 0], DOWN, scene, files)).toEqual(grey(0.25));
});

test("a normal map's red leans along u, and its green up the image", async () => {
  const leaning = async (color, direction) =>
    alongRay(
      [0, 1, 0],
      DOWN,
      { lights: [{ type: "directional", direction }], objects: [floor({ normalMap: { file: "n.png" } })] },
      { "n.png": await pngOf(1, 1, [color]) },
    );
  expect(await leaning([255, 128, 255], [-1, -1, 0])).toEqual(grey(1));
  expect(await leaning([128, 255, 255], [0, -1, 1])).toEqual(grey(1));
});

test("the camera's field, fit, mirror and shift", async () => {
  const wall = { type: "square", scale: [1, 1, 9], rotate: [90, 0, 0], translate: [1.5, 0, 0], material: { color: 1 } };
  const columns = async (camera) => {
    const document = { settings: { width: 4, height: 1 }, ambient: 1, objects: [wall] };
    const view = { position: [0, 0, 2], fov: 90, fit: "horizontal", ...camera };
    return (await light(sceneOf({ ...document, camera: view }))).filter((_, index) => index % 3 === 0);
  };
  expect(await columns({})).toEqual([0, 0, 0, 1]);
  expect(await columns({ mirror: true })).toEqual([1, 0, 0, 0]);
  expect(await columns({ shift: [0.25, 0] })).toEqual([0, 0, 1, 0]);
  expect(await columns({ pixelShift: [0.5, 0] })).toEqual([0, 0, 0.5, 0.5]);
  expect(await columns({ fit: "vertical" })).toEqual([0, 0, 0.25, 0]);
});

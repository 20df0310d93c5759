import { describe, expect, test } from "vitest";
import { poseAt } from "../../../src/scene/index.ts";
import { flatten } from "../../../src/scene/flatten.ts";
import { decodeMesh, encodeMesh } from "../../../src/scene/geometry/mesh.ts";
import { staticPose } from "../../../src/scene/pose.ts";
import { wholeOf } from "../../../worker/index.ts";
import { batchesOf } from "../../../worker/kernel/meshes/batches.ts";
import { loadTracer } from "../../support/backend.ts";
import { alongRay, crowd, gallery, light, picture, pngOf, sceneOf } from "../../support/kernel-scenes.ts";
import { ballMesh, lumpy } from "../../support/meshes.ts";
import { percentMatching } from "../../support/pictures.ts";

const DOWN = [0, -1, 0];
const held = (value) => ({ keyframes: [0, 1].map((time) => ({ time, value })) });
const grey = (level) => Array(3).fill(expect.closeTo(level, 2));

/** From −1 to 1 in y = 0, facing up, with u along x and v along z. */
const tile = (more = {}) =>
  encodeMesh({
    positions: Float32Array.of(-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1),
    uv0: Float32Array.of(0, 0, 0, 1, 1, 1, 1, 0),
    indices: Uint32Array.of(0, 1, 2, 0, 2, 3),
    ...more,
  });

/** A track makes a mesh an instance, and one on its weights makes it deform. */
const STORED = { still: {}, instanced: { translate: held([0, 0, 0]) }, deforming: { weights: held([0]) } };
const EACH_WAY = Object.entries(STORED);
const MORPHS = { targets: [{ positions: new Float32Array(12) }] };

test("copies of a morphing mesh share their triangles if their weights agree, and look as separate meshes do", async () => {
  const ball = ballMesh(48, 32, lumpy);
  const file = encodeMesh({ ...ball, targets: [{ positions: ball.normals.map((part, at) => (at % 3 ? 0 : part)) }] });
  const growing = (to) => ({ keyframes: [0, 1].map((time) => ({ time, value: [time * to] })) });
  const objects = Array.from({ length: 18 }, (_, index) => ({
    type: "mesh",
    scale: [index % 2 ? 0.2 : -0.2, 0.3, 0.2],
    translate: [(index % 6) - 2.5, Math.floor(index / 6) - 1, 0],
    weights: [growing(1), growing(-0.5), [0.7]][Math.floor(index / 6)],
  }));
  const [shared, separate] = [() => "m", (index) => `m${index}`].map((nameOf) =>
    sceneOf(
      {
        settings: { width: 96, height: 48, samples: 1, fps: 2, duration: 2 },
        camera: { position: [0, 0, 5] },
        lights: [{ type: "point", position: [3, 5, 6] }],
        objects: objects.map((object, index) => ({ ...object, file: nameOf(index) })),
      },
      Object.fromEntries(objects.map((_, index) => [nameOf(index), file])),
    ),
  );
  const batches = batchesOf(flatten(staticPose(shared.document)).meshes, () => decodeMesh(file));
  expect(batches.map(({ instances, deforms }) => [instances.length, deforms])).toEqual([
    [6, true],
    [6, true],
    [6, false],
  ]);
  const tracers = await Promise.all([shared, separate].map((scene) => loadTracer(scene)));
  for (const frame of [2, 0, 1]) {
    const [ours, theirs] = await Promise.all(
      tracers.map((tracer) => tracer.trace(frame, wholeOf(shared.document.settings))),
    );
    expect(theirs.filter((level, at) => at % 4 === 0 && level > 40).length).toBeGreaterThan(300);
    expect(ours.filter((level, at) => Math.abs(level - theirs[at]) > 2).length).toBeLessThan(20);
  }
});

describe.each([
  ["stretched", [1.2, 0.6, 0.9]],
  ["mirrored", [-1, 1, 1]],
  ["flattened", [1, 0, 1]],
])("a %s mesh", (_, scale) => {
  const ball = ballMesh(24, 16, lumpy);
  const file = encodeMesh({ ...ball, targets: [{ positions: ball.normals }] });
  const drawn = (stored) =>
    picture(
      sceneOf(
        {
          settings: { width: 64, height: 64, samples: 1 },
          camera: { position: [1, 3, 3] },
          lights: [{ type: "point", position: [3, 5, 2] }],
          objects: [{ type: "mesh", file: "m", scale, rotate: [10, 20, 30], material: { specular: 0.5 }, ...stored }],
        },
        { m: file },
      ),
    );

  test.each(["instanced", "deforming"])("looks the same %s as still", async (way) => {
    const still = await drawn({});
    expect(still.rgba.filter((byte, at) => at % 4 === 0 && byte > 100).length).toBeGreaterThan(400);
    expect(percentMatching(still, await drawn(STORED[way]))).toBeGreaterThan(99.5);
  });
});

test.each([3, 60])("meshes in place of the triangles among %i shapes draw the same picture", async (count) => {
  const scene = await crowd(count + 7);
  const plain = scene.document.objects.map((object) =>
    object.type === "triangle" ? { ...object, material: {} } : object,
  );
  const meshed = plain.map(({ points, ...object }) => (points ? { ...object, type: "mesh", file: "m" } : object));
  const m = encodeMesh({ positions: Float32Array.of(0, 0, 0, 0, 0, 1, 1, 0, 0), indices: Uint32Array.of(0, 1, 2) });
  const drawn = (objects) =>
    picture(sceneOf({ ...scene.document, objects }, { ...Object.fromEntries(scene.files), m }));
  const expected = await drawn(plain);
  expect(percentMatching(expected, await drawn(meshed))).toBeGreaterThan(99.9);
  expect(percentMatching(expected, await drawn(plain.filter(({ points }) => !points)))).toBeLessThan(99.9);
});

test.each(EACH_WAY)("of two %s meshes in one place, the earlier is seen", async (_, stored) => {
  const objects = [0.25, 0.5, 0.75].map((color) => ({ type: "mesh", file: "m", material: { color }, ...stored }));
  expect(await alongRay([0.3, 1, 0.1], DOWN, { ambient: 1, objects }, { m: tile(MORPHS) })).toEqual(grey(0.25));
});

test.each(EACH_WAY)("the camera sees through the back of a one-sided %s mesh, mirrored or not", async (_, stored) => {
  for (const scale of [1, [-1, 1, 1]]) {
    const material = { type: "physical", color: 0, specular: 0, emission: 0.5, doubleSided: false };
    const scene = {
      settings: { integrator: "path" },
      sky: 1,
      objects: [{ type: "mesh", file: "m", material, scale, ...stored }],
    };
    expect(await alongRay([0.3, 1, 0], DOWN, scene, { m: tile(MORPHS) })).toEqual(grey(0.5));
    expect(await alongRay([0.3, -1, 0], [0, 1, 0], scene, { m: tile(MORPHS) })).toEqual(grey(1));
  }
});

describe.each(EACH_WAY)("a normal map on a %s mesh", (_, stored) => {
  const tangents = Float32Array.from({ length: 16 }, (_, at) => [1, 0, 0, 1][at % 4]);
  test.each([
    ["its own tangents", { tangents }],
    ["no tangents", {}],
  ])("with %s leans red along u and green up the image, in a mirror too", async (_, more) => {
    const lit = async (color, toLight, scale) => {
      const objects = [{ type: "mesh", file: "m", material: { color: 1, normalMap: { file: "n" } }, scale, ...stored }];
      const lights = [{ type: "directional", direction: toLight.map((part) => -part) }];
      return alongRay(
        [0.3, 1, 0],
        DOWN,
        { lights, objects },
        { m: tile({ ...MORPHS, ...more }), n: await pngOf(1, 1, [color]) },
      );
    };
    expect(await lit([255, 128, 255], [1, 1, 0], 1)).toEqual(grey(1));
    expect(await lit([128, 255, 255], [0, 1, -1], 1)).toEqual(grey(1));
    expect(await lit([255, 128, 255], [-1, 1, 0], [-1, 1, 1])).toEqual(grey(1));
    expect(await lit([128, 255, 255], [0, 1, -1], [-1, 1, 1])).toEqual(grey(1));
  });
});

test.each([
  ["repeat", [1, 0, 1]],
  ["clamp", [0, 1, 1]],
  ["mirror", [0, 1, 0]],
])("beyond its edges an image can %s", async (wrap, levels) => {
  const files = {
    m: tile(),
    i: await pngOf(2, 1, [
      [0, 0, 0],
      [255, 255, 255],
    ]),
  };
  for (const [at, u] of [-0.25, 1.25, 1.75].entries()) {
    const color = { type: "image", file: "i", wrap: [wrap, wrap], offset: [u - 0.5, 0] };
    const scene = { ambient: 1, objects: [{ type: "mesh", file: "m", material: { color } }] };
    expect(await alongRay([0, 1, 0.2], DOWN, scene, files)).toEqual(grey(levels[at]));
  }
});

test("a fine pattern seen from afar is its mean light, even with one sample", async () => {
  const checks = Array.from({ length: 256 * 256 }, (_, at) => Array(3).fill(((at + (at >> 8)) % 2) * 255));
  const scene = sceneOf(
    {
      settings: { width: 13, height: 13, samples: 1 },
      camera: { position: [0, 2, 0.01] },
      ambient: 1,
      objects: [{ type: "mesh", file: "m", material: { color: { type: "image", file: "i" } } }],
    },
    { m: tile(), i: await pngOf(256, 256, checks) },
  );
  expect(Math.max(...(await light(scene)).map((level) => Math.abs(level - 0.5)))).toBeLessThan(0.01);
});

test("a frame of an animation is the picture of its pose held still, whatever came before it", async () => {
  const scene = await gallery({ samples: 4, bounces: 1 });
  const region = { x: 0, y: 0, width: 96, height: 64 };
  const tracer = await loadTracer(scene);
  const [first, , again] = await Promise.all([20, 5, 20].map((frame) => tracer.trace(frame, region)));
  expect(again).toEqual(first);
  const still = await picture(sceneOf(poseAt(scene.document, 20), Object.fromEntries(scene.files)));
  expect(percentMatching(still, { rgba: first })).toBeGreaterThan(90);
  expect(percentMatching(still, { rgba: await tracer.trace(0, region) })).toBeLessThan(90);
});

test.each([
  ["cut short", tile().subarray(0, 60), '"m": the mesh file is cut short'],
  ["of another kind", new Uint8Array(64), '"m": not a Tabfarm mesh'],
  ["with a stray index", tile({ indices: Uint32Array.of(0, 1, 4) }), "names a vertex that the mesh lacks"],
  ["with a NaN", tile({ positions: new Float32Array(12).fill(NaN) }), "not a finite number"],
  ["past the limit", new Uint8Array(Uint32Array.of(0x534d4654, 1, 2e7, 3, 1, 0, 0, 0).buffer), "limit of 16000000"],
])("a mesh file %s is refused by name", async (_, m, message) => {
  const scene = sceneOf({ camera: { position: [0, 0, 1] }, objects: [{ type: "mesh", file: "m" }] }, { m });
  await expect(loadTracer(scene)).rejects.toThrow(message);
});

test("a mesh with no triangles draws nothing", async () => {
  const m = encodeMesh({ positions: new Float32Array(), indices: new Uint32Array() });
  const objects = [{ type: "mesh", file: "m", material: { type: "physical", emission: 1 } }];
  expect(await alongRay([0, 1, 0], DOWN, { settings: { integrator: "path" }, sky: 0.5, objects }, { m })).toEqual(
    grey(0.5),
  );
});

describe.each(["whitted", "path"])("with the %s integrator", (integrator) => {
  test("a coarse, smooth ball shades as a true one, with no steps where the light grazes it", async () => {
    const lights = [
      [-1, -0.6, -0.3],
      [0, 0, 1],
    ].map((direction) => ({ type: "directional", direction }));
    const settings = { width: 48, height: 48, samples: 256, bounces: 0, integrator };
    const camera = { type: "orthographic", size: 1.2, position: [0, 0, 3] };
    const drawn = (object) =>
      light(sceneOf({ settings, camera, lights, objects: [object] }, { m: encodeMesh(ballMesh(16, 10)) }));
    const ball = await drawn({ type: "sphere" });
    const mesh = await drawn({ type: "mesh", file: "m" });
    expect(Math.max(...mesh.map((level, at) => Math.abs(level - ball[at])))).toBeLessThan(0.04);
  });
});

test("an unlit surface takes no highlight or reflection", async () => {
  const material = { type: "physical", unlit: true, color: 0.25, metallic: 0.5, clearcoat: 1, sheen: 1 };
  const lights = [{ type: "directional", direction: DOWN }];
  const scene = { settings: { integrator: "path" }, sky: 1, lights, objects: [{ type: "plane", material }] };
  expect(await alongRay([0, 1, 0], DOWN, scene)).toEqual([0.25, 0.25, 0.25]);
});

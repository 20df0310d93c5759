// What the add-on must do in every Blender. blender-scenes.py builds the scenes.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { addonZip } from "../../scripts/blender-addon.ts";
import { openScene } from "../../src/formats/index.ts";
import { openFromDisk } from "../../src/platform/node/files/scene-files.ts";
import { flatten } from "../../src/scene/flatten.ts";
import { decodeMesh } from "../../src/scene/geometry/mesh.ts";
import { fileUses, frameCount, poseAt } from "../../src/scene/index.ts";
import { exportFromBlender } from "./blender.ts";
import { ADD_ON_SHOT, compareWithCycles, MATCH } from "./cycles-match.ts";
import { traceLight } from "./light-pictures.ts";
import { meshesAt, near } from "./models.ts";

const SCENES = ["startup", "studio", "outdoors", "motion", "nodes", "lossy", "fading", "empty"];

let folder;
let exported;
const glb = (name) => ({ name: "shot.glb", bytes: readFileSync(exported[name].path) });
const open = (name, options = {}) => openScene([glb(name)], options);

const nodeOf = ({ nodes }, type) => Object.values(nodes).find((node) => node.type === type);
const colorOf = (material) => nodeOf(material, "diffuse").color;

/** The vertices of all that shows in the material with this red. What is hidden has shrunk to a point. */
const pointsOf = (scene, frame, red) =>
  meshesAt(scene, frame / scene.document.settings.fps)
    .filter(({ material }) => Math.abs(colorOf(material)[0] - red) < 1e-4)
    .flatMap(({ points }) => (points.flat().some((part) => part !== 0) ? points : []));

const distance = (a, b) => Math.hypot(...a.map((part, axis) => part - b[axis]));
const furthest = (from, to) => Math.max(0, ...from.map((a) => Math.min(...to.map((b) => distance(a, b)))));
const gapBetween = (a, b) => Math.max(furthest(a, b), furthest(b, a));

export function testAddOn(blender) {
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "tabfarm-blender-"));
    exported = await exportFromBlender(addonZip(), folder, SCENES, blender);
  }, 600_000);
  afterAll(() => rmSync(folder, { recursive: true }));

  test("the default cube is exported with its Principled material, lamp and camera", async () => {
    const { scene, warnings } = await open("startup");
    expect(warnings).toEqual([expect.stringMatching(/Scene: it is set to Eevee, and you get the picture that Cycles/)]);
    const [{ material, points }] = meshesAt(scene);
    expect([nodeOf(material, "principled").baseColor, points.length]).toEqual([near([0.8, 0.8, 0.8]), 8]);
    expect(scene.document).toMatchObject({
      lights: [{ type: "point-lamp" }],
      settings: { width: 1920, tonemap: "lut" },
    });
    expect(frameCount(scene.document.settings)).toBe(1);
  });

  test.each(["studio", "outdoors"])("the %s scene loses nothing, and matches Cycles", async (name) => {
    const { scene, warnings } = await open(name);
    expect(warnings).toEqual([]);
    expect(frameCount(scene.document.settings)).toBe(1);
    const comparison = await compareWithCycles(scene, exported[name].pictures, ADD_ON_SHOT);
    expect(comparison, JSON.stringify(comparison)).toMatchObject(MATCH);
  });

  test.each([
    ["studio", "an area lamp that is 10% too bright", ({ lights }) => (lights[0].intensity *= 1.1)],
    ["studio", "a closed aperture", ({ camera }) => (camera.lens.radius = 0)],
    [
      "outdoors",
      "a world that is turned by 20 degrees",
      ({ sky }) => (nodeOf(sky, "mapping").rotation[2] += Math.PI / 9),
    ],
  ])("in the %s scene the comparison notices %s", async (name, _, spoil) => {
    const { scene } = await open(name);
    spoil(scene.document);
    expect((await compareWithCycles(scene, exported[name].pictures, ADD_ON_SHOT)).isWithinNoise).toBe(false);
  });

  test.each([
    ...["Rigid body", "Cloth", "Constraint", "Driver", "Skin", "Sheared", "Instance", "Blinking", "Built"].map(
      (name) => [name, true],
    ),
    ["Text", false],
  ])("every vertex of %s is where Blender has it, in every frame", async (name, moves) => {
    const { scene } = await open("motion");
    const shapes = exported.motion.frames.map(({ shapes }) => shapes[name]);
    const { red } = shapes.find(Boolean);
    const theirs = shapes.map((shape) => shape?.points ?? []);
    expect(gapBetween(theirs[0], theirs[6]) > 0.05).toBe(moves);
    theirs.forEach((points, frame) => {
      expect(gapBetween(pointsOf(scene, frame, red), points), `frame ${frame}`).toBeLessThan(0.001);
    });
  });

  test("a plain armature stays a skin, and its shape key one target", async () => {
    const { document } = (await open("motion")).scene;
    const skinned = flatten(poseAt(document, 5)).meshes.filter(({ mesh }) => mesh.skin);
    expect(skinned.map(({ mesh }) => mesh.weights.length)).toEqual([1]);
  });

  test("size, rate, range, cuts, and moving lenses, lamps and colours are carried", async () => {
    const { scene, cameras, warnings } = await open("motion");
    const { document } = scene;
    expect(warnings).toEqual([]);
    expect(document.settings).toMatchObject({ width: 64, height: 48, fps: expect.closeTo(30 / 1.001, 4) });
    expect(frameCount(document.settings)).toBe(12);
    expect(cameras).toEqual({ names: ["Markers", "Near", "Side", "auto"], chosen: "Markers" });
    exported.motion.frames.forEach(({ fov }, frame) => expect(poseAt(document, frame).camera.fov).toBeCloseTo(fov, 3));
    const eyeAt = (frame) => flatten(poseAt(document, frame)).toWorldOf(document.camera.parent).origin;
    expect(distance(eyeAt(5.4), [0, 3, 7])).toBeLessThan(1e-4);
    expect(distance(eyeAt(5.6), [7, 3, 2])).toBeLessThan(1e-4);
    const [first, last] = [0, 11].map((frame) => poseAt(document, frame));
    expect(last.lights[0].intensity / first.lights[0].intensity).toBeCloseTo(2, 4);
    const { red } = exported.motion.frames[0].shapes.Cloth;
    const greenOf = ({ materials }) =>
      Object.values(materials)
        .map(colorOf)
        .find((color) => color[0] === red)[1];
    expect([greenOf(first), greenOf(last)]).toEqual([expect.closeTo(0), expect.closeTo(1)]);
  });

  test("a scene in which only nodes move is an animation, and each frame has Cycles' values", async () => {
    const { scene, warnings } = await open("nodes");
    expect([warnings, frameCount(scene.document.settings)]).toEqual([[], 3]);
    for (const [frame, squares] of exported.nodes.light.entries()) {
      const { light } = await traceLight(scene, { samples: 1, denoise: false }, frame);
      const middles = squares.map((_, square) => 3 * (32 + 4 * square + 2)).map((at) => [...light.slice(at, at + 3)]);
      expect(middles, `frame ${frame}`).toEqual(near(squares, 2));
    }
  });

  test("a .blend opens with just the frames that are asked for, counted from its start", async () => {
    const { scene } = await openFromDisk([exported.motion.blend], { blender, frames: "4,9", proof: false });
    expect(frameCount(scene.document.settings)).toBe(12);
    for (const frame of [4, 9]) {
      for (const [name, { red, points }] of Object.entries(exported.motion.frames[frame].shapes))
        expect(gapBetween(pointsOf(scene, frame, red), points), `${name} in frame ${frame}`).toBeLessThan(0.001);
    }
    const { red } = exported.motion.frames[0].shapes.Driver;
    expect(pointsOf(scene, 0, red), "an earlier frame is not exported").toEqual(pointsOf(scene, 4, red));
  });

  test("what is lost is listed with what matters first, in Blender and on opening the file", async () => {
    const lost = [
      "gone: this image is missing, and is drawn pink as in Cycles",
      "Scene: it has no camera, so Tabfarm will choose a view",
      "Scene: the compositor's effects are left out until you use Composite Tabfarm Frames: Blur",
      "Scene: the sequencer is ignored",
      "Floor: its shadows are drawn in the picture, and not in a Shadow Catcher pass",
      'material "rock": Transparent Shadows is always on',
    ];
    expect(exported.lossy.log).toContain(lost.map((line) => `Warning: ${line}\n`).join(""));
    expect((await open("lossy")).warnings).toEqual(lost.map((line) => `shot.glb: in the export, ${line}`));
  });

  test.each(["studio", "motion", "lossy"])("the export of %s holds no data twice", (name) => {
    const { bytes } = glb(name);
    const jsonEnd = 20 + bytes.readUInt32LE(12);
    const binary = bytes.subarray(jsonEnd + 8);
    const { bufferViews } = JSON.parse(bytes.toString("utf8", 20, jsonEnd));
    const contents = bufferViews.map(({ byteOffset: at, byteLength }) => binary.toString("hex", at, at + byteLength));
    expect(new Set(contents).size).toBe(contents.length);
  });

  test("particle hair and a volume are carried", async () => {
    const { document, files } = (await open("lossy")).scene;
    const meshes = [...fileUses(document)].flatMap(({ kind, file }) =>
      kind === "mesh" ? decodeMesh(files.get(file)) : [],
    );
    const hair = meshes.filter(({ capsules }) => capsules);
    // Blender's default is 1,000 strands of eight segments, with a diameter of 0.01 at the root.
    expect(hair.map(({ indices, capsules }) => [indices.length / 3, capsules.form])).toEqual([[8000, "ribbons"]]);
    expect(hair[0].capsules.radii[0]).toBeCloseTo(0.005, 5);
    expect(Object.values(document.materials).filter(({ volume }) => volume)).toHaveLength(1);
  });

  test("render settings that are keyed are listed as lost", () => {
    for (const part of ["exposure, gamma and white balance", "light paths, film and motion blur"])
      expect(exported.fading.log).toContain(`Warning: Scene: its ${part} do not change over time`);
  });

  test("the open file is left as it was", () => {
    for (const name of SCENES) expect(exported[name].after).toEqual(exported[name].before);
  });

  test("an export that fails says why, and leaves the last one and no draft", () => {
    expect(exported.empty.error).toContain("Nothing was exported: the scene has no surface that shows in a render");
    expect(readFileSync(exported.empty.path, "utf8")).toBe("the last export");
    expect(readdirSync(folder).filter((name) => name.startsWith("."))).toEqual([]);
  });
}

import { describe, expect, test } from "vitest";
import { BRIGHTNESS, brightnessOf } from "../../../src/formats/lighting/brightness.ts";
import { darkPictureWarning } from "../../../src/formats/lighting/dark-picture.ts";
import { darkSceneCause } from "../../../src/formats/lighting/dark-scene.ts";
import { encodeMesh } from "../../../src/scene/geometry/mesh.ts";
import { picture, sceneOf } from "../../support/kernel-scenes.ts";
import { ballMesh } from "../../support/meshes.ts";

const pathTraced = (lighting) =>
  sceneOf({
    settings: { integrator: "path" },
    camera: { position: [0, 0, 5] },
    objects: [{ type: "sphere" }],
    ...lighting,
  }).document;

test("a path-traced scene is dark only with neither a sky nor a light", () => {
  expect(darkSceneCause(pathTraced({ lights: [{ type: "point", position: [0, 5, 5] }] }))).toBeUndefined();
  expect(darkSceneCause(pathTraced({ sky: 1 }))).toBeUndefined();
  expect(darkSceneCause(pathTraced({ ambient: 1 }))).toContain("will be black");
});

test.each([
  [0, BRIGHTNESS.black],
  [1, BRIGHTNESS.nearlyBlack],
  [20_000, BRIGHTNESS.nearlyBlack],
  [40_000, BRIGHTNESS.lit],
])("a million pixels of which %i are white have the brightness %i", (count, brightness) => {
  expect(brightnessOf(new Uint8Array(4e6).fill(255, 4, 4 + 4 * count))).toBe(brightness);
});

describe("the warning for a dark picture", () => {
  const lamp = (position, intensity = 1) => ({ lights: [{ type: "point", position, intensity }] });
  const IN_FRONT = lamp([0, 2, 5]);
  const sphere = (more) => ({ objects: [{ type: "sphere", ...more }] });

  async function warningFor(document, files?) {
    const settings = { width: 32, height: 32, samples: 4, ...document.settings };
    const scene = sceneOf({ camera: { position: [0, 0, 5] }, ...document, settings }, files);
    return darkPictureWarning(scene, [0], brightnessOf((await picture(scene)).rgba));
  }

  describe.each(["whitted", "path"])("under %s", (integrator) => {
    test.each([
      ["a lamp behind the ball", { ...sphere(), ...lamp([0, 0, -5]) }, /all black: little or no light reaches/],
      ["a lamp inside the ball", { ...sphere(), ...lamp([0, 0, 0]) }, /all black: little or no light reaches/],
      ["a camera inside it", { ...sphere({ scale: 9 }), ...lamp([0, 0, 20]) }, /the camera is inside a closed shape/],
      ["a camera that looks past it", { ...sphere({ translate: [9, 0, 0] }), ...IN_FRONT }, /the camera sees nothing/],
      ["a black ball", { ...sphere({ material: { color: 0 } }), ...IN_FRONT }, /its materials are dark/],
      ["a weak lamp", { ...sphere(), ...lamp([0, 2, 5], 0.004) }, /nearly black: .* too weak.* exposure to about 8$/],
    ])("names %s", async (_, document, cause) => {
      expect(await warningFor({ settings: { integrator }, ...document })).toMatch(cause);
    });

    test("is not given for a small, well lit thing on black, or where opening the scene gave the cause", async () => {
      expect(await warningFor({ settings: { integrator }, ...sphere({ scale: 0.2 }), ...IN_FRONT })).toBeUndefined();
      expect(await warningFor({ settings: { integrator }, ...sphere() })).toBeUndefined();
    });
  });

  test("counts black vertex colours among the materials", async () => {
    const ball = ballMesh(8, 6);
    const colors = new Float32Array((ball.positions.length / 3) * 4);
    const document = { ...IN_FRONT, objects: [{ type: "mesh", file: "ball.mesh" }] };
    expect(await warningFor(document, { "ball.mesh": encodeMesh({ ...ball, colors }) })).toMatch(/materials are dark/);
  });
});

test("a frame of halves is as bright as its bytes", () => {
  const frameOf = (half) => new Uint8Array(Uint16Array.of(0, half, 0, 0x3c00).buffer);
  expect([0, 0x2000, 0x3c00].map((half) => brightnessOf(frameOf(half), "halves"))).toEqual([0, 1, 2]);
});

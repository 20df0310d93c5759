// A model stands in the studio unless its own lights really light it.
import { expect, test } from "vitest";
import { mean, traceLight } from "../../support/light-pictures.ts";
import { ball, emitter, merged, modelOf, paint, quad, reversed, sides } from "../../support/staged-models.ts";
import { openGlb } from "./support.ts";

const BOX = [merged(sides()), paint([0.8, 0.1, 0.1])];
const WALL = [quad(4), paint([0.5, 0.5, 0.5])];
const camera = { translation: [0, 0, 12] };
const lamp = (intensity, translation, light = { type: "point" }) => [
  { light: { ...light, intensity }, node: { translation } },
];
const SPOT = { type: "spot", spot: { outerConeAngle: 0.15 } };

const fadingIn = (means) => ({
  ...modelOf([BOX], { lamps: lamp(0, [3, 3, 5]) })(means),
  animations: [
    means.clip("fade", ["/extensions/KHR_lights_punctual/lights/0/intensity", "pointer", [0, 0.9, 1], [0, 0, 200]]),
  ],
});

test.each([
  ["one small emitter", modelOf([BOX, [quad(0.1, [0, 0, 1.01]), emitter(1)]]), "studio"],
  ["a strong emitter that shines away from it", modelOf([BOX, [quad(0.1, [0, 0, 1.01]), emitter(100)]]), "studio"],
  [
    "a large part that only glows",
    modelOf([
      [quad(0.7, [2, 0, 0]), paint([1, 1, 1])],
      [quad(), emitter(1)],
    ]),
    "studio",
  ],
  ["a weak lamp", modelOf([BOX], { lamps: lamp(0.5, [3, 3, 5]) }), "studio"],
  ["a weak lamp and a camera", modelOf([BOX], { camera, lamps: lamp(0.5, [3, 3, 5]) }), "studio"],
  ["a strong lamp that is shut inside it", modelOf([BOX], { lamps: lamp(100, [0, 0, 0]) }), "studio"],
  ["a strong lamp", modelOf([BOX], { lamps: lamp(100, [3, 3, 5]) }), "black"],
  ["a strong lamp on black paint", modelOf([[BOX[0], paint([0, 0, 0])]], { lamps: lamp(100, [3, 3, 5]) }), "black"],
  ["a small emitter that lights it", modelOf([WALL, [ball(0.2, [0, 0, 3]), emitter(400)]]), "black"],
  ["a camera and one narrow spot", modelOf([WALL], { camera, lamps: lamp(100, [0, 0, 4], SPOT) }), "black"],
  ["a lamp that comes on at the end", fadingIn, "black"],
])("a model with %s", async (_, model, expected) => {
  const { environment, warnings } = await openGlb(model);
  expect(environment).toBe(expected);
  expect(warnings.some((warning) => warning.includes("stands in the studio"))).toBe(expected === "studio");
});

test("a weak lamp is left alone by someone who raises the exposure, or asks for black", async () => {
  const model = modelOf([BOX], { lamps: lamp(0.5, [3, 3, 5]) });
  expect((await openGlb(model, { settings: { exposure: 8 } })).environment).toBe("black");
  expect((await openGlb(model, { environment: "black" })).environment).toBe("black");
});

test("a camera in a closed room with no lights gets a lamp, and one that the studio reaches does not", async () => {
  const inside = { camera: { translation: [0, 0, 0.5] } };
  const room = (walls) => modelOf([[reversed(merged(walls)), paint([0.5, 0.5, 0.5])]], inside);
  const { scene, warnings } = await openGlb(room(sides()));
  expect(mean((await traceLight(scene, { width: 8, height: 8, samples: 4 })).light)).toBeGreaterThan(0.2);
  expect(warnings).toEqual([expect.stringContaining("a lamp is put at the camera")]);
  expect((await openGlb(room(sides().slice(1)))).scene.document.lights).toEqual([]);
  expect((await openGlb(room(sides()), { environment: "studio" })).scene.document.lights).toEqual([]);
});

test.each([90, 180, 270])(
  "the studio turns with the automatic camera, to a flat model at %i degrees",
  async (degrees) => {
    async function turnedBy(angle) {
      const rotation = [0, Math.sin((angle * Math.PI) / 360), 0, Math.cos((angle * Math.PI) / 360)];
      const { scene } = await openGlb(modelOf([WALL], { root: { rotation } }));
      return mean((await traceLight(scene, { width: 16, height: 9, samples: 64, denoise: false })).light);
    }
    expect((await turnedBy(degrees)) / (await turnedBy(0))).toBeCloseTo(1, 1);
  },
);

import { expect, test } from "vitest";
import { whyDark } from "../../../src/formats/darkness.ts";
import { sceneOf } from "../../support/kernel-scenes.ts";

const pathTraced = (lighting) =>
  sceneOf({
    settings: { integrator: "path" },
    camera: { position: [0, 0, 5] },
    objects: [{ type: "sphere" }],
    ...lighting,
  }).document;

test("a path-traced scene is dark only with neither a sky nor a light", () => {
  expect(whyDark(pathTraced({ lights: [{ type: "point", position: [0, 5, 5] }] }))).toBeUndefined();
  expect(whyDark(pathTraced({ sky: 1 }))).toBeUndefined();
  expect(whyDark(pathTraced({ ambient: 1 }))).toContain("will be black");
});

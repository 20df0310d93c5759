import { expect } from "vitest";
import { Dot, range, VGroup } from "../../../src/author/index.ts";
import { baked } from "../../support/baking.ts";

/** The scene goes on after the animation, so that its end state shows. */
export const played = (...animations) => baked((scene) => scene.play(...animations).wait(0.5));
export const dots = (count) => new VGroup(range(count).map((x) => new Dot([x, 0])));
export const extent = ({ points }, axis) =>
  [Math.min, Math.max].map((pick) => pick(...points.map((point) => point[axis])));
export const middle = (look) => [0, 1].map((axis) => (extent(look, axis)[0] + extent(look, axis)[1]) / 2);
export const near = (values, digits = 4) => values.map((value) => expect.closeTo(value, digits));

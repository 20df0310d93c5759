// Measures a sky's brightness by running its graph in a host kernel.
import type { DecodedImage } from "../../../../src/scene/images/image.ts";
import type { Pose } from "../../../../src/scene/pose.ts";
import { abs, add, and, div, floatsIn, floor, gt, loadFloat, loadVec3, mean, min, mul } from "../../../lanes/index.ts";
import { select, sub, uint, zeroIfNaN } from "../../../lanes/index.ts";
import type { Buffer, Float } from "../../../lanes/index.ts";
import { lightSampleFrom } from "../../base/path-state.ts";
import type { Pair } from "../../base/sampler.ts";
import { recordHostKernel } from "../../data/host-kernel.ts";
import { SceneData } from "../../data/scene-data.ts";
import { ImageStore } from "../../textures/image-store.ts";
import { directionAt } from "../equirectangular.ts";
import type { Grid } from "../grid-distribution.ts";
import { skyShader, type PosedSky, type SkyShader } from "./shader.ts";
import { directionIn, isInWindow, NO_WINDOW, type SunWindow } from "./sun-window.ts";

const MAX_BRIGHTNESS = 1e20;

/** Where each part of a request lies. */
const AT = { isSphere: 0, width: 1, height: 2, axis: 3, right: 6, up: 9, halfWidth: 12, words: 13 };
const REQUEST: Buffer = { space: "read", name: "request", words: AT.words };

/** It gives the brightness at the middle of each cell of a grid. Sides are powers of two. */
export interface SkyMeter {
  pose(sky: PosedSky): void;
  /** An equirectangular grid. */
  sphere(width: number): Grid;
  /** Measures some rows of such a grid again, as black inside the window. */
  cutOut(grid: Grid, window: SunWindow, rows: [from: number, to: number]): void;
  window(window: SunWindow, side: number): Grid;
}

function recordCell(shader: SkyShader, cell: Float): { brightness: Float; dependsOnDirection: boolean } {
  const asked = (key: keyof typeof AT): Float => loadFloat(REQUEST, AT[key]);
  const [axis, right, up] = [AT.axis, AT.right, AT.up].map((start) => loadVec3(REQUEST, start));
  const window = { axis, right, up, halfWidth: asked("halfWidth") };
  const isSphere = gt(asked("isSphere"), 0);
  const row = floor(div(cell, asked("width")));
  const column = sub(cell, mul(row, asked("width")));
  const uv: Pair = [div(add(column, 0.5), asked("width")), div(add(row, 0.5), asked("height"))];
  const wi = select(isSphere, directionAt(uv).wi, directionIn(window, uv));
  const brightness = min(zeroIfNaN(mean(abs(shader(wi, lightSampleFrom())))), MAX_BRIGHTNESS);
  return {
    brightness: select(and(isSphere, isInWindow(window, wi)), 0, brightness),
    dependsOnDirection: typeof brightness !== "number" && brightness.spread !== "single",
  };
}

/** There is none for a sky of one colour. `images` are those that the sky uses. */
export function skyMeter(staticPose: Pose, images: ReadonlyMap<string, DecodedImage>): SkyMeter | undefined {
  const data = new SceneData(staticPose);
  const shader = skyShader(data, new ImageStore(data, images, new Set()));
  let varies = false as boolean;
  const compile = recordHostKernel(data, { itemsPerCall: 256, width: 1, buffers: [REQUEST] }, (cell) => {
    const { brightness, dependsOnDirection } = recordCell(shader, uint.toFloat(cell));
    varies = dependsOnDirection;
    return [brightness];
  });
  if (!varies) return undefined;
  const kernel = compile();
  const request = floatsIn(kernel.words(REQUEST));

  function measure(grid: Grid, isSphere: boolean, window: SunWindow, [from, to] = [0, grid.height]): Grid {
    const { width, height, cells } = grid;
    request.set([Number(isSphere), width, height, ...window.axis, ...window.right, ...window.up, window.halfWidth]);
    kernel.fill(cells.subarray(from * width, to * width), from * width);
    return grid;
  }
  const gridOf = (width: number, height: number): Grid => ({ width, height, cells: new Float32Array(width * height) });
  return {
    // The rest of the pose stays as it is, so that the table depends on the sky alone.
    pose: (sky) => kernel.pose({ ...staticPose, sky }),
    sphere: (width) => measure(gridOf(width, width / 2), true, NO_WINDOW),
    cutOut: (grid, window, rows) => void measure(grid, true, window, rows),
    window: (window, side) => measure(gridOf(side, side), false, window),
  };
}

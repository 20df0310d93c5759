// Measures the density of objects' media, by running their graphs in a host kernel.
import type { Pose } from "../../../src/scene/pose.ts";
import { abs, add, div, floatsIn, floor, gt, length, loadUint, max, maxComponent, mul } from "../../lanes/index.ts";
import { repeat, select, storeFloat, sub, uint, variable, vec3 } from "../../lanes/index.ts";
import type { Buffer, Float, Uint } from "../../lanes/index.ts";
import { toSceneSpace } from "../base/graph-point.ts";
import { recordHostKernel } from "../data/host-kernel.ts";
import { SceneData } from "../data/scene-data.ts";
import type { Entry } from "../data/table.ts";
import { pointToWorld } from "../graph/spaces.ts";
import { Media, type MediaSources } from "./media.ts";
import { SAMPLES_PER_SIDE, stepLengths } from "./step-lengths.ts";

/** The smallest grid has this many. */
const CELLS_PER_CALL = 64;

const MEDIUM: Buffer = { space: "read", name: "medium", words: 1 };
/** The lengths of the medium's box. Each slot has a copy, so that no two lanes write to one word. */
const LENGTHS: Buffer = { space: "write", name: "lengths", words: 3 * CELLS_PER_CALL };

export interface Surveyor {
  pose(pose: Pose): void;
  /** The step lengths of one medium's cells. */
  survey(medium: number): Float32Array;
}

function recordCell(media: Media, { objects }: MediaSources, medium: Entry, cell: Float, side: number): Float {
  const object = media.objectOf(medium);
  const { scale, offset } = objects.boxMapping(object);
  const corner = vec3((axis) => {
    const line = floor(div(cell, [1, side, side * side][axis]));
    return sub(line, mul(floor(div(line, side)), side));
  });
  const density = variable(0);
  repeat(SAMPLES_PER_SIDE * SAMPLES_PER_SIDE * SAMPLES_PER_SIDE, (sample: Uint) => {
    const inCell = vec3((axis) => add(uint.toFloat(uint.and(uint.shiftRight(sample, axis), 1)), 0.5));
    const inBox = div(add(corner, div(inCell, SAMPLES_PER_SIDE)), side);
    const position = toSceneSpace(pointToWorld(objects.space(object), div(sub(inBox, offset), scale)));
    const { extinction, emission } = media.coefficientsAt(medium, { position, direction: [0, 1, 0] }, 0);
    const emits = gt(maxComponent(abs(emission)), 0);
    density.value = max(density.value, maxComponent(extinction), select(emits, 1e-20, 0));
  });
  return density.value;
}

/** `among` lists the media that it will be asked about, and `side` is the number of cells along a box: 4 or more. */
export function surveyorOf(
  staticPose: Pose,
  sourcesFor: (data: SceneData) => MediaSources,
  among: number[],
  side: number,
): Surveyor {
  const data = new SceneData(staticPose);
  const sources = sourcesFor(data);
  const media = new Media(data, sources);
  const layout = { itemsPerCall: CELLS_PER_CALL, width: 1, buffers: [MEDIUM, LENGTHS] };
  const compile = recordHostKernel(data, layout, (cell, slot) => {
    const medium = { index: loadUint(MEDIUM, 0), among };
    const object = media.objectOf(medium);
    const { scale } = sources.objects.boxMapping(object);
    const { axes } = sources.objects.space(object);
    axes.forEach((axis, at) => storeFloat(LENGTHS, uint.mul(slot, 3), div(length(axis), scale[at]), at));
    return [recordCell(media, sources, medium, uint.toFloat(cell), side)];
  });
  const kernel = compile();
  return {
    pose: (pose) => kernel.pose(pose),
    survey(medium) {
      const densities = new Float32Array(side * side * side);
      kernel.words(MEDIUM)[0] = medium;
      kernel.fill(densities);
      return stepLengths(densities, side, [...floatsIn(kernel.words(LENGTHS)).subarray(0, 3)]);
    },
  };
}

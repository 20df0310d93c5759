// Measures the density of objects' media, by running their graphs in a kernel of its own. That kernel runs on the CPU
// whatever the back end, so every machine takes the same steps.
import type { Pose } from "../../../src/scene/pose.ts";
import { abs, add, div, floatsIn, floor, gt, length, loadFloat, max, maxComponent, mul } from "../../lanes/index.ts";
import { record, repeat, select, storeFloat, sub, uint, variable, vec3 } from "../../lanes/index.ts";
import type { Buffer, Float, Uint } from "../../lanes/index.ts";
import { compileToWasm } from "../../lanes/wasm/index.ts";
import { toSceneSpace } from "../base/graph-point.ts";
import { SceneData } from "../data/scene-data.ts";
import type { Entry } from "../data/table.ts";
import { pointToWorld } from "../graph/spaces.ts";
import { Media, type MediaSources } from "./media.ts";
import { SAMPLES_PER_SIDE, stepLengths } from "./step-lengths.ts";

const REGISTERS_OF_RAYS = 2;
const LANES = 8;
/** An engine switches to optimised code only between calls, so each is short. Every grid is a multiple of this. */
const CELLS_PER_CALL = 64;

const REQUEST: Buffer = { space: "read", name: "request", words: 2 };
const DENSITIES: Buffer = { space: "write", name: "densities", words: CELLS_PER_CALL };
const LENGTHS: Buffer = { space: "write", name: "lengths", words: 3 * LANES };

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
  const program = record((lane) => {
    const medium = { index: uint.fromFloat(loadFloat(REQUEST, 0)), among };
    const object = media.objectOf(medium);
    const { scale } = sources.objects.boxMapping(object);
    const { axes } = sources.objects.space(object);
    axes.forEach((axis, at) => storeFloat(LENGTHS, uint.mul(lane, 3), div(length(axis), scale[at]), at));
    repeat(CELLS_PER_CALL / LANES, (turn) => {
      const slot = uint.add(lane, uint.mul(turn, LANES));
      const cell = add(loadFloat(REQUEST, 1), uint.toFloat(slot));
      storeFloat(DENSITIES, slot, recordCell(media, sources, medium, cell, side));
    });
  });
  const { words, run } = compileToWasm(program, [REQUEST, DENSITIES, LENGTHS, ...data.buffers], REGISTERS_OF_RAYS);
  const [request, results, lengths] = [REQUEST, DENSITIES, LENGTHS].map((buffer) => floatsIn(words(buffer)));
  return {
    pose: (pose) => void data.write(pose, words),
    survey(medium) {
      const densities = new Float32Array(side * side * side);
      for (let first = 0; first < densities.length; first += CELLS_PER_CALL) {
        request.set([medium, first]);
        run();
        densities.set(results, first);
      }
      return stepLengths(densities, side, [...lengths.subarray(0, 3)]);
    },
  };
}

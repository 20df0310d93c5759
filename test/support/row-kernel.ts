import { poseAt, staticPose } from "../../src/scene/pose.ts";
import { openAssets } from "../../worker/kernel/data/assets.ts";
import { SceneData } from "../../worker/kernel/data/scene-data.ts";
import { loadOptionalCode, makeWorld } from "../../worker/kernel/world.ts";
import { floatsIn, loadField, record, repeat, storeFloat, uint } from "../../worker/lanes/index.ts";
import { compile, IS_ON_GPU } from "./backend.ts";

const LANES = IS_ON_GPU ? 512 : 8;
const ROWS_PER_CALL = 4096;

/**
 * Compiles a piece of a scene's kernel as a function from rows of floats to rows of floats. `body` gets the scene's
 * world and a row of `inWidth`, a multiple of four, and returns `outWidth` values.
 */
export async function rowKernel(scene, inWidth, outWidth, body) {
  const data = new SceneData(staticPose(scene.document));
  const world = makeWorld(data, await openAssets(scene), await loadOptionalCode(data.staticScene));
  const input = { space: "read", name: "input", words: ROWS_PER_CALL * inWidth };
  const output = { space: "write", name: "output", words: ROWS_PER_CALL * outWidth };
  const program = record((lane) =>
    repeat(ROWS_PER_CALL / LANES, (turn) => {
      const row = uint.add(uint.mul(turn, LANES), lane);
      const values = Array.from({ length: inWidth }, (_, at) => loadField(input, uint.mul(row, inWidth), at));
      body(world, values).forEach((value, at) => storeFloat(output, uint.mul(row, outWidth), value, at));
    }),
  );
  const kernel = await compile(program, [input, output, ...data.buffers], LANES);
  data.write(poseAt(scene.document, 0), kernel.words);
  kernel.send(...data.buffers);

  return async (rows) => {
    const results = new Float32Array((rows.length / inWidth) * outWidth);
    for (let first = 0; first * inWidth < rows.length; first += ROWS_PER_CALL) {
      const batch = rows.subarray(first * inWidth, (first + ROWS_PER_CALL) * inWidth);
      floatsIn(kernel.words(input)).set(batch);
      kernel.send(input);
      results.set(
        floatsIn(await kernel.run(output)).subarray(0, (batch.length / inWidth) * outWidth),
        first * outWidth,
      );
    }
    return results;
  };
}

/** A ray is an origin and a direction, each followed by a spare word. */
export const RAY_WORDS = 8;

/** Gives the function from rays to the distances of their nearest hits. */
export const rayCaster = (scene) =>
  rowKernel(scene, RAY_WORDS, 1, ({ geometry }, row) => [
    geometry.intersect({ origin: row.slice(0, 3), direction: row.slice(4, 7) }).distance,
  ]);

import { decodeTile } from "../../worker/index.ts";
import type { FarmStore, Job, Plan } from "../store/index.ts";
import { Grid } from "./grid.ts";
import { pasteRegion } from "./regions.ts";

/** A finished frame's RGBA bytes. */
export async function readFrame(
  store: FarmStore,
  job: Job,
  plan: Plan,
  frame: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const grid = new Grid(job);
  const tiles = await store.tiles(plan, frame);
  if (grid.gaps(tiles.map(({ region }) => grid.spanOf(region))).length > 0) {
    throw new Error(`Part of frame ${frame} is not stored. Open the scene and render it again.`);
  }
  const rgba = new Uint8Array(job.width * job.height * 4);
  for (const { region, tile } of tiles) pasteRegion(rgba, job.width, region, decodeTile(tile, region));
  return rgba;
}

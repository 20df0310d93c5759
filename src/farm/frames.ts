import { areaOf, decodeHalves, decodeTile, paste, PIXEL_WORDS, wholeOf } from "../../worker/index.ts";
import type { FarmStore, Job, Plan, StoredTile } from "../store/index.ts";
import { Grid } from "./grid.ts";
import { numberOf } from "./plan.ts";

const DECODERS = { bytes: decodeTile, halves: decodeHalves };

/** A finished frame's RGBA pixels. Only a job whose format is `both` has halves. */
export async function readFrame(
  store: FarmStore,
  job: Job,
  plan: Plan,
  frame: number,
  format: keyof typeof DECODERS = "bytes",
): Promise<Uint8Array<ArrayBuffer>> {
  return assembleFrame(job, frame, await store.tiles(plan, frame), format);
}

export function assembleFrame(
  job: Job,
  frame: number,
  tiles: StoredTile[],
  format: keyof typeof DECODERS = "bytes",
): Uint8Array<ArrayBuffer> {
  const grid = new Grid(job);
  if (grid.gaps(tiles.map(({ region }) => grid.spanOf(region))).length > 0) {
    throw new Error(`Part of frame ${numberOf(job, frame)} is not stored. Open the scene and render it again.`);
  }
  if (tiles.length === 1) return DECODERS[format](tiles[0].tile, tiles[0].region);
  const whole = { region: wholeOf(job), pixels: new Uint8Array(areaOf(job) * PIXEL_WORDS[format] * 4) };
  for (const { region, tile } of tiles) paste({ region, pixels: DECODERS[format](tile, region) }, whole);
  return whole.pixels;
}

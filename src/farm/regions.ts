import type { Region, Size } from "../../worker/index.ts";

/** Covers a frame, row by row, with regions of at most `tile`'s size. */
export function* cutFrame(frame: Size, tile: Size): Generator<Region> {
  for (let y = 0; y < frame.height; y += tile.height) {
    for (let x = 0; x < frame.width; x += tile.width) {
      yield { x, y, width: Math.min(tile.width, frame.width - x), height: Math.min(tile.height, frame.height - y) };
    }
  }
}

/** Copies a region's RGBA bytes to their place among a frame's. */
export function pasteRegion(frameRgba: Uint8Array, frameWidth: number, region: Region, rgba: Uint8Array): void {
  const rowBytes = region.width * 4;
  for (let row = 0; row < region.height; row++) {
    frameRgba.set(rgba.subarray(row * rowBytes, (row + 1) * rowBytes), ((region.y + row) * frameWidth + region.x) * 4);
  }
}

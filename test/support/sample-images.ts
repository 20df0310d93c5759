// Each file in images/ is 16 × 16 pixels in four flat quarters, written by Pillow, tifffile, Blender or Basis Universal.
import { readFileSync } from "node:fs";

export const sampleImage = (name: string): Buffer => readFileSync(new URL(`images/${name}`, import.meta.url));

/** The four numbers in the middle of each quarter, in reading order. */
export const quartersIn = (samples: Uint8Array | Uint16Array): number[][] =>
  [68, 76, 196, 204].map((pixel) => [...samples.subarray(pixel * 4, pixel * 4 + 4)]);

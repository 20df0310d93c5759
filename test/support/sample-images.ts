// Each file in images/ is 16 × 16 pixels in four flat quarters, written by Pillow, tifffile, Blender or Basis Universal.
import { readFileSync } from "node:fs";

export const sampleImage = (name: string): Buffer => readFileSync(new URL(`images/${name}`, import.meta.url));

/** The four numbers in the middle of each quarter, in reading order. */
export const quartersIn = (samples: Uint8Array | Uint16Array): number[][] =>
  [68, 76, 196, 204].map((pixel) => [...samples.subarray(pixel * 4, pixel * 4 + 4)]);

const PANELS = [
  "etc1s.ktx2",
  "uastc-zstd.ktx2",
  "rle-alpha.tga",
  "palette.bmp",
  "lzw-alpha.tif",
  "deep-planar.tif",
  "dwaa.exr",
];

/** A row of panels, each with a texture of another kind. */
export function texturedPanels(): Record<string, string | Buffer> {
  const panel = (name: string, x: number): string =>
    `v ${x} 0 0\nv ${x + 1} 0 0\nv ${x + 1} 4 0\nv ${x} 4 0\nusemtl ${name}\nf -4/1 -3/2 -2/3 -1/4\n`;
  return {
    "panels.obj": `mtllib panels.mtl\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n${PANELS.map(panel).join("")}`,
    "panels.mtl": PANELS.map((name) => `newmtl ${name}\nmap_Kd ${name}\n`).join(""),
    ...Object.fromEntries(PANELS.map((name) => [name, sampleImage(name)])),
  };
}

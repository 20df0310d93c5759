import type { DecodedImage } from "../scene/images/index.ts";

/** `quality` is from 0 to 100. Needs Node, because jpeg-js returns a Buffer. */
export async function encodeJpeg({ width, height, rgba }: DecodedImage, quality: number): Promise<Uint8Array> {
  // jpeg-js takes 0 for "not given".
  return (await import("jpeg-js")).encode({ width, height, data: rgba }, Math.max(1, quality)).data;
}

import { overBlack, type Frame } from "./frames.ts";

const opaque = ({ rgba, isTransparent }: Frame): Uint8Array => (isTransparent ? overBlack(rgba) : rgba);

/** `quality` is from 0 to 100. Needs Node, because jpeg-js returns a Buffer. */
export async function encodeJpeg(frame: Frame, quality: number): Promise<Uint8Array> {
  const { width, height } = frame;
  // jpeg-js takes 0 for "not given".
  return (await import("jpeg-js")).encode({ width, height, data: opaque(frame) }, Math.max(1, quality)).data;
}

export async function encodeJpegInPage(frame: Frame, quality: number): Promise<Uint8Array> {
  const canvas = new OffscreenCanvas(frame.width, frame.height);
  canvas.getContext("2d")!.putImageData(new ImageData(new Uint8ClampedArray(opaque(frame)), frame.width), 0, 0);
  const file = await canvas.convertToBlob({ type: "image/jpeg", quality: quality / 100 });
  return new Uint8Array(await file.arrayBuffer());
}

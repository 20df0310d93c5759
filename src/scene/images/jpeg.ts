import { viewOf, type DecodedImage, type ImageSize } from "./image.ts";

const FILL = 0xff;
/** Baseline, extended and progressive. */
const FRAME_MARKERS = [0xc0, 0xc1, 0xc2];
const SCAN_MARKER = 0xda;
/** jpeg-js keeps every coefficient, then every sample, then the pixels. */
const WORKING_BYTES_PER_PIXEL = 32;

function size(bytes: Uint8Array): ImageSize {
  const view = viewOf(bytes);
  for (let at = 2; view.getUint8(at + 1) !== SCAN_MARKER;) {
    const marker = bytes[at + 1];
    if (FRAME_MARKERS.includes(marker)) return { width: view.getUint16(at + 7), height: view.getUint16(at + 5) };
    at += marker === FILL ? 1 : 2 + view.getUint16(at + 2);
  }
  throw new Error("it is neither baseline nor progressive");
}

async function decode(bytes: Uint8Array): Promise<DecodedImage> {
  const declared = size(bytes);
  const megapixels = Math.ceil((declared.width * declared.height) / 1e6);
  const { width, height, data } = (await import("jpeg-js")).decode(bytes, {
    useTArray: true,
    maxResolutionInMP: megapixels,
    maxMemoryUsageInMB: megapixels * WORKING_BYTES_PER_PIXEL + 16,
  });
  return { width, height, rgba: data };
}

export const jpeg = { name: "JPEG", signatures: ["\xff\xd8\xff"], size, decode };

import type { DecodedPng } from "fast-png";
import { viewOf, type DecodedImage, type ImageSize } from "./image.ts";

const HEADER_OFFSETS = { width: 16, height: 20, depth: 24, interlace: 28 };

function size(bytes: Uint8Array): ImageSize {
  const view = viewOf(bytes);
  return { width: view.getUint32(HEADER_OFFSETS.width), height: view.getUint32(HEADER_OFFSETS.height) };
}

/** One number a sample. Samples of under a byte come packed, with each row starting on a new byte. */
function unpackedSamples({ data, depth, width, height }: DecodedPng): ArrayLike<number> {
  if (depth >= 8) return data;
  const rowBytes = Math.ceil((width * depth) / 8);
  return new Uint8Array(width * height).map((_, pixel) => {
    const bit = (pixel % width) * depth;
    return (data[Math.floor(pixel / width) * rowBytes + (bit >> 3)] >> (8 - depth - (bit & 7))) & ((1 << depth) - 1);
  });
}

function fromPalette(indices: ArrayLike<number>, palette: number[][]): Uint8Array {
  const rgba = new Uint8Array(indices.length * 4).fill(255);
  for (let pixel = 0; pixel < indices.length; pixel++) {
    if (indices[pixel] >= palette.length) throw new Error("a pixel names a colour that the palette lacks");
    rgba.set(palette[indices[pixel]], pixel * 4);
  }
  return rgba;
}

function fromChannels(samples: ArrayLike<number>, { channels, depth }: DecodedPng): Uint8Array {
  const toByte = 255 / ((1 << depth) - 1);
  const colorStep = channels < 3 ? 0 : 1;
  const hasAlpha = channels % 2 === 0;
  const rgba = new Uint8Array((samples.length / channels) * 4);
  for (let from = 0, to = 0; to < rgba.length; from += channels, to += 4) {
    rgba[to] = samples[from] * toByte + 0.5;
    rgba[to + 1] = samples[from + colorStep] * toByte + 0.5;
    rgba[to + 2] = samples[from + 2 * colorStep] * toByte + 0.5;
    rgba[to + 3] = hasAlpha ? samples[from + channels - 1] * toByte + 0.5 : 255;
  }
  return rgba;
}

async function decode(bytes: Uint8Array): Promise<DecodedImage> {
  // fast-png would scramble these without complaint.
  if (bytes[HEADER_OFFSETS.interlace] !== 0 && bytes[HEADER_OFFSETS.depth] < 8) {
    throw new Error("it is interlaced at under 8 bits a pixel; save it without interlacing");
  }
  const image = (await import("fast-png")).decode(bytes, { checkCrc: true });
  const samples = unpackedSamples(image);
  const { width, height, channels, palette } = image;
  return {
    width,
    height,
    rgba: palette && channels === 1 ? fromPalette(samples, palette) : fromChannels(samples, image),
  };
}

export const png = { name: "PNG", signatures: ["\x89PNG"], size, decode };

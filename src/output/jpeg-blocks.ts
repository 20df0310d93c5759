// JPEG's lossy half: colours to YCbCr, the cosine transform of each block of 8 × 8, and rounding.
import { opaqueOf, range, type Frame } from "./frames.ts";

export const BLOCK = 64;
export const COMPONENTS = 3;

/** The standard's example tables (ITU-T T.81, annex K), row by row. */
const LUMA_STEPS = [
  [16, 11, 10, 16, 24, 40, 51, 61],
  [12, 12, 14, 19, 26, 58, 60, 55],
  [14, 13, 16, 24, 40, 57, 69, 56],
  [14, 17, 22, 29, 51, 87, 80, 62],
  [18, 22, 37, 56, 68, 109, 103, 77],
  [24, 35, 55, 64, 81, 104, 113, 92],
  [49, 64, 78, 87, 103, 121, 120, 101],
  [72, 92, 95, 98, 112, 100, 103, 99],
];
const CHROMA_STEPS = [
  [17, 18, 24, 47],
  [18, 21, 26, 66],
  [24, 26, 56],
  [47, 66],
];
const OTHER_CHROMA_STEPS = 99;

const diagonalOf = (place: number): number => (place >> 3) + (place & 7);
/** A block's places in the order that they are stored. */
const ZIGZAG = Uint8Array.from(range(0, BLOCK)).sort(
  (a, b) => diagonalOf(a) - diagonalOf(b) || (diagonalOf(a) % 2 ? a - b : b - a),
);

/** For luma and for chroma, in stored order. `quality` means what it does to libjpeg. */
export function stepsFor(quality: number): Uint8Array[] {
  const percent = quality < 50 ? Math.floor(5000 / Math.max(1, quality)) : 200 - 2 * quality;
  return [LUMA_STEPS, CHROMA_STEPS].map((rows) =>
    ZIGZAG.map((place) => {
      const step = rows.at(place >> 3)?.at(place & 7) ?? OTHER_CHROMA_STEPS;
      return Math.max(1, Math.min(255, Math.round((step * percent) / 100)));
    }),
  );
}

const cosOf = (sixteenths: number): number => Math.cos((sixteenths * Math.PI) / 16);
const [COS_2, COS_4, COS_6] = [2, 4, 6].map(cosOf);
/** By how much `transform` overstates each frequency. */
const gainOf = (frequency: number): number => (frequency === 0 ? Math.sqrt(8) : 4 * cosOf(frequency));

/** Arai, Agui and Nakajima's transform of eight samples, in place. */
function transform(samples: Float64Array, at: number, stride: number): void {
  const sum0 = samples[at] + samples[at + 7 * stride];
  const sum1 = samples[at + stride] + samples[at + 6 * stride];
  const sum2 = samples[at + 2 * stride] + samples[at + 5 * stride];
  const sum3 = samples[at + 3 * stride] + samples[at + 4 * stride];
  const gap0 = samples[at] - samples[at + 7 * stride];
  const gap1 = samples[at + stride] - samples[at + 6 * stride];
  const gap2 = samples[at + 2 * stride] - samples[at + 5 * stride];
  const gap3 = samples[at + 3 * stride] - samples[at + 4 * stride];
  const even = (sum1 - sum2 + sum0 - sum3) * COS_4;
  samples[at] = sum0 + sum3 + sum1 + sum2;
  samples[at + 4 * stride] = sum0 + sum3 - sum1 - sum2;
  samples[at + 2 * stride] = sum0 - sum3 + even;
  samples[at + 6 * stride] = sum0 - sum3 - even;
  const middle = (gap2 + gap1) * COS_4;
  const low = (gap1 + gap0) * COS_2 + (gap3 + gap2) * COS_6;
  const high = (gap3 + gap2) * COS_2 - (gap1 + gap0) * COS_6;
  samples[at + stride] = gap0 + middle + low;
  samples[at + 7 * stride] = gap0 + middle - low;
  samples[at + 5 * stride] = gap0 - middle + high;
  samples[at + 3 * stride] = gap0 - middle - high;
}

/** Reads a block of each component, centred on 0. Beyond the picture, its edge repeats. */
function readBlocks({ width, height, rgba }: Frame, left: number, top: number, samples: Float64Array): void {
  for (let place = 0; place < BLOCK; place++) {
    const at = 4 * (Math.min(top + (place >> 3), height - 1) * width + Math.min(left + (place & 7), width - 1));
    const luma = 0.299 * rgba[at] + 0.587 * rgba[at + 1] + 0.114 * rgba[at + 2];
    samples[place] = luma - 128;
    samples[BLOCK + place] = (rgba[at + 2] - luma) * (1 / 1.772);
    samples[2 * BLOCK + place] = (rgba[at] - luma) * (1 / 1.402);
  }
}

/** Adding this to a number leaves it rounded in its low 32 bits, with no branch. */
const ROUNDER = 1.5 * 2 ** 52;

function quantise(samples: Float64Array, start: number, factors: Float64Array, levels: Int32Array): void {
  for (let line = 0; line < 8; line++) transform(samples, start + 8 * line, 1);
  for (let line = 0; line < 8; line++) transform(samples, start + line, 8);
  for (let at = 0; at < BLOCK; at++) levels[at] = samples[start + ZIGZAG[at]] * factors[at] + ROUNDER - ROUNDER;
}

/** Gives each block's levels in stored order, and always in the same array. */
export function forEachBlock(
  frame: Frame,
  steps: Uint8Array[],
  listener: { addBlock(levels: Int32Array, component: number): void },
): void {
  const opaque = { ...frame, rgba: opaqueOf(frame) };
  const factors = steps.map((table) =>
    Float64Array.from(ZIGZAG, (place, at) => 1 / (table[at] * gainOf(place >> 3) * gainOf(place & 7))),
  );
  const [samples, levels] = [new Float64Array(COMPONENTS * BLOCK), new Int32Array(BLOCK)];
  for (let top = 0; top < frame.height; top += 8) {
    for (let left = 0; left < frame.width; left += 8) {
      readBlocks(opaque, left, top, samples);
      for (let component = 0; component < COMPONENTS; component++) {
        quantise(samples, component * BLOCK, factors[Math.min(1, component)], levels);
        listener.addBlock(levels, component);
      }
    }
  }
}

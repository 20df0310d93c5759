/** In order, so that the brightest of several frames is their maximum. */
export const BRIGHTNESS = { black: 0, nearlyBlack: 1, lit: 2 } as const;

/** An eighth of full scale on a display, as a byte and as the bits of a half, which sort as its value does. */
const MAX_DARK_LEVEL = { bytes: 32, halves: 0x2360 };
const MAX_BRIGHT_FRACTION = 0.03;
/** Reading all of a dark frame takes as long as painting a flat one, so a large frame is sampled. The step is a prime. */
const SAMPLING = { minPixels: 100_000, step: 31 };

/** Reads one pixel in each `step`, and stops as soon as the frame is known to be lit. */
function classify(levels: Uint8Array | Uint16Array, darkLevel: number, step: number): number {
  let brightPixelsLeft = (MAX_BRIGHT_FRACTION * levels.length) / 4 / step;
  let allBits = 0;
  for (let at = 0; at < levels.length; at += 4 * step) {
    const bits = levels[at] | levels[at + 1] | levels[at + 2];
    if (bits === 0) continue;
    allBits |= bits;
    const isBright = Math.max(levels[at], levels[at + 1], levels[at + 2]) > darkLevel;
    if (isBright && --brightPixelsLeft < 0) return BRIGHTNESS.lit;
  }
  return allBits === 0 ? BRIGHTNESS.black : BRIGHTNESS.nearlyBlack;
}

/** Classifies an RGBA frame. It is black only if every pixel is. */
export function brightnessOf(rgba: Uint8Array, format: "bytes" | "halves" = "bytes"): number {
  const levels = format === "bytes" ? rgba : new Uint16Array(rgba.buffer, rgba.byteOffset, rgba.length / 2);
  const step = levels.length / 4 < SAMPLING.minPixels ? 1 : SAMPLING.step;
  const sampled = classify(levels, MAX_DARK_LEVEL[format], step);
  return sampled === BRIGHTNESS.black && step > 1 ? classify(levels, MAX_DARK_LEVEL[format], 1) : sampled;
}

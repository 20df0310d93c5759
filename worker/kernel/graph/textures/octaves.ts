import { add, clamp, eq, ge, loop, min, mul, or, sub, variable, zeroIfNaN } from "../../../lanes/index.ts";
import type { Float, Mask } from "../../../lanes/index.ts";

const MAX_DETAIL = 15;

export interface Spectrum {
  /** The number of octaves after the first. */
  detail: Float;
  /** The ratios of each octave's amplitude and frequency to those of the one before. */
  roughness: Float;
  lacunarity: Float;
}

export interface Octave {
  index: Float;
  frequency: Float;
  amplitude: Float;
  /** It is 1, except in the last octave of a detail that is not whole. */
  share: Float;
}

/** Each ray runs only its own octaves. `body` may return a mask of the rays that need no more. */
export function eachOctave({ detail, roughness, lacunarity }: Spectrum, body: (octave: Octave) => Mask | void): void {
  const last = clamp(zeroIfNaN(detail), 0, MAX_DETAIL);
  const state = variable({ index: 0, frequency: 1, amplitude: 1 });
  loop((exitIf) => {
    const { index, frequency, amplitude } = state.value;
    const isDone = body({ index, frequency, amplitude, share: min(1, add(sub(last, index), 1)) }) ?? false;
    exitIf(or(isDone, ge(index, last), eq(roughness, 0)));
    state.value = {
      index: add(index, 1),
      frequency: mul(frequency, lacunarity),
      amplitude: mul(amplitude, roughness),
    };
  });
}

// Sums of octaves of noise (Musgrave, in Texturing and Modeling, 2002, chapter 16).
import { abs, add, div, eq, floor, fract, le, min, mix, mul, saturate, square, sub } from "../../../lanes/index.ts";
import { variable, when, type Float, type Mask } from "../../../lanes/index.ts";
import { eachOctave, type Octave, type Spectrum } from "./octaves.ts";
import { perlin, perlinOfFour } from "./perlin.ts";
import { times, type Point } from "./points.ts";
import { procedureFor } from "./variants.ts";

export interface FractalInputs extends Spectrum {
  offset: Float;
  gain: Float;
}

/** `carry` is whatever else a fractal hands from one octave to the next. */
interface Sum {
  value: Float;
  carry: Float;
}

interface Fractal {
  start: Sum;
  next(sum: Sum, noise: Float, amplitude: Float, inputs: FractalInputs): Sum;
  result?(sum: Sum): Float;
  isDone?(sum: Sum): Mask;
  hasWholeOctaves?: boolean;
}

/** It carries the sum of the amplitudes. */
const fbm: Fractal = {
  start: { value: 0, carry: 0 },
  next: ({ value, carry }, noise, amplitude) => ({
    value: add(value, mul(noise, amplitude)),
    carry: add(carry, amplitude),
  }),
};

const FRACTALS = {
  fbm,
  "normalized-fbm": { ...fbm, result: ({ value, carry }) => add(div(mul(value, 0.5), carry), 0.5) },
  multifractal: {
    start: { value: 1, carry: 0 },
    next: ({ value }, noise, amplitude) => ({ value: mul(value, add(mul(noise, amplitude), 1)), carry: 0 }),
  },
  // These three carry the weight of the next octave.
  "hetero-terrain": {
    start: { value: 0, carry: 1 },
    next({ value, carry }, noise, amplitude, { offset }) {
      const height = add(value, mul(add(noise, offset), amplitude, carry));
      return { value: height, carry: height };
    },
  },
  "hybrid-multifractal": {
    start: { value: 0, carry: 1 },
    next({ value, carry }, noise, amplitude, { offset, gain }) {
      const signal = mul(add(noise, offset), amplitude, carry);
      return { value: add(value, signal), carry: min(1, mul(signal, gain)) };
    },
    isDone: ({ carry }) => le(carry, 0.001),
  },
  "ridged-multifractal": {
    start: { value: 0, carry: 1 },
    next({ value, carry }, noise, amplitude, { offset, gain }) {
      const signal = mul(square(sub(offset, abs(noise))), carry);
      return { value: add(value, mul(signal, amplitude)), carry: saturate(mul(signal, gain)) };
    },
    hasWholeOctaves: true,
  },
} satisfies Record<string, Fractal>;

export type FractalType = keyof typeof FRACTALS;

/** With less detail than this, too much of a quad of octaves would go unused. */
const MIN_DETAIL_IN_QUADS = 5;

/** Gives each octave's noise in turn, and computes it four octaves at a time. */
function noiseInQuads(point: Point, lacunarity: Float): (octave: Octave) => Float {
  const queue = variable([0, 0, 0, 0]);
  return ({ index, frequency }) => {
    when(eq(fract(mul(index, 1 / 4)), 0), () => {
      const frequencies = [frequency];
      while (frequencies.length < 4) frequencies.push(mul(frequencies.at(-1)!, lacunarity));
      queue.value = perlinOfFour(point, frequencies);
    });
    const [first, ...later] = queue.value;
    queue.value = [...later, 0];
    return first;
  };
}

type Variant = { type: FractalType; dimensions: number; isInQuads: boolean };

const sumOf = procedureFor(({ type, isInQuads }: Variant, inputs: FractalInputs & { point: Point }): Float => {
  const fractal: Fractal = FRACTALS[type];
  const sum = variable(fractal.start);
  const result = variable(0);
  const detail = fractal.hasWholeOctaves ? floor(inputs.detail) : inputs.detail;
  const noiseOf = isInQuads
    ? noiseInQuads(inputs.point, inputs.lacunarity)
    : ({ frequency }: Octave): Float => perlin(times(inputs.point, frequency));
  eachOctave({ ...inputs, detail }, (octave) => {
    const next = fractal.next(sum.value, noiseOf(octave), octave.amplitude, inputs);
    sum.value = next;
    result.value = mix(result.value, fractal.result?.(next) ?? next.value, octave.share);
    return fractal.isDone?.(next);
  });
  return result.value;
});

export function fractalNoise(type: FractalType, point: Point, inputs: FractalInputs): Float {
  const isInQuads = typeof inputs.detail !== "number" || inputs.detail >= MIN_DETAIL_IN_QUADS;
  return sumOf({ type, dimensions: point.length, isInQuads }, { ...inputs, point });
}

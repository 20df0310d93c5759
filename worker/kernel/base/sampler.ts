import type { Float, Uint } from "../../lanes/index.ts";

export type Pair = readonly [Float, Float];

/** The eight dimensions of one path vertex, each uniform in [0, 1). Each group of four is stratified over a pixel. */
export interface VertexSamples {
  /** At the camera, this is the position in the pixel. */
  bsdf: Pair;
  lobe: Float;
  roulette: Float;

  /** At the camera, this is the position on the lens. */
  lightPoint: Pair;
  light: Float;
  lightTriangle: Float;
}

/** Each use at a vertex has a set of dimensions of its own. This is added to the vertex's number to get it. */
export const SET_OFFSETS = { surface: 0, volume: 4099, segment: 8201, subsurface: 12_301 } as const;

export type SampleSets = (use: keyof typeof SET_OFFSETS) => VertexSamples;

/** A sampler has no state, so that any machine can trace any sample of any pixel and get the same result. */
export interface Sampler {
  pixelSeed(x: Float, y: Float): Uint;
  /** `vertex` is 0 at the camera. Each number gives dimensions that are independent of every other's. */
  samples(pixelSeed: Uint, sampleIndex: Float, vertex: Float): VertexSamples;
}

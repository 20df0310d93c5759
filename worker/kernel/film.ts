// Which pixels a run of the kernel traces, and how their light becomes bytes.
import type { Settings } from "../../src/scene/index.ts";
import {
  add,
  clamp,
  floor,
  gt,
  loadFloat,
  min,
  mul,
  polynomial,
  select,
  sqrt,
  storeFloat,
  storeUint,
  sub,
  uint,
} from "../lanes/index.ts";
import type { Buffer, Float, Vec3 } from "../lanes/index.ts";

/** Pixels counted from the top left of the frame. */
export interface Region {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A run of pixels in a region, counted row by row, that `invocations` share: each takes every such pixel. */
export interface Batch {
  region: Region;
  first: number;
  count: number;
  invocations: number;
}

/** `bytes`: one RGBA word a pixel. `light`: three floats, before the transfer curve. */
export type FilmFormat = "bytes" | "light";

export const MOST_BATCH_PIXELS = 16_384;

const BATCH_FIELDS = ["left", "top", "width", "perWidth", "skipped", "count", "invocations"] as const;

/** 255 · sRGB + ½ as a polynomial in the fourth root of the light: a minimax fit, good to 0.01. */
const SRGB_FIT = [-15.97551, 50.01208, 286.28879, -85.55645, 20.7398];

/** Each takes light from 0 to 1 to a number whose whole part is the byte. */
const TRANSFER_CURVES: Record<Settings["transfer"], (light: Float) => Float> = {
  linear: (light) => mul(light, 255),
  gamma2: (light) => min(255, mul(sqrt(light), 256)),
  srgb: (light) =>
    select(gt(light, 0.0031308), polynomial(sqrt(sqrt(light)), SRGB_FIT), add(mul(light, 12.92 * 255), 0.5)),
};

export class Film {
  readonly batch: Buffer = { space: "read", name: "batch", words: BATCH_FIELDS.length };
  readonly pixels: Buffer;

  constructor(
    private readonly settings: Settings,
    private readonly format: FilmFormat,
  ) {
    this.pixels = { space: "write", name: "pixels", words: MOST_BATCH_PIXELS * (format === "bytes" ? 1 : 3) };
  }

  /** The contents of the `batch` buffer. */
  static describe({ region: { x, y, width }, first, count, invocations }: Batch): number[] {
    return [x, y + Math.floor(first / width), width, 1 / width, first % width, count, invocations];
  }

  field(name: (typeof BATCH_FIELDS)[number]): Float {
    return loadFloat(this.batch, BATCH_FIELDS.indexOf(name));
  }

  /** The column and row in the frame of a pixel of the batch. */
  locate(pixel: Float): readonly [Float, Float] {
    const place = add(pixel, this.field("skipped"));
    const row = floor(mul(add(place, 0.5), this.field("perWidth")));
    return [add(sub(place, mul(row, this.field("width"))), this.field("left")), add(row, this.field("top"))];
  }

  expose(pixel: Float, sumOfSamples: Vec3): void {
    const { samples, lift, transfer } = this.settings;
    const light = add(mul(sumOfSamples, 1 / samples), lift);
    const index = uint.fromFloat(pixel);
    if (this.format === "light") {
      return light.forEach((part, channel) => storeFloat(this.pixels, uint.mul(index, 3), part, channel));
    }
    const [red, green, blue] = clamp(light, 0, 1).map((part) => uint.fromFloat(TRANSFER_CURVES[transfer](part)));
    storeUint(this.pixels, index, uint.or(red, uint.shiftLeft(green, 8), uint.shiftLeft(blue, 16), 0xff00_0000));
  }
}

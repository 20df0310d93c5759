import type { Settings } from "../../src/scene/index.ts";
import type { Float, Uint } from "../lanes/index.ts";
import { DENOISER_REACH } from "./apron.ts";
import { denoise } from "./denoise.ts";
import { develop, type PixelFormat } from "./develop.ts";
import type { Filter, Layer } from "./filter.ts";
import { meansOf } from "./means.ts";

/** Adds all the passes from sums to a pixel's words. The last one keeps what `deliver` makes of those. */
export function recordChain<Kept>(
  filter: Filter,
  sums: Layer<readonly Float[]>,
  { settings, format }: { settings: Settings; format: PixelFormat },
  deliver: (words: Uint[], index: Uint) => Kept,
): Layer<Kept> {
  const denoised = denoise(filter, sums);
  const kept = filter.pass((read, index) =>
    deliver(develop(read(denoised), meansOf(read(sums)).coverage, settings, format), index),
  );
  if (filter.margins().get(sums)! > DENOISER_REACH) throw new Error("The denoiser reads beyond its apron");
  return kept;
}

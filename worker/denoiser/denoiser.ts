import { AOVS, MATTE } from "../kernel/film/aovs.ts";
import { eq, mul, select, sub, ZERO, type Float, type Uint } from "../lanes/index.ts";
import { aovMeans } from "../post/means.ts";
import { encodePixel, type KernelSettings, type PixelFormat } from "../post/pixel-format.ts";
import type { Patch, Region, Size } from "../regions.ts";
import { denoise } from "./atrous.ts";
import type { Filter, Layer } from "./filter.ts";
import { DENOISER_HALO } from "./halo.ts";

/** The AOVs of a region and its halo. A denoiser takes them in whichever place it runs. */
export interface AovSource {
  /** The region with its halo. */
  readonly region: Region;
  /** In the host's memory. */
  read(): Promise<Patch>;
  /** Leaves them on the film, and keeps other work off it until `submit` has returned. */
  onFilm(submit: () => Promise<void>): Promise<void>;
}

/** Turns AOVs into finished pixels. Each back end has one, and all run the passes of `recordPipeline`. */
export interface Denoiser {
  /** The largest region that one call may ask for. */
  readonly maxSize: Size;
  /** The words of each pixel, row by row from the top. */
  denoise(aovs: AovSource, region: Region): Promise<Uint32Array<ArrayBuffer>>;
}

/** Adds all the passes from AOVs to a pixel's words. The last one stores what `deliver` returns. */
export function recordPipeline<Kept>(
  filter: Filter,
  aovs: Layer<readonly Float[]>,
  { settings, format }: { settings: KernelSettings; format: PixelFormat },
  deliver: (words: Uint[], index: Uint) => Kept,
): Layer<Kept> {
  const denoised = denoise(filter, aovs);
  const kept = filter.pass((read, index) => {
    const light = read(denoised);
    const isMatte = settings.transparent && eq(read(aovs)[AOVS.coverage], MATTE.coverage);
    const coverage = select(isMatte, sub(1, mul(light[0], 1 / MATTE.albedo)), aovMeans(read(aovs)).coverage);
    return deliver(encodePixel(select(isMatte, ZERO, light), coverage, settings, format), index);
  });
  if (filter.margins().get(aovs)! > DENOISER_HALO) throw new Error("The denoiser reads beyond its halo");
  return kept;
}

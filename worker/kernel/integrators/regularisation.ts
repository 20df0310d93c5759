// Path regularisation (Kaplanyan and Dachsbacher 2013): glossy lobes widen after a rough bounce, which tames caustics.
import type { Settings } from "../../../src/scene/schema/document.ts";
import { div, max, min, mul, sqrt, sub, type Float } from "../../lanes/index.ts";

const MAX_ALPHA = 0.25;
/** In a perfect mirror, a delta light would be an infinitely bright speck that samples find only by luck. */
const MIN_ALPHA_FOR_DELTA_LIGHTS = 0.004;

/** About the GGX alpha of a lobe that gives a sample this pdf. */
export const alphaOfPdf = (pdf: Float): Float => sqrt(div(1 / (16 * Math.PI), pdf));

export interface Regularisation {
  isOn: boolean;
  /** The least GGX alpha of every lobe after a bounce with this pdf. */
  alphaAfter(pdf: Float): Float;
  /** The least alpha with which a delta light is seen. */
  deltaLightAlpha: number;
}

/** Without `filterGlossy`, a render is regularised only if it is clamped. */
export function regularisationOf({ clamp, filterGlossy }: Pick<Settings, "clamp" | "filterGlossy">): Regularisation {
  if (filterGlossy === undefined) {
    return {
      isOn: clamp !== null,
      alphaAfter: (pdf) => min(MAX_ALPHA, alphaOfPdf(pdf)),
      deltaLightAlpha: MIN_ALPHA_FOR_DELTA_LIGHTS,
    };
  }
  return {
    isOn: filterGlossy > 0,
    alphaAfter: (pdf) => mul(sqrt(max(0, sub(1, div(pdf, filterGlossy)))), 0.5),
    deltaLightAlpha: 0,
  };
}

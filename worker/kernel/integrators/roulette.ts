// Russian roulette. It adds no bias by itself, but it brightens the paths that survive, and a clamp then takes more of
// them. So a path keeps its `boost`: how much brighter Cycles' roulette would have left it, which "mean" clamps go by.
import { clamp, div, exp2, gt, lt, maxComponent, min, mul, select, sqrt } from "../../lanes/index.ts";
import type { Float, Vec3 } from "../../lanes/index.ts";
import type { KernelSettings } from "../../post/pixel-format.ts";
import type { Path } from "./path-record.ts";

/** Russian roulette starts after this many bounces. */
const MIN_BOUNCES = 1;
/** It may end a path whose throughput is below this. Under an unsampled sky, the next ray brings all the light. */
const THRESHOLD = { usual: 0.5, underUnsampledSky: 0.2 };

/** The probability that a path goes on from the hit after `depth` bounces, with its new throughput. */
export function survivalOf(throughput: Vec3, depth: Float, isSkyUnsampled: boolean): Float {
  const threshold = THRESHOLD[isSkyUnsampled ? "underUnsampledSky" : "usual"];
  return min(1, mul(maxComponent(throughput), select(lt(depth, MIN_BOUNCES), 1e9, 1 / threshold)));
}

/** The probability that a shadow ray is traced, given the most light that it could bring. */
export const shadowSurvivalOf = (brightness: Float, { lightThreshold, exposure }: KernelSettings): Float =>
  lightThreshold ? min(1, mul(brightness, div(exp2(exposure), lightThreshold))) : 1;

/** Cycles plays on arriving at a hit, once its emission is counted, with the square root of the throughput. */
export function boostToScatter({ throughput, boost, state }: Path): Float {
  const pSurvive = sqrt(clamp(mul(maxComponent(throughput), boost), 1e-20, 1));
  return select(gt(state.depth, MIN_BOUNCES), div(boost, pSurvive), boost);
}

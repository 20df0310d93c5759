// Decides when adaptive sampling can stop. It looks at one pixel alone, so that no tiling can change the answer.
import { shutterSweeps } from "../../../src/scene/pose.ts";
import { add, and, div, eq, exp2, fract, ge, gt, le, lt, max, mul, or, power, select } from "../../lanes/index.ts";
import { square, sub } from "../../lanes/index.ts";
import type { Float, Mask, Vec3 } from "../../lanes/index.ts";
import type { KernelSettings } from "../../post/pixel-format.ts";

/** Convergence is tested after each such run of samples, over which they are well stratified. */
const SAMPLES_BETWEEN_TESTS = 16;
/** Rare paths and thin objects can hide from a few samples, so a pixel always gets this fraction of its budget. */
const MIN_SAMPLE_FRACTION = 1 / 4;
/** A surface that is lit by rare paths looks free of noise, and too dark, until a sample finds one. */
const MIN_SAMPLES_ON_SURFACES = 256;
/** In the square root of radiance, which is about how a display shows it. This is half a step of a byte. */
const MAX_ERROR = 0.002;
/**
 * Cycles stops at an error of five times its threshold, but only where a pixel's neighbours have stopped too. That
 * leaves about this standard error.
 */
const ERROR_PER_THRESHOLD = 2.5;

/** Sums over `count` samples. `totalSquares` is of red + green + blue. */
type Sums = Record<"count" | "totalSquares" | "background", Float> & { light: Vec3 };

/** Whether the noise is faint enough, and the fewest samples that may be believed. */
type Verdict = [isSmooth: Mask, minSamples: Float];

/** The variance of the mean of red + green + blue, times count³. */
const varianceOf = ({ light, totalSquares, count }: Sums): Float =>
  sub(mul(totalSquares, count), square(add(...light)));

const isAllBackground = ({ background, count }: Sums): Mask => gt(background, sub(count, 0.5));

function byVisibleNoise({ samples, exposure }: KernelSettings, sums: Sums): Verdict {
  const gain = exp2(exposure);
  // The squared error of √(mean / 3) is Var(mean) / (12 mean).
  const flooredTotal = max(add(...sums.light), div(mul(sums.count, 0.003), gain));
  const maxVariance = mul(flooredTotal, square(sums.count), div(12 * MAX_ERROR * MAX_ERROR, gain));
  const minSamples = max(samples * MIN_SAMPLE_FRACTION, select(isAllBackground(sums), 0, MIN_SAMPLES_ON_SURFACES));
  return [lt(varianceOf(sums), maxVariance), minSamples];
}

/** The error is relative to the light where that is above 1, and to its square root below (Dammertz et al. 2010). */
function byThreshold({ minSamples }: KernelSettings, sums: Sums, threshold: number): Verdict {
  const total = add(...sums.light);
  const maxVariance = mul(total, max(total, sums.count), sums.count, square(threshold * ERROR_PER_THRESHOLD));
  // With no neighbour to tell it of rare paths, a pixel on a surface takes twice the minimum that Cycles would choose.
  const automatic = mul(div(16, power(threshold, 0.3)), select(isAllBackground(sums), 1, 2));
  return [le(varianceOf(sums), maxVariance), minSamples ?? automatic];
}

function isTimeToTest(settings: KernelSettings, count: Float): Mask {
  if (settings.shutter === 0) return eq(fract(mul(count, 1 / SAMPLES_BETWEEN_TESTS)), 0);
  const earlyEnds = shutterSweeps(settings).slice(0, -1);
  return earlyEnds.reduce<Mask>((isEnd, end) => or(isEnd, eq(count, end)), false);
}

export function hasConverged(settings: KernelSettings, sums: Sums): Mask {
  const { adaptive, samples, transparent, noiseThreshold } = settings;
  if (!adaptive || samples <= SAMPLES_BETWEEN_TESTS) return false;
  const { count, background } = sums;
  const [isSmooth, minSamples] = noiseThreshold
    ? byThreshold(settings, sums, noiseThreshold)
    : byVisibleNoise(settings, sums);
  const isDue = and(isTimeToTest(settings, count), ge(count, minSamples));
  const isAlphaSettled = !transparent || lt(mul(background, sub(count, background)), 0.5);
  return and(isDue, isSmooth, isAlphaSettled);
}

// Phase functions. An angle is measured from the ray's own direction, so a positive anisotropy scatters forward.
import { abs, add, choose, clamp, div, exp2, gt, log, lt, max, mul, neg, not, power } from "../../lanes/index.ts";
import { repeat, select, sqrt, square, sub, variable } from "../../lanes/index.ts";
import type { Float, Vec3 } from "../../lanes/index.ts";
import type { Evaluation } from "../base/bsdf.ts";
import type { Pair } from "../base/sampler.ts";
import type { Phase } from "../base/volume.ts";
import { fromLocalFrame, sampleCap } from "../samplers/warps.ts";

export type PhaseEvaluation = Record<keyof Evaluation, Float>;

const PER_SPHERE = 1 / (4 * Math.PI);
/** The least sin²(θ/2) is 2 to this power. Fournier and Forand's function has no bound at 0. */
const MIN_HAVERSINE_EXPONENT = -20;
const BISECTIONS = 14;

function henyeyGreenstein(anisotropy: Float, cos: Float): Float {
  const base = max(1e-7, add(square(sub(1, anisotropy)), mul(anisotropy, sub(1, cos), 2)));
  return anisotropy === 0 ? PER_SPHERE : div(mul(sub(1, square(anisotropy)), PER_SPHERE), mul(base, sqrt(base)));
}

/** It gives 1 − cos θ, in a form that holds at an anisotropy of 0 too. */
function sampleHenyeyGreenstein(anisotropy: Float, u: Float): Float {
  const divisor = add(sub(1, anisotropy), mul(anisotropy, u, 2));
  const drop = mul(square(sub(1, anisotropy)), sub(1, u), add(1, mul(anisotropy, u)), 2);
  return clamp(div(drop, square(divisor)), 0, 2);
}

/** Fournier and Forand (1994), with the correction of Fournier and Jonasz (1999). Both parts take sin²(θ/2). */
function fournierForand({ ior, backscatter }: Phase): Record<"pdf" | "cdf", (haversine: Float) => Float> {
  const deltaBack = div(4 / 3, square(sub(ior, 1)));
  // Each formula is 0 / 0 where δ is 1.
  const deltaAt = (haversine: Float): Float => {
    const delta = mul(deltaBack, haversine);
    return select(lt(abs(sub(delta, 1)), 0.02), 1.02, delta);
  };
  const slope = neg(div(log(add(1, mul(backscatter, sub(deltaAt(0.5), 1), 2))), log(deltaAt(0.5))));
  const correction = div(sub(power(deltaAt(1), neg(slope)), 1), sub(deltaAt(1), 1));
  return {
    pdf(haversine) {
      const delta = deltaAt(haversine);
      const powered = power(delta, slope);
      const sloped = mul(slope, sub(1, delta));
      const rest = div(mul(sub(mul(delta, sub(1, powered)), sloped), deltaBack), delta);
      const peak = div(add(sub(sloped, sub(1, powered)), rest), mul(square(sub(1, delta)), powered));
      const cos = sub(1, mul(haversine, 2));
      return max(0, mul(add(peak, mul(correction, sub(mul(square(cos), 3), 1), 0.25)), PER_SPHERE));
    },
    cdf(haversine) {
      const delta = deltaAt(haversine);
      const powered = power(delta, slope);
      const top = sub(sub(1, mul(powered, delta)), mul(sub(1, powered), div(delta, deltaBack)));
      const cos = sub(1, mul(haversine, 2));
      return add(div(top, mul(sub(1, delta), powered)), mul(correction, cos, sub(1, square(cos)), 0.125));
    },
  };
}

function sampleFournierForand(phase: Phase, u: Float): Float {
  const { cdf } = fournierForand(phase);
  const search = variable({ exponent: MIN_HAVERSINE_EXPONENT / 2, step: -MIN_HAVERSINE_EXPONENT / 4 });
  repeat(BISECTIONS, () => {
    const { exponent, step } = search.value;
    search.value = {
      exponent: add(exponent, select(lt(cdf(exp2(exponent)), u), step, neg(step))),
      step: mul(step, 0.5),
    };
  });
  return mul(exp2(search.value.exponent), 2);
}

/** Draine's function is sampled as Henyey and Greenstein's, which it exceeds by a factor of 3 at most. */
export function evaluatePhase(phase: Phase, cos: Float): PhaseEvaluation {
  const { anisotropy, alpha } = phase;
  const pdf = henyeyGreenstein(anisotropy, cos);
  const meanSquare = mul(add(1, mul(square(anisotropy), 2)), 1 / 3);
  const value = mul(pdf, div(add(1, mul(alpha, square(cos))), add(1, mul(alpha, meanSquare))));
  function ofParticles(): PhaseEvaluation {
    const density = fournierForand(phase).pdf(max(exp2(MIN_HAVERSINE_EXPONENT), mul(sub(1, cos), 0.5)));
    return { value: density, pdf: density };
  }
  return choose({ value, pdf }, [[gt(phase.ior, 0), ofParticles]]);
}

/** The direction in which a ray goes on. */
export function samplePhase(phase: Phase, direction: Vec3, [uAngle, uAround]: Pair): Vec3 {
  const isOfParticles = gt(phase.ior, 0);
  const drop = choose<Float>(0, [
    [isOfParticles, () => sampleFournierForand(phase, uAngle)],
    [not(isOfParticles), () => sampleHenyeyGreenstein(phase.anisotropy, uAngle)],
  ]);
  return fromLocalFrame(direction, sampleCap([1, uAround], drop));
}

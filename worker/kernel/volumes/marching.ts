// Ray marching, for media that vary in space. Each step takes one jittered sample, and treats its length as homogeneous.
// That has far less noise than null-collision tracking, and a bias that grows with the square of a step's optical depth.
import { add, and, choose, div, dot, ge, gt, le, loop, lt, max, maxComponent, min, mul } from "../../lanes/index.ts";
import { ONE, or, select, sub, variable, ZERO } from "../../lanes/index.ts";
import type { Float, Vec3 } from "../../lanes/index.ts";
import { CLEAR_SEGMENT, NO_SCATTER_POINT } from "../base/volume.ts";
import type { MediumSegment, ScatterPoint, SegmentQuery, SegmentSample } from "../base/volume.ts";
import { remapSample } from "../samplers/warps.ts";
import { meanFreeDepth, transmittanceOver } from "./homogeneous.ts";

/** The optical depth that a step aims for. */
export const STEP_DEPTH = 1;
/** Steps are at least this share of the way so far, and of what the media allow, so that every march ends. */
const MIN_STEP = { ofDistance: 1 / 512, ofAllowed: 1 / 16 };
/** Below this transmittance, Russian roulette may end a march. */
const FAINT = 0.2;

interface Step {
  from: Float;
  length: Float;
  /** Where its sample lies. */
  distance: Float;
  /** The transmittance up to its start. */
  before: Vec3;
}

/** `visit` returns the extinction at the step's sample. The result is the transmittance of the whole segment. */
function march(segment: MediumSegment, uJitter: Float, uRoulette: Float, visit: (step: Step) => Vec3): Vec3 {
  const state = variable({ from: 0, transmittance: ONE, density: 0, jitter: uJitter });
  const cutoff = mul(uRoulette, FAINT);
  const survivor = (transmittance: Vec3): Vec3 => mul(transmittance, max(1, div(FAINT, maxComponent(transmittance))));
  loop((exitIf) => {
    const { from, transmittance, density, jitter } = state.value;
    const allowed = segment.stepAt(from);
    // The last sample tells of what no step grid has: fog, a homogeneous medium, or detail that the survey missed.
    const wanted = max(mul(allowed, MIN_STEP.ofAllowed), min(allowed, div(2 * STEP_DEPTH, max(1e-20, density))));
    const rest = sub(segment.length, from);
    const length = min(rest, max(1e-6, wanted, mul(from, MIN_STEP.ofDistance)));
    const extinction = visit({
      from,
      length,
      distance: add(from, mul(length, jitter)),
      before: survivor(transmittance),
    });
    const after = mul(transmittance, transmittanceOver(extinction, length));
    // Mirroring the jitter at each step cancels the error of a steady gradient.
    state.value = {
      from: add(from, length),
      transmittance: after,
      density: maxComponent(extinction),
      jitter: sub(1, jitter),
    };
    exitIf(or(lt(sub(rest, length), 1e-7), le(maxComponent(after), cutoff)));
  });
  const { transmittance } = state.value;
  return select(gt(maxComponent(transmittance), cutoff), survivor(transmittance), ZERO);
}

export const marchedTransmittance = (segment: MediumSegment, uJitter: Float, uRoulette: Float): Vec3 =>
  march(segment, uJitter, uRoulette, ({ distance }) => segment.extinctionAt(distance));

/** One of the steps' samples becomes the drawn point, by reservoir sampling. */
export function sampleMarched(segment: MediumSegment, { throughput, askedDistance, u }: SegmentQuery): SegmentSample {
  const sums = variable({ emission: ZERO, scattered: ZERO, u: u.pick });
  const drawn = variable(CLEAR_SEGMENT.drawn);
  const askedTransmittance = variable(ZERO);
  const transmittance = march(segment, u.distance, u.roulette, ({ from, length, distance, before }) => {
    const { extinction, scattering, emission, phase } = segment.coefficientsAt(distance, u.phase);
    const depth = mul(before, meanFreeDepth(extinction, length, transmittanceOver(extinction, length)));
    const own = mul(scattering, depth);
    const earlier = sums.value;
    const scattered = add(earlier.scattered, own);
    const probability = div(dot(throughput, own), max(1e-30, dot(throughput, scattered)));
    drawn.setIf(lt(earlier.u, probability), { distance, phase, scattering: div(own, length) });
    sums.value = {
      emission: add(earlier.emission, mul(emission, depth)),
      scattered,
      u: remapSample(earlier.u, probability),
    };
    const holdsAsked = askedDistance !== 0 && and(ge(askedDistance, from), le(askedDistance, add(from, length)));
    askedTransmittance.setIf(holdsAsked, div(depth, length));
    return extinction;
  });
  function asked(): ScatterPoint {
    const { scattering, phase } = segment.coefficientsAt(askedDistance, u.phase);
    return { distance: askedDistance, phase, scattering: mul(scattering, askedTransmittance.value) };
  }
  const { emission, scattered } = sums.value;
  const isReached = askedDistance !== 0 && gt(maxComponent(askedTransmittance.value), 0);
  return {
    transmittance,
    emission,
    scattered,
    drawn: drawn.value,
    asked: choose(NO_SCATTER_POINT, [[isReached, asked]]),
  };
}

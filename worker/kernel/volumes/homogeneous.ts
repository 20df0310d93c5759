// Media that are the same all along a ray, for which everything has a closed form.
import { clamp, div, exp, log, lt, max, min, mul, neg, partwise, select, sub } from "../../lanes/index.ts";
import type { Float, Vec3 } from "../../lanes/index.ts";
import type { MediumSegment, ScatterPoint, SegmentQuery, SegmentSample } from "../base/volume.ts";
import { channelPicker } from "../samplers/warps.ts";

/** Below this optical depth, 1 − exp(−τ) loses its digits and a series takes over. */
const THIN = 0.01;
/** A ray that leaves the scene has no end, and would gather light without bound from fog that only emits. */
const MAX_DEPTH = 1e9;

/** The Beer–Lambert law. */
export const transmittanceOver = (extinction: Vec3, distance: Float): Vec3 =>
  partwise(exp)(neg(mul(extinction, distance)));

/** The integral of transmittance over a distance. It takes the transmittance at the end. */
export const meanFreeDepth = partwise((extinction, distance, transmittance) => {
  const opticalDepth = mul(extinction, distance);
  const thin = mul(min(distance, MAX_DEPTH), sub(1, mul(opticalDepth, 0.5)));
  return select(lt(opticalDepth, THIN), thin, div(sub(1, transmittance), extinction));
});

/** An exponential distribution that is cut off at `length`. */
function sampleDistance(extinction: Float, length: Float, transmittance: Float, u: Float): Float {
  const thick = div(neg(log(sub(1, mul(u, sub(1, transmittance))))), extinction);
  const opticalDepth = mul(extinction, length);
  const thin = mul(length, u, sub(1, mul(opticalDepth, sub(1, u), 0.5)));
  return clamp(select(lt(opticalDepth, THIN), thin, thick), 0, length);
}

export function sampleHomogeneous(
  segment: MediumSegment,
  { throughput, askedDistance, u }: SegmentQuery,
): SegmentSample {
  const { length } = segment;
  const { extinction, scattering, emission, phase } = segment.coefficientsAt(0, u.phase);
  const transmittance = transmittanceOver(extinction, length);
  const depth = meanFreeDepth(extinction, length, transmittance);
  const scattered = mul(scattering, depth);
  const channelOf = channelPicker(max(0, mul(throughput, scattered)), u.pick);
  const pointAt = (distance: Float): ScatterPoint => ({
    distance,
    phase,
    scattering: mul(scattering, transmittanceOver(extinction, distance)),
  });
  return {
    transmittance,
    emission: mul(emission, depth),
    scattered,
    drawn: pointAt(sampleDistance(channelOf(extinction), length, channelOf(transmittance), u.distance)),
    asked: pointAt(askedDistance),
  };
}

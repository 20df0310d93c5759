// The diffusion profile of Christensen and Burley (2015). It needs no closed mesh, since it only looks for nearby surface.
import {
  add,
  and,
  div,
  dot,
  exp,
  gt,
  length,
  log,
  lt,
  max,
  mul,
  neg,
  partwise,
  safeDivide,
} from "../../lanes/index.ts";
import { select, square, sub, variable, ZERO, type Vec3 } from "../../lanes/index.ts";
import { forEachNearbyHit } from "../aggregates/nearby.ts";
import type { VertexSamples } from "../base/sampler.ts";
import { channelPicker, remapSample } from "../samplers/warps.ts";
import type { Body } from "./body.ts";

/** The profile ends at this many widths, which hold this share of its light. */
const CUTOFF = 16;
const SHARE_WITHIN = 0.996379;

/** The pdf of the distance, which is a blend of two exponentials. Cycles compares it at a hit's true distance. */
const profile = partwise((width, distance) => {
  const wide = exp(neg(div(distance, mul(width, 3))));
  return select(lt(distance, mul(width, CUTOFF)), div(mul(wide, add(1, square(wide))), mul(width, 4)), 0);
});

/** Picks one of the hits of a probe ray, by resampling, and returns its weight. */
export function diffuse(body: Body, widths: Vec3, throughput: Vec3, u: VertexSamples): Vec3 {
  const { point, normal, isFront } = body.entry;
  const odds = div(throughput, add(...throughput));
  const width = channelPicker(odds, u.lobe)(widths);
  const isNarrow = lt(u.bsdf[0], 0.25);
  const inWidths = mul(neg(log(sub(1, remapSample(u.bsdf[0], 0.25)))), select(isNarrow, 1, 3));
  const pdf = mul(dot(odds, profile(widths, mul(inWidths, width))), SHARE_WITHIN);
  const probe = { point, normal, radius: mul(width, CUTOFF), offAxis: div(inWidths, CUTOFF), u: u.bsdf[1] };
  const picked = variable({ weight: ZERO, total: 0, u: u.roulette });
  forEachNearbyHit(body.geometry, body.intersect, probe, (hit, misWeight, intersection) => {
    const falloff = profile(widths, length(sub(hit.point, point)));
    const own = select(body.has(hit), mul(falloff, safeDivide(misWeight, pdf)), ZERO);
    const earlier = picked.value;
    const total = add(earlier.total, dot(odds, own));
    const probability = div(dot(odds, own), max(1e-30, total));
    const isTaken = and(gt(probability, 0), lt(earlier.u, probability));
    const side = mul(select(isFront, 1, -1), select(hit.isFront, 1, -1));
    body.leaveIf(isTaken, { point: hit.point, normal: mul(hit.normal, side), epsilon: hit.epsilon, intersection });
    picked.value = { weight: select(isTaken, own, earlier.weight), total, u: remapSample(earlier.u, probability) };
  });
  const { weight, total } = picked.value;
  return mul(weight, safeDivide(total, dot(odds, weight)));
}

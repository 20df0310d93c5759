// A random walk through a homogeneous medium. One colour channel steers it, and all three are weighted by the balance
// heuristic over whole walks (Wilkie et al. 2014), so no weight grows with the walk's length.
import { add, along, div, dot, exp2, ge, log2, loop, lt, max, maxComponent, min } from "../../lanes/index.ts";
import { mul, neg, or, partwise, safeDivide, select, sub, uint, uintVariable } from "../../lanes/index.ts";
import { variable, ZERO, type Float, type Vec3 } from "../../lanes/index.ts";
import { forEachHit } from "../aggregates/crossings.ts";
import { offsetBelow } from "../base/interaction.ts";
import type { Ray } from "../base/ray.ts";
import type { VertexSamples } from "../base/sampler.ts";
import type { SubsurfaceEntry } from "../base/subsurface.ts";
import { ISOTROPIC_PHASE } from "../base/volume.ts";
import { hash } from "../samplers/sobol.ts";
import { channelPicker, sampleSphere } from "../samplers/warps.ts";
import { samplePhase } from "../volumes/phase.ts";
import type { Body } from "./body.ts";

/** These two are as in Cycles. After the first steps, a forward medium is taken for a thinner one that is isotropic. */
const MAX_STEPS = 256;
const ANISOTROPIC_STEPS = 10;
/** Russian roulette starts when the product of the albedos falls below 2 to this power. */
const ROULETTE_EXPONENT = -0.5;
/** The most surfaces of other objects that one step looks through. */
const MAX_CROSSINGS = 16;

/** A medium, with its logarithms in base 2. */
type Medium = Record<"extinction" | "logExtinction" | "logAlbedo", Vec3>;

const mediumOf = (extinction: Vec3, albedo: Vec3): Medium => ({
  extinction,
  logExtinction: partwise(log2)(extinction),
  logAlbedo: partwise(log2)(albedo),
});

/** The distance at which a step leaves the body, or `tMax`. */
function stepWithin(body: Body, ray: Ray, tMax: Float): Float {
  const distance = variable(tMax);
  forEachHit(body.geometry, body.intersect, ray, tMax, (hit, crossings, intersection) => {
    const isExit = body.has(hit);
    body.leaveIf(isExit, { point: hit.point, normal: neg(hit.normal), epsilon: hit.epsilon, intersection });
    distance.setIf(isExit, hit.distance);
    return or(isExit, ge(crossings, MAX_CROSSINGS));
  });
  return distance.value;
}

/** Returns the weight of the exit that it gives to `body`. */
export function walk(body: Body, entry: SubsurfaceEntry, direction: Vec3, throughput: Vec3, u: VertexSamples): Vec3 {
  const { radius, albedo, anisotropy } = entry;
  const thinning = sub(1, mul(albedo, anisotropy));
  const early = mediumOf(div(1, radius), albedo);
  const late = mediumOf(mul(early.extinction, thinning), div(mul(albedo, sub(1, anisotropy)), thinning));
  const odds = div(throughput, add(...throughput));
  const steering = channelPicker(odds, u.lobe);
  const logCutoff = add(log2(max(1e-9, u.roulette)), ROULETTE_EXPONENT);

  const ray = variable({ origin: offsetBelow(body.entry), direction });
  // For each channel, the walk's pdf and the product of its albedos.
  const logs = variable({ pdf: ZERO, albedo: ZERO });
  const state = variable({ steps: 0, uDistance: u.light, isOut: false });
  const bits = uintVariable(uint.xor(uint.bitsOf(u.lightPoint[0]), hash(uint.bitsOf(u.lightPoint[1]))));
  loop((exitIf) => {
    const { steps, uDistance } = state.value;
    const isLate = anisotropy === 0 || ge(steps, ANISOTROPIC_STEPS);
    const current = (name: keyof Medium): Vec3 => select(isLate, late[name], early[name]);
    const flight = div(mul(log2(sub(1, uDistance)), -Math.LN2), steering(current("extinction")));
    const { origin, direction } = ray.value;
    const distance = stepWithin(body, { origin, direction }, flight);
    const isOut = lt(distance, flight);
    const logTransmittance = mul(current("extinction"), distance, -Math.LOG2E);
    const logAlbedo = add(logs.value.albedo, select(isOut, ZERO, current("logAlbedo")));
    logs.value = {
      pdf: add(logs.value.pdf, logTransmittance, select(isOut, ZERO, current("logExtinction"))),
      albedo: logAlbedo,
    };

    const first = hash(uint.add(bits.value, 1));
    const second = hash(first);
    bits.value = second;
    const halves = [uint.and(first, 0xffff), uint.shiftRight(first, 16), uint.shiftRight(second, 16)];
    const [uAngle, uAround, uNext] = halves.map((half) => mul(add(uint.toFloat(half), 0.5), 1 / 65_536));
    const phase = { ...ISOTROPIC_PHASE, anisotropy: select(isLate, 0, anisotropy) };
    const next = anisotropy === 0 ? sampleSphere([uAngle, uAround]) : samplePhase(phase, direction, [uAngle, uAround]);
    ray.value = { origin: along(origin, direction, distance), direction: next };
    state.value = { steps: add(steps, 1), uDistance: uNext, isOut };
    exitIf(or(isOut, lt(steering(logAlbedo), logCutoff), ge(steps, MAX_STEPS - 1)));
  });

  const { pdf: logPdf, albedo: logAlbedo } = logs.value;
  const powersOfTwo = (exponents: Vec3): Vec3 => partwise(exp2)(max(-100, exponents));
  const pdf = powersOfTwo(sub(logPdf, maxComponent(logPdf)));
  const pSurvive = powersOfTwo(min(0, sub(logAlbedo, ROULETTE_EXPONENT)));
  const weight = mul(entry.gain, powersOfTwo(logAlbedo), pdf, safeDivide(1, dot(odds, mul(pdf, pSurvive))));
  return select(state.value.isOut, weight, ZERO);
}

// The hair model of Chiang, Bitterli, Tappan and Burley (2016). Light is reflected (R), passes through (TT), or is
// reflected once inside (TRT), and a fourth lobe holds all the rest. Each is a longitudinal times an azimuthal function.
import { abs, add, asin, clamp, div, dot, exp, ge, log, lt, max, mean, mul, neg, ONE } from "../../../lanes/index.ts";
import {
  partwise,
  polynomial,
  pow,
  round,
  safeDivide,
  safeSqrt,
  select,
  sinCos,
  sinCosTurns,
} from "../../../lanes/index.ts";
import { sqrt, square, sub, ZERO, type Float, type Mask, type Vec3 } from "../../../lanes/index.ts";
import type { Bxdf, BxdfSample, Evaluation } from "../../base/bsdf.ts";
import type { Pair } from "../../base/sampler.ts";
import type { LobePoint } from "../../base/shader.ts";
import { dielectricFresnel } from "../fresnel.ts";
import { ifPresent, isSome } from "../presence.ts";
import { elevationOf, FibreFrame, type Elevation } from "./fibre.ts";

export type Hair = {
  tangent: Vec3;
  /** The absorption coefficient, for a hair of radius 1. */
  absorption: Vec3;
  roughness: Float;
  radialRoughness: Float;
  /** The roughness of the R lobe. */
  coatRoughness: Float;
  ior: Float;
  /** The tilt of the cuticle's scales, in radians. */
  tilt: Float;
};

interface HairLobe {
  attenuation: Vec3;
  probability: Float;
  /** The viewer's elevation, as the scales turn it, and the variance around that. */
  elevation: Elevation;
  variance: Float;
  /** The azimuth that a smooth hair would send the light to. */
  azimuth: Float;
}

/** For R, TT, TRT and the rest: how many times the tilt turns each, and what its variance is multiplied by. */
const TILTS = [2, -1, -4, 0];
const VARIANCES = [1, 0.25, 4, 4];
const REST = 3;

/** How much deeper than a hair's own absorption the colour of a mass of hair is (equation 9). */
export const colorDepthOf = (radialRoughness: Float): Float =>
  polynomial(radialRoughness, [5.969, -0.215, 2.532, -10.73, 5.574, 0.245]);

const varianceOf = (roughness: Float): Float =>
  square(add(mul(roughness, 0.726), mul(square(roughness), 0.812), mul(pow(roughness, 20), 3.7)));

const logisticScaleOf = (roughness: Float): Float =>
  mul(
    add(mul(roughness, 0.265), mul(square(roughness), 1.194), mul(pow(roughness, 22), 5.372)),
    Math.sqrt(Math.PI / 8),
  );

/** e⁻ˣ I₀(x), by the approximation of Olivares, Martin and Valero (2018), which is within 0.05%. */
function scaledBessel(x: Float): Float {
  const ratio = div(add(1, mul(square(x), 0.24273)), add(1, mul(square(x), 0.43023)));
  return div(mul(add(1, exp(mul(x, -2))), ratio, 0.5), sqrt(sqrt(add(1, mul(square(x), 0.25)))));
}

/** That of d'Eon et al. (2011), arranged so that no exponential overflows. */
function longitudinal({ elevation, variance }: HairLobe, incoming: Elevation): Float {
  const gap = add(square(sub(incoming.cos, elevation.cos)), square(add(incoming.sin, elevation.sin)));
  const peak = mul(scaledBessel(div(mul(incoming.cos, elevation.cos), variance)), exp(div(mul(gap, -0.5), variance)));
  return div(peak, mul(variance, sub(1, exp(div(-2, variance)))));
}

function sampleLongitudinal(elevation: Elevation, variance: Float, [uAway, uAround]: Pair): Elevation {
  const cos = add(1, mul(variance, log(add(uAway, mul(sub(1, uAway), exp(div(-2, variance)))))));
  const aside = mul(elevationOf(cos).cos, sinCosTurns(sub(uAround, 0.5))[1]);
  return elevationOf(clamp(sub(mul(aside, elevation.cos), mul(cos, elevation.sin)), -1, 1));
}

/** The share of a logistic distribution that lies beyond π. */
const tailOf = (scale: Float): Float => div(1, add(1, exp(div(Math.PI, scale))));

function azimuthal(offset: Float, scale: Float): Float {
  const wrapped = sub(offset, mul(round(div(offset, 2 * Math.PI)), 2 * Math.PI));
  const decay = exp(neg(div(abs(wrapped), scale)));
  return div(decay, mul(scale, square(add(1, decay)), sub(1, mul(tailOf(scale), 2))));
}

function sampleAzimuthal(scale: Float, u: Float): Float {
  const share = clamp(add(tailOf(scale), mul(u, sub(1, mul(tailOf(scale), 2)))), 1e-7, 1 - 1e-7);
  return mul(scale, log(div(share, sub(1, share))));
}

/** `offset` is how far from the axis the ray passes, from −1 to 1. */
function lobesOf(hair: Hair, outgoing: Elevation, offset: Float, minAlpha: Float): HairLobe[] {
  const { absorption, ior } = hair;
  const sinInside = clamp(
    div(mul(offset, outgoing.cos), safeSqrt(max(1e-8, sub(square(ior), square(outgoing.sin))))),
    -1,
    1,
  );
  const chord = div(mul(elevationOf(sinInside).cos, 2), max(1e-4, elevationOf(div(outgoing.sin, ior)).cos));
  const transmittance = partwise(exp)(neg(mul(absorption, chord)));
  const fresnel = dielectricFresnel(mul(outgoing.cos, elevationOf(offset).cos), ior);
  const perPass = mul(transmittance, fresnel);
  const through = mul(transmittance, square(sub(1, fresnel)));
  const attenuations = [
    mul(ONE, fresnel),
    through,
    mul(through, perPass),
    safeDivide(mul(through, square(perPass)), sub(1, perPass)),
  ];
  const total = mean(attenuations.reduce((sum, each) => add(sum, each)));
  return attenuations.map((attenuation, order) => {
    const [sin, cos] = sinCos(mul(hair.tilt, TILTS[order]));
    const turned = add(mul(outgoing.sin, cos), mul(outgoing.cos, sin));
    const roughness = clamp(order === 0 ? hair.coatRoughness : hair.roughness, 0.001, 1);
    return {
      attenuation,
      probability: safeDivide(mean(attenuation), total),
      elevation: elevationOf(turned),
      variance: mul(max(minAlpha, varianceOf(roughness)), VARIANCES[order]),
      azimuth: add(mul(sub(mul(asin(sinInside), order), asin(offset)), 2), order * Math.PI),
    };
  });
}

export function hairBxdfs(weight: Vec3, hair: Hair, { wo, trueNormal, minAlpha }: LobePoint): Bxdf[] {
  const frame = new FibreFrame(hair.tangent, wo);
  const prepared = ifPresent(isSome(weight), () => {
    const facing = div(dot(trueNormal, frame.side), max(1e-4, frame.elevation(trueNormal).cos));
    return {
      lobes: lobesOf(hair, frame.elevation(wo), clamp(neg(facing), -1, 1), minAlpha),
      scale: max(minAlpha, logisticScaleOf(clamp(hair.radialRoughness, 0.001, 1))),
    };
  });
  if (!prepared) return [];
  const { lobes, scale } = prepared;

  function evaluate(wi: Vec3): Evaluation {
    const incoming = frame.elevation(wi);
    const azimuth = frame.azimuth(wi);
    const densities = lobes.map((lobe, order) =>
      mul(
        longitudinal(lobe, incoming),
        order === REST ? 1 / (2 * Math.PI) : azimuthal(sub(azimuth, lobe.azimuth), scale),
      ),
    );
    return {
      value: mul(
        weight,
        lobes.reduce((sum, lobe, order) => add(sum, mul(lobe.attenuation, densities[order])), ZERO),
      ),
      pdf: lobes.reduce<Float>((sum, lobe, order) => add(sum, mul(lobe.probability, densities[order])), 0),
    };
  }

  function sample(u: Pair, uLobe: Float): BxdfSample {
    const starts: Float[] = [0];
    for (const { probability } of lobes) starts.push(add(starts.at(-1)!, probability));
    const picked = (partOf: (lobe: HairLobe, order: number) => Float): Float =>
      lobes.map(partOf).reduce((earlier, own, order) => select(ge(uLobe, starts[order]), own, earlier));
    const elevation = { sin: picked((lobe) => lobe.elevation.sin), cos: picked((lobe) => lobe.elevation.cos) };
    const uAround = safeDivide(
      sub(
        uLobe,
        picked((_, order) => starts[order]),
      ),
      picked((lobe) => lobe.probability),
    );
    const aroundPeak = add(
      picked((lobe) => lobe.azimuth),
      sampleAzimuthal(scale, uAround),
    );
    const azimuth = select(ge(uLobe, starts[REST]), mul(uAround, 2 * Math.PI), aroundPeak);
    const wi = frame.direction(
      sampleLongitudinal(
        elevation,
        picked((lobe) => lobe.variance),
        u,
      ),
      azimuth,
    );
    return { wi, isTransmission: ge(uLobe, starts[1]), isAnySide: true, alpha: 1 };
  }

  const albedo = mul(
    weight,
    lobes.reduce((sum, { attenuation }) => add(sum, attenuation), ZERO),
  );
  const transmits = (wi: Vec3): Mask => lt(dot(wi, trueNormal), 0);
  return [{ kinds: ["glossy", "transmission"], albedo, importance: mean(albedo), evaluate, sample, transmits }];
}

// The lobe that takes light under a surface. It only draws the way in, and `subsurface/` finds the way out.
import { add, and, atan, choose, clamp, div, dot, eq, exp, ge, gt, le, lt, max, mean } from "../../../lanes/index.ts";
import { mix, mul, neg, not, or, partwise, polynomial, power, repeat, safeDivide } from "../../../lanes/index.ts";
import { safeSqrt, select, sqrt, square, sub, variable, ZERO } from "../../../lanes/index.ts";
import type { Float, Mask, Vec3 } from "../../../lanes/index.ts";
import type { Bxdf, BxdfSample } from "../../base/bsdf.ts";
import { refract } from "../../base/ray.ts";
import type { Pair } from "../../base/sampler.ts";
import type { LobePoint } from "../../base/shader.ts";
import type { SubsurfaceEntry } from "../../base/subsurface.ts";
import { sampleSphere } from "../../samplers/warps.ts";
import { microfacets, sampleVisibleNormal } from "../ggx.ts";
import { isSome } from "../presence.ts";
import { validSpecularNormal, type ShadingNormal } from "./normals.ts";
import { diffuseReflection } from "./oren-nayar.ts";

/** Blender's four. They differ in what `radius` means, and in how the colour becomes a medium's albedo. */
export const SUBSURFACE_METHODS = ["random-walk", "burley", "random-walk-skin", "random-walk-legacy"] as const;

/** `method` is a place in `SUBSURFACE_METHODS`. Light enters by refraction, through facets of this `roughness`. */
export type Subsurface = { method: Float; radius: Vec3; ior: Float; anisotropy: Float };
export type SubsurfaceParameters = Subsurface & { color: Vec3; roughness: Float; normal: ShadingNormal };

/** A walk cannot resolve a radius of fewer ray epsilons than this, so that channel is reflected diffusely. */
const MIN_RADIUS_IN_EPSILONS = 30;
/** As in Cycles, a darker medium is this bright and its light is dimmed instead. */
const MIN_ALBEDO = 0.2;
const MAX_ALBEDO = 0.999999;
const BISECTIONS = 12;

const uses = ({ method }: Subsurface, name: (typeof SUBSURFACE_METHODS)[number]): Mask =>
  eq(method, SUBSURFACE_METHODS.indexOf(name));

/** Van de Hulst's inverse of the albedo of a half-space (d'Eon, "A Hitchhiker's Guide to Multiple Scattering"). */
const albedoByVanDeHulst = partwise((color, anisotropy) => {
  const similarity = square(
    sub(polynomial(color, [4.09712, 4.20863]), sqrt(polynomial(color, [9.59217, 41.6808, 17.7126]))),
  );
  return div(sub(1, similarity), sub(1, mul(anisotropy, similarity)));
});

/** The fit of Wrenninge, Villemin and Hery (2017): two curves, each with polynomials in the anisotropy. */
const ALBEDO_FIT = [
  {
    scale: [1.826052, -1.284511, -1.799046, 9.193933, -22.821559, 32.023487, -23.62648, 7.21067],
    slope: { base: 4.985112, factor: 0.127356 },
    slopeExponent: [0, 31.149158, -201.847018, 841.576017, -2018.092885, 2731.715603, -1935.414242, 559.009054],
    exponent: [1.096861, -0.394704, 1.052581, -8.839637, 28.864323, -46.880291, 38.540284, -12.718104],
  },
  {
    scale: [0.49631, 0.360147, -2.151393, 17.88969, -55.298401, 82.065982, -58.510601, 15.84783],
    slope: { base: 4.231903, factor: 0.003106039 },
    slopeExponent: [0, 76.731625, -594.356773, 2448.88342, -5576.68529, 7116.601719, -4763.544679, 1303.531806],
    exponent: [2.40603, -2.518148, 9.184949, -79.219171, 259.082868, -403.613805, 302.857124, -87.437047],
  },
];

const albedoByFit = partwise((color, anisotropy) => {
  const [dark, bright] = ALBEDO_FIT.map(({ scale, slope, slopeExponent, exponent }) => {
    const steepness = add(slope.base, mul(exp(polynomial(anisotropy, slopeExponent)), slope.factor));
    return mul(polynomial(anisotropy, scale), power(atan(mul(steepness, color)), polynomial(anisotropy, exponent)));
  });
  return mix(dark, bright, sqrt(sqrt(color)));
});

/** The mean free path over the diffusion length, by inverting the dipole's reflectance (Jensen and Buhler 2002). */
function dipoleRatio(color: Vec3, ior: Float): Vec3 {
  const internalReflectance = add(polynomial(div(1, ior), [0.668, 0.71, -1.44]), mul(ior, 0.0636));
  const boundary = mul(div(add(1, internalReflectance), sub(1, internalReflectance)), 4 / 3);
  const ratioOf = (albedo: Vec3): Vec3 => safeSqrt(mul(sub(1, albedo), 3));
  const search = variable({ albedo: [0.5, 0.5, 0.5] as Vec3, step: 0.25 });
  repeat(BISECTIONS - 1, () => {
    const { albedo, step } = search.value;
    const decay = (depth: Float): Vec3 => partwise(exp)(neg(mul(ratioOf(albedo), depth)));
    const reflectance = mul(albedo, add(1, decay(boundary)), decay(1), 0.5);
    const toward = partwise((found, wanted) => select(lt(found, wanted), step, neg(step)));
    search.value = { albedo: add(albedo, toward(reflectance, color)), step: mul(step, 0.5) };
  });
  return ratioOf(search.value.albedo);
}

function entryOf(subsurface: SubsurfaceParameters, isDeep: readonly Mask[]): SubsurfaceEntry {
  const { color, ior } = subsurface;
  const isDiffusion = uses(subsurface, "burley");
  const isSkin = uses(subsurface, "random-walk-skin");
  const isCurrent = uses(subsurface, "random-walk");
  const anisotropy = clamp(subsurface.anisotropy, -0.99, select(isCurrent, 0.99, 0.9));
  const isFitted = and(not(isCurrent), not(isDiffusion), ge(anisotropy, 0));
  const albedo = clamp(
    choose(albedoByVanDeHulst(color, anisotropy), [[isFitted, () => albedoByFit(color, anisotropy)]]),
    0,
    MAX_ALBEDO,
  );
  const ownScale = select(isCurrent, 1, 1 / (4 * Math.PI));
  const scale = choose<Vec3>([ownScale, ownScale, ownScale], [[isSkin, () => dipoleRatio(color, ior)]]);
  const radius = mul(subsurface.radius, scale, select(isFitted, sub(1, anisotropy), 1));
  return {
    isWalk: not(isDiffusion),
    isDiffusion,
    // A channel that is left out has no weight, and any radius will do.
    radius: radius.map((part, at) => select(isDeep[at], max(1e-12, part), 1)) as unknown as Vec3,
    albedo: max(MIN_ALBEDO, albedo),
    gain: safeDivide(div(albedo, max(MIN_ALBEDO, albedo)), color),
    anisotropy,
  };
}

/** Skin lets half of its light in diffusely, and the rest through the roughest facets. */
function sampleWayIn(subsurface: SubsurfaceParameters, point: LobePoint, u: Pair, uLobe: Float): BxdfSample {
  const isSkin = uses(subsurface, "random-walk-skin");
  const normal = validSpecularNormal(subsurface.normal.direction, point.trueNormal, point.wo);
  const facet = sampleVisibleNormal(microfacets(normal, select(isSkin, 1, subsurface.roughness)), point.wo, u);
  const refracted = refract(neg(point.wo), facet, div(1, subsurface.ior)).direction;
  const wi = select(and(isSkin, lt(uLobe, 0.5)), sub(sampleSphere(u), normal), refracted);
  const isLost = or(le(dot(normal, point.wo), 0), ge(dot(wi, point.trueNormal), 0));
  return { wi, isLost: and(not(uses(subsurface, "burley")), isLost) };
}

/** `weight` includes the colour. */
export function subsurfaceBxdfs(weight: Vec3, parameters: SubsurfaceParameters, point: LobePoint): Bxdf[] {
  if (isSome(weight) === false) return [];
  const subsurface = { ...parameters, ior: clamp(parameters.ior, 1.01, 3.8) };
  const minRadius = mul(point.epsilon, select(uses(subsurface, "random-walk"), 1, 4 * Math.PI), MIN_RADIUS_IN_EPSILONS);
  const isDeep = subsurface.radius.map((radius) => gt(radius, minRadius));
  const deep = weight.map((part, at) => select(isDeep[at], part, 0)) as unknown as Vec3;
  const bxdf: Bxdf = {
    kinds: ["diffuse"],
    albedo: deep,
    importance: mean(deep),
    isDelta: true,
    evaluate: () => ({ value: ZERO, pdf: 0 }),
    sample: (u, uLobe) => ({
      ...sampleWayIn(subsurface, point, u, uLobe),
      isDelta: true,
      deltaWeight: deep,
      subsurface: entryOf(subsurface, isDeep),
    }),
  };
  return [
    bxdf,
    ...diffuseReflection(sub(weight, deep), { normal: parameters.normal, roughness: 0, color: ZERO }, point),
  ];
}

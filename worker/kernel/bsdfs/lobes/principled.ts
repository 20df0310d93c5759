// Blender's Principled BSDF, which follows OpenPBR. From the top it has sheen, a coat, and then a mix of metal, glass,
// and a dielectric over a diffuse base. Each layer passes down what it does not reflect toward the ray.
import { add, and, div, dot, eq, gt, lt, max, maxComponent, min, mix, mul, not, ONE } from "../../../lanes/index.ts";
import { or, safeUnit, saturate, select, sqrt, sub, ZERO } from "../../../lanes/index.ts";
import type { Float, Vec3 } from "../../../lanes/index.ts";
import type { Bxdf } from "../../base/bsdf.ts";
import type { LobePoint } from "../../base/shader.ts";
import { etaOfF0, f0OfEta } from "../fresnel.ts";
import { ifPresent, isSome } from "../presence.ts";
import { microfiberSheen } from "./cloth.ts";
import { tintedDielectric, tintedMetal } from "./fresnel-models.ts";
import { crossingOf, isClearWall, solidGlass, thinGlass, wallSplit, type Glass } from "./glass.ts";
import { ISOTROPIC, type Finish } from "./microfacet.ts";
import { validSpecularNormal, type ShadingNormal } from "./normals.ts";
import { diffuseReflection, diffuseTransmission } from "./oren-nayar.ts";
import { glossyReflection } from "./reflection.ts";
import { subsurfaceBxdfs, type Subsurface } from "./subsurface.ts";
import { hasFilm, NO_FILM, type Film } from "./thin-film.ts";

export type Coat = { weight: Float; roughness: Float; ior: Float; tint: Vec3; normal: ShadingNormal };
export type Sheen = { color: Vec3; roughness: Float };

/** All that lies over the emission. */
export type Coverings = { normal: ShadingNormal; coat: Coat; sheen: Sheen };

/** Each number is within its range. */
export type Principled = Omit<Finish, "normal"> &
  Coverings & {
    color: Vec3;
    metallic: Float;
    transmission: Float;
    ior: Float;
    specularLevel: Float;
    specularTint: Vec3;
    film: Film;
    diffuseRoughness: Float;
    /** It is 1 or 0. */
    isThin: Float;
    /** The fraction of the diffuse base that scatters under the surface, and the fraction of that which gets through. */
    subsurface: Float;
    translucency: Float;
    interior: Subsurface;
  };

/** Some layers' lobes, and the weight that is left for those below. */
interface Layer {
  bxdfs: Bxdf[];
  below: Vec3;
}

const under = (weight: Vec3, albedo: Vec3): Vec3 => mul(weight, saturate(sub(1, maxComponent(albedo))));

function sheenLayer(weight: Vec3, { normal, coat, sheen }: Coverings, point: LobePoint): Layer {
  // Sheen lies on the coat, as far as there is one.
  const onCoat = safeUnit(mix(normal.direction, coat.normal.direction, saturate(coat.weight)));
  const own = coat.weight === 0 ? normal : { direction: onCoat, isBumped: max(normal.isBumped, coat.normal.isBumped) };
  const { bxdfs, albedo } = microfiberSheen(mul(weight, sheen.color), { ...sheen, normal: own }, point);
  return { bxdfs, below: under(weight, mul(sheen.color, albedo)) };
}

function coatLayer(weight: Vec3, coat: Coat, point: LobePoint): Layer {
  const reflector = { weight: mul(weight, coat.weight), fresnel: tintedDielectric(coat.ior, ONE, NO_FILM) };
  const finish = { ...coat, anisotropy: ISOTROPIC, isMultiscatter: 1 };
  const { bxdfs, albedos } = glossyReflection([reflector], finish, point);
  const absorbed = ifPresent(and(isSome(reflector.weight), or(...coat.tint.map((part) => not(eq(part, 1))))), () => {
    const cos = dot(validSpecularNormal(coat.normal.direction, point.trueNormal, point.wo), point.wo);
    return mul(sub(1, min(1e4, crossingOf(coat.tint, coat.ior, cos))), coat.weight);
  });
  return { bxdfs, below: mul(under(weight, mul(albedos[0], coat.weight)), max(0, sub(1, absorbed ?? ZERO))) };
}

export function coveringLayers(weight: Vec3, coverings: Coverings, point: LobePoint): Layer {
  const sheen = sheenLayer(weight, coverings, point);
  const coat = coatLayer(sheen.below, coverings.coat, point);
  return { bxdfs: [...sheen.bxdfs, ...coat.bxdfs], below: coat.below };
}

/** The specular level scales F0, and leaves it as it is at ½. */
function specularEta({ ior, specularLevel }: Principled): Float {
  const eta = etaOfF0(mul(f0OfEta(ior), specularLevel, 2));
  return specularLevel === 0 ? 1 : select(eq(specularLevel, 0.5), ior, select(lt(ior, 1), div(1, eta), eta));
}

function specularLayer(metal: Vec3, dielectric: Vec3, material: Principled, point: LobePoint): Layer {
  const { color, specularTint, film } = material;
  const eta = specularEta(material);
  const reflectors = [
    { weight: metal, fresnel: tintedMetal(min(1, color), min(1, specularTint), film) },
    {
      weight: select(or(not(eq(eta, 1)), hasFilm(film)), dielectric, ZERO),
      fresnel: tintedDielectric(eta, specularTint, film),
    },
  ];
  const { bxdfs, albedos } = glossyReflection(reflectors, material, point);
  return { bxdfs, below: under(dielectric, albedos[1]) };
}

const glassOf = (material: Principled): Glass => ({ ...material, finish: material, color: min(1, material.color) });

function glassLobes(weight: Vec3, material: Principled, point: LobePoint): Bxdf[] {
  const glass = glassOf(material);
  const solid = mul(weight, sub(1, material.isThin));
  // Light takes on the colour as it crosses two faces.
  const color = sqrt(glass.color);
  return [
    ...solidGlass({ reflectance: solid, transmittance: mul(solid, color) }, { ...glass, color }, point),
    ...thinGlass(mul(weight, material.isThin), glass, point),
  ];
}

/** A thin wall has no inside, so its subsurface light leaves where it entered, on one side or the other. */
function diffuseLobes(weight: Vec3, material: Principled, point: LobePoint): Bxdf[] {
  const { color, normal, subsurface, translucency } = material;
  const parameters = { color, normal, roughness: material.diffuseRoughness };
  const scattered = mul(min(1, color), subsurface);
  const reflected = add(mul(color, sub(1, subsurface)), mul(scattered, material.isThin, sub(1, translucency)));
  const interior = { ...material.interior, color: min(1, color), normal, roughness: material.roughness };
  return [
    ...diffuseReflection(mul(weight, reflected), parameters, point),
    ...diffuseTransmission(mul(weight, scattered, translucency), parameters, point),
    ...subsurfaceBxdfs(mul(weight, scattered, sub(1, material.isThin)), interior, point),
  ];
}

export function principledBxdfs(weight: Vec3, material: Principled, point: LobePoint): Bxdf[] {
  const { metallic, transmission } = material;
  const { bxdfs, below } = coveringLayers(weight, material, point);
  const dielectric = mul(below, sub(1, metallic));
  const specular = specularLayer(mul(below, metallic), mul(dielectric, sub(1, transmission)), material, point);
  return [
    ...bxdfs,
    ...specular.bxdfs,
    ...glassLobes(mul(dielectric, transmission), material, point),
    ...diffuseLobes(specular.below, material, point),
  ];
}

/** The light that passes unbent through a smooth, thin wall of glass, which the lobes leave out. */
export function clearTransmittance(material: Principled, point: LobePoint): Vec3 {
  const glass = glassOf(material);
  const share = mul(sub(1, material.metallic), material.transmission, material.isThin);
  const transmittance = (): Vec3 =>
    mul(coveringLayers(mul(ONE, share), material, point).below, wallSplit(glass, point).transmittance);
  return ifPresent(and(gt(share, 0), isClearWall(glass)), transmittance) ?? ZERO;
}

// What a shader graph gives for a point: light that it emits, light that it lets through, and weighted lobes. Inside a
// volume, it gives the coefficients of the medium.
import { add, mul, ZERO, type Float, type Mask, type Vec3 } from "../../lanes/index.ts";
import type { Bxdf } from "./bsdf.ts";
import type { Constants } from "./material.ts";
import type { PathState } from "./path-state.ts";
import type { Scatterer } from "./volume.ts";

export type LobeParameters = { [name: string]: Float | Vec3 | LobeParameters };

/** `direction` has length 1. `isBumped` is 1 if a node gave it, and 0 if it is the surface's own. */
export type ShadingNormal = { direction: Vec3; isBumped: Float };

/** What a lobe knows of the point that is being shaded, in the scene's space. */
export interface LobePoint extends Required<Pick<PathState, "caustics">> {
  wo: Vec3;
  /** The normal before any bump, and the geometric one. Both face the ray. */
  smoothNormal: Vec3;
  trueNormal: Vec3;
  isFront: Mask;
  /** The ray epsilon. */
  epsilon: Float;
  /** No microfacet lobe should have a smaller alpha. */
  minAlpha: Float;
  constants: Constants;
}

export const ALL_CAUSTICS: LobePoint["caustics"] = { reflective: true, refractive: true };

/**
 * A family of BSDFs. A graph computes only a lobe's parameters, so the BSDF's code is recorded once for all the graphs
 * of a scene. A parameter that has one value in all of them is baked into that code.
 */
export interface LobeType<Parameters extends LobeParameters = LobeParameters> {
  name: string;
  /**
   * Directions among the parameters are in the scene's space, and not the graph's. Where `weight` is 0 the parameters
   * mean nothing, and each result must have no importance and no albedo.
   */
  bxdfs(weight: Vec3, parameters: Parameters, point: LobePoint): Bxdf[];
  /** For a lobe that may take light under the surface: the normal with which that light leaves. */
  exitNormal?(parameters: Parameters): ShadingNormal | undefined;
}

export interface Lobe {
  type: LobeType;
  parameters: LobeParameters;
  weight: Vec3;
}

export const lobeOf = <Parameters extends LobeParameters>(
  type: LobeType<Parameters>,
  weight: Vec3,
  parameters: Parameters,
): Lobe => ({ type, weight, parameters });

export interface Shader {
  emission: Vec3;
  /** The fraction of light that passes unbent. */
  transparency: Vec3;
  /** The fraction that cuts a hole in the picture. */
  holdout: Float;
  /** Roughly how much of the surface scatters light, and how much of it does so through itself and under itself. */
  scattering: Float;
  transmission: Float;
  subsurface: Float;
  /** Each function gives the lobes of one node, and has a weight. Only rays that scatter call them. */
  lobes: ReadonlyMap<() => Lobe[], Float>;
  /** These three count only in a volume, where `emission` counts too. Each scatterer has a weight. */
  extinction: Vec3;
  volumeEmission: Vec3;
  scatterers: ReadonlyMap<Scatterer, Float>;
}

export const NO_SHADER: Shader = {
  emission: ZERO,
  transparency: ZERO,
  holdout: 0,
  scattering: 0,
  transmission: 0,
  subsurface: 0,
  lobes: new Map(),
  extinction: ZERO,
  volumeEmission: ZERO,
  scatterers: new Map(),
};

export const scatteringShader = (lobes: () => Lobe[], more?: Partial<Shader>): Shader => ({
  ...NO_SHADER,
  scattering: 1,
  lobes: new Map([[lobes, 1]]),
  ...more,
});

/** A node that both terms share appears once in the sum, so a chain of sums cannot multiply the lobes. */
export function weightedSum(first: Shader, firstWeight: Float, second: Shader, secondWeight: Float): Shader {
  const sum = <T extends Float | Vec3>(a: T, b: T): T => add(mul(a, firstWeight), mul(b, secondWeight)) as T;
  const merged = <Key>(a: ReadonlyMap<Key, Float>, b: ReadonlyMap<Key, Float>): Map<Key, Float> =>
    new Map([...new Set([...a.keys(), ...b.keys()])].map((key) => [key, sum(a.get(key) ?? 0, b.get(key) ?? 0)]));
  return {
    emission: sum(first.emission, second.emission),
    transparency: sum(first.transparency, second.transparency),
    holdout: sum(first.holdout, second.holdout),
    scattering: sum(first.scattering, second.scattering),
    transmission: sum(first.transmission, second.transmission),
    subsurface: sum(first.subsurface, second.subsurface),
    lobes: merged(first.lobes, second.lobes),
    extinction: sum(first.extinction, second.extinction),
    volumeEmission: sum(first.volumeEmission, second.volumeEmission),
    scatterers: merged(first.scatterers, second.scatterers),
  };
}

// Light that goes under a surface at one point, and leaves it diffusely at another.
import { ZERO, type Float, type Mask, type Vec3 } from "../../lanes/index.ts";
import type { Intersection } from "./interaction.ts";

/** How a BSDF sample goes on under the surface. At most one of its masks holds. */
export interface SubsurfaceEntry {
  isWalk: Mask;
  isDiffusion: Mask;
  /** The mean free path of a walk, or the width of the diffusion profile. */
  radius: Vec3;
  /** The rest is for a walk: the single-scattering albedo, and what its light is multiplied by. */
  albedo: Vec3;
  gain: Vec3;
  anisotropy: Float;
}

export const NO_SUBSURFACE_ENTRY: SubsurfaceEntry = {
  isWalk: false,
  isDiffusion: false,
  radius: ZERO,
  albedo: ZERO,
  gain: ZERO,
  anisotropy: 0,
};

/** Where light leaves the surface. It is lost where `weight` is 0. */
export interface SubsurfaceExit {
  point: Vec3;
  /** The geometric normal, on the side that the light leaves by. */
  normal: Vec3;
  epsilon: Float;
  intersection: Intersection;
  weight: Vec3;
}

import { ZERO, type Float, type Mask, type Vec3 } from "../../lanes/index.ts";
import type { SurfaceInteraction } from "./interaction.ts";

/** What a path remembers of the tinted glass that it is in. Volumes, in `volume.ts`, can do more and cost more. */
export interface Medium {
  /** The absorption coefficient σa, in base 2: a distance d transmits 2^(−σa d). */
  absorption: Vec3;
}

export const VACUUM: Medium = { absorption: ZERO };

/** All of a scene's tinted glass. */
export interface Media {
  /** The medium that a ray is in after it has left `hit`. */
  after(medium: Medium, hit: SurfaceInteraction, isTransmission: Mask): Medium;
  /** The fraction of light that is left after `distance`. */
  transmittance(medium: Medium, distance: Float): Vec3;
}

// All that a path carries from one ray to the next. A field that nothing reads records no code.
import { ONE, ZERO, type Float, type Mask, type Variable, type Vec3 } from "../../lanes/index.ts";
import { DELTA_PDF, withDefaults, type BsdfSample } from "../base/bsdf.ts";
import type { IntersectionVariable } from "../base/interaction.ts";
import type { Receiver } from "../base/light.ts";
import { VACUUM, type Medium } from "../base/medium.ts";
import { CAMERA_RAY, type PathState } from "../base/path-state.ts";
import { NO_SOURCE, type ContinuedRay, type Ray } from "../base/ray.ts";
import type { MediumStack } from "../volumes/stack.ts";

export interface Path extends Required<ContinuedRay> {
  /** How far from its origin the ray ends. */
  reach: Float;
  /** How far its origin has moved on, through surfaces that it passed. */
  moved: Float;
  state: PathState;
  /** The BSDF sample that sent the ray, and the point that was lit there. MIS needs both at the next hit. */
  scattered: Required<BsdfSample>;
  receiver: Receiver;
  /** That point's membership of groups, for light linking. */
  membership: Float;
  throughput: Vec3;
  /** See `roulette.ts`. */
  boost: Float;
  length: Float;
  /** The width that rough bounces have given its cone at its origin, and how fast that grows. */
  blur: Float;
  spread: Float;
  medium: Medium;
  /** The objects whose volumes it is in. */
  stack: MediumStack;
  /** Whether its hit is where it comes out from under a surface. */
  isLeavingBody: Mask;
  /** Path regularisation: after a rough bounce, glossy lobes are widened to this alpha, which tames caustics. */
  minAlpha: Float;
  /** Whether a holdout, or a transparent sky, still cuts a hole in the picture. */
  cutsHoles: Mask;
  /** Whether every bounce so far was specular. */
  isSpecular: Mask;
  /** Whether it has made no random choice yet, so that its light needs no denoising. */
  isNoiseFree: Mask;
  /** The product of the albedos of those specular bounces. It is zero once the denoiser's AOVs are written. */
  aovWeight: Vec3;
}

/** A lane's path between the steps of the main loop. */
export interface PathVariables {
  path: Variable<Path>;
  isAlive: Variable<Mask>;
  /** What its ray has hit. */
  intersection: IntersectionVariable;
}

/** A camera ray counts as a delta sample, since light sampling cannot find what it does. */
export const cameraPath = ({ origin, direction }: Ray, reach: Float, throughput: Vec3, stack: MediumStack): Path => ({
  origin,
  direction,
  after: 0,
  source: NO_SOURCE,
  reach,
  moved: 0,
  state: CAMERA_RAY,
  scattered: withDefaults({ wi: direction, weight: ONE, pdf: DELTA_PDF }),
  receiver: { point: ZERO, normal: ZERO, epsilon: 0 },
  membership: 0,
  throughput,
  boost: 1,
  length: 0,
  blur: 0,
  spread: 0,
  medium: VACUUM,
  stack,
  isLeavingBody: false,
  minAlpha: 0,
  cutsHoles: true,
  isSpecular: true,
  isNoiseFree: true,
  aovWeight: throughput,
});

import type { Vector } from "../../../src/scene/maths.ts";
import { abs, div, max, mul, sub, ZERO, type Float, type Mask, type Vec3 } from "../../lanes/index.ts";
import type { PosedScene } from "../data/posed-scene.ts";
import type { Entry } from "../data/table.ts";
import type { SurfaceInteraction } from "./interaction.ts";
import type { BsdfSample } from "./bsdf.ts";
import type { BounceVisibility, PathState } from "./path-state.ts";
import type { ContinuedRay } from "./ray.ts";
import type { VertexSamples } from "./sampler.ts";

/** Shadow rays go only this fraction of the way, so that a light may lie in a wall or ceiling. */
export const SHADOW_RAY_FRACTION = 1 - 1e-4;

/** How far a shadow ray goes. Its ends may be `epsilon` off their surfaces, which at a slant is much more along it. */
export const shortOfEmitter = (distance: Float, epsilon: Float, cos: Float): Float =>
  sub(mul(distance, SHADOW_RAY_FRACTION), div(epsilon, max(0.01, abs(cos))));

/** The point to be lit. A zero normal takes light from both sides. */
export interface Receiver {
  point: Vec3;
  normal: Vec3;
  /** How far from `point` its shadow ray may start. */
  epsilon: Float;
  /** What a light's graph is told of the path, when the light is sampled. */
  path?: PathState;
}

export interface LightSample {
  /** The direction to the light, and how far a shadow ray should go. */
  wi: Vec3;
  tMax: Float;
  /** The incident radiance over `pdf`. */
  weight: Vec3;
  /** By solid angle. A delta light has none. */
  pdf: Float;
  /** Whether no ray can hit the light. */
  isDelta: Mask;
}

export const NO_LIGHT: LightSample = { wi: [0, 1, 0], tMax: 0, weight: ZERO, pdf: 0, isDelta: false };

/** Where one or more lights are and how bright, from which the light tree estimates their importance. */
export interface LightBounds {
  /** Whether it falls off with distance. If not, `center` and `radius` bound the directions to it. */
  isLocal: boolean;
  center: Vector;
  radius: number;
  /** The radiance of a white diffuse surface that faces it from one unit away. */
  power: number;
  /** It emits only where the cosine to `axis` is above `cosCutoff`. */
  axis?: Vector;
  cosCutoff?: number;
  /** Whether it lies in a plane across `axis`, and so looks dimmer at a slant. */
  isFlat?: boolean;
}

export const FROM_ALL_DIRECTIONS = { isLocal: false, center: [0, 0, 0] as Vector, radius: 1 };

export const brightnessOf = (color: Vector): number => (color[0] + color[1] + color[2]) / 3;

/** On average, an emitter shows about this much of its area. */
export const MEAN_SHOWN_AREA = 0.4;

export const powerOf = (radiance: number, area: number): number => (radiance * area * MEAN_SHOWN_AREA) / Math.PI;

/** What a light is in the scene. `owner` is an index among the delta lights, the lamps, the shapes or the meshes. */
export interface LightId {
  type: "environment" | "delta" | "lamp" | "shape" | "mesh";
  owner: number;
}

export const NO_LIGHT_FOUND = -1;

/** What a light shines on. It is sampled only at hits that have at most `maxBounces` bounces before them. */
export type Influence = BounceVisibility & { castsShadow: Mask; maxBounces: Float };

/** The part of a ray between two surfaces, and the point that was lit where the path last bounced. */
export interface RaySegment {
  receiver: Receiver;
  ray: ContinuedRay;
  /** It is `FAR` if the ray leaves the scene. Such a ray sees suns, but no other lamp beyond `reach`. */
  tMax: Float;
  reach: Float;
  path: PathState;
}

/** All of a scene's lights of one type. They share their code, so the kernel does not grow with their number. */
export interface LightSet {
  readonly ids: readonly LightId[];
  /** Runs on the host, for each pose. */
  bounds(posed: PosedScene): LightBounds[];
  sample(light: Entry, receiver: Receiver, u: VertexSamples): LightSample;
  /** The index of the light that a ray has reached, or `NO_LIGHT_FOUND`. A ray that leaves the scene has no `hit`. */
  find(hit: SurfaceInteraction | undefined, wi: Vec3): Float;
  /** The solid-angle density with which `sample` draws `wi`, for a light that `find` gave. */
  pdf(light: Entry, receiver: Receiver, wi: Vec3, hit?: SurfaceInteraction): Float;
  /** Without this, a light shines on everything. */
  influence?(light: Entry): Influence;
  /** For lights that are no surfaces. It calls `found` for each that the ray crosses, with the `pdf` of its direction
   * and its distance along the ray. */
  alongRay?(segment: RaySegment, found: (light: Entry, radiance: Vec3, pdf: Float, distance: Float) => void): void;
}

/** What a ray that leaves the scene sees. */
export interface Sky extends LightSet {
  /** Whether it gives light that only BSDF sampling can find. */
  readonly isUnsampled: boolean;
  /** Whether its light depends on the kind of ray. */
  readonly needsPath: boolean;
  /** `scattered` is the BSDF sample that sent the ray. A camera ray may see the backdrop instead. */
  radiance(wi: Vec3, isCameraRay: Mask, scattered?: Required<BsdfSample>, path?: PathState): Vec3;
}

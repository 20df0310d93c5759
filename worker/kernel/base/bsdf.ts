// Directions are in world space, have length 1 and point away from the surface: `wo` to the viewer, `wi` to the light.
import { ZERO, type Float, type Mask, type Vec3 } from "../../lanes/index.ts";
import type { BounceVisibility } from "./path-state.ts";
import type { Pair } from "./sampler.ts";
import { NO_SUBSURFACE_ENTRY, type SubsurfaceEntry } from "./subsurface.ts";

/** The pdf of a direction that light sampling cannot find, such as a mirror's. MIS gives it all the weight. */
export const DELTA_PDF = 1e18;

export interface BsdfSample {
  /**
   * Of any length, since the integrator normalises it once for all materials. The path ends if it is not on the side
   * of the surface that `isTransmission` names.
   */
  wi: Vec3;
  /** `eval(wi) / pdf(wi)`, which multiplies the path's throughput. */
  weight: Vec3;
  pdf: Float;
  isTransmission?: Mask;
  /** Light goes all round a hair, so there `isTransmission` only says what kind of bounce it is. */
  isAnySide?: Mask;
  /** Whether the lobe that was sampled is diffuse, and not glossy. */
  isDiffuse?: Mask;
  /** The GGX alpha of that lobe, if it refracts. */
  alpha?: Float;
  /** Marks the faint reflection in glass, which would only add noise to the denoiser's guides. */
  isFaintReflection?: Mask;
  /** A gradient sky is looked up at `wi` as it is, rather than normalised. */
  isUnnormalized?: Mask;
  /** If it goes under the surface, `wi` is the way in. */
  subsurface?: SubsurfaceEntry;
}

export const ALL_LOBES: BounceVisibility = { diffuse: true, glossy: true, transmission: true, volume: true };

/**
 * How one point scatters light toward one `wo`. A glossy lobe is at least as wide as the GGX alpha `minAlpha`, with
 * which the integrator gives a light of no size a highlight that samples can find. It is given only when `wi` is toward
 * a light, where Cycles' lobes differ a little from what they sample.
 */
export interface Bsdf {
  /** The BSDF times |cos θi|, without the kinds of lobe that the light does not shine on. */
  eval(wi: Vec3, minAlpha?: Float, visibility?: BounceVisibility): Vec3;
  /** Draws `wi` from uniform numbers. `uLobe` is for choosing between lobes. */
  sample(u: Pair, uLobe: Float): BsdfSample;
  /** The solid-angle density with which `sample` draws `wi`. */
  pdf(wi: Vec3, minAlpha?: Float): Float;
  /** Whether light from `wi` passes through the surface. */
  transmits?(wi: Vec3): Mask;
  /** Its approximate colour, which guides the denoiser. The default is white. */
  albedo?: Vec3;
  /** Whether it shows a sharp image, as a mirror does. The denoiser's guides then come from the next hit. */
  isSpecular?: Mask;
}

export interface WeightedBsdf {
  weight: Vec3;
  bsdf: Bsdf;
}

/** The results of `eval` and `pdf`, which share most of their work. */
export interface Evaluation {
  value: Vec3;
  pdf: Float;
}

/** The arguments of `eval` that come from the light. */
export interface LightQuery {
  minAlpha: Float;
  visibility: BounceVisibility;
}

/** Only a delta lobe's sample has a weight of its own. The sum weights any other by evaluating all of its terms. */
export interface BxdfSample extends Omit<BsdfSample, "weight" | "pdf"> {
  isLost?: Mask;
  isDelta?: Mask;
  deltaWeight?: Vec3;
}

/** A lobe that is made to be a term of a sum. Its weight is part of its values. */
export interface Bxdf extends Pick<Bsdf, "transmits" | "isSpecular"> {
  /** A light shines on it if it shines on any of these kinds. */
  kinds: (keyof BounceVisibility)[];
  albedo: Vec3;
  /** It is sampled in proportion to this. Where this is 0 its methods are not run, so its parameters may be anything. */
  importance: Float;
  /** Where this holds, it is only sampled. */
  isDelta?: Mask;
  /** Without `light`, it agrees exactly with `sample`. */
  evaluate(wi: Vec3, light?: LightQuery): Evaluation;
  sample(u: Pair, uLobe: Float): BxdfSample;
}

/** A term of a material's sum of BSDFs. */
export type Closure = WeightedBsdf | Bxdf;

/** `eval` and `pdf` for a BSDF that can only be sampled. Its samples have `DELTA_PDF`. */
export const SAMPLE_ONLY: Pick<Bsdf, "eval" | "pdf"> = { eval: () => ZERO, pdf: () => 0 };

export const SAMPLE_DEFAULTS: Omit<Required<BsdfSample>, "wi" | "weight" | "pdf"> = {
  isTransmission: false,
  isAnySide: false,
  isDiffuse: false,
  alpha: 0,
  isFaintReflection: false,
  isUnnormalized: false,
  subsurface: NO_SUBSURFACE_ENTRY,
};

export const withDefaults = (sample: BsdfSample): Required<BsdfSample> => ({ ...SAMPLE_DEFAULTS, ...sample });

/** It ends the path. */
export const NO_SAMPLE = withDefaults({ wi: ZERO, weight: ZERO, pdf: DELTA_PDF });

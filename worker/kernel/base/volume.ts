// Participating media. Coefficients are per unit of length, so a distance d transmits exp(−σt d).
import {
  add,
  and,
  div,
  eq,
  lt,
  max,
  mean,
  mul,
  rebuild,
  safeDivide,
  select,
  termsOf,
  ZERO,
} from "../../lanes/index.ts";
import type { Float, Vec3 } from "../../lanes/index.ts";
import { remapSample } from "../samplers/warps.ts";

/** Draine's phase function, which is Henyey and Greenstein's where `alpha` is 0. */
export interface Phase {
  anisotropy: Float;
  alpha: Float;
  /** Where this is above 0, it is Fournier and Forand's function for particles of this index instead. */
  ior: Float;
  backscatter: Float;
}

export const ISOTROPIC_PHASE: Phase = { anisotropy: 0, alpha: 0, ior: 0, backscatter: 0 };

/** A scattering coefficient σs, and the directions that it scatters into. */
export interface Scatterer {
  scattering: Vec3;
  phase: Phase;
}

export interface Coefficients extends Scatterer {
  /** σt, which is absorption plus scattering. */
  extinction: Vec3;
  emission: Vec3;
}

export const CLEAR_AIR: Coefficients = { scattering: ZERO, phase: ISOTROPIC_PHASE, extinction: ZERO, emission: ZERO };

/**
 * The sum of two scatterers. If their phase functions differ it is one of them, picked at random and weighted to make up
 * for the other. The `u` that it returns is uniform again.
 */
export function sumOfScatterers(first: Scatterer, second: Scatterer, u: Float): Scatterer & { u: Float } {
  if (first.scattering.every((part) => part === 0)) return { ...second, u };
  if (second.scattering.every((part) => part === 0)) return { ...first, u };
  const [own, others] = [first, second].map(({ phase }) => termsOf(phase, ISOTROPIC_PHASE) as Float[]);
  const areAlike = and(...own.map((term, at) => term === others[at] || eq(term, others[at])));
  const sum = add(first.scattering, second.scattering);
  const pFirst = div(mean(first.scattering), max(1e-30, mean(sum)));
  const takesFirst = lt(u, pFirst);
  const taken = select(takesFirst, first.scattering, second.scattering);
  const phase = own.map((term, at) => select(takesFirst, term, others[at]));
  return {
    scattering: select(areAlike, sum, mul(taken, safeDivide(mean(sum), mean(taken)))),
    phase: rebuild(ISOTROPIC_PHASE, phase),
    u: select(areAlike, u, remapSample(u, pFirst)),
  };
}

/** A place on a ray where it may scatter. Its `scattering` is σs times the transmittance up to there. */
export interface ScatterPoint extends Scatterer {
  distance: Float;
}

export const NO_SCATTER_POINT: ScatterPoint = { distance: 0, scattering: ZERO, phase: ISOTROPIC_PHASE };

/** What the media do to the part of a ray between two surfaces. */
export interface SegmentSample {
  transmittance: Vec3;
  /** The light that the media send along it. */
  emission: Vec3;
  /** The integral of σs times transmittance. */
  scattered: Vec3;
  /** A point drawn in proportion to that integrand, as the path's throughput weights its channels. */
  drawn: ScatterPoint;
  /** The point at the distance that was asked for. */
  asked: ScatterPoint;
}

export const CLEAR_SEGMENT: SegmentSample = {
  transmittance: [1, 1, 1],
  emission: ZERO,
  scattered: ZERO,
  drawn: NO_SCATTER_POINT,
  asked: NO_SCATTER_POINT,
};

export interface SegmentQuery {
  throughput: Vec3;
  askedDistance: Float;
  /** Uniform numbers. */
  u: Record<"distance" | "pick" | "phase" | "roulette", Float>;
}

/** The media along the part of a ray between two surfaces. Distances count from its start. */
export interface MediumSegment {
  length: Float;
  /** `u` picks among phase functions. */
  coefficientsAt(distance: Float, u: Float): Coefficients;
  extinctionAt(distance: Float): Vec3;
  /** The longest step that ray marching may take from there. */
  stepAt(distance: Float): Float;
}

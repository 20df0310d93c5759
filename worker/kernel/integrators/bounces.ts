// Counts a path's bounces by kind, and applies the limits on them.
import type { Settings } from "../../../src/scene/schema/document.ts";
import { add, and, eq, ge, le, lt, not, or, select, type Float, type Mask } from "../../lanes/index.ts";
import { DELTA_PDF, type BsdfSample } from "../base/bsdf.ts";
import { NO_KIND, type PathState } from "../base/path-state.ts";

type Limits = Omit<Settings, "exposure">;

/** As in Cycles. */
const MIN_SHARP_PDF = 8;

const counted = (count: Float, counts: Mask): Float => add(count, select(counts, 1, 0));

export function afterBounce(path: PathState, { isDiffuse, isTransmission, pdf }: Required<BsdfSample>): PathState {
  const isReflection = not(isTransmission);
  return {
    ...path,
    isDiffuse,
    isGlossy: not(isDiffuse),
    isSingular: ge(pdf, DELTA_PDF),
    isReflection,
    isTransmission,
    isVolumeScatter: false,
    isBlurred: or(path.isBlurred, lt(pdf, MIN_SHARP_PDF)),
    depth: add(path.depth, 1),
    diffuseDepth: counted(path.diffuseDepth, and(isReflection, isDiffuse)),
    glossyDepth: counted(path.glossyDepth, and(isReflection, not(isDiffuse))),
    transmissionDepth: counted(path.transmissionDepth, isTransmission),
  };
}

export const afterVolumeBounce = (path: PathState): PathState => ({
  ...path,
  ...NO_KIND,
  isVolumeScatter: true,
  isBlurred: true,
  depth: add(path.depth, 1),
  volumeDepth: add(path.volumeDepth, 1),
});

/** Missing a hidden surface is not a transparent bounce. */
export const afterPass = (path: PathState, isHidden: Mask): PathState => ({
  ...path,
  transparentDepth: counted(path.transparentDepth, not(isHidden)),
});

/** Fills in what follows from the rest of a stored state. */
export function completed(
  path: PathState,
  { reflectiveCaustics = true, refractiveCaustics = true }: Limits,
): PathState {
  const state = { ...path, isCamera: eq(path.depth, 0), isShadow: false };
  if (reflectiveCaustics && refractiveCaustics) return state;
  const makesNone = not(path.isDiffuse);
  return {
    ...state,
    caustics: { reflective: or(reflectiveCaustics, makesNone), refractive: or(refractiveCaustics, makesNone) },
  };
}

/** As in Cycles, the first transparent surface is always passed, and the hit after the last one only emits. */
export const mayGoOn = ({ transparentDepth }: PathState, { transparentBounces }: Limits): Mask =>
  transparentBounces === undefined || lt(transparentDepth, Math.max(1, transparentBounces));

/** A hit after too many bounces, in all or of one kind, gives only its emission. */
export function mayScatter(path: PathState, limits: Limits): Mask {
  const total = limits.lightsLastHit ? limits.bounces : limits.bounces - 1;
  const isWithin = (depth: Float, limit = total): Mask => limit >= total || le(depth, limit);
  return and(
    le(path.depth, total),
    isWithin(path.diffuseDepth, limits.diffuseBounces),
    isWithin(path.glossyDepth, limits.glossyBounces),
    isWithin(path.transmissionDepth, limits.transmissionBounces),
    isWithin(path.volumeDepth, limits.volumeBounces),
  );
}

import { add, and, not, or, type Float, type Mask } from "../../lanes/index.ts";

/** What sent a ray, and how many bounces came before it. Passing straight through a surface keeps a ray's kind. */
export interface PathState {
  isCamera: Mask;
  isShadow: Mask;
  /** A bounce is diffuse or glossy, and also a reflection or a transmission. A singular one is perfectly sharp. */
  isDiffuse: Mask;
  isGlossy: Mask;
  isSingular: Mask;
  isReflection: Mask;
  isTransmission: Mask;
  /** A bounce in a volume is of none of those kinds. */
  isVolumeScatter: Mask;
  /** Whether some bounce so far was rough enough to blur fine detail away. */
  isBlurred: Mask;
  depth: Float;
  /** These two count only reflections. */
  diffuseDepth: Float;
  glossyDepth: Float;
  transmissionDepth: Float;
  volumeDepth: Float;
  transparentDepth: Float;
  /** Whether this ray's hit keeps its glossy reflection and its refraction. Without this, it keeps both. */
  caustics?: Record<"reflective" | "refractive", Mask>;
}

/** Whether a light, or an object, shows to each kind of bounce. */
export type BounceVisibility = Record<"diffuse" | "glossy" | "transmission" | "volume", Mask>;

export const NO_KIND = {
  isCamera: false,
  isShadow: false,
  isDiffuse: false,
  isGlossy: false,
  isSingular: false,
  isReflection: false,
  isTransmission: false,
  isVolumeScatter: false,
};

export const CAMERA_RAY: PathState = {
  ...NO_KIND,
  isCamera: true,
  isBlurred: false,
  depth: 0,
  diffuseDepth: 0,
  glossyDepth: 0,
  transmissionDepth: 0,
  volumeDepth: 0,
  transparentDepth: 0,
};

/** What an emitter is told when light sampling picks it from the end of `path`: the ray is of no kind. */
export const lightSampleFrom = (path: PathState = CAMERA_RAY): PathState => ({
  ...path,
  ...NO_KIND,
  depth: add(path.depth, 1),
});

/** Every call of a procedure must have the same arguments, and only some states have `caustics`. */
export function withoutCaustics(path: PathState): PathState {
  const state = { ...path };
  delete state.caustics;
  return state;
}

export const shadowRayFrom = (path: PathState): PathState => ({ ...lightSampleFrom(path), isShadow: true });

/** Whether the ray sees a lamp or a sky that has this visibility. Light through a translucent surface is of two kinds. */
export const seesLight = (path: PathState, to: BounceVisibility & { camera: Mask }): Mask =>
  not(
    or(
      and(path.isCamera, not(to.camera)),
      and(path.isDiffuse, not(to.diffuse)),
      and(path.isGlossy, path.isReflection, not(to.glossy)),
      and(path.isTransmission, not(to.transmission)),
      and(path.isVolumeScatter, not(to.volume)),
    ),
  );

// Turns Cycles' settings, which the add-on writes under Blender's own names, into a scene's.
import * as v from "valibot";
import { LIMITS, type Settings } from "../../../scene/index.ts";
import { atLeast, share, whole } from "../../../scene/schema/values.ts";

const count = whole(0, 0x7fff_ffff);
const span = v.strictTuple([share, share], "must be two numbers");

export const cyclesSettings = v.strictObject({
  samples: count,
  use_adaptive_sampling: v.boolean(),
  adaptive_threshold: share,
  adaptive_min_samples: count,
  use_denoising: v.boolean(),
  seed: count,
  max_bounces: count,
  diffuse_bounces: count,
  glossy_bounces: count,
  transmission_bounces: count,
  volume_bounces: v.optional(count, 0),
  transparent_max_bounces: count,
  sample_clamp_direct: atLeast(0),
  sample_clamp_indirect: atLeast(0),
  blur_glossy: atLeast(0),
  caustics_reflective: v.boolean(),
  caustics_refractive: v.boolean(),
  pixel_filter_type: v.picklist(["BOX", "GAUSSIAN", "BLACKMAN_HARRIS"]),
  filter_width: atLeast(0),
  film_transparent_glass: v.boolean(),
  film_transparent_roughness: share,
  has_alpha: v.boolean(),
  has_holdouts: v.boolean(),
  fast_gi: v.optional(
    v.strictObject({
      method: v.picklist(["REPLACE", "ADD"]),
      bounces: count,
      factor: atLeast(0),
      distance: atLeast(0),
    }),
  ),
  border: v.optional(v.strictObject({ x: span, y: span, crop: v.boolean() })),
});

type Cycles = v.InferOutput<typeof cyclesSettings>;
type Frame = Pick<Settings, "width" | "height"> & Partial<Settings>;

const FILTERS = { GAUSSIAN: "gaussian", BLACKMAN_HARRIS: "blackman-harris" } as const;

function samplingOf(cycles: Cycles): Partial<Settings> {
  const samples = Math.max(1, Math.min(LIMITS.samples, cycles.samples));
  const { pixel_filter_type: filter, filter_width: width } = cycles;
  return {
    samples,
    adaptive: cycles.use_adaptive_sampling,
    // Here, as for the clamps, Blender's 0 stands for no value of the artist's.
    noiseThreshold: cycles.adaptive_threshold || Math.max(0.001, 1 / samples),
    minSamples: Math.min(LIMITS.samples, cycles.adaptive_min_samples) || undefined,
    denoise: cycles.use_denoising,
    seed: cycles.seed,
    filter: filter === "BOX" ? undefined : { type: FILTERS[filter], width: Math.min(LIMITS.filterPixels, width) },
  };
}

/** It saves up to a tenth of the time, and adds too little noise to measure. */
const LIGHT_THRESHOLD = 0.004;

function lightPathsOf(cycles: Cycles): Partial<Settings> {
  const bounces = Math.min(LIMITS.bounces, cycles.max_bounces);
  const ofKind = (limit: number): number => Math.min(LIMITS.bounces, limit);
  return {
    bounces,
    diffuseBounces: ofKind(cycles.diffuse_bounces),
    glossyBounces: ofKind(cycles.glossy_bounces),
    transmissionBounces: ofKind(cycles.transmission_bounces),
    volumeBounces: ofKind(cycles.volume_bounces),
    transparentBounces: Math.min(LIMITS.transparentBounces, cycles.transparent_max_bounces),
    clamp: cycles.sample_clamp_indirect || null,
    directClamp: cycles.sample_clamp_direct || undefined,
    clampMeasure: "mean",
    lightThreshold: LIGHT_THRESHOLD,
    filterGlossy: cycles.blur_glossy,
    reflectiveCaustics: cycles.caustics_reflective && undefined,
    refractiveCaustics: cycles.caustics_refractive && undefined,
    fastGi: fastGiOf(cycles),
  };
}

function fastGiOf({ fast_gi: written }: Cycles): Settings["fastGi"] {
  if (!written || written.factor === 0) return undefined;
  const { method, bounces, factor, distance } = written;
  if (method === "ADD") return { method: "add", factor, distance };
  return bounces > 0 ? { method: "replace", bounces: Math.min(LIMITS.bounces, bounces), factor, distance } : undefined;
}

/** Blender rounds each edge down to a whole pixel, counting rows from the bottom. */
function regionOf({ width, height }: Frame, { border }: Cycles): Partial<Settings> {
  if (!border) return {};
  const [left, right] = border.x.map((edge) => Math.floor(Math.fround(edge * width)));
  const [bottom, top] = border.y.map((edge) => height - Math.floor(Math.fround(edge * height)));
  if (left >= right || top >= bottom) return {};
  const { crop } = border;
  return {
    region: { x: [left / width, right / width], y: [top / height, bottom / height], crop },
    ...(crop && { width: right - left, height: bottom - top }),
  };
}

/** Holdouts, and what lies outside the region, are clear even where the film is not transparent. */
function alphaOf({ transparent }: Frame, cycles: Cycles): Partial<Settings> {
  if (transparent) return cycles.film_transparent_glass ? { transparentGlass: cycles.film_transparent_roughness } : {};
  const hasHoles = cycles.has_holdouts || cycles.border?.crop === false;
  return cycles.has_alpha && hasHoles ? { transparent: true, opaqueSky: true } : {};
}

export function withCyclesSettings(frame: Frame, cycles: Cycles): Frame {
  const all = { ...samplingOf(cycles), ...lightPathsOf(cycles), ...regionOf(frame, cycles), ...alphaOf(frame, cycles) };
  return { ...frame, ...Object.fromEntries(Object.entries<unknown>(all).filter(([, value]) => value !== undefined)) };
}

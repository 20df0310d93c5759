// The settings that only the path integrator reads. None has a default, so a scene without them keeps its frames' keys.
import * as v from "valibot";
import { LIMITS } from "../limits.ts";
import { atLeast, between, described, positive, share, whole } from "./values.ts";

const bounces = whole(0, LIMITS.bounces);

const span = v.pipe(
  v.strictTuple([share, share], "must be two numbers"),
  v.check(([from, to]) => from < to, "the second number must be more than the first"),
);

const occlusion = { factor: atLeast(0), distance: atLeast(0) };

export const pathSettings = {
  noiseThreshold: v.optional(described("The noise at which adaptive sampling stops, as in Cycles.", between(1e-9, 1))),
  minSamples: v.optional(described("The fewest samples that 'noiseThreshold' may leave.", whole(1, LIMITS.samples))),
  diffuseBounces: v.optional(described("How many of the bounces may be diffuse reflections.", bounces)),
  glossyBounces: v.optional(described("How many of the bounces may be glossy reflections.", bounces)),
  transmissionBounces: v.optional(described("How many of the bounces may go through a surface.", bounces)),
  volumeBounces: v.optional(described("How many more of the bounces may follow the first in a volume.", bounces)),
  transparentBounces: v.optional(
    described("How many transparent surfaces a path may cross.", whole(0, LIMITS.transparentBounces)),
  ),
  directClamp: v.optional(described("The most light that one sample may bring without a bounce.", positive)),
  clampMeasure: v.optional(
    described("Clamps limit the brightest channel after exposure, or the mean before.", v.picklist(["max", "mean"])),
  ),
  lightThreshold: v.optional(described("Shadow rays for less light than this are traced only at times.", positive)),
  filterGlossy: v.optional(described("How much a rough bounce blurs the glossy ones after it.", atLeast(0))),
  reflectiveCaustics: v.optional(described("When false, diffuse rays see no glossy reflection.", v.boolean())),
  refractiveCaustics: v.optional(described("When false, diffuse rays see no refraction.", v.boolean())),
  rayOffset: v.optional(described("When false, rays start on their triangle, and hit any copy of it.", v.boolean())),
  fastGi: v.optional(
    described(
      "Ambient occlusion, in place of later bounces or added to all light.",
      v.variant("method", [
        v.strictObject({ method: v.literal("replace"), bounces: whole(1, LIMITS.bounces), ...occlusion }),
        v.strictObject({ method: v.literal("add"), ...occlusion }),
      ]),
    ),
  ),
  filter: v.optional(
    described(
      "Spreads a pixel's samples over a bell, rather than evenly over its square.",
      v.strictObject({ type: v.picklist(["gaussian", "blackman-harris"]), width: between(0, LIMITS.filterPixels) }),
    ),
  ),
  transparentGlass: v.optional(described("A transparent sky also shows through glass up to this roughness.", share)),
  opaqueSky: v.optional(described("Keeps the sky in a transparent picture: only holdouts cut holes.", v.boolean())),
  region: v.optional(
    described(
      "The part of the view to draw, in shares of it from the top left. With 'crop' it fills the frame.",
      v.strictObject({ x: span, y: span, crop: v.optional(v.boolean(), false) }),
    ),
  ),
};

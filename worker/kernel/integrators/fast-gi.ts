// Ambient occlusion as a stand-in for bounced light.
import type { Settings } from "../../../src/scene/schema/document.ts";
import { add, div, dot, ge, max, min, mul, sub, unit, ZERO, type Mask, type Vec3 } from "../../lanes/index.ts";
import type { Bsdf } from "../base/bsdf.ts";
import type { PathState } from "../base/path-state.ts";
import type { Pair } from "../base/sampler.ts";
import { sampleSphere } from "../samplers/warps.ts";

type FastGi = Settings["fastGi"];

const ONLY_DIFFUSE = { diffuse: true, glossy: false, transmission: false, volume: false };

/** Such a ray is short, and sees only emitters and the sky. Glass and one reflection do not count as bounces. */
export const isOcclusionRay = ({ depth, transmissionDepth, glossyDepth }: PathState, fastGi: FastGi): Mask =>
  fastGi?.method === "replace" && ge(sub(sub(depth, transmissionDepth), min(1, glossyDepth)), fastGi.bounces);

export const NO_AMBIENT_LIGHT = { wi: ZERO, value: ZERO };

/** A direction drawn by its cosine, and the light that the diffuse lobes reflect if nothing is near in it. */
export function sampleAmbientLight(fastGi: FastGi, bsdf: Bsdf, normal: Vec3, u: Pair): Record<"wi" | "value", Vec3> {
  if (fastGi?.method !== "add") return NO_AMBIENT_LIGHT;
  const wi = unit(add(normal, mul(sampleSphere(u), 0.9999)));
  const weight = div(Math.PI * fastGi.factor, max(1e-6, dot(normal, wi)));
  return { wi, value: mul(bsdf.eval(wi, 0, ONLY_DIFFUSE), weight) };
}

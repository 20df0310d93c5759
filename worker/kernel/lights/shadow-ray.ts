import { along, and, choose, clamp, div, dot, length, lt, mul, select, sub, unit } from "../../lanes/index.ts";
import type { Float, Mask, Vec3 } from "../../lanes/index.ts";
import type { Geometry } from "../aggregates/geometry.ts";
import type { SurfaceInteraction } from "../base/interaction.ts";
import type { ContinuedRay } from "../base/ray.ts";

/** The cosine under which light grazes a triangle. */
const GRAZING_COS = 0.1;

interface ShadowRay {
  ray: ContinuedRay;
  tMax: Float;
}

/**
 * Grazing light would make a smooth mesh shadow itself in steps, which is the shadow terminator problem. Such a ray
 * starts on the curved surface that the vertex normals imply (after Hanika 2021), and ends where it would have.
 */
export function shadowRay(
  geometry: Geometry,
  hit: SurfaceInteraction,
  wi: Vec3,
  tMax: Float,
  isTransmission: Mask = false,
): ShadowRay {
  const { origin, source } = geometry.spawn(hit, wi, isTransmission);
  const cos = select(isTransmission, 1, dot(wi, hit.normal));
  function lifted(): ShadowRay {
    const offset = geometry.triangleOf(hit).terminatorOffset(hit.barycentrics, hit.normal);
    const height = mul(offset, clamp(sub(1, div(cos, GRAZING_COS)), 0, 1));
    const direction = sub(wi, mul(hit.interpolatedNormal, div(height, tMax)));
    return {
      ray: { origin: along(origin, hit.interpolatedNormal, height), direction: unit(direction) },
      tMax: mul(tMax, length(direction)),
    };
  }
  const isSmooth = geometry.meshes.attributes.has("normals") && geometry.isTriangle(hit);
  const shadow = choose<ShadowRay>({ ray: { origin, direction: wi }, tMax }, [
    [and(isSmooth, lt(cos, GRAZING_COS), lt(0, tMax)), lifted],
  ]);
  return { ...shadow, ray: { ...shadow.ray, source } };
}

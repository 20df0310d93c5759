// What lies between a point and a light, or the camera.
import { add, along, and, ge, gt, le, maxComponent, mix, mul, not, ONE, or, select, sub } from "../../lanes/index.ts";
import { variable, when, ZERO, type Float, type Mask, type Vec3 } from "../../lanes/index.ts";
import { forEachHit, isBlocked, type Intersect } from "../aggregates/crossings.ts";
import { CAMERA_RAY, shadowRayFrom, type PathState } from "../base/path-state.ts";
import { FAR, type ContinuedRay, type Ray } from "../base/ray.ts";
import type { Exemption } from "../lights/linking.ts";
import type { MediumStack } from "../volumes/stack.ts";
import type { World } from "../world.ts";

/** A shadow ray that crosses this many surfaces, on top of any transparent bounces that it is allowed, is blocked. */
const MAX_CROSSINGS = 64;
/** It may cross this many more if it is exempt from some, since those may be a whole head of hair. */
const MAX_EXEMPT_CROSSINGS = 1024;

/** A ray to a light from the end of `path`, and the objects whose volumes it starts in. */
export interface ShadowQuery {
  ray: ContinuedRay;
  tMax: Float;
  stack: MediumStack;
  path: PathState;
  /**
   * An exempt surface still stops a BSDF's ray, so only this ray can find the light behind it. The rest of the light is
   * weighted by `misWeight`.
   */
  exemption?: Exemption & { misWeight: Float };
}

/** An any-hit query settles a shadow ray, unless it meets only see-through surfaces or may be exempt from some. */
export function shadowTransmittance(
  { data, geometry, materials, volumes, linking }: World,
  intersect: Intersect,
  { ray, tMax, stack, path, exemption }: ShadowQuery,
): Vec3 {
  const { transparentBounces } = data.settings;
  const found = geometry.occlusion(ray, tMax);
  const mayBeExempt = !!exemption && or(gt(exemption.blockers, 0), exemption.isCatchersOnly);
  const isOccluded = and(found.isOccluded, not(mayBeExempt));
  const isAttenuated = or(materials.mayPassLight && found.isAttenuated, and(found.isOccluded, mayBeExempt));
  // What the exempt surfaces would have let through.
  const throughExempt = exemption && variable(ONE);
  const transmittance = variable(select(isOccluded, ZERO, ONE));
  // Where the ray last crossed a surface, and the media beyond that.
  const last = variable({ distance: 0, stack });
  function throughMedia(end: Float, stack: MediumStack): Vec3 {
    const { distance } = last.value;
    const segment = { origin: along(ray.origin, ray.direction, distance), direction: ray.direction };
    return volumes?.transmittance({ ...segment, length: sub(end, distance), stack, path: shadowRayFrom(path) }) ?? ONE;
  }
  when(and(isAttenuated, not(isOccluded)), () => {
    const maxCrossings = add(MAX_CROSSINGS + (transparentBounces ?? 0), select(mayBeExempt, MAX_EXEMPT_CROSSINGS, 0));
    const depth = variable(path.transparentDepth);
    forEachHit(geometry, intersect, ray, geometry.shortOf(ray, tMax), (hit, crossings) => {
      const { isHiddenFromShadow, isBoundary } = materials.properties.at(hit.entry);
      const isHidden = or(isHiddenFromShadow, isBoundary);
      const isExempt = !!exemption && linking!.isExempt(hit, exemption);
      const isMissed = or(isHidden, isExempt);
      const blocker = { ...hit, path: shadowRayFrom({ ...path, transparentDepth: depth.value }) };
      const own = select(isHidden, ONE, materials.passThrough(blocker, ray.direction).transmittance);
      const passed = select(isExempt, ONE, own);
      throughExempt?.setIf(isExempt, mul(throughExempt.value, own));
      depth.value = add(depth.value, select(isMissed, 0, 1));
      const isTooDeep = transparentBounces !== undefined && and(not(isMissed), gt(depth.value, transparentBounces));
      const stops = or(isTooDeep, ge(crossings, maxCrossings));
      const { stack } = last.value;
      transmittance.value = select(stops, ZERO, mul(transmittance.value, passed, throughMedia(hit.distance, stack)));
      last.value = {
        distance: hit.distance,
        stack: volumes?.beyond(stack, hit, not(and(isExempt, hit.isFront))) ?? stack,
      };
      return le(maxComponent(transmittance.value), 0);
    });
  });
  when(!!volumes && gt(maxComponent(transmittance.value), 0), () => {
    const stack = volumes!.unlessEndless(last.value.stack, ge(tMax, FAR / 2));
    transmittance.value = mul(transmittance.value, throughMedia(tMax, stack));
  });
  return exemption
    ? mul(transmittance.value, mix(ONE, mul(ONE, exemption.misWeight), throughExempt!.value))
    : transmittance.value;
}

/** Whether the camera sees something in front of the point at `tMax` along its ray. */
export const isHiddenFromCamera = ({ geometry, materials }: World, ray: Ray, tMax: Float): Mask =>
  isBlocked(geometry, ray, tMax, (hit) => not(materials.isHiddenFrom(hit, CAMERA_RAY)));

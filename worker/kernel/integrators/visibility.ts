// What lies between a point and a light, or the camera.
import {
  add,
  and,
  ge,
  gt,
  le,
  maxComponent,
  mul,
  not,
  ONE,
  or,
  select,
  variable,
  when,
  ZERO,
} from "../../lanes/index.ts";
import type { Float, Mask, Vec3 } from "../../lanes/index.ts";
import { forEachHit, isBlocked, type Intersect } from "../aggregates/crossings.ts";
import { CAMERA_RAY, shadowRayFrom, type PathState } from "../base/path-state.ts";
import type { ContinuedRay, Ray } from "../base/ray.ts";
import type { World } from "../world.ts";

/** A shadow ray that crosses this many surfaces, on top of any transparent bounces that it is allowed, is blocked. */
const MAX_CROSSINGS = 64;

/** An any-hit query settles a shadow ray from the end of `path`, unless it meets only see-through surfaces. */
export function shadowTransmittance(
  { data, geometry, materials }: World,
  intersect: Intersect,
  { ray, tMax }: { ray: ContinuedRay; tMax: Float },
  path: PathState,
): Vec3 {
  const { transparentBounces } = data.settings;
  const { isOccluded, isAttenuated } = geometry.occlusion(ray, tMax);
  const transmittance = variable(select(isOccluded, ZERO, ONE));
  when(materials.mayPassLight && and(isAttenuated, not(isOccluded)), () => {
    const depth = variable(path.transparentDepth);
    forEachHit(geometry, intersect, ray, geometry.shortOf(ray, tMax), (hit, crossings) => {
      const { isHiddenFromShadow } = materials.properties.at(hit.entry);
      const blocker = { ...hit, path: shadowRayFrom({ ...path, transparentDepth: depth.value }) };
      const passed = select(isHiddenFromShadow, ONE, materials.passThrough(blocker, ray.direction).transmittance);
      depth.value = add(depth.value, select(isHiddenFromShadow, 0, 1));
      const isTooDeep =
        transparentBounces !== undefined && and(not(isHiddenFromShadow), gt(depth.value, transparentBounces));
      const stops = or(isTooDeep, ge(crossings, MAX_CROSSINGS + (transparentBounces ?? 0)));
      transmittance.value = select(stops, ZERO, mul(transmittance.value, passed));
      return le(maxComponent(transmittance.value), 0);
    });
  });
  return transmittance.value;
}

/** Whether the camera sees something in front of the point at `tMax` along its ray. */
export const isHiddenFromCamera = ({ geometry, materials }: World, ray: Ray, tMax: Float): Mask =>
  isBlocked(geometry, ray, tMax, (hit) => not(materials.isHiddenFrom(hit, CAMERA_RAY)));

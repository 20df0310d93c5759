// Follows a ray straight through the surfaces on its way.
import { add, ge, loop, not, or, sub, variable, type Float, type Mask } from "../../lanes/index.ts";
import type { Intersection, SurfaceInteraction } from "../base/interaction.ts";
import { NO_SOURCE, type ContinuedRay, type Ray } from "../base/ray.ts";
import type { Geometry } from "./geometry.ts";

/** A ray that crosses more surfaces than this counts as blocked. */
const MAX_CROSSINGS = 32;

export type Intersect = (query: { ray: Required<ContinuedRay>; tMax: Float }) => Intersection;

export const intersectorOf =
  (geometry: Geometry): Intersect =>
  ({ ray, tMax }) =>
    geometry.intersect(ray, tMax);

/** Calls `visit` for each hit before `tMax`, nearest first, until it returns true. */
export function forEachHit(
  geometry: Geometry,
  intersect: Intersect,
  { origin, direction, source = NO_SOURCE }: ContinuedRay,
  tMax: Float,
  visit: (hit: SurfaceInteraction, crossings: Float, intersection: Intersection) => Mask,
): void {
  const state = variable({ origin, after: 0, tMax, passed: 0, crossings: 0 });
  loop((exitIf) => {
    const { origin, after, tMax, passed, crossings } = state.value;
    const ray = { origin, direction, after, source };
    const intersection = intersect({ ray, tMax });
    exitIf(not(geometry.isHit(intersection, tMax)));
    const hit = geometry.hit(ray, intersection);
    const stops = visit({ ...hit, distance: add(passed, hit.distance) }, crossings, intersection);
    const { moved, ...next } = geometry.continueThrough(ray, intersection, hit);
    state.value = { ...next, tMax: sub(tMax, moved), passed: add(passed, moved), crossings: add(crossings, 1) };
    exitIf(stops);
  });
}

/** Whether `blocks` holds for some surface before `tMax`. */
export function isBlocked(geometry: Geometry, ray: Ray, tMax: Float, blocks: (hit: SurfaceInteraction) => Mask): Mask {
  if (geometry.allSurfaces.length === 0) return false;
  const result = variable(false);
  forEachHit(geometry, intersectorOf(geometry), ray, tMax, (hit, crossings) => {
    result.value = or(blocks(hit), ge(crossings, MAX_CROSSINGS));
    return result.value;
  });
  return result.value;
}

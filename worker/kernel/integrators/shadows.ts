import {
  add,
  ge,
  largest,
  le,
  loop,
  mul,
  not,
  ONE,
  select,
  sub,
  variable,
  when,
  ZERO,
  and,
} from "../../lanes/index.ts";
import type { Float, Vec3 } from "../../lanes/index.ts";
import type { Geometry, Hit, Nearest } from "../geometry.ts";
import type { Veils } from "../materials/veil.ts";
import type { OnwardRay, Ray } from "../ray.ts";

/** A shadow ray that crosses this many see-through surfaces counts as blocked. */
const MOST_CROSSINGS = 64;

/** The share of light that goes straight on through a surface. */
export type ShareThrough = (hit: Hit) => Float;

export type FindNearest = (query: { ray: Required<OnwardRay>; reach: Float }) => Nearest;

/** The share of light that gets along a ray. Only one that meets nothing solid needs its surfaces looked at in turn. */
export function transmittance(
  geometry: Geometry,
  veils: Veils,
  findNearest: FindNearest,
  ray: Ray,
  reach: Float,
): Vec3 {
  const { isBlocked, isDimmed } = geometry.obstruction(ray, reach);
  const seen = variable(select(isBlocked, ZERO, ONE));
  when(veils.areAnySeeThrough && and(isDimmed, not(isBlocked)), () => {
    const rest = variable({ origin: ray.origin, after: 0, reach: geometry.shortOf(ray, reach), crossings: 0 });
    loop((exitIf) => {
      const { origin, after, reach, crossings } = rest.value;
      const onward = { origin, direction: ray.direction, after };
      const nearest = findNearest({ ray: onward, reach });
      exitIf(not(geometry.isHit(nearest, reach)));
      const hit = geometry.hit(onward, nearest);
      seen.value = select(
        ge(crossings, MOST_CROSSINGS),
        ZERO,
        mul(seen.value, veils.clearnessAt(hit, ray.direction).clear),
      );
      const { moved, ...next } = geometry.onward(onward, nearest, hit);
      rest.value = { ...next, reach: sub(reach, moved), crossings: add(crossings, 1) };
      exitIf(le(largest(seen.value), 0));
    });
  });
  return seen.value;
}

// Finds surfaces around a point, by a probe ray along one of three axes (King et al. 2013).
import { abs, add, along, div, dot, ge, lt, mul, neg, safeSqrt, select, square, sub } from "../../lanes/index.ts";
import type { Float, Vec3 } from "../../lanes/index.ts";
import { toGraphSpace, toSceneSpace } from "../base/graph-point.ts";
import type { Intersection, SurfaceInteraction } from "../base/interaction.ts";
import { directionsAcross } from "../graph/points/directions.ts";
import { fromLocalFrame, remapSample, sampleDisc } from "../samplers/warps.ts";
import { forEachHit, type Intersect } from "./crossings.ts";
import type { Geometry } from "./geometry.ts";

const MAX_CROSSINGS = 16;
/** How often a probe runs along the normal, and along each tangent. */
const AXIS_PROBABILITIES = [0.5, 0.25, 0.25];

/** A chord of a sphere around a point. */
export interface Probe {
  point: Vec3;
  normal: Vec3;
  radius: Float;
  /** Its distance from the point, as a fraction of the radius. */
  offAxis: Float;
  /** A uniform number, for its axis and its place around that. */
  u: Float;
}

/** `misWeight` is the power heuristic over the three axes, divided by the pdf of the probe's own. */
export function forEachNearbyHit(
  geometry: Geometry,
  intersect: Intersect,
  { point, normal, radius, offAxis, u }: Probe,
  visit: (hit: SurfaceInteraction, misWeight: Float, intersection: Intersection) => void,
): void {
  const axes = [normal, ...directionsAcross(toGraphSpace(normal)).map(toSceneSpace)];
  const isAlongNormal = lt(u, AXIS_PROBABILITIES[0]);
  const uTangent = remapSample(u, AXIS_PROBABILITIES[0]);
  const axis = select(isAlongNormal, normal, select(lt(uTangent, 0.5), axes[1], axes[2]));
  const probability = select(isAlongNormal, AXIS_PROBABILITIES[0], AXIS_PROBABILITIES[1]);
  const [x, y] = sampleDisc([square(offAxis), select(isAlongNormal, uTangent, remapSample(uTangent, 0.5))]);
  const height = safeSqrt(sub(1, square(offAxis)));
  const ray = { origin: along(point, fromLocalFrame(axis, [x, y, height]), radius), direction: neg(axis) };
  forEachHit(geometry, intersect, ray, mul(height, radius, 2), (hit, crossings, intersection) => {
    const [a, b, c] = axes.map((each, at) => square(mul(dot(each, hit.normal), AXIS_PROBABILITIES[at])));
    visit(hit, div(mul(probability, abs(dot(axis, hit.normal))), add(a, b, c)), intersection);
    return ge(crossings, MAX_CROSSINGS);
  });
}

import { and, choose, gt, not, ONE, type Vec3 } from "../../lanes/index.ts";
import type { Intersect } from "../aggregates/crossings.ts";
import type { BsdfSample } from "../base/bsdf.ts";
import type { Intersection, SurfaceInteraction } from "../base/interaction.ts";
import type { PathState } from "../base/path-state.ts";
import type { VertexSamples } from "../base/sampler.ts";
import type { SubsurfaceExit } from "../base/subsurface.ts";
import type { World } from "../world.ts";
import { Body } from "./body.ts";
import { diffuse } from "./diffusion.ts";
import { walk } from "./random-walk.ts";

/** A path at the hit where its sample has taken it under the surface. */
export interface Entering {
  hit: SurfaceInteraction;
  intersection: Intersection;
  sample: Required<BsdfSample>;
  direction: Vec3;
  state: PathState;
  throughput: Vec3;
}

/** Light leaves where it entered on a strand or a point. As in Cycles, so does diffusion after a diffuse bounce. */
export function findExit(
  { geometry, objects }: World,
  intersect: Intersect,
  entering: Entering,
  u: VertexSamples,
): SubsurfaceExit {
  const { hit, intersection, direction, state, throughput } = entering;
  const entry = entering.sample.subsurface;
  const body = new Body(geometry, intersect, objects, hit);
  body.leaveIf(true, { point: hit.point, normal: hit.normal, epsilon: hit.epsilon, intersection });
  const hasInside = not(geometry.isCapsule(hit));
  const weight = choose(ONE, [
    [and(entry.isWalk, hasInside), () => walk(body, entry, direction, throughput, u)],
    [
      and(entry.isDiffusion, hasInside, not(gt(state.diffuseDepth, 0))),
      () => diffuse(body, entry.radius, throughput, u),
    ],
  ]);
  return { ...body.exit, weight };
}

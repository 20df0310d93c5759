// The two interfaces behind a ray cast. Aggregates find which primitive a ray hits, and a surface set describes the hit.
import type { Float, Mask, Uint } from "../../lanes/index.ts";
import type { Entry } from "../data/table.ts";
import type { Intersection, SurfaceInteraction, Tint, WorldUv } from "./interaction.ts";
import type { ContinuedRay, Ray } from "./ray.ts";

/** What an aggregate says of a hit, apart from its distance. */
export type PrimitiveHit = Pick<Intersection, "primitive" | "resolved"> & { triangle?: Uint; isSeeThrough?: Mask };

/** The state of one ray's closest-hit or any-hit query. */
export interface RayQuery {
  readonly wantsClosest: boolean;
  /** Hits beyond this distance no longer matter. */
  readonly reach: Float;
  /** Whether no further hit can change the answer. */
  readonly isDone: Mask;
  report(distance: Float, isHit: Mask, hit: PrimitiveHit): void;
  /** Continues with one ray at a time, in a lane section. */
  rayByRay<R extends Ray>(ray: R, body: (ray: R, query: RayQuery) => void): void;
}

/** Candidates that rule nothing out. */
export const ALL_CANDIDATES = 0xffff_ffff;

/** Primitives in an acceleration structure. */
export interface Aggregate {
  /** Reports hits to the query. `candidates` comes from a light buffer, and an aggregate that has none ignores it. */
  intersect(ray: ContinuedRay, query: RayQuery, candidates: Uint): void;
}

/** A hit as its primitive describes it. Normals point outward. */
export type LocalGeometry = Pick<SurfaceInteraction, "point" | "normal" | "interpolatedNormal" | "epsilon"> &
  Partial<Pick<SurfaceInteraction, "mesh" | "barycentrics" | "edgeDistance">> & { surface: Uint };

/** All primitives of one kind. Each kind has a consecutive range of primitive numbers, and one of surface numbers. */
export interface SurfaceSet {
  readonly firstPrimitive: number;
  readonly firstSurface: number;
  /** `among`: the surfaces of this set that the hit may be on. */
  geometryAt(ray: Ray, found: Intersection, among: readonly number[]): LocalGeometry;
  uvAt(hit: SurfaceInteraction, entry: Entry, usesSecondSet: Mask): WorldUv;
  tintAt?(found: Intersection): Tint;
}

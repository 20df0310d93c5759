import { abs, and, choose, dot, gt, lt, max, mul, neg, not, ONE, select, uint, ZERO } from "../../lanes/index.ts";
import type { Case, Float, Mask, Uint, Vec3 } from "../../lanes/index.ts";
import { ALL_CANDIDATES } from "../base/aggregate.ts";
import type { Aggregate, LocalGeometry, RayQuery, SurfaceSet } from "../base/aggregate.ts";
import { NO_UV, offsetAbove, offsetBelow } from "../base/interaction.ts";
import type { Intersection, SurfaceInteraction, Tint, WorldUv } from "../base/interaction.ts";
import { FAR, NO_SOURCE, type ContinuedRay, type Ray, type RaySource } from "../base/ray.ts";
import type { SceneData } from "../data/scene-data.ts";
import type { Entry, Table } from "../data/table.ts";
import type { Drawings } from "../drawings/index.ts";
import { mayPassLight } from "../materials/index.ts";
import type { MeshOf } from "../meshes/batches.ts";
import { DepthBias } from "../meshes/depth-bias.ts";
import { storeMeshes, type MeshStore } from "../meshes/store.ts";
import { meshSurfaces } from "../meshes/surfaces.ts";
import { MeshTriangle } from "../meshes/triangle.ts";
import type { ShapeRow } from "../shapes/rows.ts";
import { shapeSurfaces } from "../shapes/surfaces.ts";
import { LargeShapes } from "./large-shapes.ts";
import type { LightBufferInput } from "./light-buffers.ts";
import { AnyHitQuery, ClosestHitQuery } from "./ray-query.ts";
import { SceneBvh } from "./scene-bvh.ts";
import { ShapeBvh } from "./shape-bvh.ts";
import { MAX_LISTED_SHAPES, ShapeList } from "./shape-list.ts";
import type { ShapeSet } from "./shape-set.ts";

const NO_TINT: Tint = { color: ONE, opacity: 1 };

/** Casts rays at the whole scene. The constructor lists its aggregates and surface sets, and queries treat them alike. */
export class Geometry {
  readonly shapes: Table<ShapeRow>;
  readonly meshes: MeshStore;
  readonly set: ShapeSet;
  readonly allSurfaces: readonly number[];
  /** Whether a ray that passes through a triangle keeps its origin, and so needs its `after`. */
  readonly keepsOrigins: boolean;
  /** Whether a ray that leaves a triangle starts on it, and so needs its `source`. */
  readonly skipsSources: boolean;
  private readonly aggregates: Aggregate[];
  /** In the order of their numbers. */
  private readonly surfaceSets: SurfaceSet[];
  private readonly meshSurfaces: SurfaceSet;
  private readonly seeThroughShapes: Set<Uint>;

  /** `familiesOf` lists the ray families that `set.candidatesInFamily` will be asked about. */
  constructor(
    data: SceneData,
    familiesOf: LightBufferInput["familiesOf"],
    meshOf: MeshOf,
    readonly drawings?: Drawings,
  ) {
    const { staticScene } = data;
    const shapes = data.table(({ rows }) => rows);
    this.shapes = shapes;
    this.meshes = storeMeshes(data, meshOf);
    this.allSurfaces = staticScene.surfaces.map((_, index) => index);
    this.seeThroughShapes = new Set(shapes.allRows.filter((index) => mayPassLight(staticScene.shapes[index].material)));

    const large = new LargeShapes(shapes, staticScene.bounds);
    const members = shapes.allRows.filter((index) => !large.members.includes(index));
    const lightBuffers = { familiesOf, boundsOf: boundsAmong(members), shapesMove: shapes.isAnimated };
    const isFew = members.length <= MAX_LISTED_SHAPES;
    // A path tracer's rays are too incoherent for light buffers or packets, so its shapes join the meshes' BVH.
    const joinsMeshes = !isFew && data.settings.integrator === "path";
    const [inSet, inBvh] = joinsMeshes ? [[], members] : [members, []];
    this.set = new (isFew || joinsMeshes ? ShapeList : ShapeBvh)(data, shapes, inSet, lightBuffers);
    const bvh = new SceneBvh(data, inBvh, this.meshes, meshOf);
    this.keepsOrigins = bvh.isBiased;
    this.skipsSources = bvh.skipsSources;

    this.meshSurfaces = meshSurfaces(this.meshes, shapes.allRows.length, bvh.has.layers);
    this.aggregates = [large, this.set, bvh, drawings].filter((aggregate) => !!aggregate);
    this.surfaceSets = [shapeSurfaces(shapes), this.meshSurfaces, drawings].filter((set) => !!set);
  }

  /** The closest hit. If there is none nearer than `reach`, the distance is `reach`. */
  intersect(ray: ContinuedRay, reach: Float = FAR, candidates: Uint = ALL_CANDIDATES): Intersection {
    return this.run(new ClosestHitQuery(reach), ray, candidates).found;
  }

  /** An attenuated ray may yet be occluded: only the materials that it passes can tell. */
  occlusion(ray: ContinuedRay, reach: Float, candidates: Uint = ALL_CANDIDATES): AnyHitQuery["found"] {
    const seeThrough = this.seeThroughShapes;
    const mayBeSeeThrough = (shape: Uint): boolean =>
      typeof shape === "number" ? seeThrough.has(shape) : seeThrough.size > 0;
    return this.run(new AnyHitQuery(reach, mayBeSeeThrough), ray, candidates).found;
  }

  isHit({ distance }: Pick<Intersection, "distance">, reach: Float = FAR): Mask {
    return this.allSurfaces.length > 0 && lt(distance, reach);
  }

  /** `among`: the surfaces that the hit may be on. */
  hit(ray: Ray, found: Intersection, footprint: Float = 0, among = this.allSurfaces): SurfaceInteraction {
    const { primitive, triangle } = found;
    const fallback: Required<LocalGeometry> = {
      surface: primitive,
      mesh: primitive,
      barycentrics: [0, 0],
      edgeDistance: 0,
      point: ZERO,
      normal: ZERO,
      interpolatedNormal: ZERO,
      epsilon: 0,
    };
    const sets = this.setsOf({ index: primitive, among }, "firstPrimitive");
    const { surface, normal, interpolatedNormal, ...local } = choose(
      fallback,
      sets.map(({ set, isOn, own }) => [isOn, () => ({ ...fallback, ...set.geometryAt(ray, found, own.among) })]),
    );
    const tints = sets.map(({ set, isOn }): Case<Tint> => [!!set.tintAt && isOn, () => set.tintAt!(found)]);
    const isFront = lt(dot(normal, ray.direction), 0);
    const faceForward = (outward: Vec3): Vec3 => select(isFront, outward, neg(outward));
    return {
      ...local,
      entry: { index: surface, among },
      direction: ray.direction,
      distance: found.distance,
      normal: faceForward(normal),
      interpolatedNormal: faceForward(interpolatedNormal),
      tint: choose(NO_TINT, tints),
      isFront,
      footprint,
      blur: 0,
      triangle,
    };
  }

  uv(hit: SurfaceInteraction, usesSecondSet: Mask = false): WorldUv {
    return choose(
      NO_UV,
      this.setsOf(hit.entry).map(({ set, isOn, own }) => [isOn, () => set.uvAt(hit, own, usesSecondSet)]),
    );
  }

  /** Where a ray that leaves a hit starts. Near an edge it needs an offset, or it could hit the next triangle. */
  spawn(hit: SurfaceInteraction, direction: Vec3, isTransmission: Mask): { origin: Vec3; source: RaySource } {
    const offset = select(isTransmission, offsetBelow(hit), offsetAbove(hit));
    if (!this.skipsSources) return { origin: offset, source: NO_SOURCE };
    const clearsEdges = gt(mul(hit.edgeDistance, abs(dot(direction, hit.normal))), hit.epsilon);
    return {
      origin: select(clearsEdges, hit.point, offset),
      source: choose(NO_SOURCE, [[this.isMesh(hit.entry), () => this.triangleOf(hit).asSource]]),
    };
  }

  /** How a ray goes straight on through its hit, and by how much that shortens its reach. */
  continueThrough(
    ray: Ray,
    { distance }: Intersection,
    hit: SurfaceInteraction,
  ): { origin: Vec3; after: Float; moved: Float } {
    const keepsOrigin = this.keepsOrigins && this.isMesh(hit.entry);
    return {
      origin: select(keepsOrigin, ray.origin, offsetBelow(hit)),
      after: select(keepsOrigin, DepthBias.forRayFrom(ray.origin).justPast(distance), 0),
      moved: select(keepsOrigin, 0, distance),
    };
  }

  /** Shortens a reach so that depth bias cannot pull in what lies at its end, such as a see-through emitter. */
  shortOf({ origin }: Ray, reach: Float): Float {
    return this.keepsOrigins ? max(0, DepthBias.forRayFrom(origin).earliest(reach)) : reach;
  }

  triangleOf({ mesh, triangle }: SurfaceInteraction): MeshTriangle {
    return new MeshTriangle(this.meshes, mesh, triangle);
  }

  isMesh(entry: Entry): Mask {
    return this.isOn(this.meshSurfaces, entry);
  }

  /** Whether the hit is on a strand, or on a point of a cloud. */
  isCapsule(hit: SurfaceInteraction): Mask {
    const mayBe = this.meshes.batches.some(({ hasCapsules }) => hasCapsules);
    return choose<Mask>(false, [[mayBe && this.isMesh(hit.entry), () => this.triangleOf(hit).isCapsule]]);
  }

  isTriangle(hit: SurfaceInteraction): Mask {
    return and(this.isMesh(hit.entry), not(this.isCapsule(hit)));
  }

  isDrawing(entry: Entry): Mask {
    return this.isOn(this.drawings, entry);
  }

  private isOn(wanted: SurfaceSet | undefined, entry: Entry): Mask {
    return this.setsOf(entry).find(({ set }) => set === wanted)?.isOn ?? false;
  }

  private run<Query extends RayQuery>(query: Query, ray: ContinuedRay, candidates: Uint): Query {
    const { origin, direction, after, source } = ray;
    for (const aggregate of this.aggregates)
      aggregate.intersect({ origin, direction, after, source }, query, candidates);
    return query;
  }

  /** The sets that an entry may be on. If there is only one, its test is a constant and records no code. */
  private setsOf(
    { index, among }: Entry,
    numbering: "firstSurface" | "firstPrimitive" = "firstSurface",
  ): { set: SurfaceSet; isOn: Mask; own: Entry }[] {
    const possible = this.surfaceSets.flatMap((set, place) => {
      const end = this.surfaceSets[place + 1]?.firstSurface ?? Infinity;
      const own = { index, among: among.filter((surface) => surface >= set.firstSurface && surface < end) };
      return own.among.length > 0 ? { set, own } : [];
    });
    const isBefore = (place: number): Mask =>
      place > 0 && (place === possible.length || uint.lt(index, possible[place].set[numbering]));
    return possible.map((each, place) => ({ ...each, isOn: and(not(isBefore(place)), isBefore(place + 1)) }));
  }
}

/** Made outside the constructor, where the closure would keep the decoded meshes alive. */
const boundsAmong =
  (members: number[]): LightBufferInput["boundsOf"] =>
  ({ bounds }) =>
    members.map((index) => bounds[index]);

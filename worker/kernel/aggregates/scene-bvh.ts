// The two-level BVH over meshes and shapes. What is static is built once, and each pose rebuilds only the rest.
import { isStill } from "../../../src/scene/affine.ts";
import { capsuleRayOf, intersectCapsules, type CapsuleRay } from "../../accel/capsules.ts";
import { LINK_KINDS, type Bvh } from "../../accel/layout.ts";
import { traversalRayOf, traverse, type TraversalControl, type TraversalRay } from "../../accel/traverse.ts";
import { intersectTriangles, shearRay, type DepthOrder, type ShearedRay } from "../../accel/triangles.ts";
import { lt, max, uint, variableIf, when, type Buffer, type Case, type Mask, type Uint } from "../../lanes/index.ts";
import type { Aggregate, RayQuery } from "../base/aggregate.ts";
import { isValidRay, NO_SOURCE, type ContinuedRay, type Ray, type RaySource } from "../base/ray.ts";
import type { SceneData } from "../data/scene-data.ts";
import { isSeeThrough } from "../materials/index.ts";
import type { MeshOf } from "../meshes/batches.ts";
import { addMeshBvhs } from "../meshes/bvhs.ts";
import { DepthBias } from "../meshes/depth-bias.ts";
import { enterInstance, type Instance } from "../meshes/instances.ts";
import type { MeshStore } from "../meshes/store.ts";
import type { ShapeName } from "../shapes/index.ts";
import { addDeformingInstances } from "./deforming-instances.ts";
import { visitShapeLeaf } from "./shape-leaves.ts";
import { addTopLevel, stackSizeOf } from "./top-level.ts";

/** A ray with everything that can be computed before traversal. */
interface PreparedRay extends Ray, TraversalRay {
  sheared: ShearedRay;
  /** It is here only if the scene has capsules. */
  forCapsules?: CapsuleRay;
  skipped?: Record<keyof RaySource, Uint>;
}

const NO_TRIANGLE = 0xffff_ffff;

const numbersOf = ({ firstMesh, triangle }: RaySource): PreparedRay["skipped"] => ({
  firstMesh: uint.fromFloat(max(0, firstMesh)),
  triangle: uint.select(lt(triangle, 0), NO_TRIANGLE, uint.fromFloat(max(0, triangle))),
});

export class SceneBvh implements Aggregate {
  private readonly buffer: Buffer;
  private readonly top: Bvh | undefined;
  private readonly instanceStackSize: number;
  private readonly names: ShapeName[];
  private readonly shapeCount: number;
  private readonly forms: Record<"ribbons" | "round", boolean>;
  readonly has: { triangles: boolean; capsules: boolean; instances: boolean; layers: boolean };
  /** Whether depth bias orders coplanar triangles. Only the path tracer has materials that need it. */
  readonly isBiased: boolean;
  readonly skipsSources: boolean;

  constructor(data: SceneData, shapes: readonly number[], store: MeshStore, meshOf: MeshOf) {
    const { staticScene } = data;
    this.buffer = data.reserve("bvh", 0).buffer;
    const bvhs = addMeshBvhs(data, store, meshOf);
    const instances = store.batches.flatMap(({ instances, deforms }, index) =>
      instances.map((firstMesh) => {
        const { toWorld } = staticScene.meshes[firstMesh];
        const motion = isStill(toWorld) ? (deforms ? "deforms" : "none") : "moves";
        return { toWorld, root: bvhs[index].root, firstMesh, motion };
      }),
    );
    const withMotion = (wanted: string): Instance[] => instances.filter(({ motion }) => motion === wanted);
    const inWorld = (deforming: boolean): Bvh[] =>
      bvhs.filter((_, index) => store.batches[index].kind === "world" && store.batches[index].deforms === deforming);
    const deforming = [...inWorld(true), ...addDeformingInstances(data, withMotion("deforms"))];
    this.top = addTopLevel(data, shapes, (moves) =>
      moves
        ? { instances: withMotion("moves"), adopted: deforming }
        : { instances: withMotion("none"), adopted: inWorld(false) },
    );
    const instanced = bvhs.filter((_, index) => store.batches[index].kind === "instanced");
    // The instance's exit marker and its root are on the stack too.
    this.instanceStackSize = instances.length > 0 ? 2 + stackSizeOf(instanced) : 0;
    this.names = [...new Set(shapes.map((shape) => staticScene.rows[shape].shape))];
    this.shapeCount = staticScene.shapes.length;
    const layers = !!data.settings.depthBias && staticScene.meshes.some(({ material }) => isSeeThrough(material));
    const [triangles, capsules] = [false, true].map((wanted) =>
      store.batches.some((each) => each.hasCapsules === wanted),
    );
    const { forms } = store;
    this.forms = { ribbons: forms.has("ribbons"), round: forms.has("tubes") || forms.has("spheres") };
    this.has = { triangles, capsules, instances: instances.length > 0, layers };
    const { integrator, depthBias, rayOffset = true } = data.settings;
    this.isBiased = this.has.triangles && integrator === "path" && !!depthBias;
    this.skipsSources = this.has.triangles && integrator === "path" && !depthBias && !rayOffset;
  }

  intersect(worldRay: ContinuedRay, worldQuery: RayQuery): void {
    const { top } = this;
    if (!top) return;
    const isBiased = this.isBiased && worldQuery.wantsClosest;
    when(isValidRay(worldRay, worldQuery.reach), () => {
      // Computed here for many rays at once, since the lane section would do it for one at a time.
      const smallestStep = isBiased ? DepthBias.forRayFrom(worldRay.origin).smallestStep : 0;
      const { after = 0, source = NO_SOURCE } = worldRay;
      const skipped = this.skipsSources && source !== NO_SOURCE ? numbersOf(source) : undefined;
      worldQuery.rayByRay(
        { ...this.prepare(worldRay), after, smallestStep, ...(skipped && { skipped }) },
        (ray, query) => {
          const order = isBiased ? new DepthBias(ray.smallestStep).order(ray.after, this.has.layers) : undefined;
          this.traverseFrom(top, ray, order, query);
        },
      );
    });
  }

  private prepare(ray: Ray): PreparedRay {
    return {
      ...traversalRayOf(ray),
      sheared: shearRay(ray),
      ...(this.has.capsules && { forCapsules: capsuleRayOf(ray) }),
    };
  }

  /** One loop traverses both levels. With nested loops, a GPU's rays would wait for each other at every instance. */
  private traverseFrom(top: Bvh, world: PreparedRay, order: DepthOrder | undefined, query: RayQuery): void {
    const { buffer, has, names } = this;
    const { axes, ...shear } = world.sheared;
    const places = variableIf<{ axes: Uint[]; firstMesh: Uint }>(has.instances, { axes, firstMesh: 0 }, "uint");
    const shears = variableIf(has.instances, shear);
    const forCapsules = variableIf(has.instances && has.capsules, world.forCapsules);
    const moveTo = (ray: PreparedRay, firstMesh: Uint, control: TraversalControl): void => {
      control.setRay(ray);
      places.value = { axes: ray.sheared.axes, firstMesh };
      shears.value = ray.sheared;
      forCapsules.value = ray.forCapsules;
    };
    const enter = (at: Uint, control: TraversalControl): void => {
      const instance = enterInstance(buffer, at, world);
      moveTo(this.prepare(instance.ray), instance.firstMesh, control);
      control.push(LINK_KINDS.instanceExit);
      control.push(instance.root);
    };
    const visitTriangles = (at: Uint, kind: Uint): void => {
      const { firstMesh, axes } = places.value;
      const isSourceInstance = !has.instances || uint.eq(firstMesh, world.skipped?.firstMesh ?? 0);
      const source = world.skipped && uint.select(isSourceInstance, world.skipped.triangle, NO_TRIANGLE);
      intersectTriangles(buffer, at, { axes, ...shears.value, source }, query.reach, order, (distance, triangle) => {
        const isSeeThrough = uint.eq(kind, LINK_KINDS.seeThroughTriangles);
        query.report(distance, true, { primitive: uint.add(firstMesh, this.shapeCount), triangle, isSeeThrough });
      });
    };
    const visitCapsules = (at: Uint): void => {
      const limits = { after: order?.after ?? 0, reach: query.reach, forms: this.forms };
      intersectCapsules(buffer, at, forCapsules.value!, limits, (distance, triangle, isSeeThrough) => {
        const primitive = uint.add(places.value.firstMesh, this.shapeCount);
        query.report(distance, true, { primitive, triangle, isSeeThrough });
      });
    };
    const visit = (at: Uint, kind: Uint, control: TraversalControl): Mask => {
      const visits: [isPossible: boolean, ...Case<void>][] = [
        [has.triangles, uint.lt(kind, LINK_KINDS.instance), () => visitTriangles(at, kind)],
        [has.capsules, uint.eq(kind, LINK_KINDS.capsules), () => visitCapsules(at)],
        [has.instances, uint.eq(kind, LINK_KINDS.instance), () => enter(at, control)],
        [has.instances, uint.eq(kind, LINK_KINDS.instanceExit), () => moveTo(world, 0, control)],
        [names.length > 0, uint.eq(kind, LINK_KINDS.shapes), () => visitShapeLeaf(buffer, at, names, world, query)],
      ];
      const possible = visits.filter(([isPossible]) => isPossible);
      for (const [, applies, visit] of possible) when(possible.length === 1 || applies, visit);
      return query.isDone;
    };
    const start = { root: top.root, stackSize: top.stackSize + this.instanceStackSize };
    traverse(buffer, start, world, {
      wantsClosest: query.wantsClosest,
      reach: () => order?.unbiasedTo(query.reach) ?? query.reach,
      start: order?.unbiasedFrom,
      visit,
      changesRay: has.instances,
    });
  }
}

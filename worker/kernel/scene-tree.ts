// The two-level tree over meshes and shapes. What stays still is built once, and each pose builds only the rest.
import { isStill } from "../../src/scene/affine.ts";
import { KINDS, type Tree } from "../accel/layout.ts";
import { nearSidesOf, paceOf, traverse, type Course, type Start } from "../accel/traverse.ts";
import { intersectTriangles, shearRay, type ShearedRay } from "../accel/triangles.ts";
import { uint, when, type Buffer, type Case, type Uint } from "../lanes/index.ts";
import type { MeshOf } from "./meshes/batches.ts";
import { enterInstance } from "./meshes/instances.ts";
import type { MeshStore } from "./meshes/store.ts";
import { addMeshTrees } from "./meshes/trees.ts";
import { isSound, type Ray } from "./ray.ts";
import type { SceneData } from "./scene-data.ts";
import type { Search } from "./search.ts";
import { visitShapeLeaf } from "./shape-leaves.ts";
import type { ShapeName } from "./shapes/index.ts";
import { addTopTree, mostWaitingIn } from "./top-tree.ts";

/** A ray with all that can be worked out before it meets a node. */
interface Probe extends Ray, Course {
  sheared: ShearedRay;
}

function probeOf({ origin, direction }: Ray): Probe {
  const pace = paceOf(direction);
  return { origin, direction, pace, nearSides: nearSidesOf(pace), sheared: shearRay(origin, direction, pace) };
}

export class SceneTree {
  private readonly buffer: Buffer;
  private readonly top: Tree | undefined;
  private readonly mostWaitingInInstance: number;
  private readonly names: ShapeName[];
  private readonly shapeCount: number;
  private readonly has: { worldTriangles: boolean; instances: boolean };

  constructor(data: SceneData, shapes: readonly number[], store: MeshStore, meshOf: MeshOf) {
    const { resting } = data;
    this.buffer = data.reserve("tree", 0).buffer;
    const trees = addMeshTrees(data, store, meshOf);
    const instances = store.batches.flatMap((batch, index) =>
      batch.instances.map((firstMesh) => ({ root: trees[index].root, firstMesh })),
    );
    this.top = addTopTree(data, shapes, (moves) => ({
      instances: instances.filter(({ firstMesh }) => isStill(resting.meshes[firstMesh].toWorld) !== moves),
      adopted: trees.filter((_, index) => store.batches[index].kind === (moves ? "deforming" : "still")),
    }));
    this.mostWaitingInInstance = mostWaitingIn(trees.filter((_, index) => store.batches[index].kind === "instanced"));
    this.names = [...new Set(shapes.map((shape) => resting.rows[shape].shape))];
    this.shapeCount = resting.shapes.length;
    this.has = {
      worldTriangles: store.batches.some(({ kind }) => kind !== "instanced"),
      instances: instances.length > 0,
    };
  }

  search(rays: Ray, searches: Search): void {
    const { top } = this;
    if (!top) return;
    when(isSound(rays, searches.reach), () =>
      searches.rayByRay(probeOf(rays), (probe, search) =>
        this.walk(top, probe, search, (at, kind) => this.visitTopLeaf(at, kind, probe, search)),
      ),
    );
  }

  private walk(start: Start, probe: Probe, search: Search, visit: (at: Uint, kind: Uint) => void): void {
    traverse(this.buffer, start, probe, {
      wantsNearest: search.wantsNearest,
      reach: () => search.reach,
      visit: (at, kind) => (visit(at, kind), search.isOver),
    });
  }

  private visitTopLeaf(at: Uint, kind: Uint, probe: Probe, search: Search): void {
    const visits: [isPossible: boolean, ...Case<void>][] = [
      [this.has.worldTriangles, uint.lt(kind, KINDS.instance), () => this.visitTriangles(at, kind, probe, search, 0)],
      [this.has.instances, uint.eq(kind, KINDS.instance), () => this.visitInstance(at, probe, search)],
      [
        this.names.length > 0,
        uint.eq(kind, KINDS.shapes),
        () => visitShapeLeaf(this.buffer, at, this.names, probe, search),
      ],
    ];
    const possible = visits.filter(([isPossible]) => isPossible);
    for (const [, applies, visit] of possible) when(possible.length === 1 || applies, visit);
  }

  private visitInstance(at: Uint, worldRay: Ray, search: Search): void {
    const { ray, root, firstMesh } = enterInstance(this.buffer, at, worldRay);
    const probe = probeOf(ray);
    const start = { root, mostWaiting: this.mostWaitingInInstance };
    this.walk(start, probe, search, (leaf, kind) => this.visitTriangles(leaf, kind, probe, search, firstMesh));
  }

  private visitTriangles(at: Uint, kind: Uint, { sheared }: Probe, search: Search, firstMesh: Uint): void {
    intersectTriangles(this.buffer, at, sheared, search.reach, (distance, triangle) => {
      const isSeeThrough = uint.eq(kind, KINDS.seeThroughTriangles);
      search.offer(distance, true, { shape: uint.add(firstMesh, this.shapeCount), triangle, isSeeThrough });
    });
  }
}

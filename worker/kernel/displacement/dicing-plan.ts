// Decides which meshes are diced, and how finely.
import type { PlacedMesh } from "../../../src/scene/flatten.ts";
import type { Mesh } from "../../../src/scene/geometry/mesh.ts";
import { frameCount, LIMITS, poseAt, type SceneDocument } from "../../../src/scene/index.ts";
import { PosedScene } from "../data/posed-scene.ts";
import { isDisplaced } from "../materials/index.ts";
import { triangleCount, type MeshOf } from "../meshes/batches.ts";
import { dice, type IsTooLong } from "./dice.ts";
import { longerInView, longerThan } from "./edge-lengths.ts";

/** A mesh is diced finely enough for the camera in this many frames, spread over the animation. */
const VIEWS = 6;
/** To count triangles quickly, meshes are diced this many times more coarsely. */
const COUNTING_SCALE = 8;

const isMoved = (placed: PlacedMesh, meshOf: MeshOf): boolean =>
  isDisplaced(placed.material) && !meshOf(placed).capsules;

/** As in Cycles, the instances of a mesh share the surface of the first. */
export function groupsIn({ meshes }: PosedScene, meshOf: MeshOf): number[][] {
  const materials = new Map<unknown, number>();
  const groups = new Map<string, number[]>();
  meshes.forEach((placed, index) => {
    if (!isMoved(placed, meshOf)) return;
    if (!materials.has(placed.material)) materials.set(placed.material, materials.size);
    const { file, dicing, displacementGroup } = placed.mesh;
    const key = JSON.stringify([file, dicing, displacementGroup, materials.get(placed.material)]);
    (groups.get(key) ?? groups.set(key, []).get(key)!).push(index);
  });
  return [...groups.values()];
}

export function viewsOf(document: SceneDocument): PosedScene[] {
  const last = frameCount(document.settings) - 1;
  const frames = new Set(Array.from({ length: VIEWS }, (_, view) => Math.round((view * last) / (VIEWS - 1))));
  return [...frames].map((frame) => new PosedScene(poseAt(document, frame)));
}

/** `scale` lengthens every edge's limit. A skin's joints cannot be blended, so a skinned mesh is not diced. */
export function diced(mesh: Mesh, index: number, views: PosedScene[], maxTriangles: number, scale = 1): Mesh {
  const { dicing } = views[0].meshes[index].mesh;
  if (!dicing || mesh.skin) return mesh;
  const inView = { ...dicing, pixels: dicing.pixels * scale };
  const tests = dicing.length
    ? [longerThan(dicing.length * scale)]
    : views.map((posed) => longerInView(posed, posed.meshes[index].toWorld, inView));
  const inAnyView: IsTooLong = (positions, from, to) => tests.some((test) => test(positions, from, to));
  return dice(mesh, tests.length === 1 ? tests[0] : inAnyView, maxTriangles);
}

/** About how many triangles dicing adds to a scene. */
export function dicedTriangles(document: SceneDocument, meshOf: MeshOf): number {
  const views = viewsOf(document);
  const area = COUNTING_SCALE * COUNTING_SCALE;
  const added = groupsIn(views[0], meshOf).map(([first]) => {
    const { indices, positions, skin } = meshOf(views[0].meshes[first]);
    const coarse = diced(
      { indices, positions, skin },
      first,
      views,
      LIMITS.dicedTriangles / area + indices.length,
      COUNTING_SCALE,
    );
    return (triangleCount(coarse) - indices.length / 3) * area;
  });
  return Math.min(
    LIMITS.dicedTriangles,
    added.reduce((sum, count) => sum + count, 0),
  );
}

// True displacement. Before a kernel is recorded, each mesh that has it is diced and its vertices are moved.
import type { PlacedMesh } from "../../../src/scene/flatten.ts";
import type { Mesh, NamedAttribute } from "../../../src/scene/geometry/mesh.ts";
import type { Graph } from "../../../src/scene/graph.ts";
import type { DecodedImage } from "../../../src/scene/images/image.ts";
import { frameCount, LIMITS, poseAt, type SceneDocument } from "../../../src/scene/index.ts";
import { PosedScene } from "../data/posed-scene.ts";
import { SceneData } from "../data/scene-data.ts";
import { OF_OBJECT, OF_VERTEX } from "../graph/points/attributes.ts";
import { generatedOf, ObjectTables, objectsOf } from "../graph/points/object-tables.ts";
import { isDisplaced } from "../materials/index.ts";
import { triangleCount, type MeshOf } from "../meshes/batches.ts";
import { imageStoreFor } from "../textures/image-store.ts";
import { dice, type IsTooLong } from "./dice.ts";
import { longerInView, longerThan } from "./edge-lengths.ts";
import { offsetsOf } from "./offsets.ts";
import { shareAmongWelded, smoothNormals, weldedVertices } from "./welding.ts";

/** A mesh is diced finely enough for the camera in this many frames, spread over the animation. */
const VIEWS = 6;
/** To count triangles quickly, meshes are diced this many times more coarsely. */
const COUNTING_SCALE = 8;

const isMoved = (placed: PlacedMesh, meshOf: MeshOf): boolean =>
  isDisplaced(placed.material) && !meshOf(placed).capsules;

/** As in Cycles, the instances of a mesh share the surface of the first. */
function groupsIn({ meshes }: PosedScene, meshOf: MeshOf): number[][] {
  const materials = new Map<unknown, number>();
  const groups = new Map<string, number[]>();
  meshes.forEach((placed, index) => {
    if (!isMoved(placed, meshOf)) return;
    if (!materials.has(placed.material)) materials.set(placed.material, materials.size);
    const key = JSON.stringify([placed.mesh.file, placed.mesh.dicing, materials.get(placed.material)]);
    (groups.get(key) ?? groups.set(key, []).get(key)!).push(index);
  });
  return [...groups.values()];
}

function viewsOf(document: SceneDocument): PosedScene[] {
  const last = frameCount(document.settings) - 1;
  const frames = new Set(Array.from({ length: VIEWS }, (_, view) => Math.round((view * last) / (VIEWS - 1))));
  return [...frames].map((frame) => new PosedScene(poseAt(document, frame)));
}

/** `scale` lengthens every edge's limit. A skin's joints cannot be blended, so a skinned mesh is not diced. */
function diced(mesh: Mesh, index: number, views: PosedScene[], maxTriangles: number, scale = 1): Mesh {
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

const withAttribute = (mesh: Mesh, attribute: NamedAttribute): Mesh => ({
  ...mesh,
  attributes: [...(mesh.attributes ?? []), attribute],
});

/** A mesh with normals to move along, and with generated coordinates that will not move. */
function prepared(mesh: Mesh, { attributes }: PlacedMesh): Mesh {
  const { indices, positions } = mesh;
  const smooth = { ...mesh, normals: mesh.normals ?? smoothNormals(indices, positions, weldedVertices(positions)) };
  if (mesh.attributes?.some(({ name }) => name === OF_VERTEX.generated)) return smooth;
  const [scale, offset] = [OF_OBJECT.generatedScale, OF_OBJECT.generatedOffset].map((name) => attributes?.[name]);
  const values = generatedOf(mesh, Array.isArray(scale) && Array.isArray(offset) ? { scale, offset } : undefined);
  return withAttribute(smooth, { name: OF_VERTEX.generated, width: 3, values });
}

/** With bump too, a mesh keeps its normals, since the bump has the whole slope. It also keeps how far it has moved. */
function moved(mesh: Mesh, offsets: Float32Array, hasBump: boolean, isFlat: boolean): Mesh {
  const welded = weldedVertices(mesh.positions);
  shareAmongWelded(offsets, welded);
  const positions = mesh.positions.map((part, at) =>
    Number.isFinite(Math.fround(part + offsets[at])) ? part + offsets[at] : part,
  );
  const normals = isFlat ? undefined : hasBump ? mesh.normals : smoothNormals(mesh.indices, positions, welded);
  const result = { ...mesh, positions, normals };
  return hasBump ? withAttribute(result, { name: OF_VERTEX.displacement, width: 3, values: offsets }) : result;
}

/** The displaced meshes, by their numbers among the placed ones. Their graphs are run as they are in the first frame. */
export function displaceMeshes(
  document: SceneDocument,
  meshOf: MeshOf,
  images: ReadonlyMap<string, DecodedImage>,
): Map<number, Mesh> {
  const views = viewsOf(document);
  const data = new SceneData(views[0].pose);
  const { shapes, meshes } = data.staticScene;
  const groups = groupsIn(data.staticScene, meshOf);
  const byObject = new Map<number, Mesh>();
  let room: number = LIMITS.dicedTriangles;
  groups.forEach(([first], done) => {
    const base = prepared(meshOf(meshes[first]), meshes[first]);
    // Each may take half of the room that is left, and the last all of it.
    const mesh = diced(base, first, views, triangleCount(base) + (done + 1 < groups.length ? room / 2 : room));
    room -= triangleCount(mesh) - triangleCount(base);
    byObject.set(shapes.length + first, mesh);
  });
  if (groups.length === 0) return byObject;

  const graphs = objectsOf(data.staticScene).map(({ material }, object) => {
    const { nodes, displacement } = (material ?? {}) as Graph;
    return byObject.has(object) ? { nodes, displacement } : undefined;
  });
  const byPlaced = new Map([...byObject].map(([object, mesh]) => [meshes[object - shapes.length], mesh]));
  const objects = new ObjectTables(data, { meshOf: (placed) => byPlaced.get(placed) ?? meshOf(placed) });
  const offsets = offsetsOf(data, { images: imageStoreFor(data, graphs, images), objects }, () => graphs, byObject);
  return new Map(
    groups.flatMap((members) => {
      const placed = meshes[members[0]];
      const object = shapes.length + members[0];
      const hasBump = placed.material!.type === "graph" && placed.material!.displacementMethod === "both";
      const mesh = moved(byObject.get(object)!, offsets.get(object)!, hasBump, !meshOf(placed).normals);
      return members.map((index) => [index, mesh] as const);
    }),
  );
}

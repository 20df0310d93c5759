// True displacement. Before a kernel is recorded, each mesh that has it is diced and its vertices are moved.
import type { PlacedMesh } from "../../../src/scene/flatten.ts";
import type { Mesh, NamedAttribute } from "../../../src/scene/geometry/mesh.ts";
import type { Graph } from "../../../src/scene/graph.ts";
import type { DecodedImage } from "../../../src/scene/images/image.ts";
import { LIMITS, type SceneDocument } from "../../../src/scene/index.ts";
import { SceneData } from "../data/scene-data.ts";
import { OF_OBJECT, OF_VERTEX } from "../graph/points/attributes.ts";
import { generatedOf, ObjectTables, objectsOf } from "../graph/points/object-tables.ts";
import { triangleCount, type MeshOf } from "../meshes/batches.ts";
import { imageStoreFor } from "../textures/image-store.ts";
import { diced, groupsIn, viewsOf } from "./dicing-plan.ts";
import { offsetsOf } from "./offsets.ts";
import { shareAmongWelded, smoothNormals, weldedVertices } from "./welding.ts";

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

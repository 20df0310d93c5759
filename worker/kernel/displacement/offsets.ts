// Runs materials' displacement graphs at the vertices of meshes, in a host kernel.
import type { Mesh } from "../../../src/scene/geometry/mesh.ts";
import { loadField, loadUint, loadUintField, not } from "../../lanes/index.ts";
import { select, sub, uint, vec3, ZERO, zeroIfNaN } from "../../lanes/index.ts";
import type { Buffer, Float, Uint, Vec3 } from "../../lanes/index.ts";
import { toGraphSpace, toSceneSpace, type AttributeValue, type GraphPoint } from "../base/graph-point.ts";
import { recordHostKernel } from "../data/host-kernel.ts";
import { lookupTablesOf } from "../data/lookup-tables.ts";
import type { SceneData } from "../data/scene-data.ts";
import type { Entry } from "../data/table.ts";
import { graphProgram } from "../graph/dispatch.ts";
import { GraphEvaluator } from "../graph/evaluator.ts";
import { lampPoint } from "../graph/free-point.ts";
import { GraphSet, type GraphsOf } from "../graph/graph-set.ts";
import { attributeOf, NO_ATTRIBUTE, OF_VERTEX } from "../graph/points/attributes.ts";
import type { ObjectTables } from "../graph/points/object-tables.ts";
import { directionFromWorld, normalToWorld, pointToWorld } from "../graph/spaces.ts";
import { layoutOf, NORMAL_AT, offsetIn, unpackNormal, writeVertices, type Attribute } from "../meshes/vertices.ts";
import type { Images } from "../base/texture.ts";

const VERTICES_PER_CALL = 256;

const AT = { object: 0, stride: 1, offsets: 2, words: 3 };
const REQUEST: Buffer = { space: "read", name: "request", words: AT.words };

/** A vertex, stored as `meshes/vertices.ts` lays it out, as a graph sees it. */
function vertexPoint(data: SceneData, objects: ObjectTables, object: Entry, vertices: Buffer, at: Uint): GraphPoint {
  const partsAt = (offset: Uint): Float[] =>
    [0, 1, 2, 3].map((part) => loadField(vertices, uint.add(at, offset), part));
  const offsetOf = (name: Attribute): Uint => offsetIn(loadUint(REQUEST, AT.offsets), name);
  const space = objects.space(object);
  const position = pointToWorld(space, toGraphSpace(vec3((axis) => partsAt(0)[axis])));
  const normal = normalToWorld(space, toGraphSpace(unpackNormal(loadUintField(vertices, at, NORMAL_AT))));
  function attribute(name: string): AttributeValue {
    const { isFound, offset, width } = objects.vertexAttribute(object, name);
    if (isFound === false) return NO_ATTRIBUTE;
    const parts = partsAt(uint.fromFloat(offset)).map((part) => select(isFound, part, 0));
    return attributeOf(parts, width, isFound);
  }
  return lampPoint(
    data,
    { position, normal, incoming: normal, space },
    {
      get uv(): Vec3 {
        const [u, v] = partsAt(offsetOf("uv0"));
        return select(uint.eq(offsetOf("uv0"), 0), ZERO, [u, sub(1, v), 0] as Vec3);
      },
      get generated() {
        return attribute(OF_VERTEX.generated).vector;
      },
      get objectRandom() {
        return objects.random(object);
      },
      attribute,
      objectAttribute: (name) => objects.attribute(object, name),
      uvTangent() {
        const [x, y, z, handedness] = partsAt(offsetOf("tangents"));
        const isFound = not(uint.eq(offsetOf("tangents"), 0));
        return { isFound, axis: select(isFound, toGraphSpace([x, y, z]), ZERO), handedness };
      },
    },
  );
}

/** `meshes` has a mesh with normals for each object that `graphsOf` gives a graph. The offsets are in object space. */
export function offsetsOf(
  data: SceneData,
  sources: { images: Images; objects: ObjectTables },
  graphsOf: GraphsOf,
  meshes: ReadonlyMap<number, Mesh>,
): Map<number, Float32Array> {
  const widest = Math.max(...[...meshes.values()].map((mesh) => layoutOf(mesh).stride));
  // A load may read up to three words past an attribute.
  const vertices: Buffer = { space: "read", name: "vertices", words: widest * VERTICES_PER_CALL + 4 };
  const graphs = new GraphSet(data, graphsOf, sources, lookupTablesOf(data));
  const offsetAt = graphProgram<Record<"object" | "at", Float>>(graphs, (source, { object, at }, { owners }) => {
    const entry = { index: uint.fromFloat(object), among: owners };
    const point = vertexPoint(data, sources.objects, entry, vertices, uint.fromFloat(at));
    const inWorld = new GraphEvaluator(source, point).root("displacement");
    return { ...(zeroIfNaN(toSceneSpace(directionFromWorld(point.objectSpace, inWorld))) as object) };
  });
  const layout = { itemsPerCall: VERTICES_PER_CALL, width: 3, buffers: [REQUEST, vertices] };
  const compile = recordHostKernel(data, layout, (_, slot) => {
    const object = { index: loadUint(REQUEST, AT.object), among: [...meshes.keys()] };
    const at = uint.toFloat(uint.mul(slot, loadUint(REQUEST, AT.stride)));
    const offset = offsetAt(object, { object: uint.toFloat(object.index), at });
    return vec3((axis) => offset[axis]);
  });
  const kernel = compile();
  kernel.pose(data.staticScene.pose);

  function measure(object: number, mesh: Mesh): Float32Array {
    const { stride, offsets } = layoutOf(mesh);
    const count = mesh.positions.length / 3;
    const stored = new Uint32Array(count * stride);
    const result = new Float32Array(3 * count);
    writeVertices(stored, 0, mesh, mesh);
    kernel.words(REQUEST).set([object, stride, offsets]);
    kernel.fill(result, 0, (first) =>
      kernel.words(vertices).set(stored.subarray(first * stride, (first + VERTICES_PER_CALL) * stride)),
    );
    return result;
  }
  return new Map([...meshes].map(([object, mesh]) => [object, measure(object, mesh)]));
}

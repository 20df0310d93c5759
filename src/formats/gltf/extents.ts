// Checks what the JSON says about sizes, before anything is decompressed or allocated.
import { LIMITS, type JsonPath } from "../../scene/index.ts";
import { checkCount, FILE_LIMITS, overLimit } from "../limits.ts";
import type { GltfFile } from "./file.ts";
import { meshoptOf } from "./resources.ts";
import { BYTES_OF_COMPONENT, WIDTH_OF_TYPE, type Gltf, type Primitive } from "./schema/index.ts";

export const MODES = { points: 0, lines: 1, triangles: 4, strip: 5, fan: 6 };

type Accessor = Gltf["accessors"][number];

const elementBytes = ({ type, componentType }: Pick<Accessor, "type" | "componentType">): number =>
  WIDTH_OF_TYPE[type] * BYTES_OF_COMPONENT[componentType];

function trianglesIn({ mode, indices, attributes }: Primitive, { accessors }: Gltf): number {
  const corners = accessors[indices ?? attributes.POSITION]?.count ?? 0;
  return mode < MODES.triangles ? 0 : mode === MODES.triangles ? Math.floor(corners / 3) : Math.max(0, corners - 2);
}

export function checkLimits(file: GltfFile, shown: number[]): void {
  const { json } = file;
  const check = checkCount.bind(null, { file: file.name });
  const nodes = shown.map((index) => json.nodes[index]);
  const meshes = new Set(nodes.flatMap(({ mesh }) => (mesh === undefined ? [] : [json.meshes[mesh]])));
  const primitives = [...meshes].flatMap((mesh) => mesh.primitives);
  const distinct = new Map(primitives.map((part) => [`${part.attributes.POSITION} ${part.indices}`, part]));
  const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
  check(sum([...distinct.values()].map((part) => trianglesIn(part, json))), LIMITS.triangles, "triangles");
  for (const { attributes, targets } of primitives) {
    check(json.accessors[attributes.POSITION]?.count ?? 0, LIMITS.vertices, "vertices");
    check(targets.length, LIMITS.morphTargets, "morph targets");
  }
  const copies = nodes.map(({ mesh, extensions }) => {
    const [instances] = Object.values(extensions?.EXT_mesh_gpu_instancing?.attributes ?? {});
    return mesh === undefined ? 0 : (json.accessors[instances]?.count ?? 1) * json.meshes[mesh].primitives.length;
  });
  check(sum(copies), LIMITS.objects, "objects");
  check(nodes.filter(({ extensions }) => extensions?.KHR_lights_punctual).length, LIMITS.lights, "lights");
  const unpacked = [
    ...json.accessors.map((accessor) => (accessor.count + (accessor.sparse?.count ?? 0)) * elementBytes(accessor)),
    ...json.bufferViews.map(meshoptOf).map((packed) => (packed ? packed.count * packed.byteStride : 0)),
  ];
  if (sum(unpacked) > FILE_LIMITS.geometryBytes)
    throw file.error([], `unpacked, it ${overLimit(FILE_LIMITS.geometryBytes)}`);
}

/** Each buffer view must lie within its buffer, and each accessor within its view. */
export function checkRanges(file: GltfFile): void {
  const { buffers, bufferViews, accessors } = file.json;
  function check(path: JsonPath, end: number, room: number, holder: string): void {
    if (end > room) throw file.error(path, `ends at byte ${end}, but its ${holder} has only ${room}`);
  }
  const viewBytes = bufferViews.map((view, index) => {
    const packed = meshoptOf(view);
    const { buffer, byteOffset, byteLength } = packed ?? view;
    check(["bufferViews", index], byteOffset + byteLength, buffers[buffer].byteLength, "buffer");
    return packed ? packed.count * packed.byteStride : byteLength;
  });
  function checkStored(path: JsonPath, stored: Omit<Accessor, "normalized">): void {
    const { bufferView, byteOffset, count } = stored;
    if (bufferView === undefined || count === 0) return;
    const bytes = elementBytes(stored);
    const stride = bufferViews[bufferView].byteStride || bytes;
    if (stride < bytes) throw file.error(path, `takes ${bytes} bytes an element, but its byteStride is ${stride}`);
    check(path, byteOffset + stride * (count - 1) + bytes, viewBytes[bufferView], "buffer view");
  }
  accessors.forEach(({ sparse, ...accessor }, index) => {
    checkStored(["accessors", index], accessor);
    if (!sparse) return;
    checkStored(["accessors", index, "sparse", "indices"], { ...sparse.indices, count: sparse.count, type: "SCALAR" });
    checkStored(["accessors", index, "sparse", "values"], { ...accessor, ...sparse.values, count: sparse.count });
  });
}

// One buffer for all that shading needs of meshes: a record for each triangle, one for each placed mesh, and vertices.
import { determinant, IDENTITY, isStill } from "../../../src/scene/affine.ts";
import type { PlacedMesh } from "../../../src/scene/flatten.ts";
import { deform, type Vertices } from "../../../src/scene/geometry/deform.ts";
import { CAPSULE_FORMS, type CapsuleForm, type Mesh } from "../../../src/scene/geometry/mesh.ts";
import { LIMITS } from "../../../src/scene/index.ts";
import { floatsIn, type Block, type Buffer } from "../../lanes/index.ts";
import type { PosedScene } from "../data/posed-scene.ts";
import type { SceneData } from "../data/scene-data.ts";
import { batchesOf, triangleCount, type MeshBatch, type MeshOf } from "./batches.ts";
import { ATTRIBUTES, layoutOf, writeVertices, type Attribute } from "./vertices.ts";

/** A triangle's record is its three vertices' offsets, then its mesh, counted from its instance's first. */
export const TRIANGLE = { mesh: 3, words: 4 } as const;
/** Three axes and an origin take the stored vertices to the world. `side` is −1 where the mesh is mirrored.
 * `form` is 0 for triangles, and otherwise counts `CAPSULE_FORMS` from 1. */
export const MESH_RECORD = { axes: 0, origin: 9, surface: 12, offsets: 13, side: 14, form: 15, words: 16 } as const;

export interface StoredBatch extends MeshBatch {
  firstTriangle: number;
  triangles: number;
}

export interface MeshStore {
  buffer: Buffer;
  recordsAt: number;
  batches: StoredBatch[];
  /** For each placed mesh: the number of its first triangle, and the mesh that its triangles count from. */
  firstTriangles: Uint32Array;
  firstMeshes: Uint32Array;
  /** The attributes that at least one mesh has. */
  attributes: ReadonlySet<Attribute | "normals">;
  /** What its meshes are made of. */
  forms: ReadonlySet<CapsuleForm | "triangles">;
  /** It answers only until the buffers are first filled. */
  meshOf: MeshOf;
}

interface StoredMesh {
  index: number;
  mesh: Mesh;
  verticesAt: number;
}

export const restVerticesOf = (mesh: Mesh): Vertices => ({ ...mesh, radii: mesh.capsules?.radii });

export function verticesOf(kind: MeshBatch["kind"], mesh: Mesh, placed: PlacedMesh): Vertices {
  const { weights } = placed.mesh;
  if (kind === "instanced")
    return mesh.targets && weights ? deform(mesh, { toWorld: IDENTITY, weights }) : restVerticesOf(mesh);
  return placed.toWorld === IDENTITY && !mesh.skin && !mesh.targets
    ? restVerticesOf(mesh)
    : deform(mesh, { ...placed, weights });
}

const vertexWordsOf = (mesh: Mesh): number => (mesh.positions.length / 3) * layoutOf(mesh).stride;

/** Throws if the scene is over the limit of triangles. */
export function measureStore(
  meshes: PlacedMesh[],
  batches: MeshBatch[],
  meshOf: MeshOf,
): { triangles: number; words: number } {
  const stored = batches.flatMap(({ members }) => members.map((index) => meshOf(meshes[index])));
  const triangles = stored.reduce((sum, mesh) => sum + triangleCount(mesh), 0);
  if (triangles > LIMITS.triangles) throw new Error(`The scene holds more than ${LIMITS.triangles} triangles`);
  const vertexWords = stored.reduce((sum, mesh) => sum + vertexWordsOf(mesh), 0);
  return { triangles, words: triangles * TRIANGLE.words + meshes.length * MESH_RECORD.words + vertexWords };
}

function writeTriangles(words: Uint32Array, { index, mesh, verticesAt }: StoredMesh, store: MeshStore): void {
  const { indices } = mesh;
  const { stride } = layoutOf(mesh);
  let to = store.firstTriangles[index] * TRIANGLE.words;
  for (let from = 0; from < indices.length; from += 3, to += TRIANGLE.words) {
    for (let corner = 0; corner < 3; corner++) words[to + corner] = verticesAt + indices[from + corner] * stride;
    words[to + TRIANGLE.mesh] = index - store.firstMeshes[index];
  }
}

export const isMirrored = ({ toWorld, joints }: PlacedMesh, isInstance: boolean): boolean =>
  determinant((!isInstance && joints?.[0]) || toWorld) < 0;

function writePlacement(floats: Float32Array, at: number, placed: PlacedMesh, isInstance: boolean): void {
  const { axes, origin } = isInstance ? placed.toWorld : IDENTITY;
  for (let part = 0; part < 3; part++) {
    for (let axis = 0; axis < 3; axis++) floats[at + MESH_RECORD.axes + axis * 3 + part] = axes[axis][part];
    floats[at + MESH_RECORD.origin + part] = origin[part];
  }
  floats[at + MESH_RECORD.side] = isMirrored(placed, isInstance) ? -1 : 1;
}

/** This is a function of its own so that a long-lived writer's closure holds only its own meshes. */
function addVertexWriter(data: SceneData, store: MeshStore, batch: MeshBatch, pending: StoredMesh[]): void {
  const { kind, deforms, members, instances } = batch;
  function place(posed: PosedScene, floats: Float32Array, index: number): void {
    writePlacement(floats, store.recordsAt + index * MESH_RECORD.words, posed.meshes[index], kind === "instanced");
  }
  const between = (start: number, end: number): Block => ({ buffer: store.buffer, start, words: end - start });
  const recordsOf = (first: number, last: number): Block =>
    between(store.recordsAt + first * MESH_RECORD.words, store.recordsAt + (last + 1) * MESH_RECORD.words);
  const first = pending[0];
  const last = pending.at(-1)!;
  const deformed = [
    recordsOf(first.index, last.index),
    between(first.verticesAt, last.verticesAt + vertexWordsOf(last.mesh)),
  ];
  data.addWriter(deforms ? deformed : [], (posed, wordsOf) => {
    const words = wordsOf(store.buffer);
    for (const { index, mesh, verticesAt } of deforms ? pending : pending.splice(0)) {
      writeVertices(words, verticesAt, mesh, verticesOf(kind, mesh, posed.meshes[index]));
      place(posed, floatsIn(words), index);
    }
  });
  for (const moves of [false, true]) {
    const firsts = instances.filter((first) => isStill(data.staticScene.meshes[first].toWorld) !== moves);
    if (firsts.length === 0) continue;
    data.addWriter(moves ? [recordsOf(firsts[0], firsts.at(-1)! + members.length - 1)] : [], (posed, wordsOf) => {
      const floats = floatsIn(wordsOf(store.buffer));
      for (const first of firsts) members.forEach((_, part) => place(posed, floats, first + part));
    });
  }
}

export function storeMeshes(data: SceneData, meshOf: MeshOf): MeshStore {
  const { meshes } = data.staticScene;
  const batches = batchesOf(meshes, meshOf);
  const size = measureStore(meshes, batches, meshOf);
  const files = [...new Set(meshes.map(meshOf))];
  const store: MeshStore = {
    buffer: data.reserve("meshes", size.words).buffer,
    recordsAt: size.triangles * TRIANGLE.words,
    batches: [],
    firstTriangles: new Uint32Array(meshes.length),
    firstMeshes: new Uint32Array(meshes.length),
    attributes: new Set([...ATTRIBUTES, "normals" as const].filter((name) => files.some((mesh) => mesh[name]))),
    forms: new Set(files.map(({ capsules }) => capsules?.form ?? "triangles")),
    meshOf,
  };
  const allParts: StoredMesh[] = [];
  let triangles = 0;
  let nextVertex = store.recordsAt + meshes.length * MESH_RECORD.words;
  for (const batch of batches) {
    const firstTriangle = triangles;
    const parts = batch.members.map((index, place): StoredMesh => {
      const part = { index, mesh: meshOf(meshes[index]), verticesAt: nextVertex };
      store.firstTriangles[index] = triangles;
      for (const first of batch.instances) {
        store.firstTriangles[first + place] = triangles;
        store.firstMeshes[first + place] = first;
      }
      triangles += triangleCount(part.mesh);
      nextVertex += vertexWordsOf(part.mesh);
      allParts.push(part);
      return part;
    });
    store.batches.push({ ...batch, firstTriangle, triangles: triangles - firstTriangle });
    addVertexWriter(data, store, batch, parts);
  }
  data.addWriter([], (posed, wordsOf) => {
    const words = wordsOf(store.buffer);
    for (const part of allParts) writeTriangles(words, part, store);
    meshes.forEach((placed, index) => {
      words[store.recordsAt + index * MESH_RECORD.words + MESH_RECORD.surface] = posed.surfaceOfMesh(index);
      words[store.recordsAt + index * MESH_RECORD.words + MESH_RECORD.offsets] = layoutOf(meshOf(placed)).offsets;
      const { capsules } = meshOf(placed);
      words[store.recordsAt + index * MESH_RECORD.words + MESH_RECORD.form] = capsules
        ? 1 + CAPSULE_FORMS.indexOf(capsules.form)
        : 0;
    });
  });
  return store;
}

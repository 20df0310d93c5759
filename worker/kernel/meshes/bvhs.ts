// A BVH for each batch of meshes. Each topology is built once, and deforming batches are refitted for every pose.
import type { PlacedMesh } from "../../../src/scene/flatten.ts";
import { CAPSULE_LEAF_WORDS, CapsuleLeaves } from "../../accel/capsules.ts";
import { bvhWords, fitBvh, type BvhMemory } from "../../accel/fit.ts";
import type { Bvh } from "../../accel/layout.ts";
import type { Topology } from "../../accel/topology.ts";
import { MAX_LAYER, TRIANGLE_LEAF_WORDS, TriangleLeaves, triangleTopology } from "../../accel/triangles.ts";
import type { MeshFlags } from "../../accel/triangles.ts";
import { floatsIn } from "../../lanes/index.ts";
import type { SceneData } from "../data/scene-data.ts";
import { isSeeThrough, mayPassLight } from "../materials/index.ts";
import type { MeshOf } from "./batches.ts";
import { isMirrored, restVerticesOf, verticesOf, type MeshStore, type StoredBatch } from "./store.ts";

export const memoryOf = (words: Uint32Array): BvhMemory => ({ words, floats: floatsIn(words) });

function addRefitter(
  data: SceneData,
  store: MeshStore,
  batch: StoredBatch,
  topology: Topology,
  flags: MeshFlags[],
): Bvh {
  const block = data.reserve("bvh", bvhWords(topology, batch.hasCapsules ? CAPSULE_LEAF_WORDS : TRIANGLE_LEAF_WORDS));
  const { buffer, start } = block;
  data.addWriter(batch.deforms ? [block] : [], ({ meshes }, wordsOf) => {
    // An instance's rays are taken into object space, where nothing is mirrored.
    if (batch.kind !== "instanced") {
      for (const index of batch.members) flags[index].isMirrored = isMirrored(meshes[index], false);
    }
    const firstMesh = batch.instances[0] ?? 0;
    const memory = memoryOf(wordsOf(buffer));
    const records = wordsOf(store.buffer);
    const leaves = new (batch.hasCapsules ? CapsuleLeaves : TriangleLeaves)(memory, {
      records,
      floats: floatsIn(records),
      first: batch.firstTriangle,
      flagsOf: (mesh) => flags[firstMesh + mesh],
    });
    fitBvh(topology, leaves, memory, start);
  });
  return { root: start, stackSize: topology.stackSize };
}

/** See-through materials take the layers in turn, so that a later decal lies over the one before it. */
function meshFlags(meshes: PlacedMesh[], meshOf: MeshOf): MeshFlags[] {
  const layered = new Set(meshes.map(({ material }) => material).filter(isSeeThrough));
  const layers = new Map([...layered].map((material, index) => [material, 1 + (index % MAX_LAYER)]));
  return meshes.map((placed) => ({
    isSeeThrough: mayPassLight(placed.material),
    layer: layers.get(placed.material) ?? 0,
    isMirrored: false,
    isRound: meshOf(placed).capsules?.form !== "ribbons",
  }));
}

/** Returns each batch's BVH. */
export function addMeshBvhs(data: SceneData, store: MeshStore, meshOf: MeshOf): Bvh[] {
  const { meshes } = data.staticScene;
  const flags = meshFlags(meshes, meshOf);
  return store.batches.map((batch) => {
    const lists = batch.members.map((index) => {
      const mesh = meshOf(meshes[index]);
      const { indices, positions, skin, targets, capsules } = mesh;
      // A deforming mesh's topology comes from its rest pose, so that no frame depends on which came before it.
      const deformed = batch.deforms
        ? restVerticesOf(mesh)
        : verticesOf(batch.kind, { indices, positions, skin, targets, capsules }, meshes[index]);
      return { indices, positions: deformed.positions, radii: deformed.radii, isSeeThrough: flags[index].isSeeThrough };
    });
    return addRefitter(data, store, batch, triangleTopology(lists), flags);
  });
}

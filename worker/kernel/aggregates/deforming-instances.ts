// Instances that stay in place while their meshes deform, such as plants in the wind. Their BVH is refitted for each
// pose, which is many times as fast as building the top level over them.
import { buildBvh } from "../../accel/build.ts";
import { boxOfNode, bvhWords, fitBvh, type BvhMemory } from "../../accel/fit.ts";
import { LINK_KINDS, MAX_STACK_SIZE, type Bvh } from "../../accel/layout.ts";
import { FAR } from "../base/ray.ts";
import type { SceneData } from "../data/scene-data.ts";
import { memoryOf } from "../meshes/bvhs.ts";
import { fitInstanceBox, INSTANCE_LEAF_WORDS, isTraceable, TRANSFORM_FLOATS } from "../meshes/instances.ts";
import { flatTransform, writeInstance, type Instance } from "../meshes/instances.ts";

/** Builds the BVH and writes its leaves, which never change. Returns what fits its boxes again. */
function build(instances: Instance[], firstMemory: BvhMemory, start: number): (memory: BvhMemory) => void {
  const localBoxes = new Map(instances.map(({ root }) => [root, new Float32Array(6)]));
  const measureMeshes = (memory: BvhMemory): void => localBoxes.forEach((box, root) => boxOfNode(memory, root, box));
  function fit(transforms: ArrayLike<number>, at: number, local: Float32Array, box: Float32Array): Float32Array {
    fitInstanceBox(transforms, at, local, box);
    for (let side = 0; side < 6; side++) box[side] = Math.max(-FAR, Math.min(FAR, box[side]));
    return box;
  }
  function writeLeaf(at: number, [member]: number[]): number {
    writeInstance(firstMemory, at, instances[member]);
    return at + LINK_KINDS.instance;
  }

  measureMeshes(firstMemory);
  const items = instances.map((instance) => ({
    box: fit(flatTransform(instance.toWorld), 0, localBoxes.get(instance.root)!, new Float32Array(6)),
  }));
  const topology = buildBvh(items, { leafWords: INSTANCE_LEAF_WORDS, write: writeLeaf }, firstMemory, start);

  // In the order of the leaves, so that a refit reads memory from start to end.
  const ordered = Array.from(topology.order, (member) => instances[member]);
  const transforms = Float64Array.from(ordered.flatMap(({ toWorld }) => flatTransform(toWorld)));
  const meshBoxes = ordered.map(({ root }) => localBoxes.get(root)!);
  function fitLeaf(at: number, _order: Uint32Array, place: number, _count: number, box: Float32Array): number {
    fit(transforms, place * TRANSFORM_FLOATS, meshBoxes[place], box);
    return at + LINK_KINDS.instance;
  }
  return (memory) => {
    measureMeshes(memory);
    fitBvh(topology, { leafWords: INSTANCE_LEAF_WORDS, write: fitLeaf }, memory, start);
  };
}

/** Returns no BVH if there is nothing to hit. */
export function addDeformingInstances(data: SceneData, all: Instance[]): Bvh[] {
  const instances = all.filter(({ toWorld }) => isTraceable(toWorld));
  const count = instances.length;
  if (count === 0) return [];
  const block = data.reserve("bvh", bvhWords({ nodes: count + 1, leaves: count }, INSTANCE_LEAF_WORDS));
  let refit: ((memory: BvhMemory) => void) | undefined;
  data.addWriter([block], (_, wordsOf) => {
    const memory = memoryOf(wordsOf(block.buffer));
    if (refit) refit(memory);
    else refit = build(instances, memory, block.start);
  });
  return [{ root: block.start, stackSize: Math.min(MAX_STACK_SIZE, count - 1) }];
}

// The top level of the scene's BVH. It holds shapes and instances, and adopts the root's children of each BVH that is
// already in world space.
import { isStill } from "../../../src/scene/affine.ts";
import { buildBvh, type BoundedItem } from "../../accel/build.ts";
import { boxOfNode, bvhWords, childrenOf, type BvhMemory } from "../../accel/fit.ts";
import { KIND_BITS, LINK_KINDS, MAX_STACK_SIZE, WIDTH, type Bvh } from "../../accel/layout.ts";
import { FAR } from "../base/ray.ts";
import type { PosedScene } from "../data/posed-scene.ts";
import type { SceneData } from "../data/scene-data.ts";
import { memoryOf } from "../meshes/bvhs.ts";
import { fitInstanceBox, flatTransform, INSTANCE_LEAF_WORDS, isTraceable } from "../meshes/instances.ts";
import { writeInstance, type Instance } from "../meshes/instances.ts";
import { frameOf } from "../shapes/rows.ts";
import { kindOfShape, SHAPE_LEAF_WORDS, writeShapeLeaf } from "./shape-leaves.ts";

interface Contents {
  shapes: number[];
  instances: Omit<Instance, "toWorld">[];
  adopted: Bvh[];
  /** Whether a link holds a shape's number directly, with no leaf. */
  linksShapes?: boolean;
}

/** A shape, an instance, or the link to a node of an adopted BVH. */
interface Item extends BoundedItem {
  shape?: number;
  instance?: Instance;
  link?: number;
}

const leafWordsOf = ({ shapes, linksShapes }: Contents): number =>
  linksShapes ? 0 : shapes.length > 0 ? SHAPE_LEAF_WORDS : INSTANCE_LEAF_WORDS;

export const stackSizeOf = (bvhs: Bvh[]): number => bvhs.reduce((size, { stackSize }) => Math.max(size, stackSize), 0);

/** An item whose box is not finite can never be hit. */
function hasFiniteBox({ box }: Item): boolean {
  for (let side = 0; side < box.length; side++) if (!(Math.abs(box[side]) <= 2 * FAR)) return false;
  return true;
}

function itemsOf({ shapes, instances, adopted, linksShapes }: Contents, posed: PosedScene, memory: BvhMemory): Item[] {
  const { bounds, rows, meshes } = posed;
  const local = new Float32Array(6);
  const items: Item[] = [
    ...shapes.map((shape) => {
      const { center, half } = bounds[shape];
      const x = Math.min(FAR, half[0]);
      const y = Math.min(FAR, half[1]);
      const z = Math.min(FAR, half[2]);
      const box = [center[0] - x, center[1] - y, center[2] - z, center[0] + x, center[1] + y, center[2] + z];
      return { shape, box, group: linksShapes ? undefined : -kindOfShape(rows[shape]) };
    }),
    ...instances.map(({ root, firstMesh }) => {
      const { toWorld } = meshes[firstMesh];
      const box = [NaN, NaN, NaN, NaN, NaN, NaN];
      if (isTraceable(toWorld)) fitInstanceBox(flatTransform(toWorld), 0, boxOfNode(memory, root, local), box);
      return { instance: { toWorld, root, firstMesh }, box };
    }),
    ...adopted.flatMap(({ root }) => childrenOf(memory, root)),
  ];
  return items.filter(hasFiniteBox);
}

function buildTopLevel(contents: Contents, posed: PosedScene, memory: BvhMemory, root: number): void {
  const items = itemsOf(contents, posed, memory);
  function write(at: number, members: number[]): number {
    const { shape, instance, link } = items[members[0]];
    if (link !== undefined) return link;
    if (instance) {
      writeInstance(memory, at, instance);
      return at + LINK_KINDS.instance;
    }
    if (contents.linksShapes) return (shape! << KIND_BITS) + LINK_KINDS.shapes;
    const shapes = members.map((member) => items[member].shape!);
    writeShapeLeaf(memory, at, shapes, posed.rows);
    return at + LINK_KINDS.shapes;
  }
  buildBvh(items, { leafWords: leafWordsOf(contents), write }, memory, root);
}

function addPart(data: SceneData, contents: Contents, moves: boolean): Bvh | undefined {
  const { shapes, instances, adopted } = contents;
  if (shapes.length + instances.length === 0 && adopted.length <= 1) return adopted.at(0);
  // The space and the stack are for the worst topology that a pose may give, with one item to a leaf.
  const maxItems = shapes.length + instances.length + WIDTH * adopted.length;
  const block = data.reserve("bvh", bvhWords({ nodes: maxItems + 1, leaves: maxItems }, leafWordsOf(contents)));
  const { buffer, start } = block;
  data.addWriter(moves ? [block] : [], (posed, wordsOf) =>
    buildTopLevel(contents, posed, memoryOf(wordsOf(buffer)), start),
  );
  return { root: start, stackSize: Math.min(MAX_STACK_SIZE, maxItems - 1) + stackSizeOf(adopted) };
}

/** Static items are built once, and adopted by a BVH of the animated ones. Returns undefined if there are no items. */
export function addTopLevel(
  data: SceneData,
  shapes: readonly number[],
  othersOfPart: (move: boolean) => Omit<Contents, "shapes">,
): Bvh | undefined {
  const contents = (moves: boolean): Contents => ({
    shapes: shapes.filter((shape) => isStill(frameOf(data.staticScene.shapes[shape])) !== moves),
    ...othersOfPart(moves),
  });
  const still = addPart(data, contents(false), false);
  const moving = contents(true);
  if (still) moving.adopted.push(still);
  return addPart(data, moving, true);
}

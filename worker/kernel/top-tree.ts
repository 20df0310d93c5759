// The upper level of the scene's tree: shapes, instances, and the first children of trees that already lie in the world.
import { isStill } from "../../src/scene/affine.ts";
import { boxOfNode, childrenOf, emptyBox, fitTree, treeWords, type LeafWriter, type TreeMemory } from "../accel/fit.ts";
import { KIND_BITS, KINDS, MOST_WAITING, WIDTH, type Tree } from "../accel/layout.ts";
import { ALONE, planTree } from "../accel/plan.ts";
import { PRIMITIVE } from "../accel/splitter.ts";
import { boxOfInstance, INSTANCE_LEAF_WORDS, writeInstance, type Instance } from "./meshes/instances.ts";
import { memoryOf } from "./meshes/trees.ts";
import type { Moment } from "./moment.ts";
import { FAR } from "./ray.ts";
import type { SceneData } from "./scene-data.ts";
import { SHAPE_LEAF_WORDS, sortOfShape, writeShapeLeaf } from "./shape-leaves.ts";
import { frameOf } from "./shapes/rows.ts";

interface Contents {
  shapes: number[];
  instances: Omit<Instance, "toWorld">[];
  adopted: Tree[];
  /** Whether each shape's number stands in a link of its own, in place of a leaf. */
  linksShapes?: boolean;
}

interface Thing {
  box: ArrayLike<number>;
  shape?: number;
  instance?: Instance;
  link?: number;
}

const leafWordsOf = ({ shapes, linksShapes }: Contents): number =>
  linksShapes ? 0 : shapes.length > 0 ? SHAPE_LEAF_WORDS : INSTANCE_LEAF_WORDS;

const mostThingsIn = ({ shapes, instances, adopted }: Contents): number =>
  shapes.length + instances.length + WIDTH * adopted.length;

export const mostWaitingIn = (trees: Tree[]): number =>
  trees.reduce((most, { mostWaiting }) => Math.max(most, mostWaiting), 0);

/** Whatever shape a pose gives the tree. */
const mostWaitingInTop = (contents: Contents): number =>
  Math.min(MOST_WAITING, mostThingsIn(contents) - 1) + mostWaitingIn(contents.adopted);

/** Room for the worst case, one thing to a leaf. */
function topTreeWords(contents: Contents): number {
  const count = mostThingsIn(contents);
  return treeWords({ nodes: count + 1, leaves: count }, leafWordsOf(contents));
}

function thingsOf(contents: Contents, moment: Moment, memory: TreeMemory): Thing[] {
  const { shapes, instances, adopted, linksShapes } = contents;
  const local = new Float32Array(6);
  const things: Thing[] = [
    ...shapes.map((shape) => {
      const { center, half } = moment.extents[shape];
      return {
        ...(linksShapes ? { link: (shape << KIND_BITS) + KINDS.shapes } : { shape }),
        box: [-1, 1].flatMap((side) => center.map((middle, axis) => middle + side * Math.min(FAR, half[axis]))),
      };
    }),
    ...instances.map(({ root, firstMesh }) => {
      const { toWorld } = moment.meshes[firstMesh];
      return { instance: { toWorld, root, firstMesh }, box: boxOfInstance(toWorld, boxOfNode(memory, root, local)) };
    }),
    ...adopted.flatMap(({ root }) => childrenOf(memory, root)),
  ];
  // What lies beyond all numbers is never hit.
  return things.filter(({ box }) => [0, 1, 2, 3, 4, 5].every((part) => Math.abs(box[part]) <= 2 * FAR));
}

function buildTopTree(contents: Contents, moment: Moment, memory: TreeMemory, root: number): void {
  const things = thingsOf(contents, moment, memory);
  const plan = planTree(things.length, (primitives) =>
    things.forEach(({ box, shape }, index) => {
      const at = index * PRIMITIVE.floats;
      for (let axis = 0; axis < 3; axis++) {
        primitives[at + PRIMITIVE.low + axis] = box[axis];
        primitives[at + PRIMITIVE.high + axis] = box[axis + 3];
      }
      primitives[at + PRIMITIVE.number] = index;
      primitives[at + PRIMITIVE.sort] = shape === undefined ? ALONE : -sortOfShape(moment.rows[shape]);
    }),
  );
  const write: LeafWriter["write"] = (at, order, first, count, box) => {
    const members = Array.from({ length: count }, (_, place) => things[order[first + place]]);
    emptyBox(box);
    for (const member of members) {
      for (let part = 0; part < 6; part++) box[part] = (part < 3 ? Math.min : Math.max)(box[part], member.box[part]);
    }
    const { link, instance } = members[0];
    if (link !== undefined) return link;
    if (instance) writeInstance(memory, at, instance);
    else
      writeShapeLeaf(
        memory,
        at,
        members.map(({ shape }) => shape!),
        moment.rows,
      );
    return at + (instance ? KINDS.instance : KINDS.shapes);
  };
  fitTree(plan, { leafWords: leafWordsOf(contents), write }, memory, root);
}

function addPart(data: SceneData, contents: Contents, moves: boolean): Tree | undefined {
  const { shapes, instances, adopted } = contents;
  if (shapes.length + instances.length === 0 && adopted.length <= 1) return adopted.at(0);
  const block = data.reserve("tree", topTreeWords(contents));
  const { buffer, start } = block;
  data.addWriter(moves ? [block] : [], (moment, wordsOf) =>
    buildTopTree(contents, moment, memoryOf(wordsOf(buffer)), start),
  );
  return { root: start, mostWaiting: mostWaitingInTop(contents) };
}

/** What stays still is built once, and adopted by a tree of what moves. There is none if there is nothing to hold. */
export function addTopTree(
  data: SceneData,
  shapes: readonly number[],
  othersThat: (move: boolean) => Omit<Contents, "shapes">,
): Tree | undefined {
  const contents = (moves: boolean): Contents => ({
    shapes: shapes.filter((shape) => isStill(frameOf(data.resting.shapes[shape])) !== moves),
    ...othersThat(moves),
  });
  const [still, moving] = [addPart(data, contents(false), false), contents(true)];
  if (still) moving.adopted.push(still);
  return addPart(data, moving, true);
}

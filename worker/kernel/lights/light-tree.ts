// Picks one of many lights by descending a binary tree, choosing each child in proportion to an estimate of its
// importance (after Conty Estevez and Kulla 2018).
import { length, minus, plus, times, type Vector } from "../../../src/scene/maths.ts";
import { abs, add, and, clamp, div, dot, eq, ge, gt, lengthSquared, loop } from "../../lanes/index.ts";
import { lt, max, mul, select, sqrt, square, sub, uint, variable } from "../../lanes/index.ts";
import type { Float, Mask, Symbolic, Uint } from "../../lanes/index.ts";
import type { LightBounds, Receiver } from "../base/light.ts";
import type { PosedScene } from "../data/posed-scene.ts";
import type { SceneData } from "../data/scene-data.ts";
import { entryOf, type Table } from "../data/table.ts";
import { remapSample } from "../samplers/warps.ts";

/** A light's index, or two subtrees. */
type Subtree = number | [Subtree, Subtree];

/** `next` is a node, or −1 minus a light's index. */
type Child = [
  ...center: Vector,
  radius: number,
  power: number,
  isLocal: number,
  next: number,
  cosCutoff: number,
  isFlat: number,
  ...axis: Vector,
];
const NEXT = 6;

type NodeRow = { first: Child; second: Child };

/** A subtree, or a light, as a step of the descent sees it. */
type Choice = Record<"importance" | "next", Float>;

/** Importance ignores occlusion, so where local lights compete with distant ones, neither may be neglected. */
const MIN_LOCAL_OR_DISTANT_PROBABILITY = 0.15;
/** A clearcoat has a normal of its own, so a light behind the receiver may still show. */
const MIN_COS = 0.01;
/** Below every cosine, however it is rounded. */
const NO_CUTOFF = -2;
/** A receiver this close to the plane of a flat light, relative to the light's size, counts as lying in it. */
const PLANE_THICKNESS = 1e-4;
/** Near the root, bounds say little. So for this many levels, a subtree's importance is the sum of its parts'. */
const SUMMED_LEVELS = 3;
/** Each costs a little time for every ray in a volume. */
const MAX_CLUSTERS = 12;

/** Splits local lights from distant ones, and then at the median of the longest axis. A moving light counts as at 0. */
function buildTree(lights: number[], bounds: LightBounds[]): Subtree {
  if (lights.length === 1) return lights[0];
  const local = lights.filter((light) => bounds[light].isLocal);
  const distant = lights.filter((light) => !bounds[light].isLocal);
  if (local.length > 0 && distant.length > 0) return [buildTree(local, bounds), buildTree(distant, bounds)];
  const position = (light: number, axis: number): number => bounds[light].center[axis] || 0;
  const sorted = [0, 1, 2].map((axis) => lights.toSorted((a, b) => position(a, axis) - position(b, axis) || a - b));
  const spans = sorted.map((order, axis) => position(order.at(-1)!, axis) - position(order[0], axis));
  const order = sorted[Math.max(0, spans.indexOf(Math.max(...spans)))];
  return [buildTree(order.slice(0, order.length >> 1), bounds), buildTree(order.slice(order.length >> 1), bounds)];
}

/** The centre is weighted by power, since that is where distance should be measured to. */
function union(a: LightBounds, b: LightBounds): LightBounds {
  const power = a.power + b.power;
  const center = plus(a.center, times(minus(b.center, a.center), (b.power + 1e-30) / (power + 2e-30)));
  const radius = Math.max(...[a, b].map((part) => length(minus(part.center, center)) + part.radius));
  return { isLocal: a.isLocal, center, radius, power };
}

/** Splits the subtrees that hold local lights, breadth first, until there are `MAX_CLUSTERS`. */
function clustersOf(root: Subtree, local: Set<number>): Subtree[] {
  const firstLightOf = (subtree: Subtree): number => (typeof subtree === "number" ? subtree : firstLightOf(subtree[0]));
  const clusters = [root];
  while (clusters.length < MAX_CLUSTERS) {
    const at = clusters.findIndex((subtree) => typeof subtree !== "number" && local.has(firstLightOf(subtree)));
    if (at < 0) break;
    clusters.push(...(clusters.splice(at, 1)[0] as Subtree[]));
  }
  return clusters;
}

function nodeRows(root: Subtree, lights: LightBounds[]): NodeRow[] {
  const rows: NodeRow[] = [];
  function visit(subtree: Subtree): { bounds: LightBounds; next: number } {
    if (typeof subtree === "number") return { bounds: lights[subtree], next: -1 - subtree };
    const next = rows.length++;
    const [first, second] = subtree.map(visit);
    rows[next] = { first: childOf(first), second: childOf(second) };
    return { bounds: union(first.bounds, second.bounds), next };
  }
  visit(root);
  return rows;
}

function childOf({ bounds, next }: { bounds: LightBounds; next: number }): Child {
  const { center, radius, power, isLocal, cosCutoff = NO_CUTOFF, isFlat = false, axis = [0, 0, 0] } = bounds;
  return [...center, radius, Math.min(1e30, power), Number(isLocal), next, cosCutoff, Number(isFlat), ...axis];
}

/** Power times the cosines at both ends, over the squared distance. It is never 0 where any light could arrive. */
function importance(child: Symbolic<Child>, { point, normal }: Receiver): Float {
  const [x, y, z, radius, power, isLocal, , cosCutoff, isFlat, ...axis] = child;
  const offset = sub([x, y, z], mul(point, isLocal));
  const distanceSquared = select(gt(isLocal, 0), max(1e-20, lengthSquared(offset), mul(square(radius), 0.25)), 1);
  const inverseDistance = div(1, sqrt(distanceSquared));
  const cosBound = clamp(mul(add(dot(normal, offset), radius), inverseDistance), MIN_COS, 1);
  const cos = select(eq(lengthSquared(normal), 0), 1, cosBound);
  const isInCone =
    cosCutoff === NO_CUTOFF || ge(mul(sub(mul(radius, 2), dot(offset, axis)), inverseDistance), cosCutoff);
  const height = sub(abs(dot(offset, axis)), mul(radius, PLANE_THICKNESS));
  const cosAtLight = clamp(mul(height, inverseDistance), MIN_COS, 1);
  return select(isInCone, mul(power, cos, select(gt(isFlat, 0), cosAtLight, 1), square(inverseDistance)), 0);
}

const choiceOf = (child: Symbolic<Child>, receiver: Receiver): Choice => ({
  importance: importance(child, receiver),
  next: child[NEXT],
});

const sumOf = (choices: Choice[]): Float => choices.reduce<Float>((sum, choice) => add(sum, choice.importance), 0);

export class LightTree {
  private readonly nodes: Table<NodeRow>;
  /** For each light, the turns that lead to it from the root, from the lowest bit up. */
  private readonly trails: Table<{ trail: number }>;
  private readonly minRootProbability: number;

  private readonly clusters: Subtree[];

  constructor(
    data: SceneData,
    private readonly boundsOf: (posed: PosedScene) => LightBounds[],
  ) {
    const bounds = boundsOf(data.staticScene);
    const root = bounds.length > 0 ? buildTree([...bounds.keys()], bounds) : 0;
    const trails: { trail: number }[] = [];
    const mark = (subtree: Subtree, trail: number, depth: number): void => {
      if (typeof subtree === "number") trails[subtree] = { trail };
      else subtree.forEach((child, turn) => mark(child, trail | (turn << depth), depth + 1));
    };
    mark(root, 0, 0);
    this.trails = data.table(() => trails);
    const isMixed = new Set(bounds.map(({ isLocal }) => isLocal)).size > 1;
    this.minRootProbability = isMixed ? MIN_LOCAL_OR_DISTANT_PROBABILITY : 0;
    this.nodes = data.table((posed) => nodeRows(root, boundsOf(posed)));
    this.clusters =
      bounds.length > 0
        ? clustersOf(root, new Set(bounds.flatMap(({ isLocal }, light) => (isLocal ? light : []))))
        : [];
  }

  clustersIn(posed: PosedScene): LightBounds[] {
    const lights = this.boundsOf(posed);
    const boundsOfSubtree = (subtree: Subtree): LightBounds =>
      typeof subtree === "number" ? lights[subtree] : union(boundsOfSubtree(subtree[0]), boundsOfSubtree(subtree[1]));
    return this.clusters.map(boundsOfSubtree);
  }

  sample(receiver: Receiver, u: Float): { light: Uint; pmf: Float } {
    return this.descend(receiver, u, (state, pFirst) => [lt(state, pFirst), remapSample(state, pFirst)]);
  }

  /** The probability with which `sample` picks `light`. */
  pmf(receiver: Receiver, light: Uint): Float {
    const { trail } = this.trails.at({ index: light, among: this.trails.allRows });
    return this.descend(receiver, trail, (state) => {
      const bits = uint.fromFloat(state);
      return [uint.eq(uint.and(bits, 1), 0), uint.toFloat(uint.shiftRight(bits, 1))];
    }).pmf;
  }

  private descend(
    receiver: Receiver,
    start: Float,
    turn: (state: Float, pFirst: Float) => [takesFirst: Mask, state: Float],
  ): { light: Uint; pmf: Float } {
    const { allRows } = this.nodes;
    if (allRows.length === 0) return { light: 0, pmf: 1 };
    const descent = variable({ next: 0, pmf: 1, state: start });
    /** Takes one of two equally long lists of choices. */
    function step(first: Choice[], second: Choice[], minProbability = 0): Choice[] {
      const [ofFirst, ofSecond] = [first, second].map(sumOf);
      const pMin = select(and(gt(ofFirst, 0), gt(ofSecond, 0)), max(1e-4, minProbability), 0);
      const pFirst = clamp(div(ofFirst, add(ofFirst, ofSecond)), pMin, sub(1, pMin));
      const [takesFirst, state] = turn(descent.value.state, pFirst);
      const pmf = mul(descent.value.pmf, select(takesFirst, pFirst, sub(1, pFirst)));
      const taken = first.map(({ importance, next }, at) => ({
        importance: select(takesFirst, importance, second[at].importance),
        next: select(takesFirst, next, second[at].next),
      }));
      descent.value = { next: taken[0].next, pmf, state };
      return taken;
    }

    // The top is outside the loop, so that its numbers are baked in.
    const top = this.topChoices(receiver);
    for (let choices = top; choices.length > 1;) {
      const half = choices.length / 2;
      choices = step(choices.slice(0, half), choices.slice(half), choices === top ? this.minRootProbability : 0);
    }
    const firstBelow = top.map(({ next }) => next as number).find((next) => next >= 0);
    if (firstBelow !== undefined) {
      loop((exitIf) => {
        exitIf(lt(descent.value.next, 0));
        const among = allRows.slice(firstBelow);
        const { first, second } = this.nodes.at({ index: uint.fromFloat(descent.value.next), among });
        step([choiceOf(first, receiver)], [choiceOf(second, receiver)]);
      });
    }
    return { light: uint.fromFloat(sub(-1, descent.value.next)), pmf: descent.value.pmf };
  }

  /** What lies `SUMMED_LEVELS` below the root, in order. A light that is higher up is followed by choices of nothing. */
  private topChoices(receiver: Receiver): Choice[] {
    let choices: Choice[] = [{ importance: 1, next: 0 }];
    for (let level = 0; level < SUMMED_LEVELS && choices.some(({ next }) => (next as number) >= 0); level++) {
      choices = choices.flatMap((choice) => {
        const next = choice.next as number;
        if (next < 0) return [choice, { importance: 0, next }];
        const { first, second } = this.nodes.at(entryOf(next));
        return [choiceOf(first, receiver), choiceOf(second, receiver)];
      });
    }
    return choices;
  }
}

// What the host can tell of a graph's surface without recording it.
import type { Vector } from "../../../src/scene/maths.ts";
import type { Float, Vec3 } from "../../lanes/index.ts";
import type { GraphPoint } from "../base/graph-point.ts";
import type { NodeContext, NodeType, SocketKind } from "../base/node.ts";
import type { Shader } from "../base/shader.ts";
import { GraphEvaluator } from "./evaluator.ts";
import { typeOf } from "./links.ts";
import type { Graph } from "./schema.ts";

/** It stands for any number that is animated or varies over the surface. No weight that depends on it comes out as 0. */
const UNKNOWN = 0.5;
const UP: Vec3 = [0, 0, 1];
const ANY_POINT = { normal: UP, trueNormal: UP, incoming: UP, isBackfacing: false } as GraphPoint;

type Estimate = Record<"emission" | "transparency" | "volumeEmission", Vector> &
  Record<"holdout" | "transmission" | "subsurface", number>;

/** Takes any part of the static pose. */
export const isAnimated = (part: unknown): boolean =>
  typeof part === "object" && part !== null ? Object.values(part).some(isAnimated) : Number.isNaN(part);

const known = (value: number): number => (Number.isNaN(value) ? UNKNOWN : value);
const unknown = (kind: SocketKind): Float | Vec3 => (kind === "float" ? UNKNOWN : [UNKNOWN, UNKNOWN, UNKNOWN]);
const isShader = ({ outputs }: NodeType): boolean => Object.values(outputs).includes("shader");

function estimateOf(graph: Graph, root: "surface" | "volume", runs: (type: NodeType) => boolean): Estimate {
  const shader: Shader = new GraphEvaluator(
    {
      graph,
      constant(name, input) {
        const node = graph.nodes[name];
        const value = (node[input] ?? typeOf(node).inputs[input].fallback) as number | Vector;
        return typeof value === "number" ? known(value) : (value.map(known) as Vector);
      },
      context: () => ({ isEstimate: true }) as NodeContext,
      substitute(name) {
        const type = typeOf(graph.nodes[name]);
        if (!runs(type))
          return Object.fromEntries(Object.entries(type.outputs).map(([key, kind]) => [key, unknown(kind)]));
      },
    },
    ANY_POINT,
  ).root(root);
  return shader as unknown as Estimate;
}

/** A member is 0 only if it is 0 at every point and in every frame. Give it the static pose's graph. */
export const possibleSurface = (graph: Graph): Estimate => estimateOf(graph, "surface", isShader);

export function mayGlow(graph: Graph): boolean {
  const { emission, volumeEmission } = estimateOf(graph, "volume", isShader);
  return [...emission, ...volumeEmission].some((part) => part !== 0);
}

/** About how bright an emitter is, which steers light sampling. */
export function typicalEmission(graph: Graph): Vector {
  if (isAnimated(graph.nodes)) return [NaN, NaN, NaN];
  const { emission } = estimateOf(graph, "surface", (type) => isShader(type) || !!type.isFoldable);
  // A threshold on a texture may fold to nothing, though part of the surface shines.
  return (emission.some((part) => part > 0) ? emission : possibleSurface(graph).emission).map(Math.abs) as Vector;
}

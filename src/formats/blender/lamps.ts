// A lamp from the add-on. glTF's own keys hold its colour, its intensity and its cone, and the extras hold the rest.
import * as v from "valibot";
import type { Graph } from "../../scene/graph.ts";
import { LIMITS, type LightInput } from "../../scene/index.ts";
import type { Vector } from "../../scene/maths.ts";
import { linkRules } from "../../scene/schema/linking.ts";
import { atLeast, between, positive, vector, whole } from "../../scene/schema/values.ts";
import { mapAnimated, type Animated } from "../model/animated.ts";
import type { Extras } from "./extras.ts";
import { importGraph } from "./graph.ts";

export type Cone = Record<"angle" | "blend", Animated<number>>;

interface Emission {
  parent: string;
  color: Animated<Vector>;
  intensity: Animated<number>;
}

const flag = v.boolean();

/** What lamps and the world have in common. No path is as long as Blender's default for Max Bounces. */
export const influence = {
  visibility: v.strictObject({
    camera: flag,
    diffuse: flag,
    glossy: flag,
    transmission: flag,
    volume: v.optional(flag, true),
  }),
  shadow: flag,
  bounces: v.pipe(
    whole(0, Infinity),
    v.transform((count) => (count < LIMITS.bounces ? count : undefined)),
  ),
};

const common = {
  ...influence,
  ...linkRules,
  shadowCatcher: v.optional(flag),
  negativeIntensity: atLeast(0),
  mis: flag,
  scale: vector,
  graph: v.optional(v.unknown()),
};
const spread = between(0, 180);
const written = v.variant("type", [
  v.object({ type: v.picklist(["point-lamp", "spot-lamp"]), ...common, radius: atLeast(0), softFalloff: flag }),
  v.object({ type: v.literal("sun-lamp"), ...common, spread }),
  v.object({
    type: v.literal("area-lamp"),
    ...common,
    spread,
    shape: v.picklist(["square", "disc"]),
    size: v.strictTuple([positive, positive], "must be two numbers"),
  }),
]);

/** The light of a graph that is one Emission or Background node with constant inputs. */
export function constantEmission({ nodes, surface }: Graph): Vector | undefined {
  if (surface === undefined) return [0, 0, 0];
  const [{ type, color, strength }, ...others] = Object.values(nodes);
  if (type !== "emission" || others.length > 0 || !Array.isArray(color) || typeof strength !== "number") return;
  return color.map((part: number) => part * strength) as Vector;
}

/** Blender 5 gives every lamp an Emission node, which seldom does anything. */
function graphOf(extras: Extras): Graph | undefined {
  const graph = extras.isWritten ? importGraph(extras) : undefined;
  return graph && !constantEmission(graph)?.every((part) => part === 1) ? graph : undefined;
}

/** `unit` converts an intensity from glTF's units. A lamp whose power changes sign becomes two. */
export function importLamp(extras: Extras, emission: Emission, unit: number, coneOf: () => Cone): LightInput[] {
  const own = extras.parse(written);
  const { visibility, shadow, bounces, mis, receivers, blockers, shadowCatcher } = own;
  const links = { receivers, blockers, shadowCatcher };
  const scale = extras.at("scale").moving(own.scale);
  const aim = { direction: [0, 0, -1] as Vector, up: [0, 1, 0] as Vector, scale };
  const lamp = { ...emission, ...aim, ...links, visibility, shadow, bounces, mis, graph: graphOf(extras.at("graph")) };
  function shaped(): LightInput {
    if (own.type === "sun-lamp") return { ...lamp, type: own.type, spread: extras.at("spread").moving(own.spread) };
    const placed = { ...lamp, position: [0, 0, 0] as Vector };
    if (own.type === "area-lamp") {
      const size = extras.at("size").moving(own.size);
      return { ...placed, type: own.type, shape: own.shape, size, spread: extras.at("spread").moving(own.spread) };
    }
    const round = { ...placed, radius: extras.at("radius").moving(own.radius), softFalloff: own.softFalloff };
    if (own.type === "point-lamp") return { ...round, type: own.type };
    return { ...round, type: own.type, ...coneOf(), flat: extras.isBefore(4) };
  }
  const adding = shaped();
  const negative = extras.at("negativeIntensity").moving(own.negativeIntensity);
  if (negative === 0) return [adding];
  const intensity = mapAnimated(negative, (amount) => Math.max(0, amount * unit));
  const subtracting = { ...adding, intensity, subtracts: true };
  return emission.intensity === 0 ? [subtracting] : [adding, subtracting];
}

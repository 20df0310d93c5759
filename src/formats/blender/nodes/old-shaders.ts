// Older Blenders' shaders, brought up to date as a newer Blender does when it opens the file.
import type { GraphNode } from "../../../scene/graph.ts";
import { mapAnimated, type Animated } from "../../model/animated.ts";
import { choiceOf } from "../names.ts";
import type { NodeConverter, NodeImport } from "./converter.ts";

const WHITE = [1, 1, 1];
/** The old coat and sheen were this much weaker than today's. */
const OLD_COAT_WEIGHT = 0.25;
const OLD_SHEEN_WEIGHT = 0.2;

function scaled({ input, add }: NodeImport, identifier: string, factor: number): unknown {
  const value = input(identifier, "float") ?? 0;
  if (typeof value === "string") return add({ type: "math", operation: "multiply", value, value2: factor });
  return mapAnimated(value as Animated<number>, (each) => each * factor);
}

const mixed = ({ add }: NodeImport, factor: unknown, a: unknown, b: unknown): unknown =>
  factor === 0 ? a : factor === 1 ? b : add({ type: "mix-color", factor, a, b });

/** Blender has twice given the name Random Walk to a new method. */
function methodOf({ written, extras }: NodeImport, property: string): string {
  const own = written.properties[property];
  const name = typeof own === "string" ? own : "RANDOM_WALK";
  if (name === "RANDOM_WALK_FIXED_RADIUS") return "random-walk-legacy";
  if (name !== "RANDOM_WALK") return choiceOf(name);
  return extras.isBefore(4) ? "random-walk-skin" : extras.isBefore(5, 2) ? "random-walk-legacy" : "random-walk";
}

export const subsurface: NodeConverter = (source) => ({
  ...source.byNames(undefined, ["falloff"]),
  falloff: methodOf(source, "falloff"),
});

export const principled: NodeConverter = (source) => {
  const { written, byNames, input, isLinked } = source;
  if (!("Clearcoat" in written.inputs))
    return { ...byNames(undefined, ["subsurface_method"]), subsurfaceMethod: methodOf(source, "subsurface_method") };
  const node = byNames("principled", ["Specular Tint", "Sheen Tint", "subsurface_method"]);
  const subsurfaceWeight = input("Subsurface", "float") ?? 0;
  const baseColor = mixed(source, subsurfaceWeight, node.baseColor, input("Subsurface Color", "color"));
  const tint = input("Specular Tint", "float") ?? 0;
  return {
    ...node,
    baseColor,
    // The old weight scaled the radius, and any weight at all replaced the diffuse base.
    subsurfaceWeight: subsurfaceWeight === 0 ? 0 : 1,
    subsurfaceScale: subsurfaceWeight === 0 ? undefined : subsurfaceWeight,
    subsurfaceMethod: methodOf(source, "subsurface_method"),
    specularIorLevel: input("Specular", "float"),
    // A metal took its colour whatever the tint.
    specularTint: tint === 0 ? WHITE : mixed(source, tint, WHITE, mixed(source, node.metallic, baseColor, WHITE)),
    sheenWeight: scaled(source, "Sheen", OLD_SHEEN_WEIGHT),
    coatWeight: scaled(source, "Clearcoat", OLD_COAT_WEIGHT),
    coatRoughness: input("Clearcoat Roughness", "float"),
    coatNormal: isLinked("Clearcoat Normal") ? input("Clearcoat Normal", "vector") : undefined,
    transmissionWeight: input("Transmission", "float"),
    emissionColor: input("Emission", "color"),
  };
};

/** Glossy, Glass and Refraction had a distribution for a perfect mirror. */
export const mayBeSharp: NodeConverter = ({ written, byNames }): GraphNode =>
  written.properties.distribution === "SHARP"
    ? { ...byNames(undefined, ["distribution", "Roughness"]), distribution: "ggx", roughness: 0 }
    : byNames();

export const velvet: NodeConverter = ({ byNames, input }) => ({
  ...byNames("sheen"),
  distribution: "ashikhmin",
  roughness: input("Sigma", "float"),
});

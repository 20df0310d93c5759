// What a drawing with no material is made of. It shows its own colours, and no light falls on it.
import type { Vector } from "../../../src/scene/maths.ts";
import { PLAIN_SCATTER, type PathMaterial, type WhittedMaterial } from "./material.ts";

export const UNLIT = { type: "unlit" as const, color: [1, 1, 1] as Vector, normalMap: undefined };

export const unlitResponse: WhittedMaterial<"unlit", Record<never, never>> = {
  row: () => ({ shininess: 1, usesHalfway: true, glossy: 0, matte: 0, reflection: 0, opacity: 1, ior: 1 }),
  answer: (_, { color }) => ({ light: color, mirrored: 0, refracted: 0 }),
};

/** Paths find its colour as they find a glow, and end there. */
export const unlitScatter: PathMaterial<"unlit", Record<never, never>> = {
  row: () => ({}),
  answer: (_, { normal, color }) => ({ ...PLAIN_SCATTER, direction: normal, albedo: color }),
};

import { add, select } from "../../lanes/index.ts";
import type { PathMaterial } from "./material.ts";

/** The normal plus a point on the unit sphere has density cos θ; plus a point inside it, cos³θ. */
export const diffuse: PathMaterial<"diffuse", { isCubed: boolean }> = {
  row: ({ lobe }) => ({ isCubed: lobe === "cubed" }),
  answer: (own, { normal, draws }) => ({
    direction: add(normal, select(own.isCubed, draws.inBall, draws.onSphere)),
    passesThrough: false,
    keepsLength: false,
  }),
};

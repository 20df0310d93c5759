import type { PlacedShape } from "../../../src/scene/flatten.ts";
import { box } from "./box.ts";
import { disc, plane, triangle, unitSquare } from "./flat.ts";
import { cone, cylinder, openCone, openCylinder } from "./revolved.ts";
import { ball, sphere } from "./sphere.ts";

export const SHAPES = {
  ball,
  sphere,
  plane,
  square: unitSquare,
  disc,
  triangle,
  box,
  cylinder,
  "open cylinder": openCylinder,
  cone,
  "open cone": openCone,
};

export type ShapeName = keyof typeof SHAPES;

export function shapeNameOf({ shape, keepsRound }: PlacedShape): ShapeName {
  if (shape.type === "sphere" && keepsRound) return "ball";
  return "capped" in shape && !shape.capped ? `open ${shape.type}` : shape.type;
}

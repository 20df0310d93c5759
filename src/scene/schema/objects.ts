import * as v from "valibot";
import { material } from "./materials.ts";
import { animated, animatedVector, described, number, oneOf, vector } from "./values.ts";

const matrixRow = v.strictTuple([number, number, number, number], "must be four numbers");

const placement = {
  name: v.optional(v.string()),
  material: v.optional(
    described(
      "A material, or the name of one. A group's material is its children's default.",
      oneOf([material, v.string()], (input) => Number(typeof input === "string")),
    ),
  ),
  matrix: v.optional(
    described("Three rows of an affine matrix, applied first.", v.strictTuple([matrixRow, matrixRow, matrixRow])),
  ),
  scale: v.optional(animated(oneOf([vector, number], (input) => Number(typeof input === "number")))),
  rotate: v.optional(described("Degrees about X, then Y, then Z, after scaling.", animatedVector)),
  translate: v.optional(described("Applied last.", animatedVector)),
};

const shapes = [
  v.strictObject({ type: v.picklist(["sphere", "plane", "square", "disc", "box"]), ...placement }),
  v.strictObject({ type: v.picklist(["cylinder", "cone"]), ...placement, capped: v.optional(v.boolean(), true) }),
  v.strictObject({
    type: v.literal("triangle"),
    ...placement,
    points: v.optional(v.strictTuple([animatedVector, animatedVector, animatedVector], "must be three points"), [
      [0, 0, 0],
      [0, 0, 1],
      [1, 0, 0],
    ]),
  }),
] as const;

const groupFields = v.strictObject({ type: v.literal("group"), ...placement });

export type Shape = v.InferOutput<(typeof shapes)[number]>;
export type ShapeInput = v.InferInput<(typeof shapes)[number]>;
export type Group = v.InferOutput<typeof groupFields> & { children: SceneObject[] };
export type SceneObject = Shape | Group;
export type SceneObjectInput = ShapeInput | (v.InferInput<typeof groupFields> & { children: SceneObjectInput[] });

export const sceneObject: v.GenericSchema<SceneObjectInput, SceneObject> = v.variant("type", [
  ...shapes,
  v.strictObject({ ...groupFields.entries, children: v.array(v.lazy(() => sceneObject)) }),
]);

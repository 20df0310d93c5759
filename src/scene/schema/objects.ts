import * as v from "valibot";
import * as registry from "../../../worker/kernel/shapes/registry.ts";
import { LIMITS } from "../limits.ts";
import { attributes } from "./attributes.ts";
import { material } from "./materials.ts";
import { animated, animatedColor, animatedNumber, animatedQuaternion, animatedShare } from "./values.ts";
import { animatedVector, atLeast, between, described, fileName, number, oneOf, positive, whole } from "./values.ts";
import { visibility } from "./visibility.ts";

const matrixRow = v.strictTuple([number, number, number, number], "must be four numbers");

const matrix = v.strictTuple([matrixRow, matrixRow, matrixRow]);

const threeScales = v.strictTuple([number, number, number], "must be one number or three");

export const grids = described(
  "Voxel grids in its own space, which its material's volume reads by name.",
  v.strictObject({
    files: v.pipe(
      v.array(v.strictObject({ file: fileName("A Tabfarm grid file") })),
      v.minLength(1, "must name a file"),
    ),
    step: v.optional(described("Which of the files shows. It is rounded down.", animatedNumber), 0),
  }),
);

const placement = {
  name: v.optional(v.string()),
  id: v.optional(described("Lets a skin, a light or the camera follow this object.", v.string())),
  material: v.optional(
    described(
      "A material, or the name of one. A group's material is its children's default.",
      oneOf([material, v.string()], (input) => Number(typeof input === "string")),
    ),
  ),
  visibility: v.optional(visibility),
  attributes: v.optional(attributes),
  grids: v.optional(grids),
  matrix: v.optional(described("Three rows of an affine matrix, applied first.", matrix)),
  scale: v.optional(animated(oneOf([threeScales, number], (input) => Number(typeof input === "number")))),
  rotate: v.optional(described("Degrees about X, then Y, then Z, after scaling.", animatedVector)),
  orientation: v.optional(described("A quaternion x, y, z, w that turns it after 'rotate'.", animatedQuaternion)),
  translate: v.optional(described("Applied last.", animatedVector)),
};

const REGISTERED_SHAPES = Object.keys(registry).sort() as (keyof typeof registry)[];

const shapes = [
  v.strictObject({ type: v.picklist(REGISTERED_SHAPES), ...placement }),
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

const joint = v.strictObject({
  id: v.string(),
  bind: v.optional(described("Takes the mesh into the joint's own space: the inverse bind matrix.", matrix)),
});

export const dicing = described(
  "Adaptive subdivision, for a material that displaces it.",
  v.strictObject({
    pixels: v.optional(described("About how long its edges look.", atLeast(0.1)), 1),
    offscreen: v.optional(described("How many times longer they may be outside the view.", atLeast(1)), 4),
    length: v.optional(described("About how long they are in its own space, whatever the view.", positive)),
  }),
);

export const displacementGroup = described(
  "Copies of a mesh share one displaced surface, unless they have different numbers here.",
  whole(0, LIMITS.objects),
);

const mesh = v.strictObject({
  type: v.literal("mesh"),
  ...placement,
  file: fileName("A Tabfarm mesh file"),
  skin: v.optional(described("The joints that carry its vertices, in place of its own transform.", v.array(joint))),
  weights: v.optional(described("How much of each morph target it takes.", animated(v.array(number)))),
  dicing: v.optional(dicing),
  displacementGroup: v.optional(displacementGroup),
});

const model = v.strictObject({
  type: v.literal("model"),
  ...placement,
  file: fileName("A glTF or OBJ file"),
  clip: v.optional(described("The clip to play, in place of those that it competes with.", v.string())),
  start: v.optional(described("The second at which its animation starts.", number), 0),
  speed: v.optional(between(0.001, 1000), 1),
  loop: v.optional(v.boolean(), false),
  lights: v.optional(described("Whether its own lamps shine.", v.boolean()), true),
  tint: v.optional(described("Multiplies the colours of its own materials.", animatedColor)),
  opacity: v.optional(described("Multiplies the opacity of its own materials, and dims its lamps.", animatedShare)),
});

const drawing = v.strictObject({
  type: v.literal("drawing"),
  ...placement,
  file: fileName("A Tabfarm drawing file"),
  step: v.optional(described("Which of the file's steps shows. It is rounded down.", animatedNumber), 0),
  images: v.optional(
    described("What its paths are filled with, by number.", v.array(v.strictObject({ file: fileName("An image") }))),
    [],
  ),
});

const groupFields = v.strictObject({ type: v.literal("group"), ...placement });

export type Shape = v.InferOutput<(typeof shapes)[number]>;
export type ShapeInput = v.InferInput<(typeof shapes)[number]>;
export type Group = v.InferOutput<typeof groupFields> & { children: SceneObject[] };
export type MeshObject = v.InferOutput<typeof mesh>;
export type DrawingObject = v.InferOutput<typeof drawing>;
/** It exists only in written documents. Opening one replaces it with groups and meshes. */
export type ModelObject = v.InferOutput<typeof model>;
export type Dicing = v.InferOutput<typeof dicing>;
export type Matrix = v.InferOutput<typeof matrix>;
export type SceneObject = Shape | MeshObject | DrawingObject | ModelObject | Group;
export type SceneObjectInput =
  | ShapeInput
  | v.InferInput<typeof mesh | typeof drawing | typeof model>
  | (v.InferInput<typeof groupFields> & { children: SceneObjectInput[] });

export const sceneObject: v.GenericSchema<SceneObjectInput, SceneObject> = v.variant("type", [
  ...shapes,
  mesh,
  drawing,
  model,
  v.strictObject({ ...groupFields.entries, children: v.array(v.lazy(() => sceneObject)) }),
]);

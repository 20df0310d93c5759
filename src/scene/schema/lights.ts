import * as v from "valibot";
import { graphSchema } from "../graph.ts";
import { LIMITS } from "../limits.ts";
import { linkRules } from "./linking.ts";
import { animated, animatedAmount, animatedColor, animatedDirection, animatedNumber, animatedShare } from "./values.ts";
import { animatedVector, between, described, fileName, isRecord, oneOf, parent, positive, whole } from "./values.ts";

const emission = { parent, color: v.optional(animatedColor, 1), intensity: v.optional(animatedAmount, 1) };
const punctual = {
  ...emission,
  position: animatedVector,
  falloff: v.optional(v.picklist(["none", "inverse-square"]), "none"),
  range: v.optional(described("The distance at which the light has faded to nothing.", animated(positive))),
  radius: v.optional(described("Softens shadows in path tracing.", animatedAmount), 0),
};
const beam = described("The way that the light travels.", animatedDirection);
const outline = {
  shape: v.optional(v.picklist(["square", "disc"]), "square"),
  size: v.optional(described("Width and height.", animated(v.strictTuple([positive, positive]))), [1, 1]),
};
const coneAngle = v.optional(
  described("Degrees from the axis to the edge of the cone.", animated(between(0, 180))),
  30,
);
const flat = v.optional(described("Dims by the cosine from its axis, as a small disc would.", v.boolean()), false);

const shows = v.optional(v.boolean(), true);

/** What a lamp or a sky shines on. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- a schema's type is its inferred shape
const influence = (camera: boolean) => ({
  visibility: v.optional(
    described(
      "The kinds of ray that see it.",
      v.strictObject({
        camera: v.optional(v.boolean(), camera),
        diffuse: shows,
        glossy: shows,
        transmission: shows,
        volume: shows,
      }),
    ),
    {},
  ),
  shadow: v.optional(described("Whether objects block the light that is sampled from it.", v.boolean()), true),
  bounces: v.optional(described("It is sampled at the first hit and this many more.", whole(0, LIMITS.bounces))),
});

const lamp = {
  ...emission,
  ...influence(false),
  ...linkRules,
  shadowCatcher: v.optional(described("When false, its light on a shadow catcher lessens shadows.", v.boolean())),
  direction: v.optional(beam, [0, -1, 0]),
  up: v.optional(described("The way that its height runs.", animatedDirection), [0, 0, -1]),
  scale: v.optional(described("Stretches its graph's object space, and a spot's cone.", animatedVector), [1, 1, 1]),
  subtracts: v.optional(described("Takes light away.", v.boolean()), false),
  mis: v.optional(described("When false, bounces miss it, so no mirror shows it.", v.boolean()), true),
  graph: v.optional(described("A shader graph, whose emission multiplies its light.", v.strictObject(graphSchema))),
};
const roundLamp = {
  ...lamp,
  position: animatedVector,
  radius: v.optional(animatedAmount, 0),
  softFalloff: v.optional(described("Makes it a disc that faces each point, and not a sphere.", v.boolean()), true),
};

/** Lights with a body that rays can hit. */
const lamps = [
  v.strictObject({ type: v.literal("point-lamp"), ...roundLamp }),
  v.strictObject({
    type: v.literal("spot-lamp"),
    ...roundLamp,
    angle: coneAngle,
    blend: v.optional(described("The outer share of its cone over which light fades.", animatedShare), 0),
    flat,
  }),
  v.strictObject({
    type: v.literal("sun-lamp"),
    ...lamp,
    spread: v.optional(described("Degrees across its disc.", animated(between(0, 180))), 0),
  }),
  v.strictObject({
    type: v.literal("area-lamp"),
    ...lamp,
    ...outline,
    position: animatedVector,
    spread: v.optional(described("Degrees across the light from each point.", animated(between(0, 180))), 180),
  }),
] as const;

export const light = v.variant("type", [
  v.strictObject({ type: v.literal("point"), ...punctual }),
  v.strictObject({
    type: v.literal("spot"),
    ...punctual,
    direction: beam,
    angle: coneAngle,
    softness: v.optional(described("The outer share of the angle over which light fades.", animatedShare), 0),
    fade: v.optional(described("The curve of that fading.", v.picklist(["smooth", "squared"])), "smooth"),
    flat,
  }),
  v.strictObject({
    type: v.literal("directional"),
    ...emission,
    direction: beam,
    spread: v.optional(described("Degrees across its disc, which soften shadows.", animated(between(0, 90))), 0),
  }),
  v.strictObject({
    type: v.literal("area"),
    ...emission,
    position: animatedVector,
    direction: beam,
    up: v.optional(described("The way that its height runs.", animatedDirection), [0, 1, 0]),
    ...outline,
  }),
  ...lamps,
]);

const gradient = v.strictObject({ type: v.literal("gradient"), bottom: animatedColor, top: animatedColor });

const surroundings = {
  intensity: v.optional(animatedAmount, 1),
  rotate: v.optional(described("Degrees about Y.", animatedNumber), 0),
};
const panorama = v.strictObject({
  type: v.literal("image"),
  file: fileName("An equirectangular image"),
  ...surroundings,
});
const studio = v.strictObject({ type: v.literal("studio"), ...surroundings });
const graphSky = v.strictObject({
  type: v.literal("graph"),
  ...graphSchema,
  ...influence(true),
  sampled: v.optional(described("When false, only bounces find its light.", v.boolean()), true),
});

export const sky = oneOf([animatedColor, v.variant("type", [gradient, panorama, studio, graphSky])], (input) =>
  Number(isRecord(input) && !("keyframes" in input)),
);

export type Light = v.InferOutput<typeof light>;
export type LightInput = v.InferInput<typeof light>;
export type Lamp = v.InferOutput<(typeof lamps)[number]>;
export type GraphSky = v.InferOutput<typeof graphSky>;

export const isLamp = <Kind extends Pick<Light, "type">>(light: Kind): light is Extract<Kind, Pick<Lamp, "type">> =>
  light.type.endsWith("-lamp");

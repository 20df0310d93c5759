import * as v from "valibot";
import {
  animated,
  animatedAmount,
  animatedColor,
  animatedDirection,
  animatedShare,
  animatedVector,
  between,
  described,
  isRecord,
  oneOf,
} from "./values.ts";

const emission = { color: v.optional(animatedColor, 1), intensity: v.optional(animatedAmount, 1) };
const lamp = {
  ...emission,
  position: animatedVector,
  falloff: v.optional(v.picklist(["none", "inverse-square"]), "none"),
};
const beam = described("The way that the light travels.", animatedDirection);

export const light = v.variant("type", [
  v.strictObject({ type: v.literal("point"), ...lamp }),
  v.strictObject({
    type: v.literal("spot"),
    ...lamp,
    direction: beam,
    angle: v.optional(described("Degrees from the axis to the edge of the cone.", animated(between(0, 180))), 30),
    softness: v.optional(described("The outer share of the angle over which light fades.", animatedShare), 0),
  }),
  v.strictObject({ type: v.literal("directional"), ...emission, direction: beam }),
]);

const gradient = v.strictObject({ type: v.literal("gradient"), bottom: animatedColor, top: animatedColor });

export const sky = oneOf([animatedColor, gradient], (input) => Number(isRecord(input) && !("keyframes" in input)));

export type Light = v.InferOutput<typeof light>;

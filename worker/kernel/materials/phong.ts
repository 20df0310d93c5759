import { times, type Vector } from "../../../src/scene/maths.ts";
import { add, mul, select } from "../../lanes/index.ts";
import type { WhittedMaterial } from "./material.ts";

type PhongRow = {
  specular: Vector;
  hasAmbientColor: boolean;
  ambientColor: Vector;
  refracted: number;
};

export const phong: WhittedMaterial<"phong", PhongRow> = {
  row: ({ diffuse, specular, shininess, highlight, reflection, opacity, ior, ambientColor }) => ({
    matte: diffuse * opacity * (1 - reflection),
    glossy: Math.max(...specular),
    shininess,
    reflection,
    specular,
    usesHalfway: highlight === "blinn-phong",
    hasAmbientColor: ambientColor !== undefined,
    ambientColor: times(ambientColor ?? [0, 0, 0], opacity),
    refracted: opacity === 1 ? 0 : (1 - reflection) * (1 - opacity),
    opacity,
    ior,
  }),
  answer: (own, { color, ambient, diffuse, highlight }) => ({
    light: add(
      mul(ambient, select(own.hasAmbientColor, own.ambientColor, mul(color, own.opacity))),
      mul(diffuse, color, own.matte),
      mul(highlight, own.specular),
    ),
    mirrored: own.reflection,
    refracted: own.refracted,
  }),
};

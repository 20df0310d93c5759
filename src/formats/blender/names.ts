// Tabfarm's nodes have Blender's names, spelt by these rules.
import type { BlenderNode } from "./schema.ts";

/** The types whose names in Blender's editor are not those of their classes. */
const TYPES = new Map(
  Object.entries({
    NewGeometry: "geometry",
    HairInfo: "curves-info",
    RGB: "color",
    TexCoord: "texture-coordinate",
    VertexColor: "color-attribute",
    BsdfAnisotropic: "glossy",
  }),
);

const wordsIn = (name: string): string[] =>
  (name.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+[A-Z]?/g) ?? []).map((word) => word.toLowerCase());

/** "Base Color" and "base_color" are baseColor. */
export const keyOf = (name: string): string =>
  wordsIn(name)
    .reduce((key, word) => key + word[0].toUpperCase() + word.slice(1), "")
    .replace(/^./, (first) => first.toLowerCase());

/** "MULTIPLY_ADD" is multiply-add. */
export const choiceOf = (name: string): string => name.toLowerCase().replace(/[_ ]/g, "-");

/** ShaderNodeTexWhiteNoise is white-noise, and ShaderNodeBsdfDiffuse is diffuse. */
export function typeOf({ type }: BlenderNode): string {
  const name = type.replace(/^ShaderNode/, "");
  return TYPES.get(name) ?? wordsIn(name.replace(/^(Tex|Bsdf)/, "")).join("-");
}

/** "Value_001" is value2, "A_Color" is a, and "Fac" is factor. */
export const socketOf = (identifier: string): string =>
  keyOf(
    identifier
      .replace(/_(Float|Vector|Color|FLOAT3)$/, "")
      .replace(/[_.]00(\d)$/, (_, earlier: string) => `${Number(earlier) + 1}`)
      .replace(/^Fac$/, "Factor"),
  );

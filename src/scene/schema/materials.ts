import * as v from "valibot";
import {
  animated,
  animatedAmount,
  animatedColor,
  animatedNumber,
  animatedPair,
  animatedShare,
  between,
  described,
  fileName,
  isRecord,
  oneOf,
  pair,
  positive,
  whole,
} from "./values.ts";

const uvTransform = {
  scale: v.optional(described("Multiplies the shape's (u, v).", animatedPair), [1, 1]),
  offset: v.optional(described("Added after scaling.", animatedPair), [0, 0]),
  backScale: v.optional(described("Multiplies (u, v) first, on the back or inside of a shape.", pair), [1, 1]),
};

const wrap = v.picklist(["repeat", "clamp", "mirror"]);

const imageFields = {
  file: fileName("An image file"),
  wrap: v.optional(described("What lies beyond 0 to 1, along u and v.", v.strictTuple([wrap, wrap])), [
    "repeat",
    "repeat",
  ]),
  rotate: v.optional(described("Degrees that (u, v) turns after scaling, from v toward u.", animatedNumber), 0),
  uvSet: v.optional(described("Which of a mesh's coordinates to use.", whole(0, 1)), 0),
  filter: v.optional(
    described(
      "'truncate' is 'nearest' with texel numbers rounded toward zero.",
      v.picklist(["linear", "nearest", "truncate"]),
    ),
    "linear",
  ),
  ...uvTransform,
};

const checkerColors = described(
  "The colours of even and of odd cells.",
  v.strictTuple([animatedColor, animatedColor], "must be two colours"),
);

const texture = v.variant("type", [
  v.strictObject({ type: v.literal("checker"), colors: checkerColors, ...uvTransform }),
  v.strictObject({
    type: v.literal("solid-checker"),
    colors: checkerColors,
    size: v.optional(described("The side of a cell. Cells are fixed in the world.", animated(positive)), 1),
  }),
  v.strictObject({
    type: v.literal("image"),
    ...imageFields,
    encoding: v.optional(v.picklist(["srgb", "linear"]), "srgb"),
  }),
]);

const normalMap = v.strictObject({
  ...imageFields,
  strength: v.optional(described("Multiplies red and green.", animatedNumber), 1),
  frame: v.optional(
    described(
      "'uv': red runs along u and green against v. 'upright': red runs along normal × Y, unnormalised.",
      v.picklist(["uv", "upright"]),
    ),
    "uv",
  ),
});

export const paint = oneOf([animatedColor, texture], (input) => Number(isRecord(input) && !("keyframes" in input)));
const refractiveIndex = animated(between(0.01, 100));
const surface = { color: v.optional(paint, 0.8), normalMap: v.optional(normalMap) };
const shininess = v.optional(animated(between(0, 100_000)), 50);
const reflection = v.optional(described("The share of light that is mirrored.", animatedShare), 0);

const phong = v.strictObject({
  type: v.optional(v.literal("phong"), "phong"),
  ...surface,
  ambientColor: v.optional(described("What ambient light multiplies. Defaults to 'color'.", animatedColor)),
  diffuse: v.optional(animatedAmount, 1),
  specular: v.optional(described("The colour of highlights.", animatedColor), 0),
  shininess,
  highlight: v.optional(v.picklist(["blinn-phong", "phong"]), "blinn-phong"),
  reflection,
  opacity: v.optional(animatedShare, 1),
  ior: v.optional(refractiveIndex, 1),
});

const dimmed = v.strictObject({
  type: v.literal("dimmed"),
  ...surface,
  shininess,
  reflection,
  floor: v.optional(described("The brightness left in shadow.", animatedShare), 0.1),
});

const diffuse = v.strictObject({
  type: v.literal("diffuse"),
  ...surface,
  lobe: v.optional(
    described("'cubed' bounces with density cos³θ instead of cos θ.", v.picklist(["cosine", "cubed"])),
    "cosine",
  ),
});

const metal = v.strictObject({
  type: v.literal("metal"),
  ...surface,
  fuzz: v.optional(described("The radius of the ball that blurs the mirror direction.", animatedShare), 0),
  normalize: v.optional(described("When false, the sky sees the blurred direction's length.", v.boolean()), true),
});

const glass = v.strictObject({
  type: v.literal("glass"),
  ...surface,
  color: v.optional(paint, 1),
  ior: v.optional(refractiveIndex, 1.5),
  alwaysEntering: v.optional(described("Bends rays that leave as if they were entering.", v.boolean()), false),
});

const colorMap = v.optional(v.strictObject(imageFields));
const amountMap = v.optional(
  v.strictObject({
    ...imageFields,
    channel: v.optional(v.picklist(["r", "g", "b", "a"]), "r"),
    range: v.optional(
      described(
        "What a channel's 0 and 1 stand for. [1, 0] turns gloss into roughness.",
        v.strictTuple([animatedShare, animatedShare]),
      ),
    ),
  }),
);

const maps = v.strictObject({
  color: colorMap,
  emission: colorMap,
  specularColor: colorMap,
  sheen: colorMap,
  opacity: amountMap,
  metallic: amountMap,
  roughness: amountMap,
  specular: amountMap,
  transmission: amountMap,
  clearcoat: amountMap,
  clearcoatRoughness: amountMap,
  sheenRoughness: amountMap,
});

const physical = v.strictObject({
  type: v.literal("physical"),
  ...surface,
  metallic: v.optional(animatedShare, 0),
  roughness: v.optional(animatedShare, 0.5),
  ior: v.optional(animated(between(1, 1000)), 1.5),
  specular: v.optional(described("Scales the gloss of what is not metal. 0 is matte.", animatedShare), 1),
  specularColor: v.optional(animatedColor, 1),
  transmission: v.optional(described("The share of what is not metal that is glass.", animatedShare), 0),
  thin: v.optional(described("Glass is a sheet that does not bend light, rather than a solid.", v.boolean()), false),
  clearShadow: v.optional(
    described("Light goes straight through solid glass, which then casts no caustics.", v.boolean()),
  ),
  absorption: v.optional(
    described(
      "White light has this 'color' after this 'distance' inside solid glass.",
      v.strictObject({ color: animatedColor, distance: animated(positive) }),
    ),
  ),
  clearcoat: v.optional(animatedShare, 0),
  clearcoatRoughness: v.optional(animatedShare, 0),
  clearcoatNormalMap: v.optional(normalMap),
  sheen: v.optional(described("The colour of a cloth's fuzz.", animatedColor), 0),
  sheenRoughness: v.optional(animatedShare, 0.5),
  emission: v.optional(animatedColor, 0),
  emissionStrength: v.optional(animatedAmount, 1),
  unlit: v.optional(described("Shows its colour as it is, and lights nothing.", v.boolean()), false),
  opacity: v.optional(animatedShare, 1),
  vertexAlpha: v.optional(described("Multiplies opacity by the alpha of a mesh's vertex colours.", v.boolean()), false),
  opacityCutoff: v.optional(described("Makes opacity 1 from here up, and 0 below.", animatedAmount)),
  doubleSided: v.optional(
    described("When false, the back gives no light and the camera sees through it.", v.boolean()),
    true,
  ),
  cutaway: v.optional(described("Light too comes in through a back that the camera sees through.", v.boolean())),
  maps: v.optional(described("Images that multiply the keys of the same name. Colours are read as sRGB.", maps), {}),
});

export const material = v.variant("type", [phong, dimmed, diffuse, metal, glass, physical]);

export type Material = v.InferOutput<typeof material>;
export type MaterialInput = v.InferInput<typeof material>;
export type ImageMap = NonNullable<v.InferOutput<typeof colorMap>>;
export type NormalMap = v.InferOutput<typeof normalMap>;

/** The materials that each integrator can draw. The first is its default. */
export const MATERIALS_OF = {
  whitted: ["phong", "dimmed"],
  path: ["diffuse", "metal", "glass", "physical"],
  /** It paints paths in their own colours, whatever their material. */
  flat: ["phong", "dimmed", "diffuse", "metal", "glass", "physical"],
} as const satisfies Record<string, readonly Material["type"][]>;

export const PHONG_ONLY_KEYS = Object.keys(phong.entries).filter((key) => !(key in diffuse.entries));

/** With every default. */
export const materialOfType = (type: Material["type"]): Material => v.parse(material, { type });

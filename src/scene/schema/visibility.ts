import * as v from "valibot";
import { linkGroups, linkRules } from "./linking.ts";
import { described } from "./values.ts";

const shows = v.optional(v.boolean(), true);

export const visibility = described(
  "The kinds of ray that meet it. A holdout cuts a hole in the picture, and still casts shadows and reflections.",
  v.strictObject({
    camera: shows,
    diffuse: shows,
    glossy: shows,
    transmission: shows,
    volume: shows,
    shadow: shows,
    holdout: v.optional(v.boolean(), false),
    shadowCatcher: v.optional(described("The camera sees only the shadows on it, over the background.", v.boolean())),
    groups: v.optional(described("The names by which lights' rules know it.", linkGroups)),
    ...linkRules,
  }),
);

export type Visibility = v.InferOutput<typeof visibility>;

const keys = new WeakMap<Visibility, string>();
const variants = new WeakMap<object, Map<string, object>>();

/** The kernel tells surfaces apart by their materials, so objects that are seen alike share one copy of theirs. */
export function withVisibility<Material extends object>(material: Material, visibility: Visibility): Material {
  if (!variants.has(material)) variants.set(material, new Map());
  const copies = variants.get(material)!;
  if (!keys.has(visibility)) keys.set(visibility, JSON.stringify(visibility));
  const key = keys.get(visibility)!;
  if (!copies.has(key)) copies.set(key, { ...material, visibility });
  return copies.get(key) as Material;
}

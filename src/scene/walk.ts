import type { SceneDocument } from "./schema/document.ts";
import type { Material } from "./schema/materials.ts";
import type { SceneObject } from "./schema/objects.ts";

export type JsonPath = (string | number)[];

/** For example `$.objects[2].scale`. */
export const formatJsonPath = (path: JsonPath): string =>
  "$" + path.map((key) => (/^[a-z_$][\w$]*$/i.test(`${key}`) ? `.${key}` : `[${JSON.stringify(key)}]`)).join("");

interface MaterialUse {
  path: JsonPath;
  material: Material | string;
}

function* usesIn(objects: SceneObject[], path: JsonPath): Generator<MaterialUse> {
  for (const [index, object] of objects.entries()) {
    if (object.material !== undefined) yield { path: [...path, index, "material"], material: object.material };
    if (object.type === "group") yield* usesIn(object.children, [...path, index, "children"]);
  }
}

/** Every place where a material is defined or named. */
export function* materialUses(document: SceneDocument): Generator<MaterialUse> {
  for (const [name, material] of Object.entries(document.materials)) yield { path: ["materials", name], material };
  yield* usesIn(document.objects, ["objects"]);
}

/** Every place where the document names a file. */
export function* fileUses(document: SceneDocument): Generator<{ path: JsonPath; file: string }> {
  for (const { path, material } of materialUses(document)) {
    if (typeof material === "string") continue;
    if ("file" in material.color) yield { path: [...path, "color", "file"], file: material.color.file };
    if (material.normalMap) yield { path: [...path, "normalMap", "file"], file: material.normalMap.file };
  }
}

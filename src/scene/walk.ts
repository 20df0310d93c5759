import type { Graph } from "./graph.ts";
import type { SceneDocument } from "./schema/document.ts";
import type { Material } from "./schema/materials.ts";
import type { SceneObject } from "./schema/objects.ts";
import { isRecord } from "./schema/values.ts";

export type JsonPath = (string | number)[];

/** For example `$.objects[2].scale`. */
export const formatJsonPath = (path: JsonPath): string =>
  "$" + path.map((key) => (/^[a-z_$][\w$]*$/i.test(`${key}`) ? `.${key}` : `[${JSON.stringify(key)}]`)).join("");

interface MaterialUse {
  path: JsonPath;
  material: Material | string;
}

/** Every object, groups before their children. Its path is worked out only if asked for. */
export function objectsOf(document: SceneDocument): { object: SceneObject; path: () => JsonPath }[] {
  const found: ReturnType<typeof objectsOf> = [];
  function visit(objects: SceneObject[], outer: () => JsonPath): void {
    objects.forEach((object, index) => {
      const path = (): JsonPath => [...outer(), index];
      found.push({ object, path });
      if (object.type === "group") visit(object.children, () => [...path(), "children"]);
    });
  }
  visit(document.objects, () => ["objects"]);
  return found;
}

/** Every place where a material is defined or named. */
export function* materialUses(document: SceneDocument): Generator<MaterialUse> {
  for (const [name, material] of Object.entries(document.materials)) yield { path: ["materials", name], material };
  for (const { object, path } of objectsOf(document)) {
    if (object.material !== undefined) yield { path: [...path(), "material"], material: object.material };
  }
}

interface GraphUse {
  path: JsonPath;
  graph: Graph;
}

function* worldGraphUses({ sky, fog, lights }: SceneDocument): Generator<GraphUse> {
  if (fog) yield { path: ["fog"], graph: fog };
  if ("nodes" in sky) yield { path: ["sky"], graph: sky };
  for (const [index, light] of lights.entries()) {
    if ("graph" in light && light.graph) yield { path: ["lights", index, "graph"], graph: light.graph };
  }
}

/** Every shader graph. */
export function* graphUses(document: SceneDocument): Generator<GraphUse> {
  for (const { path, material } of materialUses(document)) {
    if (typeof material !== "string" && material.type === "graph") yield { path, graph: material };
  }
  yield* worldGraphUses(document);
}

export interface FileUse {
  path: JsonPath;
  file: string;
  kind: "image" | "mesh" | "drawing" | "grid" | "model" | "lut";
}

export function* imagesIn(node: object, path: JsonPath): Generator<FileUse> {
  if ("file" in node && typeof node.file === "string")
    yield { path: [...path, "file"], file: node.file, kind: "image" };
  for (const [key, part] of Object.entries(node)) if (isRecord(part)) yield* imagesIn(part, [...path, key]);
}

/** Every place where the document names a file. */
export function* fileUses(document: SceneDocument): Generator<FileUse> {
  const { lut } = document.settings;
  if (lut !== undefined) yield { path: ["settings", "lut"], file: lut, kind: "lut" };
  yield* imagesIn(document.sky, ["sky"]);
  yield* imagesIn(document.fog ?? {}, ["fog"]);
  for (const [index, light] of document.lights.entries()) yield* imagesIn(light, ["lights", index]);
  for (const { path, material } of materialUses(document)) {
    if (typeof material !== "string") yield* imagesIn(material, path);
  }
  for (const { object, path } of objectsOf(document)) {
    if ("file" in object) yield { path: [...path(), "file"], file: object.file, kind: object.type };
    for (const [index, { file }] of object.grids?.files.entries() ?? [])
      yield { path: [...path(), "grids", "files", index, "file"], file, kind: "grid" };
    if (object.type !== "drawing") continue;
    for (const [index, image] of object.images.entries()) yield* imagesIn(image, [...path(), "images", index]);
  }
}

import { fileUses, InvalidSceneError, validateScene, type SceneDocument } from "../scene/index.ts";
import type { JsonFile } from "./json-file.ts";
import { loadImages, type ImageUses } from "./side-files.ts";
import type { ImportContext, Imported } from "./types.ts";

function validated(json: JsonFile, { report }: ImportContext): SceneDocument {
  try {
    return validateScene(json.value);
  } catch (error) {
    if (!(error instanceof InvalidSceneError)) throw error;
    json.reportFaults(error.faults, report);
    throw report.toError();
  }
}

/** Tabfarm's own scene document. */
export async function importDocument(json: JsonFile, context: ImportContext): Promise<Imported> {
  const document = validated(json, context);
  const uses: ImageUses = new Map();
  for (const { file, path } of fileUses(document)) {
    if (!uses.has(file)) uses.set(file, () => json.placeOf(path));
  }
  return { scene: { document, files: await loadImages(uses, context) } };
}

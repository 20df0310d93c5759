import { drawingErrors } from "../scene/geometry/drawing-uses.ts";
import { fileUses, InvalidSceneError, validateScene, type SceneDocument } from "../scene/index.ts";
import type { FileUse } from "../scene/walk.ts";
import type { WrittenJson } from "./files/json-file.ts";
import { loadFiles, type FileUses } from "./files/side-files.ts";
import type { ImportContext, Imported } from "./types.ts";

function validated(json: WrittenJson, { report }: ImportContext): SceneDocument {
  try {
    return validateScene(json.value);
  } catch (error) {
    if (!(error instanceof InvalidSceneError)) throw error;
    report.errorsIn(json, error.errors);
    throw report.toError();
  }
}

/** Tabfarm's own scene document. */
export async function importDocument(json: WrittenJson, context: ImportContext): Promise<Imported> {
  const written = validated(json, context);
  const uses: Record<FileUse["kind"], FileUses> = {
    image: new Map(),
    mesh: new Map(),
    drawing: new Map(),
    grid: new Map(),
    model: new Map(),
    lut: new Map(),
  };
  for (const { file, path, kind } of fileUses(written)) {
    // A script's drawing is there already.
    if (kind === "drawing" && context.assets.drawings.has(file)) continue;
    if (!uses[kind].has(file)) uses[kind].set(file, () => json.locationOf(path));
  }
  loadFiles(uses.image, "image", context);
  loadFiles(uses.mesh, "mesh", context);
  loadFiles(uses.drawing, "drawing", context);
  loadFiles(uses.grid, "grid", context);
  loadFiles(uses.lut, "lut", context);
  context.report.errorsIn(json, drawingErrors(written, context.assets.drawings));
  const document =
    uses.model.size > 0 ? await (await import("./model/expansion.ts")).expandModels(written, json, context) : written;
  await context.assets.verifyImages();
  return { scene: { document, files: context.assets.files } };
}

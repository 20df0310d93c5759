import type { Scene, SceneDocument } from "../../scene/index.ts";
import { withCutaways } from "./cutaways.ts";
import { recentred } from "./recentring.ts";

/** Changes what suits a model's viewer and would not suit a tracer. `materials` names those that came with models. */
export function fittedForTracing({ document, files }: Scene, materials: string[], hasCamera: boolean): SceneDocument {
  return withCutaways({ document: recentred({ document, files }, hasCamera), files }, materials);
}

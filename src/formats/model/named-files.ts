import { spellingsOf } from "../legacy-names.ts";
import { OpenSceneError } from "../report.ts";
import { findSideFile } from "../side-files.ts";
import type { ImportContext, InputFile } from "../types.ts";

/** The side file under the first spelling of `paths` that has one. Otherwise it fails as the likeliest did. */
export function findInAnySpelling(paths: string[], from: string, context: ImportContext): InputFile {
  let failure: unknown;
  for (const spelling of new Set(paths.flatMap(spellingsOf))) {
    try {
      return findSideFile(spelling, from, context);
    } catch (error) {
      if (error instanceof OpenSceneError) throw error;
      failure ??= error;
    }
  }
  throw failure;
}

import type { Scene, Settings } from "../scene/index.ts";
import type { Dialect } from "./minirt/dialects.ts";
import type { Report } from "./report.ts";

export interface InputFile {
  name: string;
  bytes: Uint8Array;
}

export interface OpenOptions {
  /** Overrides the guess at a `.rt` file's dialect. */
  dialect?: Dialect;
  /** Skips a `.rt` file's private extensions, with a warning for each. */
  lenient?: boolean;
  /** Override the scene's own. YOPyRa counts in frames, so `fps` changes its length and not its frames. */
  settings?: Partial<Settings>;
  /** Fetches an image that was not among the files given, if there is one at this path. */
  readImage?: (path: string) => Promise<Uint8Array | undefined>;
}

export interface Imported {
  scene: Scene;
  dialect?: Dialect;
  /** Set when the dialect was a guess, and the file fits this one too. */
  otherDialect?: Dialect;
  /** Where and how the scene itself asks to be saved. */
  output?: { file: string; jpegQuality: number };
}

export interface OpenedScene extends Imported {
  /** The scene file's name, without folder or extension. */
  name: string;
  /** The scene file's name, as messages give it. */
  file: string;
  /** Each is `file:line: cause`. */
  warnings: string[];
}

export interface ImportContext {
  file: string;
  companions: InputFile[];
  options: OpenOptions;
  report: Report;
}

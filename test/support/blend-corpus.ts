import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const inShared = (path) => fileURLToPath(new URL(`../../../shared/${path}`, import.meta.url));

const [columns, ...rows] = readFileSync(inShared("corpus/blend/scenes.tsv"), "utf8")
  .trim()
  .split("\n")
  .map((line) => line.split("\t"));

/** `frame` is as Blender numbers it, and `index` as Tabfarm does. */
export const BLEND_SCENES = rows.map((row) => Object.fromEntries(columns.map((column, at) => [column, row[at]])));

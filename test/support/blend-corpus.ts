import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const inShared = (path) => fileURLToPath(new URL(`../../../shared/${path}`, import.meta.url));

/** What Tabfarm does not draw yet. */
const UNDRAWN_KINDS = ["displacement", "hair", "subsurface", "volume"];

const [columns, ...rows] = readFileSync(inShared("corpus/blend/scenes.tsv"), "utf8")
  .trim()
  .split("\n")
  .map((line) => line.split("\t"));

/** `frame` is as Blender numbers it, and `index` as Tabfarm does. */
export const BLEND_SCENES = rows
  .map((row) => Object.fromEntries(columns.map((column, at) => [column, row[at]])))
  .filter(({ kinds }) => !UNDRAWN_KINDS.some((kind) => kinds.includes(kind)));

import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { zipSync } from "fflate";
import type { Plugin } from "vite";

const PACKAGE = "tabfarm_export";
const FOLDER = join(import.meta.dirname, "../blender", PACKAGE);
const FILE_NAME = "tabfarm-blender.zip";
/** A fixed date, so that equal sources give equal bytes. */
const MODIFIED = new Date(2000, 0);

/** The add-on as Blender installs it, which from 4.2 on is as an extension. */
export function addonZip(): Uint8Array {
  const names = readdirSync(FOLDER, { recursive: true, encoding: "utf8" })
    .map((name) => name.replaceAll(sep, "/"))
    .filter((name) => /\.(py|toml)$/.test(name));
  const files = names.sort().map((name) => [`${PACKAGE}/${name}`, readFileSync(join(FOLDER, name))] as const);
  return zipSync(Object.fromEntries(files), { mtime: MODIFIED });
}

/** Puts that zip beside the page. */
export const blenderAddon = (): Plugin => ({
  name: "blender-addon",
  generateBundle() {
    this.emitFile({ type: "asset", fileName: FILE_NAME, source: addonZip() });
  },
});

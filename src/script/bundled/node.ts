// `#script-files` in package.json leads here, or to browser.ts in the page.
import { readFile } from "node:fs/promises";
import { packageFile } from "#package-file";

export const engineBytes = (): Promise<Uint8Array> =>
  readFile(packageFile("@jitl/quickjs-wasmfile-release-sync/wasm", "emscripten-module.wasm"));

export const fontBytes = (face: string): Promise<Uint8Array> =>
  readFile(packageFile(`dejavu-fonts-ttf/ttf/${face}.ttf`));

export const unifontBytes = (): Promise<Uint8Array> =>
  readFile(packageFile("@fontsource/unifont/files/unifont-latin-400-normal.woff2"));

import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";

export interface FfmpegCore {
  FS: {
    mkdir(path: string): void;
    writeFile(path: string, bytes: Uint8Array, options?: { canOwn: boolean }): void;
    readFile(path: string): Uint8Array<ArrayBuffer>;
  };
  exec(...args: string[]): number;
  setLogger(listener: (event: { message: string }) => void): void;
  setProgress(listener: (event: { time: number }) => void): void;
}

/** ffmpeg.wasm's wrapper refuses Node, but its core needs only an address for itself and its bytes. */
export async function loadFfmpegCore(): Promise<FfmpegCore> {
  const require = createRequire(import.meta.url);
  Object.assign(globalThis, { self: { location: { href: import.meta.url } } });
  const create = require("@ffmpeg/core") as (options: { wasmBinary: Uint8Array }) => Promise<FfmpegCore>;
  return create({ wasmBinary: await readFile(require.resolve("@ffmpeg/core/wasm")) });
}

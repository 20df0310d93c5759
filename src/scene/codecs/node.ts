import { readFile } from "node:fs/promises";
import { packageFile } from "#package-file";

const FILES = {
  jpeg: "@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm",
  webp: "@jsquash/webp/codec/dec/webp_dec.wasm",
  draco: "draco3dgltf/draco_decoder_gltf.wasm",
  basis: "three/addons/libs/basis/basis_transcoder.wasm",
};

export type Codec = keyof typeof FILES;

/** A decoder's WebAssembly. `#codec-bytes` in package.json leads here, or to browser.ts in the pages. */
export const codecBytes = (codec: Codec): Promise<Uint8Array> => readFile(packageFile(FILES[codec]));

import jpeg from "@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm?url";
import webp from "@jsquash/webp/codec/dec/webp_dec.wasm?url";
import draco from "draco3dgltf/draco_decoder_gltf.wasm?url";
import basis from "three/addons/libs/basis/basis_transcoder.wasm?url";
import type { Codec } from "./node.ts";

const ADDRESSES: Record<Codec, string> = { jpeg, webp, draco, basis };

export async function codecBytes(codec: Codec): Promise<Uint8Array> {
  const response = await fetch(ADDRESSES[codec]);
  if (!response.ok) throw new Error(`the ${codec} decoder could not be fetched (${response.status}); reload the page`);
  return new Uint8Array(await response.arrayBuffer());
}

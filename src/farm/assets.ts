import { decode, encode } from "@msgpack/msgpack";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import * as v from "valibot";
import { validateScene, type Scene } from "../scene/index.ts";
import { assetName, MOST_SCENE_BYTES, type AssetName } from "./protocol.ts";

const manifestSchema = v.object({
  version: v.literal(1),
  document: v.unknown(),
  files: v.array(v.object({ name: v.string(), ...assetName.entries })),
});

/** A scene as it is stored and sent: a manifest and the files that it names, each known by its hash. */
export interface PackedScene {
  manifest: AssetName;
  files: (AssetName & { name: string })[];
  assets: Map<string, Uint8Array>;
}

export const hashOf = (bytes: Uint8Array): string => bytesToHex(sha256(bytes));

function refuseIfHuge(assets: AssetName[]): void {
  if (assets.reduce((sum, { size }) => sum + size, 0) <= MOST_SCENE_BYTES) return;
  throw new Error(`A scene and its files may take up to ${MOST_SCENE_BYTES / 1024 / 1024} MB.`);
}

export function packScene({ document, files: contents }: Scene): PackedScene {
  const assets = new Map<string, Uint8Array>();
  const add = (bytes: Uint8Array): AssetName => {
    const hash = hashOf(bytes);
    // Storing a view would store all of the buffer behind it.
    assets.set(hash, bytes.slice());
    return { hash, size: bytes.length };
  };
  const files = [...contents.keys()].sort().map((name) => ({ name, ...add(contents.get(name)!) }));
  // JSON and MessagePack's integers would both turn -0 into 0, which can change a pixel.
  const manifest = add(encode({ version: 1, document, files }, { forceIntegerToFloat: true, ignoreUndefined: true }));
  refuseIfHuge([manifest, ...files]);
  return { manifest, files, assets };
}

/** Gives some of an asset's bytes, from `offset` on. */
export type FetchPart = (hash: string, offset: number) => Promise<Uint8Array>;

/** Hashes each part as it comes. A large file hashed at once would hold up heartbeats until the peer hung up. */
async function fetchVerified(fetchPart: FetchPart, { hash, size }: AssetName, what: string): Promise<Uint8Array> {
  const damaged = new Error(`${what} is damaged: it does not match its hash.`);
  const bytes = new Uint8Array(size);
  const hasher = sha256.create();
  for (let offset = 0; offset < size;) {
    const part = await fetchPart(hash, offset);
    if (part.length === 0 || offset + part.length > size) throw damaged;
    bytes.set(part, offset);
    hasher.update(part);
    offset += part.length;
  }
  if (bytesToHex(hasher.digest()) !== hash) throw damaged;
  return bytes;
}

/** Trusts nothing that it fetches: bytes are checked against their hash, and the scene against its schema. */
export async function unpackScene(manifestName: AssetName, fetchPart: FetchPart): Promise<Scene> {
  const manifest = v.parse(manifestSchema, decode(await fetchVerified(fetchPart, manifestName, "The scene")));
  refuseIfHuge([manifestName, ...manifest.files]);
  const document = validateScene(manifest.document);
  const files = new Map<string, Uint8Array>();
  for (const file of manifest.files) files.set(file.name, await fetchVerified(fetchPart, file, file.name));
  return { document, files };
}

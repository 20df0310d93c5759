import { decode, encode } from "@msgpack/msgpack";
import { createStore, delMany, get, promisifyRequest, setMany, update } from "idb-keyval";
import type { StoredTile } from "./records.ts";

const FRAME_TYPE = "application/x-tabfarm-frame";
const BYTES_TYPE = "application/x-tabfarm-bytes";
/** A larger array holds up the page while it is copied and compressed, and again when it is read. A Blob does not. */
const MOST_CLONED_BYTES = 2 ** 20;
/** Chromium gives a value a file of its own from 64 kB, counted after compressing it. */
const SURELY_FILED_BYTES = 2 ** 18;

/** Values by key. A write is all or nothing, and has committed when its promise resolves. */
export interface Shelf {
  get<Value>(key: string): Promise<Value | undefined>;
  keys(prefix: string): Promise<string[]>;
  write(entries: [string, unknown][]): Promise<void>;
  /** Writes only if the key is free. */
  writeOnce(key: string, value: unknown): Promise<void>;
  delete(keys: string[]): Promise<void>;
}

/**
 * A finished frame, which is a list of tiles, must free its room when it is deleted. Chromium frees a file
 * at once, but the rest only after many more writes, which a full store refuses. A Blob is always a file.
 */
function filed(key: string, value: unknown): unknown {
  if (key.startsWith("asset/") && (value as Uint8Array).length > MOST_CLONED_BYTES)
    return new Blob([value as BlobPart], { type: BYTES_TYPE });
  if (!key.startsWith("tile/") || !Array.isArray(value)) return value;
  const bytes = (value as StoredTile[]).reduce((sum, { tile }) => sum + tile.length, 0);
  return bytes < SURELY_FILED_BYTES ? new Blob([encode(value)], { type: FRAME_TYPE }) : value;
}

async function unfiled(value: unknown): Promise<unknown> {
  if (!(value instanceof Blob)) return value;
  if (value.type === BYTES_TYPE) return new Uint8Array(await value.arrayBuffer());
  return value.type === FRAME_TYPE ? decode(await value.arrayBuffer()) : value;
}

export function indexedDbShelf(database: string): Shelf {
  const store = createStore(database, "records");
  const startingWith = (prefix: string): IDBKeyRange => IDBKeyRange.bound(prefix, `${prefix}\uffff`);
  return {
    get: <Value>(key: string) => get(key, store).then(unfiled) as Promise<Value | undefined>,
    keys: (prefix) =>
      store("readonly", (records) => promisifyRequest(records.getAllKeys(startingWith(prefix))) as Promise<string[]>),
    write: (entries) =>
      setMany(
        entries.map(([key, value]) => [key, filed(key, value)]),
        store,
      ),
    writeOnce: (key, value) => update<unknown>(key, (present) => present ?? value, store),
    delete: (keys) => delMany(keys, store),
  };
}

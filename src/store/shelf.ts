import { createStore, delMany, get, promisifyRequest, setMany, update } from "idb-keyval";

/** Values by key. A write is all or nothing, and has committed when its promise resolves. */
export interface Shelf {
  get<Value>(key: string): Promise<Value | undefined>;
  keys(prefix: string): Promise<string[]>;
  write(entries: [string, unknown][]): Promise<void>;
  /** Writes only if the key is free. */
  writeOnce(key: string, value: unknown): Promise<void>;
  delete(keys: string[]): Promise<void>;
}

export function indexedDbShelf(database: string): Shelf {
  const store = createStore(database, "records");
  const startingWith = (prefix: string): IDBKeyRange => IDBKeyRange.bound(prefix, `${prefix}\uffff`);
  return {
    get: (key) => get(key, store),
    keys: (prefix) =>
      store("readonly", (records) => promisifyRequest(records.getAllKeys(startingWith(prefix))) as Promise<string[]>),
    write: (entries) => setMany(entries, store),
    writeOnce: (key, value) => update<unknown>(key, (present) => present ?? value, store),
    delete: (keys) => delMany(keys, store),
  };
}

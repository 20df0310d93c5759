// A browser's databases as JSON, which unlike a profile's files is tied to no address or version of Chromium.
// Both functions run in the page, so each is complete in itself.

/** Every record of every database, and local storage. What JSON cannot hold becomes an object with the key `$`. */
export async function dumpStorage() {
  const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const base64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  async function toJson(value) {
    if (value === undefined) return { $: "undefined" };
    if (value === null || typeof value !== "object") return value;
    if (value instanceof Uint8Array) return { $: "Uint8Array", bytes: base64(value) };
    if (value instanceof Blob) {
      const bytes = base64(new Uint8Array(await value.arrayBuffer()));
      return { $: value.constructor.name, name: value.name, type: value.type, bytes };
    }
    if (value instanceof Map || value instanceof Set)
      return { $: value.constructor.name, items: await toJson([...value]) };
    if (Array.isArray(value)) return Promise.all(value.map(toJson));
    if (value.constructor !== Object) throw new Error(`A ${value.constructor.name} cannot be dumped`);
    return Object.fromEntries(await toJson(Object.entries(value)));
  }
  const databases = [];
  for (const { name, version } of await indexedDB.databases()) {
    const database = await result(indexedDB.open(name));
    const stores = {};
    for (const storeName of database.objectStoreNames) {
      const store = database.transaction(storeName).objectStore(storeName);
      const [keys, values] = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
      stores[storeName] = await toJson(keys.map((key, at) => [key, values[at]]));
    }
    databases.push({ name, version, stores });
  }
  return { databases, localStorage: { ...localStorage } };
}

export async function restoreStorage(dump) {
  const bytesOf = ({ bytes }) => Uint8Array.from(atob(bytes), (character) => character.charCodeAt(0));
  const makers = {
    undefined: () => undefined,
    Uint8Array: bytesOf,
    Blob: (json) => new Blob([bytesOf(json)], { type: json.type }),
    File: (json) => new File([bytesOf(json)], json.name, { type: json.type }),
    Map: ({ items }) => new Map(fromJson(items)),
    Set: ({ items }) => new Set(fromJson(items)),
  };
  function fromJson(json) {
    if (json === null || typeof json !== "object") return json;
    if (Array.isArray(json)) return json.map(fromJson);
    return json.$ ? makers[json.$](json) : Object.fromEntries(fromJson(Object.entries(json)));
  }
  Object.assign(localStorage, dump.localStorage);
  for (const { name, version, stores } of dump.databases) {
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = () => {
      for (const [storeName, records] of Object.entries(stores)) {
        const store = request.result.createObjectStore(storeName);
        for (const [key, value] of fromJson(records)) store.put(value, key);
      }
    };
    await new Promise((resolve) => (request.onsuccess = resolve));
    request.result.close();
  }
}

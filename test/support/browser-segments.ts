/** Runs in the page. Deletes the stored segments of every job that start at `start` or later. */
export async function deleteSegments(start) {
  const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await result(indexedDB.open("tabfarm-3"));
  const records = database.transaction("records", "readwrite").objectStore("records");
  for (const key of await result(records.getAllKeys(IDBKeyRange.bound("segment/", "segment0"))))
    if (parseInt(key.split("/")[2]) >= start) records.delete(key);
  await new Promise((resolve) => (records.transaction.oncomplete = resolve));
}

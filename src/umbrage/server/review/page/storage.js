// What outlasts a reload. The file and its results are large, and go to IndexedDB. A person's work
// goes to localStorage, where it is written before the key press that made it has ended.

export const WORK = "umbrage-work";
const STORE = "review";

let database;

async function transact(mode, action) {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open("umbrage", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  const transaction = (await database).transaction(STORE, mode);
  const request = action(transaction.objectStore(STORE));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

export const loadFile = () => transact("readonly", (store) => store.get("file"));

/** Replaces whatever was kept. */
export function saveFile(file) {
  return transact("readwrite", (store) => {
    store.clear();
    return store.put(file, "file");
  });
}

/** The results that one model and its settings, named by `judge`, gave from the first row on. */
export async function loadResults(judge) {
  const range = IDBKeyRange.bound([judge, 0], [judge, Infinity]);
  const results = [];
  for (const batch of await transact("readonly", (store) => store.getAll(range))) {
    if (batch.start === results.length) results.push(...batch.results);
  }
  return results;
}

export function saveResults(judge, start, results) {
  return transact("readwrite", (store) => store.put({ start, results }, [judge, start]));
}

export const loadWork = () => JSON.parse(localStorage.getItem(WORK));
export const saveWork = (work) => localStorage.setItem(WORK, JSON.stringify(work));

export function forget() {
  localStorage.removeItem(WORK);
  return transact("readwrite", (store) => store.clear());
}

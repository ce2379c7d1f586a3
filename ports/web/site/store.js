// Keeps the game's files in IndexedDB: saves, replays, settings, packs and baked art.

import * as game from "./bartizan.js";

/** @typedef {{path: string, bytes: Uint8Array, modified: number}} Stored */

const FILES = "files";
const PERIOD = 1000;
/** A replay grows every second, and is stored whole, so it is stored less often. */
const REPLAY_PERIOD = 15_000;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Whether a file is as it was at the first visit.
 * @param {string} path
 * @returns {boolean}
 */
export function isOriginal(path) {
  const first = game.original(path);
  const now = first && game.read(path);
  return !!first && first.length === now?.length && first.every((byte, index) => byte === now[index]);
}

/** @returns {Promise<IDBDatabase>} */
async function restore() {
  const opening = indexedDB.open("bartizan", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(FILES, { keyPath: "path" });
  const base = await outcome(opening);
  /** @type {Stored[]} */
  const files = await outcome(base.transaction(FILES).objectStore(FILES).getAll());
  files.forEach(({ path, bytes, modified }) => game.restore(path, bytes, modified));
  return base;
}

/**
 * Gives the game its stored files, and from then on stores those that change.
 * @param {(text: string) => void} warn
 * @returns {Promise<void>}
 */
export async function keepStored(warn) {
  const refused = (/** @type {unknown} */ cause) =>
    warn(`warning: the browser will not store the game's files, so they go with this page: ${cause}`);
  const base = await restore().catch(refused);
  if (!base) return;
  /** @type {Set<string>} */
  const waiting = new Set();
  const flush = (/** @type {boolean} */ withReplays) => {
    game.takeChanges().forEach((path) => waiting.add(path));
    const due = [...waiting].filter((path) => withReplays || !path.endsWith(".replay"));
    if (due.length === 0) return;
    // All in one, so that a pack is never stored by halves.
    const transaction = base.transaction(FILES, "readwrite");
    const store = transaction.objectStore(FILES);
    transaction.onabort = () => refused(transaction.error);
    for (const path of due) {
      const bytes = isOriginal(path) ? undefined : game.read(path);
      if (bytes) store.put({ path, bytes, modified: Date.now() });
      else store.delete(path);
      waiting.delete(path);
    }
    transaction.commit();
  };
  setInterval(() => flush(false), PERIOD);
  setInterval(() => flush(true), REPLAY_PERIOD);
  document.addEventListener("visibilitychange", () => flush(true));
}

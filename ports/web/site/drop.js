// Hands the game the files and folders that are dropped on the page, or chosen.

import * as game from "./bartizan.js";
import { element } from "./page.js";

/** It is all held in memory, of which WebAssembly has 4 GiB. */
const MOST_BYTES = 1 << 30;
/** The films and the speech of a game's folder, which are large and are not converted. */
const UNUSED = /\/(avi|campaign|scenario)\/.*\.(avi|mp3)$/i;

/** @typedef {[path: string, file: File]} Found */

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Found[]>}
 */
async function filesIn(entry) {
  if (entry.isFile) {
    const leaf = /** @type {FileSystemFileEntry} */ (entry);
    return [[entry.fullPath, await new Promise((resolve, reject) => leaf.file(resolve, reject))]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Found[]} */
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found;
    for (const inner of batch.filter(({ name }) => !name.startsWith("."))) found.push(...(await filesIn(inner)));
  }
}

/** @param {(text: string) => void} tell */
export function acceptDrops(tell) {
  let drops = 0;
  /** @type {(name: string, finding: Found[] | Promise<Found[]>) => Promise<void>} */
  const bring = async (name, finding) => {
    const folder = `/dropped/${++drops}`;
    try {
      const files = (await finding).filter(([path]) => !UNUSED.test(path));
      if (files.reduce((sum, [, file]) => sum + file.size, 0) > MOST_BYTES) throw new Error("it is over 1 GiB");
      for (const [path, file] of files) game.write(folder + path, new Uint8Array(await file.arrayBuffer()));
      game.deliver(`${folder}/${name}`);
      tell(`${name} has been read.`);
    } catch (cause) {
      tell(`warning: cannot read ${name}: ${cause}`);
    }
  };
  const bringFile = (/** @type {File} */ file) => bring(file.name, [[`/${file.name}`, file]]);

  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    for (const item of [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file")) {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      event.preventDefault();
      if (entry?.isDirectory) bring(entry.name, filesIn(entry));
      else if (file) bringFile(file);
    }
  });
  const chooser = element("chooser", HTMLInputElement);
  element("add", HTMLButtonElement).onclick = () => chooser.click();
  chooser.onchange = () => {
    [...(chooser.files ?? [])].forEach(bringFile);
    chooser.value = "";
  };
}

// Loads the game, and starts it at a click, since a browser allows no sound before one.

import load, * as game from "./bartizan.js";
import { acceptDrops } from "./drop.js";
import { element } from "./page.js";
import { listFiles, log, openPane } from "./pane.js";
import { keepStored } from "./store.js";

const MOST_WORKERS = 4;
const BUZZ_MILLISECONDS = 20;

const door = element("door", HTMLElement);
const status = element("status", HTMLElement);
const play = element("play", HTMLButtonElement);

/** @param {unknown} cause */
function fail(cause) {
  console.error(cause);
  status.textContent = `The game has stopped. ${cause}`;
  door.hidden = false;
  play.hidden = true;
}

/** @type {(topic: string, text: string) => void} */
function hear(topic, text) {
  if (topic === "buzz") navigator.vibrate?.(BUZZ_MILLISECONDS);
  else if (topic === "packs") queueMicrotask(listFiles);
  else if (topic === "panic" || text.startsWith("error: no usable")) fail(text);
  else log(text);
}

/**
 * Art is baked and music is made on the other cores. If no worker starts, the game does that itself.
 * @param {WebAssembly.Module} module
 * @returns {Promise<void>}
 */
function hireWorker(module) {
  return new Promise((settle) => {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = () => settle(game.hire(worker));
    worker.onerror = () => settle();
    worker.postMessage(module);
  });
}

function start() {
  const query = new URLSearchParams(location.search);
  const seed = Number.parseInt(query.get("seed") ?? "");
  door.hidden = true;
  const touch = matchMedia("(pointer: coarse)").matches;
  if (touch) document.documentElement.requestFullscreen?.().catch(() => {});
  try {
    game.start(query.getAll("play"), seed >= 0 ? seed : undefined, query.get("join"), query.get("code"), touch);
    openPane();
  } catch (cause) {
    fail(cause);
  }
}

try {
  const answer = await fetch(new URL("bartizan_bg.wasm", import.meta.url));
  const module = await WebAssembly.compile(await answer.arrayBuffer());
  await load({ module_or_path: module });
  game.listen(hear);
  game.unpack();
  const workers = Math.max(1, Math.min(MOST_WORKERS, navigator.hardwareConcurrency - 1));
  await Promise.all([keepStored(log), ...Array.from({ length: workers }, () => hireWorker(module))]);
  acceptDrops((text) => {
    status.textContent = text;
    log(text);
  });
  status.textContent = "A real-time strategy game whose rules you can change as you play.";
  play.disabled = false;
  play.onclick = start;
  play.focus();
} catch (cause) {
  fail(cause);
}

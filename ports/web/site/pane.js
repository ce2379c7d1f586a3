// The rule pane: any rule file of any pack, which the match follows as it is typed in.

import * as game from "./bartizan.js";
import { element } from "./page.js";
import { isOriginal } from "./store.js";

const PACKS = "/home/packs/";
/** A file is written once the typing has stopped for this many milliseconds. */
const CALM = 500;
const LONGEST_LOG = 20_000;

const handle = element("handle", HTMLButtonElement);
const pane = element("pane", HTMLElement);
const files = element("files", HTMLSelectElement);
const revert = element("revert", HTMLButtonElement);
const numbers = element("numbers", HTMLElement);
const text = element("text", HTMLTextAreaElement);
const lines = element("log", HTMLElement);

let path = `${PACKS}${new URLSearchParams(location.search).get("play") ?? "marches"}/units.nyan`;
/** @type {number | undefined} */
let unwritten;

/** @param {string} line */
export function log(line) {
  console.log(line);
  lines.textContent = `${lines.textContent}${line.replaceAll(PACKS, "")}\n`.slice(-LONGEST_LOG);
  lines.scrollTop = lines.scrollHeight;
}

function number() {
  numbers.textContent = text.value.split("\n").map((_, index) => index + 1).join("\n");
  numbers.scrollTop = text.scrollTop;
}

const isEdited = (/** @type {string} */ file) => !!game.original(file) && !isOriginal(file);
const caption = (/** @type {string} */ file) => file.slice(PACKS.length) + (isEdited(file) ? " (edited)" : "");

function mark() {
  revert.disabled = !isEdited(path);
  for (const option of files.selectedOptions) option.text = caption(path);
}

function show() {
  path = files.value;
  text.value = new TextDecoder().decode(game.read(path));
  number();
  mark();
}

function write() {
  if (unwritten === undefined) return;
  clearTimeout(unwritten);
  unwritten = undefined;
  game.write(path, new TextEncoder().encode(text.value));
  mark();
}

export function listFiles() {
  write();
  const all = game.ruleFiles();
  files.replaceChildren(...all.map((file) => new Option(caption(file), file)));
  files.value = all.includes(path) ? path : (all[0] ?? "");
  show();
}

export function openPane() {
  handle.hidden = false;
  handle.onclick = () => {
    pane.hidden = !pane.hidden;
    handle.ariaExpanded = String(!pane.hidden);
    (pane.hidden ? document.querySelector("canvas") : text)?.focus();
  };
  files.onchange = () => {
    write();
    show();
  };
  revert.onclick = () => {
    write();
    game.write(path, game.original(path) ?? new Uint8Array());
    show();
  };
  text.onscroll = () => (numbers.scrollTop = text.scrollTop);
  text.oninput = () => {
    number();
    clearTimeout(unwritten);
    unwritten = setTimeout(write, CALM);
  };
  text.onkeydown = (event) => {
    const line = text.value.slice(text.value.lastIndexOf("\n", text.selectionStart - 1) + 1, text.selectionStart);
    const indent = (line.match(/^ */)?.[0] ?? "") + (line.trimEnd().endsWith(":") ? "    " : "");
    // Unlike setting the value, this leaves undo working. Shift and Tab still leaves the field.
    if (event.key === "Enter") document.execCommand("insertText", false, `\n${indent}`);
    else if (event.key === "Tab" && !event.shiftKey) document.execCommand("insertText", false, "    ");
    else if (event.key === "s" && (event.ctrlKey || event.metaKey)) write();
    else return;
    event.preventDefault();
  };
  listFiles();
}

// Prints the hash that the reference match ends on in WebAssembly.

import { readFileSync } from "node:fs";

import { initSync, listen, referenceMatch } from "../generated/bartizan.js";

initSync({ module: readFileSync(new URL("../generated/bartizan_bg.wasm", import.meta.url)) });
listen((topic, text) => console.error(`${topic}: ${text}`));
console.log(referenceMatch());

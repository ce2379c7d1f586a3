// Answers the game's errands, with a copy of its code. The first message is that code.

import load, { serve } from "./bartizan.js";

/** @param {MessageEvent<Uint8Array>} request */
function answer(request) {
  /** @type {Uint8Array} */
  let bytes = new Uint8Array();
  try {
    bytes = serve(request.data);
  } finally {
    postMessage(bytes, { transfer: [bytes.buffer] });
  }
}

onmessage = async (/** @type {MessageEvent<WebAssembly.Module>} */ code) => {
  await load({ module_or_path: code.data }).catch(reportError);
  onmessage = answer;
  postMessage("ready");
};

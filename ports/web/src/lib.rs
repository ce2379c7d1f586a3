//! What the page in `site` calls.
#![cfg(target_family = "wasm")]

pub mod files;
pub mod game;

use bartizan_platform::browser;
use wasm_bindgen::prelude::*;

/// Has `listener` told of each line of the `log`, each `buzz`, and a `panic`.
#[wasm_bindgen]
pub fn listen(
    #[wasm_bindgen(unchecked_param_type = "(topic: string, text: string) => void")]
    listener: js_sys::Function,
) {
    browser::listen(listener);
    std::panic::set_hook(Box::new(|panic| browser::tell("panic", &panic.to_string())));
}

/// Takes on a worker that answers with `serve`.
#[wasm_bindgen]
pub fn hire(worker: web_sys::Worker) {
    browser::hire(worker);
}

/// The hash that the reference match ends on.
#[wasm_bindgen(js_name = referenceMatch)]
pub fn reference_match() -> Result<String, JsError> {
    let session = bartizan::reference_match().map_err(|error| JsError::new(&error.to_string()))?;
    Ok(session.hash().to_string())
}

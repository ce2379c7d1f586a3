//! The page that the game runs in.

mod socket;
pub(crate) mod workers;

use std::cell::{Cell, RefCell};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use self::socket::{Heard, Socket};
pub use self::workers::hire;
use crate::fs::memory;

thread_local! {
    static LISTENER: RefCell<Option<js_sys::Function>> = const { RefCell::new(None) };
    static EDITS: Cell<u64> = const { Cell::new(0) };
}

/// Has `listener` called with the topic and the text of all that the game [tells](tell) the page.
pub fn listen(listener: js_sys::Function) {
    LISTENER.set(Some(listener));
}

/// Tells the page something.
pub fn tell(topic: &str, text: &str) {
    if let Some(listener) = LISTENER.with_borrow(Clone::clone) {
        listener.call2(&wasm_bindgen::JsValue::NULL, &topic.into(), &text.into()).ok();
    }
}

/// Notes that the page has changed a pack.
pub fn note_edit() {
    EDITS.set(EDITS.get() + 1);
}

/// How often it has.
pub fn edits() -> u64 {
    EDITS.get()
}

/// Puts back a file that the page has stored.
pub fn restore(path: &Path, bytes: Vec<u8>, modified: SystemTime) -> io::Result<()> {
    memory::restore(path, bytes, modified)
}

/// The files that have been written or removed since the last call.
pub fn take_changes() -> impl Iterator<Item = PathBuf> {
    memory::take_changes().into_iter()
}

/// Every file under a folder, in order.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    memory::files_under(folder)
}

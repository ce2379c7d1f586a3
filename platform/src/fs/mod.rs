//! As much of `std::fs` as the game uses. In a browser the files are in memory, and the page stores
//! those that change.
//!
//! `Path::exists` and its like go straight to the system, so they have stand-ins here too.

#[cfg(not(target_family = "wasm"))]
mod disk;
#[cfg(any(target_family = "wasm", test))]
#[cfg_attr(
    test,
    allow(dead_code, unreachable_pub, unused_imports, reason = "only a browser exports it")
)]
pub(crate) mod memory;

use std::path::Path;
use std::time::SystemTime;

#[cfg(not(target_family = "wasm"))]
pub use disk::*;
#[cfg(target_family = "wasm")]
pub use memory::*;

/// Whether anything is at `path`.
pub fn exists(path: impl AsRef<Path>) -> bool {
    metadata(path).is_ok()
}

/// Whether a folder is at `path`.
pub fn is_dir(path: impl AsRef<Path>) -> bool {
    metadata(path).is_ok_and(|it| it.is_dir())
}

/// Whether a file is at `path`.
pub fn is_file(path: impl AsRef<Path>) -> bool {
    metadata(path).is_ok_and(|it| it.is_file())
}

/// When what is at `path` was last written.
pub fn modified(path: impl AsRef<Path>) -> Option<SystemTime> {
    metadata(path).and_then(|it| it.modified()).ok()
}

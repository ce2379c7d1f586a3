//! What differs between the systems that Bartizan runs on: files, time, background work, the log.
//!
//! A browser has no disk, no threads and no clock that the standard library can read, so whatever
//! is to run there goes through this crate. Elsewhere nearly all of it is the standard library.
//!
//! It serves Bartizan's own crates, and is no part of the embedding API.

#[cfg(target_family = "wasm")]
pub mod browser;
mod buzz;
pub mod folders;
pub mod fs;
mod task;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
#[cfg(not(target_family = "wasm"))]
pub use std::time::Instant;
use std::time::SystemTime;

pub use buzz::buzz;
pub use task::{Errand, Serve, Task, send_out};
#[cfg(target_family = "wasm")]
pub use web_time::Instant;

/// Whether this is a page in a browser, which has no threads and cannot host.
pub const IS_BROWSER: bool = cfg!(target_family = "wasm");
/// Whether this is an app on a phone or a tablet.
pub const IS_HANDHELD: bool = cfg!(any(target_os = "android", target_os = "ios"));

static DELIVERIES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Hands the game a file or a folder that the user has brought.
pub fn deliver(path: PathBuf) {
    lock(&DELIVERIES).push(path);
}

/// The oldest of those that has not been taken.
pub fn next_delivery() -> Option<PathBuf> {
    let mut deliveries = lock(&DELIVERIES);
    (!deliveries.is_empty()).then(|| deliveries.remove(0))
}

/// The time of day, as files are stamped with it.
pub fn now() -> SystemTime {
    #[cfg(target_family = "wasm")]
    return SystemTime::UNIX_EPOCH + std::time::Duration::from_millis(js_sys::Date::now() as u64);
    #[cfg(not(target_family = "wasm"))]
    SystemTime::now()
}

/// A seed that differs each time, and is short enough to note down. It is no secret.
pub fn fresh_seed() -> u64 {
    // In a browser the hasher's keys are the same at every start.
    RandomState::new().hash_one(now()) % 1_000_000
}

/// Writes a line to standard error, or in a browser to the page's log.
#[macro_export]
macro_rules! log {
    ($($argument:tt)*) => {
        $crate::write_log(format_args!($($argument)*))
    };
}

#[doc(hidden)]
pub fn write_log(line: std::fmt::Arguments<'_>) {
    #[cfg(target_family = "wasm")]
    browser::tell("log", &line.to_string());
    #[cfg(not(target_family = "wasm"))]
    eprintln!("{line}");
}

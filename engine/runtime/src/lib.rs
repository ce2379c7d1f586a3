//! A Bartizan match in progress: its players, its clock, reloading, saves, replays, network play
//! and rule tests.

mod amendment;
mod archive;
mod clock;
mod codec;
#[cfg(not(target_family = "wasm"))]
pub mod data_folder;
mod driver;
mod duel;
mod files;
mod journal;
mod label;
pub mod net;
#[cfg(target_family = "wasm")]
mod page_watcher;
mod replay;
mod save;
mod session;
mod skirmish;
#[doc(hidden)]
pub mod syllabus;
pub mod testing;
mod text;
#[cfg(not(target_family = "wasm"))]
mod watcher;

pub use archive::Archive;
pub use clock::Clock;
pub use codec::LoadError;
pub use driver::{Driver, SwapError};
pub use duel::{Army, Duel, DuelError, Fight};
pub use files::{WriteError, write_whole};
pub use label::Label;
#[cfg(target_family = "wasm")]
pub use page_watcher::{WatchError, Watcher};
pub use replay::{Divergence, Playback};
pub use save::Save;
pub use session::{Holder, Session};
pub use skirmish::{Entrant, Skirmish, SkirmishError};
#[cfg(not(target_family = "wasm"))]
pub use watcher::{WatchError, Watcher};

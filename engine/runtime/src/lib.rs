//! A Bartizan match in progress: its players, its clock, reloading, saving, and rule tests.

mod clock;
mod duel;
mod save;
mod session;
mod skirmish;
pub mod testing;
mod watcher;

pub use clock::Clock;
pub use duel::{Army, Duel, DuelError, Fight};
pub use save::SaveError;
pub use session::{Driver, Session};
pub use skirmish::{Entrant, Skirmish, SkirmishError};
pub use watcher::{WatchError, Watcher};

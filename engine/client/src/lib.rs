//! Bartizan's window, input and interface.
//!
//! Each frame the client plays the ticks that are due, works out what is in view (`world`), turns
//! the player's gestures into commands (`input`) and lays out the interface (`hud`). It changes
//! the match only by sending those commands.

mod canvas;
mod client;
mod convert;
mod error;
mod gallery;
mod hud;
mod input;
mod screenshot;
#[cfg(test)]
mod tests;
mod window;
mod world;

pub use error::ClientError;
pub use screenshot::screenshot;
pub use window::{has_display, play};

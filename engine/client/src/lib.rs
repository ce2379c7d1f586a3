//! Bartizan's window, input, interface and sound.
//!
//! Each frame the client plays the ticks that are due, works out what is in view (`world`), turns
//! the player's gestures into commands (`input`), lays out the interface (`hud`) and says what is
//! to be heard (`sound`). It changes the match only by sending those commands. The `front` leads
//! from the `menu` to a match and back.

mod canvas;
mod circumstances;
mod client;
mod control;
mod convert;
mod costs;
mod error;
mod front;
mod gallery;
mod hud;
mod input;
mod menu;
mod offstage;
mod palette;
mod pane;
mod queries;
mod reload;
mod screenshot;
mod settings;
mod sound;
#[cfg(test)]
mod tests;
mod window;
mod words;
mod world;

pub use bartizan_render::Framing;
pub use costs::{FrameCosts, measure_frames};
pub use error::ClientError;
pub use front::{Entrance, Fixture};
pub use menu::Games;
pub use pane::{Manner, Pane};
pub use screenshot::screenshot;
#[cfg(target_os = "android")]
pub use window::system::AndroidApp;
pub use window::system::has_display;
pub use window::{Import, Options, enter, menu, play};

//! Bartizan's simulation: state, rules and commands go in; state and events come out.
//!
//! It has no floats, clocks, files or unordered iteration, so the same commands give the same
//! match on every machine. [`Sim`] owns a match, and a [`View`] reads it.
#![deny(clippy::float_arithmetic, clippy::iter_over_hash_type)]

mod animation;
mod column;
mod command;
mod components;
mod conditions;
mod contest;
mod diplomacy;
mod entity;
mod event;
mod ground;
mod lifecycle;
mod modifiers;
mod player;
mod query;
mod random;
mod refits;
mod reload;
mod setup;
mod sight;
mod sim;
mod snapshot;
mod space;
mod stamp;
mod state;
mod systems;
mod tally;

pub use bartizan_path::{Fixed, Shape, Tile, TileRect, Vec2, fixed};
pub use command::{Action, Command, Mark, Plot, Refusal, Terms, site_area};
pub use components::{Doing, Flight, Load, Pose, Product, Queue, Queued, Rally};
pub use contest::Contest;
pub use diplomacy::Attitude;
pub use entity::{Entity, EntityId, MAX_ENTITIES};
pub use event::Event;
pub use ground::{Ground, MAP_SIDES};
pub use player::{MAX_PLAYERS, Player, PlayerId};
pub use random::Random;
pub use reload::ReloadError;
pub use setup::{Placement, Seat, Setup, SetupError};
pub use sight::{Recollection, Reveal};
pub use sim::{Effort, Sim};
pub use snapshot::{Hash, Snapshot, SnapshotError};
pub use state::View;
pub use systems::construction::Site;
pub use systems::victory::{Countdown, Triumph};
pub use tally::{Sample, Tally};

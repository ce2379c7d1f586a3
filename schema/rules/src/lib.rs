//! Bartizan's rule API, and the way from a folder of rule files to typed values.
//!
//! A [`Library`] finds packs and orders them. [`check`] loads them and runs the lints, giving
//! [`Rules`]. Each player's [`Progress`] applies upgrades to a [`Roster`] of [`Kind`]s.

pub mod api;
mod bounds;
mod card;
mod changes;
mod differences;
mod digest;
mod forms;
mod frozen;
mod ids;
mod kind;
mod lint;
mod load;
mod lookup;
mod numbering;
mod objects;
mod pack;
mod part;
mod progress;
mod read;
mod reference;
mod roster;
mod rules;
mod schema;
mod shuffle;
mod sieve;
mod spelling;
mod tree;
mod upgrade;
mod why;

pub use api::Fixed;
pub use bartizan_nyan::{Diagnostic, Place, Severity, closest};
pub use card::{Card, Entry, Figure, Stat};
pub use changes::{Change, Delay};
pub use differences::Difference;
pub use digest::Digest;
pub use ids::*;
pub use kind::{Forms, Kind, Perspective};
pub use load::{Checked, Checker, check};
pub use lookup::LookupError;
pub use objects::Objects;
pub use pack::{
    Asset, Library, MANIFEST, Pack, PackReader, PackText, TextFile, is_litter, is_valid_pack_name,
};
pub use progress::{Grants, Progress};
pub use reference::reference;
pub use roster::Roster;
pub use rules::Rules;
pub use why::{Cause, Reason};

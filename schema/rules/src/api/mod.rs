//! The rule API as Rust types.
//!
//! The `.nyan` files in this crate's `api` folder are the one declaration, with every member's
//! meaning, unit and default. The types here mirror them field for member. They deny unknown
//! fields and have no defaults, so a difference between the two fails on the first load.
#![allow(missing_docs, reason = "each type and field is documented in the API's source")]

mod abilities;
pub mod art;
mod building;
mod chart;
mod contest;
mod dealings;
mod effects;
mod game;
pub mod guide;
pub mod interface;
mod maps;
pub mod media;
mod modifiers;
mod outline;
pub mod sound;
mod values;

pub use abilities::*;
pub use building::*;
pub use chart::{Charted, MapFault};
pub use contest::*;
pub use dealings::*;
pub use effects::*;
pub use game::*;
pub use maps::*;
pub use modifiers::*;
pub use outline::Outline;
pub use values::*;

/// The version of the API, which a pack's manifest asks for.
pub const VERSION: semver::Version = semver::Version::new(1, 0, 0);

/// The abilities of which an entity can use several. Of any other, the last one counts.
pub(crate) const SEVERAL: &[&str] =
    &["Attack", "Gather", "Modifier", "Piece", "Gauge", "Resistance", "Reaction", "Cast"];

/// The namespace that all the API's files share.
pub(crate) const NAMESPACE: &str = "api";

/// The API's files, in the order that the reference lists them.
pub(crate) const SOURCES: &[(&str, &str)] = &[
    ("core.nyan", include_str!("../../api/core.nyan")),
    ("body.nyan", include_str!("../../api/body.nyan")),
    ("formations.nyan", include_str!("../../api/formations.nyan")),
    ("combat.nyan", include_str!("../../api/combat.nyan")),
    ("effects.nyan", include_str!("../../api/effects.nyan")),
    ("economy.nyan", include_str!("../../api/economy.nyan")),
    ("production.nyan", include_str!("../../api/production.nyan")),
    ("building.nyan", include_str!("../../api/building.nyan")),
    ("dealings.nyan", include_str!("../../api/dealings.nyan")),
    ("modifiers.nyan", include_str!("../../api/modifiers.nyan")),
    ("upgrades.nyan", include_str!("../../api/upgrades.nyan")),
    ("match.nyan", include_str!("../../api/match.nyan")),
    ("world.nyan", include_str!("../../api/world.nyan")),
    ("maps.nyan", include_str!("../../api/maps.nyan")),
    ("art.nyan", include_str!("../../api/art.nyan")),
    ("media.nyan", include_str!("../../api/media.nyan")),
    ("sound.nyan", include_str!("../../api/sound.nyan")),
    ("interface.nyan", include_str!("../../api/interface.nyan")),
    ("guide.nyan", include_str!("../../api/guide.nyan")),
];

//! How a match begins.

use bartizan_rules::api::Amounts;
use bartizan_rules::{CivId, KindId, TechId};

use crate::{Contest, Ground, MAP_SIDES, MAX_PLAYERS, PlayerId, Reveal, Vec2};

/// Everything that decides a match, besides the rules and the commands.
#[derive(Clone, Debug)]
pub struct Setup {
    /// Seeds all chance.
    pub seed: u64,
    /// The tiles.
    pub ground: Ground,
    /// The players, from seat 1.
    pub seats: Vec<Seat>,
    /// What stands on the map.
    pub entities: Vec<Placement>,
    /// Overrides the rules' limit.
    pub population_limit: Option<u32>,
    /// How it can end, and what its players may do.
    pub contest: Contest,
    /// How much of the map everyone starts with.
    pub reveal: Reveal,
}

/// One player's start.
#[derive(Clone, Debug, Default)]
pub struct Seat {
    /// Its people.
    pub civ: Option<CivId>,
    /// Players on one team are allies.
    pub team: Option<u32>,
    /// Its stockpile, before any upgrade's grant.
    pub stock: Amounts,
    /// Techs that it has, completed in this order.
    pub techs: Vec<TechId>,
    /// Whether it then has every other tech that could be researched.
    pub all_researched: bool,
    /// Whether its civilisation withholds no tech.
    pub unrestricted: bool,
}

/// An entity to be created free and finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// What it is.
    pub kind: KindId,
    /// Whose it is.
    pub owner: PlayerId,
    /// Its middle. A footprint is snapped to the tiles.
    pub at: Vec2,
}

/// Why a match cannot begin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The map is too small or too large.
    #[error("a map's side must be from {least} to {most} tiles, not {0}", least = MAP_SIDES.start(), most = MAP_SIDES.end())]
    MapSide(u32),
    /// There are no players, or too many.
    #[error("a match has from 1 to {MAX_PLAYERS} players, not {0}")]
    Seats(usize),
}

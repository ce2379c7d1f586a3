//! The terms that a match is played on.

use bartizan_rules::{DifficultyId, ModeId, VictoryId};
use serde::{Deserialize, Serialize};

/// How a match can end, and what its players may do. By default it never ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contest {
    /// Whether players can be defeated, and the match won.
    pub decisive: bool,
    /// The way that it is played.
    pub mode: Option<ModeId>,
    /// How it is won besides by conquest. With `None`, by countdowns.
    pub victory: Option<VictoryId>,
    /// In place of that victory's time, or else of its score.
    pub goal: Option<u32>,
    /// The difficulty that nature has.
    pub difficulty: Option<DifficultyId>,
    /// Whether diplomacy is fixed.
    pub locked_teams: bool,
    /// Whether cheats are obeyed.
    pub cheats: bool,
}

//! Why there is no map.

use bartizan_rules::api::MapFault;
use bartizan_sim::SetupError;

use crate::canvas::MOST_ENTITIES;

/// Why there is no map.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MapError {
    /// The rules have no recipe.
    #[error("these rules have no map; define an heir of `Map`")]
    NoMap,
    /// The rules have no ground.
    #[error("these rules have no terrain; define an heir of `Terrain`")]
    NoTerrain,
    /// No layout was fair, but a larger one is.
    #[error(
        "a map of {side} tiles a side is too small for {}: {flaw}; try a larger one, such as \
         {enough}",
        counted(*players)
    )]
    TooSmall {
        /// The side that was asked for.
        side: u32,
        /// How many were to play.
        players: usize,
        /// A side that does.
        enough: u32,
        /// What was wrong with the last layout.
        flaw: Flaw,
    },
    /// No layout was fair, nor was a larger one.
    #[error(
        "the map \"{map}\" cannot be laid out for {} on {side} tiles a side: {flaw}",
        counted(*players)
    )]
    Unfair {
        /// The map's name.
        map: String,
        /// Its side.
        side: u32,
        /// How many were to play.
        players: usize,
        /// What was wrong with the last layout.
        flaw: Flaw,
    },
    /// A stored map was asked for in another size.
    #[error("the stored map \"{map}\" has {side} tiles a side, and cannot have {wanted}")]
    OneSize {
        /// The map's name.
        map: String,
        /// Its side.
        side: u32,
        /// The side that was asked for.
        wanted: u32,
    },
    /// A stored map has fewer starts than there are players.
    #[error("the stored map \"{map}\" is for {} at most, not {players}", counted(*starts))]
    FewStarts {
        /// The map's name.
        map: String,
        /// How many starts it has.
        starts: usize,
        /// How many were to play.
        players: usize,
    },
    /// The recipe has a mistake that its pack allows.
    #[error(transparent)]
    Fault(#[from] MapFault),
    /// The size or the number of players is out of bounds.
    #[error(transparent)]
    Setup(#[from] SetupError),
}

/// What is wrong with one layout. Each name is that of a feature or an entity.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// A feature that must be there does not fit.
    #[error("there is no room for `{0}`")]
    NoRoom(String),
    /// A player is cut off from something that was laid for it.
    #[error("a player has no short way to its `{0}`")]
    OutOfReach(String),
    /// Two homes differ.
    #[error("the players do not all have as many of `{0}` at home")]
    Unequal(String),
    /// Two players can never meet.
    #[error("some players cannot reach each other on foot, nor over the map's `sea`")]
    CutOff,
    /// A player cannot put to sea.
    #[error("a player has no shore for its `{0}`")]
    NoShore(String),
    /// It would leave a match no room for entities of its own.
    #[error("it would have more than {MOST_ENTITIES} entities")]
    Crowded,
    /// The search for places would take minutes.
    #[error("laying `{0}` takes too much work; ask for fewer or smaller copies")]
    Laborious(String),
}

impl Flaw {
    /// Whether trying again would only take as long to fail.
    pub(crate) fn is_final(&self) -> bool {
        matches!(self, Self::Crowded | Self::Laborious(_))
    }
}

fn counted(players: usize) -> String {
    format!("{players} player{}", if players == 1 { "" } else { "s" })
}

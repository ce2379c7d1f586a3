//! What a match is played through.

use std::sync::Arc;
use std::time::Duration;

use bartizan_rules::Rules;
use bartizan_sim::{Command, Event, PlayerId, Refusal, ReloadError};

use crate::{Clock, Session};

/// Why a match does not take up edited rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SwapError {
    /// No match could.
    #[error(transparent)]
    Reload(#[from] ReloadError),
    /// Its rules are a recording's or a host's, or its lobby does not allow it.
    #[error("the rules of this match cannot be changed from here")]
    Fixed,
    /// The edit would have to be sent to others, and is to converted data.
    #[error("the pack `{0}` is converted game data, which is never sent; make the change in a mod")]
    Converted(String),
}

/// The [`Session`] itself; or a recording, a host or a sandbox that has charge of one.
pub trait Driver {
    /// The match.
    fn session(&self) -> &Session;

    /// Has a player's command carried out, now or soon, or refuses it.
    fn order(&mut self, seat: PlayerId, command: &Command) -> Result<(), Refusal>;

    /// How many ticks to play, now that `real` more time has passed. A shared match also keeps the
    /// clock's pause and speed in step with everyone else's.
    fn due(&mut self, clock: &mut Clock, real: Duration) -> u32 {
        clock.advance(real, &self.session().rules().game)
    }

    /// Plays one tick that is due, and says what happened.
    fn play_tick(&mut self) -> &[Event];

    /// Swaps the rules between two ticks.
    fn swap_rules(&mut self, _rules: &Arc<Rules>) -> Result<(), SwapError> {
        Err(SwapError::Fixed)
    }
}

impl Driver for Session {
    fn session(&self) -> &Session {
        self
    }

    fn order(&mut self, seat: PlayerId, command: &Command) -> Result<(), Refusal> {
        self.command(seat, command).map(drop)
    }

    fn play_tick(&mut self) -> &[Event] {
        self.tick()
    }

    fn swap_rules(&mut self, rules: &Arc<Rules>) -> Result<(), SwapError> {
        Ok(self.reload(rules)?)
    }
}

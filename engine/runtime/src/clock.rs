//! Turns real time into ticks.

use std::time::Duration;

use bartizan_rules::api::Game;

/// A machine that falls further behind than this slows the game, rather than chasing it.
const LONGEST_FRAME: Duration = Duration::from_millis(250);

/// Says how many ticks are due. Speed changes how many run, never how long one is.
#[derive(Clone, Debug)]
pub struct Clock {
    /// Multiplies the speed that the rules give.
    pub speed: f64,
    /// Whether game time stands still.
    pub paused: bool,
    /// The share of a tick that has passed and not been played.
    owed: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { speed: 1.0, paused: false, owed: 0.0 }
    }
}

impl Clock {
    /// The number of ticks to play, now that `real` more time has passed.
    pub fn advance(&mut self, real: Duration, game: &Game) -> u32 {
        if !self.paused {
            let speed = self.speed * game.speed.to_num::<f64>();
            self.owed +=
                real.min(LONGEST_FRAME).as_secs_f64() * speed * 1000.0 / f64::from(game.tick);
        }
        let due = self.owed.floor();
        self.owed -= due;
        due as u32
    }

    /// How far the present is between the last tick and the next, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.owed as f32
    }
}

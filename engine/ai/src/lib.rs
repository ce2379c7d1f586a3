//! Computer players. They know no game: they work out from the rules what gathers, houses and
//! fights, see only what their seat sees, and send the same commands as a person.

mod army;
mod building;
mod economy;
mod turn;

use std::collections::BTreeMap;

use bartizan_rules::DifficultyId;
use bartizan_sim::{Command, EntityId, PlayerId, Random, Vec2, View};
use serde::{Deserialize, Serialize};

use crate::turn::Turn;

/// How often a computer player thinks, in milliseconds of game time.
const THINKING_PERIOD: u64 = 1000;

/// A computer player's memory, which is saved beside the match.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Computer {
    seat: PlayerId,
    difficulty: DifficultyId,
    random: Random,
    /// How many times it has thought.
    turns: u64,
    /// The middle of its town.
    home: Option<Vec2>,
    /// Where enemy buildings were last seen.
    sightings: BTreeMap<EntityId, Vec2>,
    scout: Option<EntityId>,
    /// How many attacks it has sent.
    waves: usize,
}

impl Computer {
    /// A player for `seat`.
    pub fn new(seat: PlayerId, difficulty: DifficultyId, seed: u64) -> Self {
        let random = Random::new(seed, &seat.to_string());
        Self {
            seat,
            difficulty,
            random,
            turns: 0,
            home: None,
            sightings: BTreeMap::new(),
            scout: None,
            waves: 0,
        }
    }

    /// The seat that it plays.
    pub fn seat(&self) -> PlayerId {
        self.seat
    }

    /// How well it plays.
    pub fn difficulty(&self) -> DifficultyId {
        self.difficulty
    }

    /// Whether it is time to think. Seats take turns, so that no one tick pays for all.
    pub fn is_due(&self, clock: u64) -> bool {
        clock >= self.turns * THINKING_PERIOD + u64::from(self.seat.0) * 50
    }

    /// Looks at the match and says what to do.
    pub fn think(&mut self, view: &View<'_>) -> Vec<Command> {
        self.turns = view.clock() / THINKING_PERIOD + 1;
        let Some(mut turn) = Turn::survey(self, view) else { return Vec::new() };
        // In order of need: each step spends, or saves for, what it wants before the next.
        turn.resume_sites();
        turn.build_room();
        turn.train_workers();
        turn.build_drop_site();
        turn.build_barracks();
        turn.put_to_work();
        turn.research();
        turn.train_soldiers();
        turn.explore();
        turn.fight();
        turn.commands
    }
}

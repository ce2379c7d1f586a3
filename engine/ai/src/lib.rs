//! Computer players. They know no game: they work out from the rules what gathers, houses, unlocks
//! and counters what, see only what their seat sees, and send the same commands as a person.
//!
//! Each turn is a list of wishes in order of need. A wish that cannot be paid for sets its price
//! aside, so that lesser ones wait, and adds it to the bills by which the workers are shared out.
#![deny(clippy::float_arithmetic, clippy::iter_over_hash_type)]

mod appraisal;
mod atlas;
mod catalogue;
mod economy;
mod memory;
mod purchases;
mod siting;
mod survey;
mod turn;
mod war;

use bartizan_rules::DifficultyId;
use bartizan_sim::{Command, PlayerId, View};
use serde::{Deserialize, Serialize};

use crate::catalogue::Catalogue;
use crate::memory::Memory;
use crate::turn::Turn;

/// Seats begin to think this many milliseconds apart, so that no one tick pays for all.
const STAGGER: u64 = 60;

/// A computer player. Its memory is saved beside the match.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Computer {
    seat: PlayerId,
    difficulty: DifficultyId,
    next_turn: u64,
    memory: Memory,
    /// It follows from the rules and the seat's techs alone.
    #[serde(skip)]
    catalogue: Option<Catalogue>,
}

impl Computer {
    /// A player for `seat`.
    pub fn new(seat: PlayerId, difficulty: DifficultyId, seed: u64) -> Self {
        let (next_turn, memory) = (u64::from(seat.0) * STAGGER, Memory::new(seat, seed));
        Self { seat, difficulty, next_turn, memory, catalogue: None }
    }

    /// The seat that it plays.
    pub fn seat(&self) -> PlayerId {
        self.seat
    }

    /// How well it plays.
    pub fn difficulty(&self) -> DifficultyId {
        self.difficulty
    }

    /// Whether it can be a player of this match. One from a damaged save may not.
    pub fn fits(&self, view: &View<'_>) -> bool {
        let atlases = [&self.memory.land, &self.memory.sea];
        view.seats().any(|seat| seat == self.seat)
            && atlases.iter().all(|atlas| atlas.fits(view.ground().side()))
    }

    /// Whether it is time to think.
    pub fn is_due(&self, clock: u64) -> bool {
        clock >= self.next_turn
    }

    /// Has it read the rules again, once they have been reloaded.
    pub fn forget_rules(&mut self) {
        self.catalogue = None;
    }

    /// Looks at the match and says what to do.
    pub fn think(&mut self, view: &View<'_>) -> Vec<Command> {
        self.take_turn(view).unwrap_or_default()
    }

    fn take_turn(&mut self, view: &View<'_>) -> Option<Vec<Command>> {
        let (rules, progress) = (view.rules(), view.progress(self.seat)?);
        let skill = rules.difficulties.get(self.difficulty);
        let skill = skill.or(rules.difficulties.get(rules.game.difficulty))?;
        let period = (skill.thinking * 1000).to_num::<u64>();
        self.next_turn = self.next_turn.saturating_add(period).max(view.clock());
        view.player(self.seat).filter(|player| !player.defeated)?;
        self.catalogue.take_if(|catalogue| !catalogue.is_of(progress));
        let catalogue = self.catalogue.get_or_insert_with(|| Catalogue::new(rules, progress));
        let mut turn = Turn::begin(self.seat, skill, &mut self.memory, catalogue, view)?;
        turn.survey();
        turn.defend();
        turn.grow();
        turn.put_to_work();
        turn.wage_war();
        Some(turn.commands)
    }
}

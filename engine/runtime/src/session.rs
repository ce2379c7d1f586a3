//! A simulation with its computer players.

use std::sync::Arc;

use bartizan_ai::Computer;
use bartizan_rules::{Change, DifficultyId, Rules};
use bartizan_sim::{Command, EntityId, Event, Hash, PlayerId, Refusal, ReloadError, Sim, View};

/// A match in progress.
pub struct Session {
    pub(crate) sim: Sim,
    pub(crate) computers: Vec<Computer>,
    events: Vec<Event>,
}

/// A match that is already set up, with no computer players.
impl From<Sim> for Session {
    fn from(sim: Sim) -> Self {
        Self::new(sim, Vec::new())
    }
}

impl Session {
    pub(crate) fn new(sim: Sim, computers: Vec<Computer>) -> Self {
        Self { sim, computers, events: Vec::new() }
    }

    /// The rules in force.
    pub fn rules(&self) -> &Arc<Rules> {
        self.sim.rules()
    }

    /// The state, for reading.
    pub fn view(&self) -> View<'_> {
        self.sim.view()
    }

    /// How well the computer plays a seat; `None` if a person does.
    pub fn difficulty(&self, seat: PlayerId) -> Option<DifficultyId> {
        self.computers.iter().find(|computer| computer.seat() == seat).map(Computer::difficulty)
    }

    /// The hash of the state. The computer players' memory is no part of it.
    pub fn hash(&self) -> Hash {
        self.sim.hash()
    }

    /// Carries out a player's command, or refuses it and changes nothing. Gives the sites that it
    /// laid or joined.
    pub fn command(&mut self, seat: PlayerId, command: &Command) -> Result<Vec<EntityId>, Refusal> {
        self.sim.command(seat, command)
    }

    /// Lets the computer players act, plays one tick, and says what happened.
    pub fn tick(&mut self) -> &[Event] {
        let clock = self.sim.view().clock();
        for computer in self.computers.iter_mut().filter(|computer| computer.is_due(clock)) {
            let commands = computer.think(&self.sim.view());
            for command in commands {
                // It sees the outcome when it next thinks, as a person would.
                let _ = self.sim.command(computer.seat(), &command);
            }
        }
        self.events.clear();
        self.sim.tick(&mut self.events);
        &self.events
    }

    /// Swaps the rules between two ticks.
    pub fn reload(&mut self, rules: &Arc<Rules>) -> Result<(), ReloadError> {
        self.sim.reload(rules)?;
        self.computers.iter_mut().for_each(Computer::forget_rules);
        Ok(())
    }

    /// A change in the rules, and what it means for this match: `Archer range 4 → 5, 12 units`.
    pub fn describe(&self, change: &Change) -> String {
        let view = self.view();
        let all = std::iter::once(PlayerId::NATURE).chain(view.seats());
        let census = all.flat_map(|owner| view.census(owner));
        let reached: Vec<_> = census
            .filter(|(kind, _)| change.entities.contains(&kind.forms.entity.thawed()))
            .collect();
        let (one, many) = match reached.iter().filter(|(kind, _)| kind.movement.is_some()).count() {
            walkers if walkers == reached.len() => ("unit", "units"),
            0 if reached.iter().all(|it| it.0.constructable().is_some()) => {
                ("building", "buildings")
            }
            _ => ("entity", "entities"),
        };
        let count = match reached.iter().map(|(_, count)| count).sum::<u32>() {
            0 => String::new(),
            1 => format!(", 1 {one}"),
            count => format!(", {count} {many}"),
        };
        let remark = change.delay.map(|delay| format!(" ({delay})")).unwrap_or_default();
        format!("{change}{count}{remark}")
    }
}

/// Whatever a match is played through: the [`Session`] itself, or something that also keeps track
/// of what is done to it.
pub trait Driver {
    /// The match.
    fn session(&self) -> &Session;

    /// Has a player's command carried out, or refuses it.
    fn order(&mut self, seat: PlayerId, command: &Command) -> Result<(), Refusal>;

    /// Plays one tick, and says what happened.
    fn play_tick(&mut self) -> &[Event];

    /// Swaps the rules between two ticks.
    fn swap_rules(&mut self, rules: &Arc<Rules>) -> Result<(), ReloadError>;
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

    fn swap_rules(&mut self, rules: &Arc<Rules>) -> Result<(), ReloadError> {
        self.reload(rules)
    }
}

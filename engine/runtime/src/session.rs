//! A simulation with its computer players.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;

use bartizan_ai::Computer;
use bartizan_platform::Instant;
use bartizan_rules::{Change, DifficultyId, Rules};
use bartizan_sim::{
    Command, EntityId, Event, Hash, PlayerId, Refusal, ReloadError, Sim, Snapshot, View,
};
use serde::{Deserialize, Serialize};

use crate::amendment::Amendment;
use crate::journal::{Deed, Entry};
use crate::replay::Recorder;

/// A match in progress.
pub struct Session {
    pub(crate) sim: Sim,
    pub(crate) computers: Vec<Computer>,
    /// The names of those who hold seats, or last did.
    pub(crate) people: BTreeMap<PlayerId, String>,
    pub(crate) events: Vec<Event>,
    pub(crate) recorder: Option<Recorder>,
    /// The part of its journal that a host has yet to send.
    pub(crate) feed: Option<Vec<Entry>>,
    pub(crate) leaps: u32,
}

/// Who plays a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Holder {
    /// Whoever sends its commands, with a name or an empty one.
    Person(#[serde(deserialize_with = "crate::text::short_line")] String),
    /// The computer.
    Computer(DifficultyId),
}

/// A match that is already set up, with no computer players.
#[doc(hidden)]
impl From<Sim> for Session {
    fn from(sim: Sim) -> Self {
        Self::new(sim, Vec::new())
    }
}

impl Session {
    pub(crate) fn new(sim: Sim, computers: Vec<Computer>) -> Self {
        let (people, events, recorder, feed) = Default::default();
        Self { sim, computers, people, events, recorder, feed, leaps: 0 }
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

    /// The names of the people who play, where they have given any.
    pub fn people(&self) -> &BTreeMap<PlayerId, String> {
        &self.people
    }

    /// Gives a seat to a person or to the computer.
    pub fn hand_over(&mut self, seat: PlayerId, holder: Holder) {
        if self.view().seats().all(|known| known != seat) {
            return;
        }
        self.computers.retain(|computer| computer.seat() != seat);
        match &holder {
            Holder::Person(name) if name.is_empty() => _ = self.people.remove(&seat),
            Holder::Person(name) => _ = self.people.insert(seat, name.clone()),
            Holder::Computer(difficulty) => {
                let computer = Computer::new(seat, *difficulty, self.view().tick());
                self.computers.push(computer);
            }
        }
        self.note_deed(|_| Deed::HandOver(seat, holder));
    }

    /// Gives the computer each seat that a person has, bar those `kept`.
    pub fn fill_seats(&mut self, kept: &[PlayerId]) {
        let seats: Vec<_> = self.view().seats().collect();
        for seat in seats.into_iter().filter(|seat| !kept.contains(seat)) {
            if self.difficulty(seat).is_none() {
                self.hand_over(seat, Holder::Computer(self.usual_difficulty()));
            }
        }
    }

    /// Makes it one person's match, from `seat`, against the computer.
    #[doc(hidden)]
    pub fn take_over(&mut self, seat: PlayerId) {
        self.fill_seats(&[seat]);
        self.hand_over(seat, Holder::Person(self.people.get(&seat).cloned().unwrap_or_default()));
    }

    pub(crate) fn usual_difficulty(&self) -> DifficultyId {
        self.view().contest().difficulty.unwrap_or(self.rules().game.difficulty)
    }

    /// How often it has jumped to another moment, as on seeking or rejoining. Whatever shows it
    /// must then look afresh.
    #[doc(hidden)]
    pub fn leaps(&self) -> u32 {
        self.leaps
    }

    pub(crate) fn leap_to(&mut self, mut other: Self) {
        if self.recorder.is_some() && !Arc::ptr_eq(self.rules(), other.rules()) {
            let amendment = Amendment::between(self.rules().packs(), other.rules().packs());
            self.note_deed(|_| Deed::Reload(amendment));
        }
        std::mem::swap(&mut self.sim, &mut other.sim);
        (self.computers, self.people) = (take(&mut other.computers), take(&mut other.people));
        self.events.clear();
        self.leaps += 1;
        self.record_leap();
    }

    /// The state as it is now, without the computer players' memory.
    #[doc(hidden)]
    pub fn snapshot(&self) -> Snapshot {
        self.sim.snapshot()
    }

    /// The hash of the state. The computer players' memory is no part of it.
    pub fn hash(&self) -> Hash {
        self.sim.hash()
    }

    /// Carries out a player's command, or refuses it and changes nothing. Gives the sites that it
    /// laid or joined.
    pub fn command(&mut self, seat: PlayerId, command: &Command) -> Result<Vec<EntityId>, Refusal> {
        let sites = self.sim.command(seat, command)?;
        self.note_deed(|_| Deed::Command(seat, command.clone()));
        Ok(sites)
    }

    /// Lets the computer players act, plays one tick, and says what happened.
    pub fn tick(&mut self) -> &[Event] {
        let (clock, began) =
            (self.sim.view().clock(), self.recorder.as_ref().map(|_| Instant::now()));
        for computer in self.computers.iter_mut().filter(|computer| computer.is_due(clock)) {
            let commands = computer.think(&self.sim.view());
            for command in commands {
                // It sees the outcome when it next thinks, as a person would.
                let _ = self.sim.command(computer.seat(), &command);
            }
        }
        self.events.clear();
        self.sim.tick(&mut self.events);
        self.recorder.iter_mut().zip(began).for_each(|(it, began)| it.effort += began.elapsed());
        self.note(|session| Entry::Tick(session.sim.pulse()));
        &self.events
    }

    /// Swaps the rules between two ticks.
    pub fn reload(&mut self, rules: &Arc<Rules>) -> Result<(), ReloadError> {
        let old = self.rules().clone();
        self.sim.reload(rules)?;
        self.note_deed(|_| Deed::Reload(Amendment::between(old.packs(), rules.packs())));
        self.computers.iter_mut().for_each(Computer::forget_rules);
        Ok(())
    }

    /// A change in the rules, and what it means for this match: `Archer range 4 → 5, 12 units`.
    #[doc(hidden)]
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

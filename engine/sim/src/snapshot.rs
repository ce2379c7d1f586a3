//! The one description of a match's state, which gives both the save and the hash.

use std::fmt;
use std::sync::Arc;

use bartizan_rules::{Names, Progress, Rules};
use serde::{Deserialize, Serialize};

use crate::components::Identity;
use crate::state::{Components, Globals};
use crate::{Ground, MAP_SIDES, MAX_PLAYERS, Sim, Vec2};

/// Everything that the rest of a match depends on, besides the rules and the commands to come.
/// It carries the name of every kind and tech that it mentions.
#[derive(Clone, Serialize, Deserialize)]
pub struct Snapshot {
    names: Names,
    progress: Vec<Progress>,
    globals: Globals,
    components: Components,
}

/// A digest of a [`Snapshot`]. Two matches with one hash are in the same state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hash(u64);

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// Why a snapshot cannot be played on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// Its parts disagree.
    #[error("the saved state is damaged")]
    Damaged,
    /// The rules lack a kind that it has entities of.
    #[error("the saved match has a `{0}`, which these rules do not define")]
    UnknownKind(String),
}

/// A missile may stray off the map, but not by more than its side.
fn is_near(ground: &Ground, at: Vec2) -> bool {
    [at.x, at.y].iter().all(|&it| it > -ground.side() && it < 2 * ground.side())
}

impl Snapshot {
    /// Whether its parts agree, as far as the simulation takes that on trust. Anyone may have
    /// written it.
    fn is_sound(&self) -> bool {
        let (Globals { ground, players, slots, memory, .. }, all) =
            (&self.globals, &self.components);
        let is_placed = |it: &Identity| it.owner.index() < players.len() && is_near(ground, it.at);
        ground.is_sound()
            && (2..=MAX_PLAYERS + 1).contains(&players.len())
            && self.progress.len() == players.len()
            && players.iter().all(|player| player.explored.fits(ground.area()))
            && all.identities.iter().all(|(_, identity)| is_placed(identity))
            && slots.agree_with(all.identities.iter().map(|(slot, _)| *slot))
            && all.are_of_entities()
            && all.eyesights.iter().all(|(_, it)| (0..=*MAP_SIDES.end() as i32).contains(&it.0))
            && memory.fits(ground.side())
    }

    /// Its hash.
    pub fn hash(&self) -> Hash {
        // Writing plain data to memory cannot fail.
        Hash(xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(self).unwrap_or_default()))
    }
}

impl Sim {
    /// The state as it is now.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            names: self.rules.names().clone(),
            progress: self.progress.clone(),
            globals: self.globals.clone(),
            components: Components::of(&self.view()),
        }
    }

    /// The hash of the state as it is now.
    pub fn hash(&self) -> Hash {
        self.snapshot().hash()
    }

    /// A checksum of what changes from tick to tick: chance, stockpiles, and the places and hit
    /// points of whatever is busy. Unlike the hash, it is cheap enough to take at every tick.
    pub fn pulse(&self) -> u16 {
        let (view, mut sum) = (self.view(), u64::from(self.globals.random.clone().below(u32::MAX)));
        let mut add = |bits: i64| {
            sum = (sum ^ bits as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15_u64).rotate_left(23)
        };
        let players = self.globals.players.iter();
        players.flat_map(|player| player.stock.values()).for_each(|stock| add(stock.to_bits()));
        for (slot, orders) in view.orders.iter() {
            let at = view.identities.in_slot(slot).map(|it| it.at).unwrap_or_default();
            let points = view.vitalities.in_slot(slot).map_or(0, |it| it.points.to_bits());
            [at.x.to_bits(), at.y.to_bits(), points, orders.0.len() as i64]
                .into_iter()
                .for_each(&mut add);
        }
        view.queues.iter().for_each(|(_, queue)| add(queue.worked.to_bits()));
        (sum >> 7) as u16
    }

    /// Takes up a match from a snapshot, under the same rules or edited ones.
    pub fn restore(rules: &Arc<Rules>, snapshot: Snapshot) -> Result<Self, SnapshotError> {
        if !snapshot.is_sound() {
            return Err(SnapshotError::Damaged);
        }
        let Snapshot { names, progress, globals, components } = snapshot;
        let used: Vec<_> = components.identities.iter().map(|(_, identity)| *identity).collect();
        let mut sim = Self::assemble(rules.numbered_as(&names), progress, globals, components);
        sim.derive();
        let view = sim.view();
        if let Some(lost) =
            used.iter().find(|identity| view.kind(identity.owner, identity.kind).is_none())
        {
            return Err(SnapshotError::UnknownKind(names.of(lost.kind).to_owned()));
        }
        drop(view);
        Ok(sim)
    }
}

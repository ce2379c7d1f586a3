//! The one description of a match's state, which gives both the save and the hash.

use std::fmt;
use std::sync::Arc;

use bartizan_rules::{Names, Progress, Rules};
use serde::{Deserialize, Serialize};

use crate::state::{Components, Globals};
use crate::{MAX_ENTITIES, MAX_PLAYERS, Sim};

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
pub enum SnapshotError {
    /// Its parts disagree.
    #[error("the saved state is damaged")]
    Damaged,
    /// The rules lack a kind that it has entities of.
    #[error("the saved match has a `{0}`, which these rules do not define")]
    UnknownKind(String),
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
        // Writing plain data to memory cannot fail.
        let bytes = postcard::to_stdvec(&self.snapshot()).unwrap_or_default();
        Hash(xxhash_rust::xxh3::xxh3_64(&bytes))
    }

    /// Takes up a match from a snapshot, under the same rules or edited ones.
    pub fn restore(rules: &Arc<Rules>, snapshot: Snapshot) -> Result<Self, SnapshotError> {
        let Snapshot { names, progress, globals, components } = snapshot;
        let Globals { ground, players, slots, .. } = &globals;
        let sound = ground.is_sound()
            && (2..=MAX_PLAYERS + 1).contains(&players.len())
            && progress.len() == players.len()
            && players.iter().all(|player| player.explored.fits(ground.area()))
            && slots.len() <= MAX_ENTITIES
            && components.fit(slots.len());
        if !sound {
            return Err(SnapshotError::Damaged);
        }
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

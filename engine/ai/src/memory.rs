//! What a computer player keeps from one turn to the next.

use std::collections::{BTreeMap, BTreeSet};

use bartizan_rules::{KindId, ResourceId, TechId};
use bartizan_sim::{EntityId, PlayerId, Random, Vec2};
use serde::{Deserialize, Serialize};

use crate::atlas::Atlas;
use crate::survey::{Deposit, Sighting};
use crate::war::Party;

/// Times are those of the match's clock.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Memory {
    pub(crate) random: Random,
    pub(crate) turns: u64,
    /// The middle of its town.
    pub(crate) home: Option<Vec2>,

    pub(crate) next_survey: u64,
    pub(crate) land: Atlas,
    /// Where its ferries can go. It is blank until there is a use for it.
    pub(crate) sea: Atlas,
    pub(crate) deposits: Vec<Deposit>,
    /// The items that it knows to lie within a walk.
    pub(crate) items: Vec<EntityId>,
    pub(crate) sightings: BTreeMap<EntityId, Sighting>,

    /// How much it has lately wanted of each resource.
    pub(crate) wants: BTreeMap<ResourceId, i64>,
    /// The resources that it has more workers for than sources.
    pub(crate) short_of_sources: BTreeSet<ResourceId>,
    /// The techs that it is going for: one for its army, and one for its workers.
    pub(crate) studies: [Option<TechId>; 2],
    /// Each worker that was sent to something in the last turn, with what.
    pub(crate) errands: Vec<(EntityId, EntityId)>,
    /// What an errand has come to nothing at, and until when it is left alone.
    pub(crate) shunned: BTreeMap<EntityId, u64>,
    /// Where a site could not be got to, and until when none is laid near.
    pub(crate) forsaken: Vec<(Vec2, u64)>,
    /// What no site was found for, and when to look again.
    pub(crate) unplaced: BTreeMap<KindId, u64>,

    /// The soldiers to have, each with its thousandths of the army's value.
    pub(crate) mix: Vec<(KindId, i64)>,
    /// Each scout, with where it is bound.
    pub(crate) scouts: BTreeMap<EntityId, Vec2>,
    pub(crate) attack: Option<Party>,
    pub(crate) raid: Option<Party>,
    pub(crate) attacks_sent: usize,
    pub(crate) next_attack: u64,
    pub(crate) next_raid: u64,
    /// The ferries that have left with their load.
    pub(crate) sailing: BTreeSet<EntityId>,
    /// When the loaded ones leave, full or not.
    pub(crate) departure: Option<u64>,
    /// Since when it has had nothing left to play with.
    pub(crate) hopeless: Option<u64>,
}

impl Memory {
    pub(crate) fn new(seat: PlayerId, seed: u64) -> Self {
        Self {
            random: Random::new(seed, &seat.to_string()),
            turns: 0,
            home: None,
            next_survey: 0,
            land: Atlas::default(),
            sea: Atlas::default(),
            deposits: Vec::new(),
            items: Vec::new(),
            sightings: BTreeMap::new(),
            wants: BTreeMap::new(),
            short_of_sources: BTreeSet::new(),
            studies: [None; 2],
            errands: Vec::new(),
            shunned: BTreeMap::new(),
            forsaken: Vec::new(),
            unplaced: BTreeMap::new(),
            mix: Vec::new(),
            scouts: BTreeMap::new(),
            attack: None,
            raid: None,
            attacks_sent: 0,
            next_attack: 0,
            next_raid: 0,
            sailing: BTreeSet::new(),
            departure: None,
            hopeless: None,
        }
    }
}

//! Swapping the rules of a match in progress.

use std::sync::Arc;

use bartizan_rules::Rules;

use crate::state::{Access, State};
use crate::{EntityId, Sim};

/// Why sound rules cannot take the place of a match's own. The match is left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReloadError {
    /// They lack a terrain that the map is made of.
    #[error("the terrain `{0}` lies on this map, so it cannot be removed or renamed mid-match")]
    Terrain(String),
    /// They have names and types, and no figures.
    #[error("the pack `{0}` is only an interface, and a match cannot be played by it")]
    Interface(String),
}

impl<A: Access> State<'_, A> {
    /// The walkers who stand where they cannot walk, in the order of their ids.
    fn stranded(&self) -> Vec<EntityId> {
        let walkers = self.entities().filter(|it| it.alive && it.kind.movement.is_some());
        let outside = walkers.filter(|it| self.container(it).is_none());
        outside.filter(|it| !self.is_open(it.owner, it.kind, it.at)).map(|it| it.id).collect()
    }
}

impl Sim {
    /// Swaps the rules. Entities keep their identity, orders and share of hit points; one whose
    /// kind is gone keeps its last definition, and one whose ground has closed is put aside.
    pub fn reload(&mut self, rules: &Arc<Rules>) -> Result<(), ReloadError> {
        let rules = rules.numbered_as(self.rules.names());
        if let Some(pack) = rules.interface() {
            return Err(ReloadError::Interface(pack.name().to_owned()));
        }
        let ground = &self.globals.ground;
        let mut terrains = ground.tiles().filter_map(|tile| ground.terrain(tile));
        if let Some(gone) = terrains.find(|&terrain| rules.terrains.get(terrain).is_none()) {
            return Err(ReloadError::Terrain(rules.names().of(gone).to_owned()));
        }
        // Those who were put on closed ground are no doing of these rules.
        let before = self.view().stranded();
        self.rules = rules;
        self.empty_caches();
        self.derive();
        let mut step = self.step();
        for id in step.stranded() {
            if before.binary_search_by_key(&id.index, |it| it.index).is_err() {
                step.step_aside(id, None);
            }
        }
        drop(step);
        self.settle();
        Ok(())
    }
}

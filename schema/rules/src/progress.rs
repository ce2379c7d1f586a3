//! What one player has researched, and the roster that follows from it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::api::Amounts;
use crate::{CivId, Kind, Roster, Rules, TechId, UpgradeId};

/// A player's log of upgrades. The roster is derived from it and is not saved.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    log: Vec<Step>,
    /// The last definitions of kinds that were deleted from the rules during the match.
    kept: Vec<Kind>,
    #[serde(skip)]
    done: BTreeSet<TechId>,
    #[serde(skip)]
    roster: Roster,
}

/// The log names where upgrades come from and not the upgrades, so that one added to a
/// finished tech takes effect on a reload.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Step {
    Start(Option<CivId>),
    Tech(TechId),
}

/// What upgrades have granted, in the order granted.
pub type Grants = Vec<Amounts>;

impl Progress {
    /// A player to whom no upgrade has happened: nature.
    pub fn new(rules: &Rules) -> Self {
        Self { roster: rules.roster().clone(), ..Self::default() }
    }

    /// Applies the starting upgrades, then those of the civilisation, then automatic techs.
    pub fn start(&mut self, rules: &Rules, civ: Option<CivId>) -> Grants {
        self.advance(rules, Step::Start(civ))
    }

    /// Completes a tech, whatever it requires, and then the automatic ones that follow.
    pub fn complete(&mut self, rules: &Rules, tech: TechId) -> Grants {
        if self.has(tech) { Grants::new() } else { self.advance(rules, Step::Tech(tech)) }
    }

    /// Whether a tech is complete.
    pub fn has(&self, tech: TechId) -> bool {
        self.done.contains(&tech)
    }

    /// Whether all of `techs` are complete.
    pub fn has_all(&self, techs: &[TechId]) -> bool {
        techs.iter().all(|&tech| self.has(tech))
    }

    /// The player's kinds and techs.
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// Derives the roster again under `rules`, after a load or a reload. Grants are not
    /// repeated; the result holds those of automatic techs that are new.
    pub fn rebuild(&mut self, rules: &Rules) -> Grants {
        let old = std::mem::replace(&mut self.roster, rules.roster().clone());
        if old.kinds().next().is_some() {
            self.kept = old.kinds().cloned().collect();
        }
        self.kept.retain(|kind| self.roster.kind(kind.id).is_none());
        self.kept.iter().for_each(|kind| self.roster.keep(kind.clone()));
        self.done.clear();
        let mut grants = Grants::new();
        for step in std::mem::take(&mut self.log) {
            self.take(rules, step, &mut Grants::new());
        }
        if !self.log.is_empty() {
            self.sweep(rules, &mut grants);
        }
        grants
    }

    fn advance(&mut self, rules: &Rules, step: Step) -> Grants {
        let mut grants = Grants::new();
        self.take(rules, step, &mut grants);
        self.sweep(rules, &mut grants);
        grants
    }

    fn sweep(&mut self, rules: &Rules, grants: &mut Grants) {
        while let Some(tech) = self.next_automatic() {
            self.take(rules, Step::Tech(tech), grants);
        }
    }

    fn next_automatic(&self) -> Option<TechId> {
        let mut techs = self.roster.techs();
        let ready = techs.find(|(id, tech)| {
            tech.automatic && tech.available && !self.has(*id) && self.has_all(&tech.requires)
        });
        ready.map(|(id, _)| id)
    }

    fn take(&mut self, rules: &Rules, step: Step, grants: &mut Grants) {
        self.log.push(step);
        let upgrades: Vec<UpgradeId> = match step {
            Step::Start(civ) => {
                let own = civ.and_then(|civ| rules.civs.get(civ)).into_iter();
                rules.starting.iter().chain(own.flat_map(|civ| &civ.upgrades)).copied().collect()
            }
            Step::Tech(tech) => {
                self.done.insert(tech);
                self.roster.tech(tech).map(|tech| tech.upgrades.clone()).unwrap_or_default()
            }
        };
        for upgrade in upgrades {
            self.roster.apply(rules, upgrade);
            grants.extend(rules.upgrades.get(upgrade).map(|upgrade| upgrade.grant.clone()));
        }
    }
}

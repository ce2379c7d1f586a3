//! What one player has researched, and the roster that follows from it.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::api::{Amounts, Condition};
use crate::sieve::Sieve;
use crate::{CivId, DifficultyId, Kind, KindId, ModeId, Roster, Rules, TechId, UpgradeId};

/// A player's log of upgrades. The roster is derived from it and is not saved.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    log: Vec<Step>,
    /// The last definitions of kinds that were deleted from the rules during the match.
    kept: Vec<Kind>,
    /// What each of its roster's frozen copies is of, and the log that it was frozen with.
    captives: Vec<(KindId, Vec<Step>)>,
    #[serde(skip)]
    done: BTreeMap<TechId, u32>,
    /// Whether its civilisation withholds no tech from it.
    unrestricted: bool,
    #[serde(skip)]
    spawns: BTreeMap<KindId, i32>,
    #[serde(skip)]
    roster: Roster,
    /// Decides what its upgrades shuffle.
    #[serde(default)]
    seed: u64,
}

/// The log names where upgrades come from and not the upgrades, so that one added to a
/// finished tech takes effect on a reload.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum Step {
    Nature(Option<DifficultyId>),
    Start { civ: Option<CivId>, allies: BTreeSet<CivId> },
    Mode(ModeId),
    Tech(TechId),
}

/// What upgrades have granted, in the order granted.
pub type Grants = Vec<Amounts>;

impl Progress {
    /// A player to whom no upgrade has happened.
    #[doc(hidden)]
    pub fn new(rules: &Rules) -> Self {
        Self { roster: rules.roster().clone(), ..Self::default() }
    }

    /// The same, for one whose civilisation is to withhold no tech.
    #[doc(hidden)]
    pub fn unrestricted(rules: &Rules) -> Self {
        Self { unrestricted: true, ..Self::new(rules) }
    }

    /// The same player in a match of this seed. It must be given before any upgrade.
    #[doc(hidden)]
    pub fn seeded(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How many more of each entity its upgrades say that it starts with.
    #[doc(hidden)]
    pub fn spawns(&self) -> impl Iterator<Item = (KindId, i32)> {
        self.spawns.iter().map(|(kind, more)| (*kind, *more))
    }

    /// Nature, with the upgrades that the game gives it.
    #[doc(hidden)]
    pub fn nature(rules: &Rules, difficulty: Option<DifficultyId>, seed: u64) -> Self {
        let mut nature = Self::new(rules).seeded(seed);
        nature.take(rules, Step::Nature(difficulty), &mut Grants::new());
        nature.roster.settle(rules);
        nature
    }

    /// Sets up a player with no team: see [`Progress::start_in_team`].
    #[doc(hidden)]
    pub fn start(&mut self, rules: &Rules, civ: Option<CivId>) -> Grants {
        self.start_in_team(rules, civ, BTreeSet::new())
    }

    /// Applies the starting upgrades, those of the civilisation, those that the civilisations of
    /// its `allies` share, and then automatic techs.
    #[doc(hidden)]
    pub fn start_in_team(
        &mut self,
        rules: &Rules,
        civ: Option<CivId>,
        allies: BTreeSet<CivId>,
    ) -> Grants {
        self.advance(rules, Step::Start { civ, allies })
    }

    /// Applies the upgrades of the match's mode, once the player has started.
    #[doc(hidden)]
    pub fn enter_mode(&mut self, rules: &Rules, mode: ModeId) -> Grants {
        self.advance(rules, Step::Mode(mode))
    }

    /// Completes a tech once more unless it is spent, whatever it requires, and then the automatic
    /// ones that follow.
    #[doc(hidden)]
    pub fn complete(&mut self, rules: &Rules, tech: TechId) -> Grants {
        if self.is_spent(tech) { Grants::new() } else { self.advance(rules, Step::Tech(tech)) }
    }

    /// The civilisation that the player started as.
    pub(crate) fn civ(&self) -> Option<CivId> {
        if let Some(Step::Start { civ, .. }) = self.log.first() { *civ } else { None }
    }

    /// How many things have happened to the player. The roster changes only with this, or the rules.
    #[doc(hidden)]
    pub fn steps(&self) -> usize {
        self.log.len()
    }

    /// Whether a tech is complete.
    #[inline]
    pub fn has(&self, tech: TechId) -> bool {
        self.done.contains_key(&tech)
    }

    /// How often a tech has been completed.
    pub fn completions(&self, tech: TechId) -> u32 {
        self.done.get(&tech).copied().unwrap_or(0)
    }

    /// Whether a tech has been completed as often as it can be.
    pub fn is_spent(&self, tech: TechId) -> bool {
        let repeated = self.roster.tech(tech).filter(|it| !it.automatic);
        self.completions(tech) >= repeated.map_or(1, |it| it.times)
    }

    /// Whether a condition holds for the player, whatever stands on the map.
    #[doc(hidden)]
    pub fn meets(&self, condition: &Condition) -> bool {
        self.weigh(condition, &|_| None) == Some(true)
    }

    /// Whether a condition holds, given what `facts` says of those that are about the map. `None` if
    /// it hangs on one that `facts` cannot tell.
    #[doc(hidden)]
    pub fn weigh(
        &self,
        condition: &Condition,
        facts: &impl Fn(&Condition) -> Option<bool>,
    ) -> Option<bool> {
        let at_least = |count: usize, of: &[Condition]| {
            let (mut met, mut unknown) = (0, 0);
            for verdict in of.iter().map(|one| self.weigh(one, facts)) {
                met += usize::from(verdict == Some(true));
                unknown += usize::from(verdict.is_none());
            }
            (met >= count || met + unknown < count).then_some(met >= count)
        };
        match condition {
            Condition::Tech(tech) => Some(self.has(*tech)),
            Condition::Civilisation(id) => Some(self.civ() == Some(*id)),
            Condition::AtLeast(some) => at_least(some.count as usize, &some.of),
            Condition::AllOf(all) => at_least(all.of.len(), &all.of),
            Condition::NoneOf(none) => at_least(1, &none.of).map(|any| !any),
            _ => facts(condition),
        }
    }

    /// Takes in an entity of the kind `id` from another player, and gives the kind that it is to be:
    /// a frozen copy, if it is `Convertible`. Beyond 4,095 different ones, nothing more is frozen.
    #[doc(hidden)]
    pub fn capture(&mut self, rules: &Rules, from: &Self, id: KindId) -> KindId {
        let Some(kind) = from.roster.kind(id).filter(|kind| kind.convertible.is_some()) else {
            return id.thawed();
        };
        let earlier = id.copy().and_then(|copy| from.captives.get(copy));
        let captive = earlier.cloned().unwrap_or((kind.forms.plain.thawed(), from.log.clone()));
        let copy = self.captives.iter().position(|known| *known == captive);
        let copy = copy.unwrap_or(self.captives.len());
        if copy >= KindId::MOST_COPIES {
            return id.thawed();
        } else if copy == self.captives.len() {
            self.captives.push(captive);
            self.roster.add_copy(rules, &from.roster, kind.forms.plain);
        }
        id.in_copy(copy)
    }

    /// Whether all of `conditions` hold.
    #[doc(hidden)]
    pub fn meets_all(&self, conditions: &[Condition]) -> bool {
        conditions.iter().all(|condition| self.meets(condition))
    }

    /// The player's kinds and techs.
    #[inline]
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// Derives each player's roster again under `rules`, after a load or a reload. Grants are not
    /// repeated; the result holds each player's from automatic techs that are new.
    #[doc(hidden)]
    pub fn rebuild_all(players: &mut [Self], rules: &Rules) -> Vec<Grants> {
        let sieve = Sieve::of(rules.roster());
        let replayed = players.par_iter_mut().with_max_len(1).map(|it| it.replay(rules, &sieve));
        let grants = replayed.collect();
        let mut rosters: Vec<_> = players.iter_mut().map(|it| &mut it.roster).collect();
        Roster::settle_all(&mut rosters, rules);
        players.par_iter_mut().for_each(|progress| progress.freeze_again(rules));
        grants
    }

    /// Applies the whole log to a new roster, which is left unsettled.
    fn replay(&mut self, rules: &Rules, sieve: &Sieve) -> Grants {
        let old = std::mem::replace(&mut self.roster, rules.roster().clone());
        if old.kinds().next().is_some() {
            let gone = old.kinds().filter(|kind| self.roster.kind(kind.id).is_none());
            self.kept = gone.cloned().collect();
        }
        self.kept.retain(|kind| self.roster.kind(kind.id).is_none());
        self.kept.iter().for_each(|kind| self.roster.keep(kind.clone()));
        self.roster.sieve = Some(sieve.clone());
        self.done.clear();
        self.spawns.clear();
        let mut grants = Grants::new();
        for step in std::mem::take(&mut self.log) {
            self.take(rules, step, &mut Grants::new());
        }
        if let Some(Step::Start { .. }) = self.log.first() {
            self.sweep(rules, &mut grants);
        }
        grants
    }

    fn freeze_again(&mut self, rules: &Rules) {
        let mut former = Self::new(rules).seeded(self.seed);
        for (kind, log) in &self.captives {
            // Captives mostly come from one log at later and later points.
            if !log.starts_with(&former.log) {
                former = Self::new(rules).seeded(self.seed);
            }
            for step in &log[former.log.len()..] {
                former.take(rules, step.clone(), &mut Grants::new());
            }
            former.roster.settle(rules);
            self.roster.add_copy(rules, &former.roster, *kind);
        }
    }

    fn advance(&mut self, rules: &Rules, step: Step) -> Grants {
        let mut grants = Grants::new();
        self.take(rules, step, &mut grants);
        self.sweep(rules, &mut grants);
        self.roster.settle(rules);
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
            tech.automatic && tech.available && !self.has(*id) && self.meets_all(&tech.requires)
        });
        ready.map(|(id, _)| id)
    }

    fn take(&mut self, rules: &Rules, step: Step, grants: &mut Grants) {
        let upgrades: Vec<UpgradeId> = match &step {
            Step::Nature(difficulty) => {
                let more = difficulty.and_then(|it| rules.game.nature_by_difficulty.get(&it));
                rules.game.nature.iter().chain(more).copied().collect()
            }
            &Step::Mode(mode) => {
                rules.modes.get(mode).map(|mode| mode.upgrades.clone()).unwrap_or_default()
            }
            Step::Start { civ, allies } => {
                let own =
                    civ.iter().filter_map(|&civ| rules.civs.get(civ)).flat_map(|civ| &civ.upgrades);
                let others = allies.iter().filter(|&&ally| Some(ally) != *civ);
                let shared =
                    others.filter_map(|&ally| rules.civs.get(ally)).flat_map(|civ| &civ.shared);
                rules.starting.iter().chain(own).chain(shared).copied().collect()
            }
            &Step::Tech(tech) => {
                *self.done.entry(tech).or_default() += 1;
                self.roster.tech(tech).map(|tech| tech.upgrades.clone()).unwrap_or_default()
            }
        };
        let spared = self.unrestricted && matches!(step, Step::Start { .. });
        self.log.push(step);
        for upgrade in upgrades {
            self.roster.apply(rules, upgrade, spared, self.seed);
            for (&kind, more) in rules.upgrades.get(upgrade).into_iter().flat_map(|it| &it.spawn) {
                let count = self.spawns.entry(kind).or_default();
                *count = count.saturating_add(*more);
            }
            grants.extend(rules.upgrades.get(upgrade).map(|upgrade| upgrade.grant.clone()));
        }
    }
}

//! What each player has done, and the score that comes of it.

use std::collections::BTreeMap;

use bartizan_rules::api::{Measure, Points, Score};
use bartizan_rules::{Kind, KindId, ResourceId, TechId};
use serde::{Deserialize, Serialize};

use crate::state::{Access, State, Step};
use crate::{Entity, Fixed, PlayerId};

/// At this many samples, every other one is dropped.
const MOST_SAMPLES: usize = 512;

/// Running totals.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// Resources brought to drop sites.
    pub gathered: Fixed,
    /// The same, by resource.
    pub harvest: BTreeMap<ResourceId, Fixed>,
    /// What traders have brought home.
    pub traded: Fixed,
    /// What items in treasuries have earned.
    pub treasure: Fixed,
    /// Tribute sent, without its fees.
    pub sent: u64,
    /// Tribute received.
    pub received: u64,
    /// Units made by queues.
    pub trained: u32,
    /// Sites finished.
    pub built: u32,
    /// Techs paid for and completed.
    pub techs: u32,
    /// When each of the game's ages was reached, in milliseconds.
    pub ages: BTreeMap<TechId, u64>,
    /// Other players' entities killed, buildings included.
    pub kills: u32,
    /// The buildings among those.
    pub razed: u32,
    /// Its own entities killed by others, buildings included.
    pub losses: u32,
    /// The buildings among those.
    pub ruins: u32,
    /// Entities won over.
    pub converted: u32,
    /// The most soldiers that it has had at once.
    pub most_soldiers: u32,
    /// The most workers.
    pub most_workers: u32,
    /// How it has stood, at even steps of time.
    pub timeline: Vec<Sample>,
    /// Chains of its entities' reactions that have been cut short.
    pub cut_chains: u32,
    /// The prices of its techs.
    pub(crate) researched: u64,
    /// The value of what it has taken from others, by what that was.
    pub(crate) destroyed: BTreeMap<KindId, u64>,
}

/// How a player stood at one moment.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sample {
    /// The game time in milliseconds.
    pub clock: u64,
    /// Its units that gather, build or trade.
    pub workers: u32,
    /// Its other units that take up room.
    pub soldiers: u32,
    /// Its score.
    pub score: u64,
    /// What it had gathered until then.
    pub gathered: Fixed,
}

impl<'a, A: Access> State<'a, A> {
    /// A player's score.
    pub fn score(&self, seat: PlayerId) -> u64 {
        self.rules.game.score.iter().map(|part| self.score_in(seat, part)).sum()
    }

    /// One part of it.
    #[doc(hidden)]
    pub fn score_in(&self, seat: PlayerId, part: &Score) -> u64 {
        part.terms.iter().filter_map(|term| self.points(seat, term)).sum()
    }

    fn points(&self, seat: PlayerId, term: &Points) -> Option<u64> {
        let (player, per) = (self.player(seat)?, u64::from(term.per.max(1)));
        let counts = |it: &Kind| term.what.admits(&it.labels) && !term.except.selects(&it.labels);
        let measure = match term.of {
            Measure::ValueDestroyed => {
                let counted = |(id, _): &(&KindId, _)| self.kind(seat, **id).is_some_and(counts);
                player.tally.destroyed.iter().filter(counted).map(|(_, value)| value).sum()
            }
            Measure::ValueOwned => self.value_owned(seat, counts),
            Measure::ValueResearched => player.tally.researched,
            Measure::Stockpiles => {
                player.stock.values().map(|stock| stock.to_num::<u64>() / per * per).sum()
            }
            Measure::TributeBalance => player.tally.sent.saturating_sub(player.tally.received),
            Measure::PercentExplored => (self.share_explored(seat) * 100).to_num(),
        };
        Some((measure / per).saturating_mul(term.worth.into()).min(u32::MAX.into()))
    }

    /// The prices of a player's living units and finished buildings, all resources added up.
    pub fn worth(&self, seat: PlayerId) -> u64 {
        self.value_owned(seat, |_| true)
    }

    fn value_owned(&self, seat: PlayerId, counts: impl Fn(&Kind) -> bool) -> u64 {
        let counted = self.census(seat).filter(|(kind, _)| counts(kind));
        counted.map(|(kind, count)| self.value(seat, kind) * u64::from(count)).sum()
    }

    /// What one of a player's entities costs it. A site is worth nothing yet.
    fn value(&self, seat: PlayerId, kind: &'a Kind) -> u64 {
        let made = kind.creatable().or_else(|| self.kind(seat, kind.forms.entity)?.creatable());
        let cost = made.filter(|_| !self.is_site_form(seat, kind)).map(|made| made.cost.values());
        cost.into_iter().flatten().map(|amount| u64::from(amount.unsigned_abs())).sum()
    }

    /// How much of the map a player has explored, from 0 to 1.
    pub fn share_explored(&self, seat: PlayerId) -> Fixed {
        let area = self.ground().area();
        let tiles = self.player(seat).map_or(0, |player| player.explored.len().min(area));
        // A hair over, so that a whole percent is not rounded down to the one before.
        (Fixed::from_num(tiles) / area as i64 + Fixed::DELTA).min(Fixed::ONE)
    }

    /// How many workers and soldiers a player has.
    fn headcount(&self, seat: PlayerId) -> (u32, u32) {
        let (mut workers, mut soldiers) = (0, 0);
        for (kind, count) in self.census(seat) {
            let forms = std::iter::once(&kind.forms.plain).chain(&kind.forms.jobs);
            let works =
                |it: &Kind| !it.gathers.is_empty() || it.build.is_some() || it.trade.is_some();
            match forms.filter_map(|&form| self.kind(seat, form)).any(works) {
                _ if kind.population.as_ref().is_none_or(|it| it.places == 0) => {}
                true => workers += count,
                false => soldiers += count,
            }
        }
        (workers, soldiers)
    }
}

impl<'a> Step<'a> {
    /// Credits `taker` with an entity that it has killed, or if not `killed`, won over.
    pub(crate) fn tally_loss(&mut self, entity: &Entity<'a>, taker: PlayerId, killed: bool) {
        // A forged save may have a blow from a seat that is not there.
        if [PlayerId::NATURE, taker].contains(&entity.owner) || self.player(taker).is_none() {
            return;
        }
        let value = self.value(entity.owner, entity.kind);
        let building = u32::from(entity.kind.footprint.is_some());
        let tally = &mut self.globals.players[taker.index()].tally;
        *tally.destroyed.entry(entity.kind.forms.entity.thawed()).or_default() += value;
        if killed {
            (tally.kills, tally.razed) = (tally.kills + 1, tally.razed + building);
            let tally = &mut self.globals.players[entity.owner.index()].tally;
            (tally.losses, tally.ruins) = (tally.losses + 1, tally.ruins + building);
        } else {
            tally.converted += 1;
        }
    }

    /// Keeps the records, and adds to the timelines if that is due, or the match is at its `end`.
    pub(crate) fn take_samples(&mut self, end: bool) {
        let (clock, step) = (self.globals.clock, u64::from(self.rules.game.sampling) * 1000);
        let due = end || clock >= self.globals.next_sample && self.globals.winners.is_none();
        for seat in self.seats() {
            let (workers, soldiers) = self.headcount(seat);
            let score = due.then(|| self.score(seat));
            let tally = &mut self.globals.players[seat.index()].tally;
            tally.most_workers = tally.most_workers.max(workers);
            tally.most_soldiers = tally.most_soldiers.max(soldiers);
            let gathered = tally.gathered;
            let sample = score.map(|score| Sample { clock, workers, soldiers, score, gathered });
            tally.timeline.extend(sample);
        }
        if !due {
            return;
        }
        let globals = &mut *self.globals;
        if globals.players.iter().any(|player| player.tally.timeline.len() > MOST_SAMPLES) {
            globals.thinnings += 1;
            for Tally { timeline, .. } in globals.players.iter_mut().map(|it| &mut it.tally) {
                *timeline = timeline.iter().step_by(2).copied().collect();
            }
        }
        let step = step << globals.thinnings.min(16);
        globals.next_sample = (clock / step + 1) * step;
    }

    /// Notes the time of any age that a player has just reached.
    pub(crate) fn note_ages(&mut self, seat: PlayerId) {
        let (progress, clock) = (&self.progress[seat.index()], self.globals.clock);
        for &age in self.rules.game.ages.iter().filter(|&&age| progress.has(age)) {
            self.globals.players[seat.index()].tally.ages.entry(age).or_insert(clock);
        }
    }
}

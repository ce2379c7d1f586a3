//! Who beats whom, found by a duel between armies of the same price.

use std::collections::BTreeMap;
use std::sync::Arc;

use bartizan_rules::{KindId, Rules};
use bartizan_runtime::{Army, Duel};
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::cli::shared::armies::{even_armies, is_on_land};

/// The duels grow with the square of this.
pub(super) const MOST_FIGHTERS: usize = 128;

pub(super) struct Counters {
    /// Each fighter, with the size of its army.
    pub(super) armies: Vec<(KindId, u32)>,
    /// How many fighters are left out.
    pub(super) beyond: usize,
    margins: BTreeMap<[KindId; 2], f64>,
}

impl Counters {
    pub(super) fn fight(rules: &Arc<Rules>) -> Self {
        let mut armies = even_armies(rules);
        let beyond = armies.len().saturating_sub(MOST_FIGHTERS);
        armies.truncate(MOST_FIGHTERS);
        let pairs =
            (1..).zip(&armies).flat_map(|(next, &a)| armies[next..].iter().map(move |&b| [a, b]));
        // Ships and soldiers could meet in the shallows, but that tells nothing of either.
        let by_land = |(id, _)| rules.roster().kind(id).map(|kind| is_on_land(rules, kind));
        let pairs: Vec<_> = pairs.filter(|&[a, b]| by_land(a) == by_land(b)).collect();
        let bar = ProgressBar::new(pairs.len() as u64);
        let margins = pairs.par_iter().with_max_len(1).filter_map(|pair| {
            bar.inc(1);
            let sides = pair.map(|troop| {
                let mut army = Army::default();
                army.troops.push(troop);
                army
            });
            // Two that share no ground never meet.
            let fight = Duel::new(rules.clone(), sides, None).ok()?.fight(1).ok()?;
            let [own, other] =
                [0, 1].map(|it| fight.lost[it] as f64 / fight.price[it].max(1) as f64);
            Some((pair.map(|(kind, _)| kind), other - own))
        });
        let margins = margins.collect();
        bar.finish_and_clear();
        Self { armies, beyond, margins }
    }

    /// The share of its price that `other` loses, less the share that `one` does.
    pub(super) fn margin(&self, one: KindId, other: KindId) -> Option<f64> {
        let reverse = || self.margins.get(&[other, one]).map(|margin| 0.0 - margin);
        self.margins.get(&[one, other]).copied().or_else(reverse)
    }

    /// Those that a fighter has met, with its margins, the best first.
    pub(super) fn record(&self, one: KindId) -> Vec<(KindId, f64)> {
        let met = self.armies.iter().filter_map(|&(it, _)| Some((it, self.margin(one, it)?)));
        let mut record: Vec<_> = met.collect();
        record.sort_by(|a, b| b.1.total_cmp(&a.1));
        record
    }
}

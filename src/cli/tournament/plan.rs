//! What a tournament is: all that decides its games, and which of them a shard plays.

use std::collections::BTreeSet;
use std::str::FromStr;

use anyhow::{Result, ensure};
use bartizan_rules::Rules;
use serde::{Deserialize, Serialize};

use super::arena::MatchArgs;

const MOST_ENTRANTS: usize = 1000;
const MOST_GAMES: u64 = 10_000_000;
/// The version of the journal's format.
pub(super) const FORMAT: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Plan {
    pub(super) format: u32,
    /// Another release may simulate differently.
    pub(super) engine: String,
    pub(super) game: String,
    /// The name of each pack that bears on play, and its digest.
    pub(super) packs: Vec<(String, String)>,
    pub(super) entrants: Vec<String>,
    /// `None` for duels.
    pub(super) settings: Option<MatchArgs>,
    pub(super) seed: u64,
    /// No game depends on this, so it can be raised later.
    pub(super) runs: u32,
}

/// One game: which of its pair's it is, and the two entrants by seat.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Fixture {
    pub(super) run: u32,
    pub(super) seats: [usize; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Shard {
    /// From 1.
    pub(super) number: usize,
    pub(super) of: usize,
}

impl Shard {
    pub(super) const WHOLE: Self = Self { number: 1, of: 1 };
}

impl FromStr for Shard {
    type Err = &'static str;

    /// Job arrays count from 0 or from 1, so 0 is another name for the last.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let figures = text.split_once('/').map(|(a, b)| (a.trim().parse(), b.trim().parse()));
        match figures {
            Some((Ok(number), Ok(of @ 1..))) if number <= of => {
                Ok(Self { number: if number == 0 { of } else { number }, of })
            }
            _ => Err("write it as I/N, such as 2/8, with I no more than N"),
        }
    }
}

impl Plan {
    pub(super) fn new(
        rules: &Rules,
        entrants: Vec<String>,
        settings: Option<MatchArgs>,
        seed: u64,
        runs: u32,
    ) -> Result<Self> {
        let packs = rules.packs().iter().zip(rules.digests());
        let packs = packs.filter_map(|(pack, it)| Some((pack.name().into(), (*it)?.to_string())));
        let (engine, game) = (env!("CARGO_PKG_VERSION").to_owned(), rules.game.name.clone());
        let packs = packs.collect();
        let plan = Self { format: FORMAT, engine, game, packs, entrants, settings, seed, runs };
        plan.check()?;
        let mut names = BTreeSet::new();
        let twice = plan.entrants.iter().find(|&name| !names.insert(name));
        ensure!(twice.is_none(), "`{}` is entered twice", twice.map_or("", String::as_str));
        Ok(plan)
    }

    pub(super) fn check(&self) -> Result<()> {
        let count = self.entrants.len();
        ensure!(
            (2..=MOST_ENTRANTS).contains(&count),
            "a tournament has from 2 to {MOST_ENTRANTS} entrants, not {count}"
        );
        ensure!(
            self.size() <= MOST_GAMES,
            "that is {} games; the most is {MOST_GAMES}",
            self.size()
        );
        Ok(())
    }

    /// How many games it has.
    pub(super) fn size(&self) -> u64 {
        let count = self.entrants.len() as u64;
        count * (count - 1) / 2 * u64::from(self.runs)
    }

    /// What makes `other` another tournament, if anything does.
    pub(super) fn clash(&self, other: &Self) -> Option<&'static str> {
        let differences = [
            (self.engine != other.engine, "another release of Bartizan"),
            (self.packs != other.packs, "other rules"),
            (self.settings != other.settings, "other settings"),
            (self.entrants != other.entrants, "other entrants"),
            (self.seed != other.seed, "another seed"),
        ];
        differences.into_iter().find(|(differs, _)| *differs).map(|(_, what)| what)
    }

    pub(super) fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let count = self.entrants.len();
        (0..count).flat_map(move |one| (one + 1..count).map(move |other| [one, other]))
    }

    /// A shard's games, a run at a time, so that part of a tournament is a smaller one. The two of
    /// a pair change seats with each run.
    pub(super) fn fixtures(&self, shard: Shard) -> impl Iterator<Item = Fixture> {
        let all = (0..self.runs).flat_map(move |run| {
            let seated = move |[a, b]: [usize; 2]| if run % 2 == 0 { [a, b] } else { [b, a] };
            self.pairs().map(move |pair| Fixture { run, seats: seated(pair) })
        });
        all.skip(shard.number - 1).step_by(shard.of)
    }

    pub(super) fn has(&self, Fixture { run, seats: [a, b] }: Fixture) -> bool {
        run < self.runs && a.max(b) < self.entrants.len() && a != b && (a < b) == (run % 2 == 0)
    }

    /// A map is played from both sides, so that a lucky start favours neither.
    pub(super) fn seed_of(&self, fixture: Fixture) -> u64 {
        let step = if self.settings.is_some() { fixture.run / 2 } else { fixture.run };
        self.seed.wrapping_add(step.into())
    }
}

//! The games that have been played, and what they add up to.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::plan::{Fixture, Plan};
use crate::cli::interval;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Game {
    pub(super) fixture: Fixture,
    /// The seat, from 0.
    pub(super) winner: Option<usize>,
    pub(super) millis: u64,
    /// By seat: the score of a match, or the price of what was killed in a duel.
    pub(super) points: [u64; 2],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    pub(super) wins: usize,
    pub(super) draws: usize,
    pub(super) losses: usize,
}

impl Record {
    pub(super) fn games(self) -> usize {
        self.wins + self.draws + self.losses
    }

    /// The share of its games that were won.
    pub(super) fn rate(self) -> f64 {
        self.wins as f64 / self.games().max(1) as f64
    }

    pub(super) fn interval(self) -> [f64; 2] {
        interval(self.wins, self.games())
    }

    fn add(&mut self, game: &Game, seat: usize) {
        match game.winner {
            None => self.draws += 1,
            Some(winner) if winner == seat => self.wins += 1,
            Some(_) => self.losses += 1,
        }
    }
}

pub(super) struct Results {
    pub(super) plan: Plan,
    pub(super) games: BTreeMap<Fixture, Game>,
}

impl Results {
    pub(super) fn new(plan: Plan) -> Self {
        Self { plan, games: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, game: Game) -> Result<()> {
        let is_sound = self.plan.has(game.fixture) && game.winner.is_none_or(|seat| seat < 2);
        ensure!(is_sound, "this game is no part of the tournament");
        let earlier = self.games.insert(game.fixture, game);
        ensure!(earlier.is_none_or(|it| it == game), "this game is there twice, with two results");
        Ok(())
    }

    /// Leaves out the games beyond so many for each pair.
    pub(super) fn limit_to(&mut self, runs: u32) {
        self.plan.runs = runs;
        self.games.retain(|fixture, _| fixture.run < runs);
    }

    /// How many of the plan's games have not been played.
    pub(super) fn missing(&self) -> usize {
        self.plan.size() as usize - self.games.len()
    }

    /// Adds up each game for each of its seats, under the key that `key` makes of the entrant in
    /// that seat and the other.
    fn records<K: Ord>(&self, key: impl Fn(usize, usize) -> K) -> BTreeMap<K, Record> {
        let mut records = BTreeMap::<K, Record>::new();
        for (Fixture { seats, .. }, game) in &self.games {
            for seat in 0..2 {
                records.entry(key(seats[seat], seats[1 - seat])).or_default().add(game, seat);
            }
        }
        records
    }

    /// Each entrant's record against each other that it has met.
    pub(super) fn by_pair(&self) -> BTreeMap<[usize; 2], Record> {
        self.records(|one, other| [one, other])
    }

    /// Each entrant with its whole record, the best first.
    pub(super) fn standings(&self) -> Vec<(usize, Record)> {
        let records = self.records(|one, _| one);
        let all = (0..self.plan.entrants.len()).map(|it| (it, records.get(&it).copied()));
        let mut standings: Vec<_> =
            all.map(|(it, record)| (it, record.unwrap_or_default())).collect();
        standings.sort_by(|a, b| b.1.rate().total_cmp(&a.1.rate()));
        standings
    }

    /// The record of whoever sat first, in the games that somebody won.
    pub(super) fn first_seat(&self) -> Record {
        let mut record = Record::default();
        self.games.values().filter(|it| it.winner.is_some()).for_each(|it| record.add(it, 0));
        record
    }
}

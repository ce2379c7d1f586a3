//! Lays out a map from a recipe in the rules. The same seed gives the same map everywhere.
//!
//! Each layout is checked for fairness, and one that fails is thrown away for another.

mod canvas;
mod chart;
mod courses;
mod enclosure;
mod error;
mod fairness;
mod noise;
mod patches;
mod recipe;
mod siting;
mod starts;

use bartizan_rules::api::{Charted, Map};
use bartizan_rules::{MapId, Rules};
use bartizan_sim::{Ground, MAP_SIDES, MAX_PLAYERS, Placement, Random, SetupError, Tile};

pub use crate::chart::store;
pub use crate::error::{Flaw, MapError};
use crate::recipe::Recipe;
use crate::starts::Starts;

/// How many layouts are tried for a fair one: this many tiles' worth, within these bounds.
const TILES_TRIED: u32 = 2_000_000;
const FEWEST_ATTEMPTS: u32 = 8;
const MOST_ATTEMPTS: u32 = 40;
/// How many are tried at each side, in looking for one that is large enough.
const PROBES: u32 = 3;

/// A map, ready to be played on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layout {
    /// The tiles.
    pub ground: Ground,
    /// What stands on them.
    pub entities: Vec<Placement>,
    /// Where each seat starts, from seat 1.
    pub starts: Vec<Tile>,
}

/// Lays out `map`, or the game's usual one, for seats that are on these `teams`. Without a `side`,
/// the recipe decides.
pub fn generate(
    rules: &Rules,
    map: Option<MapId>,
    side: Option<u32>,
    teams: &[Option<u32>],
    seed: u64,
) -> Result<Layout, MapError> {
    if !(1..=MAX_PLAYERS).contains(&teams.len()) {
        return Err(SetupError::Seats(teams.len()).into());
    }
    let map = map.or(rules.game.map).or(rules.maps.first());
    let map = map.and_then(|map| rules.maps.get(map)).ok_or(MapError::NoMap)?;
    if let Some(fault) = map.faults(rules.roster()).into_iter().next() {
        return Err(fault.into());
    }
    let chart = map.chart().map(|chart| chart.read()).transpose()?;
    let usual = starts::usual_side(map, teams.len());
    let side = match &chart {
        Some(chart) => stored_side(map, chart, side, teams.len())?,
        None => side.unwrap_or(usual),
    };
    if !MAP_SIDES.contains(&side) {
        return Err(SetupError::MapSide(side).into());
    }
    let recipe = Recipe::new(rules, map, chart)?;
    let attempts = (TILES_TRIED / (side * side)).clamp(FEWEST_ATTEMPTS, MOST_ATTEMPTS);
    let flaw = match first_fair(&recipe, side, teams, seed, attempts) {
        Ok(layout) => return Ok(layout),
        Err(flaw) => flaw,
    };
    let most = if recipe.chart.is_some() || flaw.is_final() { 0 } else { 2 * usual };
    let grown = |side: &u32| Some((side + side / 8 + 1).next_multiple_of(8));
    let larger = std::iter::successors(Some(side), grown).skip(1);
    let mut larger = larger.take_while(|&side| side <= most.min(*MAP_SIDES.end()));
    let (map, players) = (map.name.clone(), teams.len());
    Err(match larger.find(|&side| first_fair(&recipe, side, teams, seed, PROBES).is_ok()) {
        Some(enough) => MapError::TooSmall { side, players, enough, flaw },
        None => MapError::Unfair { map, side, players, flaw },
    })
}

/// The one side of a stored map, if that suits the match.
fn stored_side(
    map: &Map,
    chart: &Charted,
    wanted: Option<u32>,
    players: usize,
) -> Result<u32, MapError> {
    let (map, side, starts) = (map.name.clone(), chart.side, chart.starts.len());
    match wanted.filter(|&wanted| wanted != side) {
        Some(wanted) => Err(MapError::OneSize { map, side, wanted }),
        None if players > starts => Err(MapError::FewStarts { map, starts, players }),
        None => Ok(side),
    }
}

/// The first of some layouts that is fair; or else what was wrong with the last.
fn first_fair(
    recipe: &Recipe<'_>,
    side: u32,
    teams: &[Option<u32>],
    seed: u64,
    attempts: u32,
) -> Result<Layout, Flaw> {
    let (mut random, mut tried) = (Random::new(seed, "map"), 0);
    loop {
        let starts = match &recipe.chart {
            Some(chart) => Starts::charted(chart, teams),
            None => Starts::on_ring(recipe.map, side, teams, &mut random),
        };
        tried += 1;
        match recipe.lay_out(side, starts, &mut random) {
            Err(flaw) if tried < attempts && !flaw.is_final() => {}
            outcome => return outcome,
        }
    }
}

//! Whole matches with a great many entities: battles, a busy town and an idle forest.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use bartizan_rules::{KindId, Rules};
use bartizan_sim::{Action, Command, EntityId, Placement, PlayerId, Random, Sim, Tile, Vec2};

use super::{Bench, Figures, field, peak_mib, resident_mib};

/// What plays each part: in a converted game, and else in the built-in one.
const SWORD: [&str; 2] = ["unit:567", "Swordsman"];
const BOW: [&str; 2] = ["unit:492", "Archer"];
const RIDER: [&str; 2] = ["unit:569", "Outrider"];
const WORKER: [&str; 2] = ["unit:83", "Villager"];
const TOWN: [&str; 2] = ["unit:109", "Hall"];
const TREE: [&str; 2] = ["unit:349", "Oak"];
const MINE: [&str; 2] = ["unit:66", "GoldSeam"];

/// A match being set up, with the orders that it begins with.
struct Stage {
    sim: Sim,
    orders: Vec<(PlayerId, Command)>,
}

fn point(x: i32, y: i32) -> Vec2 {
    Tile { x, y }.corner()
}

impl Stage {
    fn new(rules: &Arc<Rules>, side: u32, players: usize) -> Result<Self> {
        Ok(Self { sim: field(rules, side, players)?, orders: Vec::new() })
    }

    fn kind(&self, [converted, built_in]: [&str; 2]) -> Result<KindId> {
        Ok(self.sim.rules().find(converted).or_else(|_| self.sim.rules().find(built_in))?)
    }

    /// Fills free ground outward from `at`, as a rule test's `count` does.
    fn crowd(
        &mut self,
        part: [&str; 2],
        owner: PlayerId,
        count: usize,
        at: Vec2,
    ) -> Result<Vec<EntityId>> {
        let (kind, view) = (self.kind(part)?, self.sim.view());
        let spots =
            view.free_spots(owner, view.kind(owner, kind).context("there is no such seat")?, at);
        let spots: Vec<_> = spots.take(count).collect();
        ensure!(spots.len() == count, "the map has no room for {count}");
        drop(view);
        Ok(spots
            .into_iter()
            .filter_map(|at| self.sim.place(Placement { kind, owner, at }))
            .collect())
    }

    fn plant(&mut self, kind: KindId, tile: Tile) -> Option<EntityId> {
        self.sim.place(Placement { kind, owner: PlayerId::NATURE, at: tile.middle() })
    }

    /// Plays for a time. The orders count in the first tick.
    fn play(&mut self, seconds: u64) -> Result<Timings> {
        let (mut timings, mut events) = (Timings::default(), Vec::new());
        let end = self.sim.view().clock() + 1000 * seconds;
        while self.sim.view().clock() < end {
            let began = Instant::now();
            let mut last = began;
            let mut lap = |system| {
                let now = Instant::now();
                *timings.systems.entry(system).or_default() += (now - last).as_secs_f64() * 1000.0;
                last = now;
            };
            for (seat, command) in self.orders.drain(..) {
                self.sim.command(seat, &command)?;
            }
            lap("commands");
            self.sim.tick_in_laps(&mut events, lap);
            timings.ticks.push(began.elapsed().as_secs_f64() * 1000.0);
            events.clear();
        }
        Ok(timings)
    }

    fn kills(&self) -> f64 {
        let view = self.sim.view();
        view.seats().filter_map(|seat| view.player(seat)).map(|it| f64::from(it.tally.kills)).sum()
    }
}

/// In milliseconds.
#[derive(Default)]
struct Timings {
    ticks: Vec<f64>,
    systems: BTreeMap<&'static str, f64>,
}

impl Timings {
    fn mean(&self) -> f64 {
        self.ticks.iter().sum::<f64>() / self.ticks.len() as f64
    }

    fn figures(mut self, seconds: u64) -> Figures {
        self.ticks.sort_by(f64::total_cmp);
        let count = self.ticks.len();
        let mut figures = vec![
            ("mean_tick_ms".into(), self.mean()),
            ("p99_tick_ms".into(), self.ticks[count * 99 / 100]),
            ("worst_tick_ms".into(), self.ticks[count - 1]),
            ("ms_per_game_second".into(), self.mean() * count as f64 / seconds as f64),
        ];
        figures.extend(peak_mib().map(|it| ("peak_mib".into(), it)));
        let systems = self
            .systems
            .iter()
            .map(|(name, total)| (format!("{name}_ms").into(), total / count as f64));
        figures.extend(systems);
        figures
    }
}

/// Two armies, each a crowd of swords with one of bows behind it, by the x of their middles.
fn two_armies(
    rules: &Arc<Rules>,
    side: i32,
    counts: [usize; 2],
    [swords, bows]: [i32; 2],
) -> Result<Stage> {
    let mut stage = Stage::new(rules, side as u32, 2)?;
    for (seat, way) in [(PlayerId(1), -1), (PlayerId(2), 1)] {
        let place = |out: i32| point(side / 2 + way * out, side / 2);
        let mut army = stage.crowd(SWORD, seat, counts[0], place(swords))?;
        army.extend(stage.crowd(BOW, seat, counts[1], place(bows))?);
        stage.orders.push((seat, Command::new(army, Action::Advance(place(-bows)))));
    }
    Ok(stage)
}

/// The battle of 20,000, with all its lengths scaled to suit `soldiers`.
fn scaled(rules: &Arc<Rules>, soldiers: usize) -> Result<Stage> {
    let length = |of_20000: f64| (of_20000 * (soldiers as f64 / 20_000.0).sqrt()).round() as i32;
    let counts = [soldiers * 2 / 5, soldiers / 10];
    two_armies(rules, 2 * length(128.0), counts, [length(29.0), length(72.0)])
}

fn fight(mut stage: Stage) -> Result<Figures> {
    let mut figures = stage.play(60)?.figures(60);
    figures.push(("kills".into(), stage.kills()));
    Ok(figures)
}

pub(super) fn small_battle(bench: &Bench) -> Result<Figures> {
    fight(two_armies(&bench.rules()?, 120, [512, 120], [9, 21])?)
}

pub(super) fn battle(bench: &Bench, soldiers: usize) -> Result<Figures> {
    fight(scaled(&bench.rules()?, soldiers)?)
}

pub(super) fn scaling(bench: &Bench) -> Result<Figures> {
    let rules = bench.rules()?;
    let (mut stages, mut means) = ([scaled(&rules, 2000)?, scaled(&rules, 20_000)?], [0.0; 2]);
    // They take turns, so that a machine whose pace drifts is the same to both.
    for _ in 0..30 {
        for (stage, mean) in stages.iter_mut().zip(&mut means) {
            *mean += stage.play(2)?.mean() / 30.0;
        }
    }
    let [few, many] = means;
    Ok(vec![
        ("mean_tick_2000_ms".into(), few),
        ("mean_tick_20000_ms".into(), many),
        ("ratio".into(), many / few),
    ])
}

/// Four armies of 5,000 cross the middle of a map that is strewn with copses.
pub(super) fn four_armies(bench: &Bench) -> Result<Figures> {
    let (mut stage, mut random) = (Stage::new(&bench.rules()?, 256, 4)?, Random::new(1, "copses"));
    let tree = stage.kind(TREE)?;
    for _ in 0..300 {
        let corner = Tile { x: random.below(252) as i32, y: random.below(252) as i32 };
        (0..9).for_each(|index| _ = stage.plant(tree, corner.offset(index % 3, index / 3)));
    }
    for (seat, (x, y)) in (1..).map(PlayerId).zip([(1, 0), (0, 1), (-1, 0), (0, -1)]) {
        let place = |out: i32| point(128 + x * out, 128 + y * out);
        let mut army = stage.crowd(RIDER, seat, 1000, place(22))?;
        army.extend(stage.crowd(SWORD, seat, 3000, place(49))?);
        army.extend(stage.crowd(BOW, seat, 1000, place(75))?);
        stage.orders.push((seat, Command::new(army, Action::Advance(place(-75)))));
    }
    fight(stage)
}

/// A hundred towns of twenty workers, who fell a wood on one side and mine on the other.
pub(super) fn gatherers(bench: &Bench) -> Result<Figures> {
    let mut stage = Stage::new(&bench.rules()?, 240, 1)?;
    let (seat, kinds) = (PlayerId(1), [stage.kind(TREE)?, stage.kind(MINE)?]);
    for middle in (0..100).map(|town| Tile { x: 12 + 24 * (town % 10), y: 12 + 24 * (town / 10) }) {
        stage.crowd(TOWN, seat, 1, middle.corner())?;
        let trees = (0..70).map(|index| (kinds[0], middle.offset(6 + index / 14, index % 14 - 7)));
        let mines = (0..8).map(|index| (kinds[1], middle.offset(-7, 2 * index - 8)));
        let sources: Vec<_> =
            trees.chain(mines).filter_map(|(kind, tile)| stage.plant(kind, tile)).collect();
        let workers = stage.crowd(WORKER, seat, 20, middle.offset(0, 5).corner())?;
        for (worker, &source) in workers.into_iter().zip(sources[..12].iter().chain(&sources[70..]))
        {
            stage.orders.push((seat, Command::new([worker], Action::Gather(source))));
        }
    }
    let mut timings = stage.play(60)?;
    let early = resident_mib();
    let later = stage.play(540)?;
    timings.ticks.extend(later.ticks);
    later
        .systems
        .into_iter()
        .for_each(|(name, total)| *timings.systems.entry(name).or_default() += total);
    let (mut figures, view) = (timings.figures(600), stage.sim.view());
    figures
        .extend(resident_mib().zip(early).map(|(late, early)| ("growth_mib".into(), late - early)));
    let idle = view.entities().filter(|it| it.kind.movement.is_some() && view.is_idle(it)).count();
    let gathered = view.player(seat).map_or(0.0, |player| player.tally.gathered.to_num());
    figures.extend([("gathered".into(), gathered), ("idle".into(), idle as f64)]);
    Ok(figures)
}

/// 15,000 trees, and two towns whose people stand about.
pub(super) fn forest(bench: &Bench) -> Result<Figures> {
    let mut stage = Stage::new(&bench.rules()?, 240, 2)?;
    let tree = stage.kind(TREE)?;
    for index in 0..15_000 {
        stage.plant(tree, Tile { x: 45 + index % 150, y: 20 + 2 * (index / 150) });
    }
    for (seat, x) in [(PlayerId(1), 20), (PlayerId(2), 220)] {
        stage.crowd(TOWN, seat, 1, point(x, 120))?;
        stage.crowd(WORKER, seat, 10, point(x, 126))?;
        stage.crowd(SWORD, seat, 10, point(x, 112))?;
    }
    Ok(stage.play(600)?.figures(600))
}

/// Two armies of 3,800 that have closed in the middle of a map, with woods beyond the view.
#[cfg(feature = "gui")]
pub(super) fn melee(rules: &Arc<Rules>, side: i32, trees: i32) -> Result<Sim> {
    let mut stage = two_armies(rules, side, [3100, 700], [12, 30])?;
    let tree = stage.kind(TREE)?;
    (0..trees).for_each(|index| _ = stage.plant(tree, Tile { x: index % side, y: index / side }));
    stage.play(8)?;
    Ok(stage.sim)
}

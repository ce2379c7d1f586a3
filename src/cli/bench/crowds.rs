//! The slowest tick when a great crowd is given a hard order, in the built-in game.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use bartizan_rules::Rules;
use bartizan_sim::{Action, Command, EntityId, Fixed, Ground, Placement, PlayerId, Random};
use bartizan_sim::{Sim, Tile, TileRect, Vec2};

use super::{Figures, begin};
use crate::cli::shared::packs::Packs;

const SOLDIERS: usize = 5000;
const OWNER: PlayerId = PlayerId(1);
/// How long each order is played for, in game seconds.
const SECONDS: u64 = 120;

/// How the soldiers stand, and how they are ordered.
#[derive(Clone, Copy)]
enum Muster {
    /// In one crowd, with one order.
    Together,
    /// All over the map, with one order.
    Scattered,
    /// All over the map, each with an order of its own to a point of its own.
    Singly,
}

/// A maze with one way between any two points, `lane` tiles wide between walls of water.
pub(super) fn maze(side: u32, lane: i32) -> Result<Figures> {
    let rules = Packs::new(vec!["marches".into()]).rules()?;
    let (mut ground, land) = (Ground::new(side, rules.find("Water")?)?, rules.ground());
    let (pitch, mut random) = (lane + 1, Random::new(1, "maze"));
    let rooms = side as i32 / pitch;
    let tiles = |room: Tile| {
        let first = Tile { x: room.x * pitch, y: room.y * pitch };
        TileRect { first, last: first.offset(lane - 1, lane - 1) }
    };
    let (mut dug, mut trail) = (vec![false; (rooms * rooms) as usize], vec![Tile { x: 0, y: 0 }]);
    while let Some(&room) = trail.last() {
        dug[(room.y * rooms + room.x) as usize] = true;
        let fresh = |next: &Tile| next.index(rooms).is_some_and(|index| !dug[index]);
        let ways: Vec<_> = room.sides().into_iter().filter(fresh).collect();
        match ways.get(random.below(ways.len() as u32) as usize) {
            Some(&next) => {
                tiles(room)
                    .joined(tiles(next))
                    .tiles()
                    .for_each(|tile| ground.shape(tile, land, None));
                trail.push(next);
            }
            None => drop(trail.pop()),
        }
    }
    let goal = tiles(Tile { x: rooms - 1, y: rooms - 1 }).shape().middle();
    measure(&rules, &ground, Tile { x: 0, y: 0 }.middle(), goal)
}

/// A lake 800 tiles across with an island in its middle, on a map of 1024.
pub(super) fn island() -> Result<Figures> {
    let rules = Packs::new(vec!["marches".into()]).rules()?;
    let mut ground = Ground::new(1024, rules.ground().context("the game has no terrain")?)?;
    let (middle, water) = (Tile { x: 512, y: 512 }.middle(), rules.find("Water")?);
    for tile in ground.tiles() {
        if (20..400).contains(&(tile.middle() - middle).length().to_num::<i32>()) {
            ground.shape(tile, Some(water), None);
        }
    }
    measure(&rules, &ground, Tile { x: 180, y: 180 }.middle(), middle)
}

/// Plays the order once for each way of mustering. The order's own time counts in its tick.
fn measure(rules: &Arc<Rules>, ground: &Ground, start: Vec2, goal: Vec2) -> Result<Figures> {
    let (mut ticks, mut figures) = (Vec::new(), Figures::new());
    for muster in [Muster::Together, Muster::Scattered, Muster::Singly] {
        let (mut sim, soldiers) = set_up(rules, ground, muster, start)?;
        let places = |sim: &Sim| -> Vec<Vec2> {
            let view = sim.view();
            soldiers.iter().filter_map(|&id| Some(view.get(id)?.at)).collect()
        };
        let (before, mut random) = (places(&sim), Random::new(1, "goals"));
        let commands: Vec<_> = match muster {
            Muster::Singly => (soldiers.iter())
                .map(|&id| {
                    Command::new([id], Action::Move(goal - random.direction() * Fixed::from_num(8)))
                })
                .collect(),
            _ => vec![Command::new(soldiers.clone(), Action::Move(goal))],
        };
        let (mut commands, mut events, mut waited) = (commands.into_iter(), Vec::new(), None);
        while sim.view().clock() < 1000 * SECONDS {
            let began = Instant::now();
            commands.try_for_each(|command| sim.command(OWNER, &command).map(drop))?;

            sim.tick(&mut events);
            ticks.push(began.elapsed().as_secs_f64() * 1000.0);
            let moved = || before.iter().zip(places(&sim)).filter(|(a, b)| *a != b).count();
            waited = waited.or_else(|| (2 * moved() >= SOLDIERS).then(|| sim.view().clock()));
        }
        let key = match muster {
            Muster::Together => "together_wait",
            Muster::Scattered => "scattered_wait",
            Muster::Singly => "singly_wait",
        };
        figures.extend(waited.map(|millis| (key.into(), millis as f64 / 1000.0)));
    }
    let (worst, total) = (ticks.iter().copied().fold(0.0, f64::max), ticks.iter().sum::<f64>());
    figures.splice(
        ..0,
        [("worst_tick_ms".into(), worst), ("mean_tick_ms".into(), total / ticks.len() as f64)],
    );
    Ok(figures)
}

fn set_up(
    rules: &Arc<Rules>,
    ground: &Ground,
    muster: Muster,
    start: Vec2,
) -> Result<(Sim, Vec<EntityId>)> {
    let (mut sim, kind) = (begin(rules, ground.clone(), 1)?, rules.find("Swordsman")?);
    let (view, mut random) = (sim.view(), Random::new(1, "places"));
    let soldier = view.kind(OWNER, kind).context("the game has no swordsman")?;
    let spots: Vec<Vec2> = match muster {
        Muster::Together => view.free_spots(OWNER, soldier, start).take(SOLDIERS).collect(),
        _ => {
            let side = i64::from(ground.side());
            let anywhere = std::iter::repeat_with(|| {
                Vec2::new(random.fraction() * side, random.fraction() * side)
            });
            anywhere.filter(|&at| view.is_open(OWNER, soldier, at)).take(SOLDIERS).collect()
        }
    };
    drop(view);
    let soldiers =
        spots.into_iter().filter_map(|at| sim.place(Placement { kind, owner: OWNER, at }));
    let soldiers = soldiers.collect();
    Ok((sim, soldiers))
}

//! Two players build, mend, delete and lose things at random, on one small yard.

use std::collections::BTreeMap;

use bartizan_sim::{Action, Attitude, Command, EntityId, Fixed, Ground, PlayerId, Product, Sim};
use bartizan_sim::{Tile, Vec2, View};
use fastrand::Rng;

use crate::yard::{self, begin, place, seeds};

const SIDE: i32 = 18;
const SEATS: [PlayerId; 2] = [PlayerId(1), PlayerId(2)];
const KINDS: [&str; 8] =
    ["House", "Farm", "Hall", "Mill", "Pylon", "Wall", "Gateway", "WalkingHouse"];

fn any_point(random: &mut Rng) -> Vec2 {
    let mut axis = || Fixed::from_num(random.f32() * SIDE as f32);
    Vec2::new(axis(), axis())
}

/// What the books need to know of one building.
#[derive(Clone, Copy)]
struct Entry {
    price: f64,
    progress: f64,
    /// The share of its hit points that it has.
    health: f64,
}

/// The wood that both players have, and each building.
struct Books {
    wood: f64,
    entries: BTreeMap<EntityId, Entry>,
}

impl Books {
    fn of(sim: &Sim) -> Self {
        let (view, wood) = (sim.view(), sim.rules().find("Wood").unwrap());
        let entries = view.entities().filter(|it| it.alive).filter_map(|it| {
            let price =
                *view.terms(it.owner, Product::Kind(it.kind.forms.plain))?.cost.get(&wood)?;
            let progress = view.site(&it).map_or(1.0, |site| site.progress.to_num());
            let health = view.hit_points(&it)?.to_num::<f64>() / 900.0;
            Some((it.id, Entry { price: price.into(), progress, health }))
        });
        let wood = SEATS.iter().map(|&seat| view.player(seat).unwrap().stock(wood).to_num::<f64>());
        Self { wood: wood.sum(), entries: entries.collect() }
    }

    /// The stockpiles, with what has been paid and is not built yet.
    fn assets(&self) -> f64 {
        self.wood + self.entries.values().map(|it| it.price * (1.0 - it.progress)).sum::<f64>()
    }

    /// What has gone into building and mending since `before`.
    fn used_since(&self, before: &Self) -> f64 {
        let pairs =
            self.entries.iter().filter_map(|(id, now)| Some((before.entries.get(id)?, now)));
        let used = pairs.map(|(was, now)| match was.progress < 1.0 {
            true => was.price * (now.progress - was.progress),
            false => was.price / 2.0 * (now.health - was.health),
        });
        used.sum()
    }
}

fn any_command(view: &View<'_>, seat: PlayerId, random: &mut Rng) -> Command {
    let (own, all): (Vec<_>, Vec<_>) =
        (view.entities().filter(|it| it.owner == seat).collect(), view.entities().collect());
    let (workers, buildings): (Vec<_>, Vec<_>) =
        own.into_iter().partition(|it| it.area().is_none());
    let crew: Vec<_> = workers.iter().filter(|_| random.u8(..3) == 0).map(|it| it.id).collect();
    let building = random.choice(&buildings).map(|it| it.id);
    let (at, target) = (any_point(random), random.choice(&all).unwrap());
    let kind = view.rules().find(random.choice(KINDS).unwrap()).unwrap();
    let to = at + (any_point(random) - at) * Fixed::from_num(0.4);
    let other = SEATS[usize::from(seat == SEATS[0])];
    let (by, action) = match random.u8(..20) {
        0..5 => (crew, Action::Build { kind, at }),
        5 => (crew, Action::Build { kind: view.rules().find("Gateway").unwrap(), at: target.at }),
        6..8 => (crew, Action::Wall { kind: view.rules().find("Wall").unwrap(), from: at, to }),
        8..12 => (crew, Action::Repair(target.id)),
        12 => (crew, Action::Smart { at, target: Some(target.id) }),
        13 => (crew.into_iter().chain(building).collect(), Action::Move(at)),
        14..17 => (building.into_iter().collect(), Action::Delete),
        17..19 => (buildings.iter().map(|it| it.id).collect(), Action::Lock(random.bool())),
        _ => {
            (crew, Action::Regard(other, random.choice([Attitude::Ally, Attitude::Enemy]).unwrap()))
        }
    };
    Command::new(by, action).queued(random.u8(..4) == 0)
}

/// Gives a command, and holds what comes of it against its preview.
fn give(sim: &mut Sim, seat: PlayerId, command: &Command) -> usize {
    let view = sim.view();
    let plots = match command.action {
        Action::Build { kind, at } => view.plots(seat, kind, at, None),
        Action::Wall { kind, from, to } => view.plots(seat, kind, from, Some(to)),
        _ => Vec::new(),
    };
    let shown: Vec<_> = plots
        .iter()
        .filter(|it| it.verdict.is_ok())
        .map(|it| (it.kind.forms.entity, it.at))
        .collect();
    let (preview, is_building) = (view.check(seat, command), !plots.is_empty());
    drop(view);
    let (hash, outcome) = (sim.hash(), sim.command(seat, command));
    assert_eq!(outcome.clone().map(drop), preview, "{command:?}");
    assert!(outcome.is_ok() || sim.hash() == hash, "{command:?}");
    let (view, sites) = (sim.view(), outcome.unwrap_or_default());
    let laid: Vec<_> = sites
        .iter()
        .map(|&id| view.get(id).unwrap())
        .map(|it| (it.kind.forms.entity, it.at))
        .collect();
    let able = command.by.iter().any(|&id| view.get(id).is_some_and(|it| it.kind.build.is_some()));
    assert!(
        !(is_building && able) || laid == shown,
        "{command:?}: {shown:?} was shown, {laid:?} laid"
    );
    laid.len()
}

fn assert_ground_is_sound(sim: &Sim, seed: u64) {
    let view = sim.view();
    let worker = view.kind(SEATS[0], view.rules().find("Worker").unwrap()).unwrap();
    let standing = view.entities().filter(|it| view.site(it).is_none_or(|site| site.begun));
    let areas: Vec<_> = standing.filter_map(|it| it.area()).collect();
    let is_held = |tile: Tile| areas.iter().any(|area| area.contains(tile));
    for tile in view.ground().tiles() {
        assert!(
            is_held(tile) || view.is_open(SEATS[0], worker, tile.middle()),
            "seed {seed}: {tile:?}"
        );
    }
}

#[test]
fn no_orders_make_or_lose_wood_block_an_empty_tile_or_shut_anyone_in() {
    let rules = yard::rules();
    for seed in seeds(6) {
        let (mut random, mut laid) = (Rng::with_seed(seed), 0);
        let mut sim = begin(&rules, Ground::new(SIDE as u32, rules.ground().unwrap()).unwrap());
        for seat in SEATS {
            sim.set_stock(seat, rules.find("Wood").unwrap(), Fixed::from_num(random.u32(100..900)));
            (0..8).for_each(|_| _ = place(&mut sim, "Worker", seat, any_point(&mut random)));
        }
        for _ in 0..150 {
            let (seat, before) = (random.choice(SEATS).unwrap(), Books::of(&sim));
            let command = any_command(&sim.view(), seat, &mut random);
            laid += give(&mut sim, seat, &command);
            let books = Books::of(&sim);
            assert!((books.assets() - before.assets()).abs() < 1e-4, "seed {seed}: {command:?}");

            // Only what is destroyed is lost.
            let victim = random.choice(&books.entries).filter(|(_, it)| it.progress > 0.0);
            if let Some((&id, entry)) = victim.filter(|_| random.u8(..4) == 0) {
                let left = random.choice([0, 300, 800]).unwrap();
                sim.set_hit_points(id, Fixed::from_num(left));
                let lost = if left == 0 { entry.price * (1.0 - entry.progress) } else { 0.0 };
                assert!(
                    (Books::of(&sim).assets() + lost - books.assets()).abs() < 1e-4,
                    "seed {seed}"
                );
            }

            let (mut twin, mut before) =
                (Sim::restore(&rules, sim.snapshot()).unwrap(), Books::of(&sim));
            for _ in 0..random.usize(..90) {
                [&mut sim, &mut twin].into_iter().for_each(|sim| sim.tick(&mut Vec::new()));
                let (books, view) = (Books::of(&sim), sim.view());
                let missing = before.assets() - books.assets() - books.used_since(&before);
                assert!(missing.abs() < 1e-4, "seed {seed}, tick {}: {missing}", view.tick());
                for worker in view.entities().filter(|it| it.kind.build.is_some()) {
                    assert!(
                        view.is_open(worker.owner, worker.kind, worker.at),
                        "seed {seed}: {worker:?}"
                    );
                }
                before = books;
            }
            assert_eq!(sim.hash(), twin.hash(), "seed {seed}");
            assert_ground_is_sound(&sim, seed);
        }
        assert!(laid > 10, "seed {seed}: {laid}");
    }
}

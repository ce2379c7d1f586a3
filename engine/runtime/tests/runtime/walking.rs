//! Walking and seeing on random maps, held against plain floods and plain discs.

use std::collections::BTreeSet;
use std::sync::Arc;

use bartizan_rules::Rules;
use bartizan_sim::{Action, Command, EntityId, Fixed, Ground, MAP_SIDES, Placement, PlayerId};
use bartizan_sim::{Reveal, Seat, Setup, Sim, Tile, Vec2, View};
use fastrand::Rng;

use crate::yard::{self, begin, place, seeds};

const SIDE: i32 = 40;
const OWNER: PlayerId = PlayerId(1);

fn any_tile(random: &mut Rng) -> Tile {
    Tile { x: random.i32(0..SIDE), y: random.i32(0..SIDE) }
}

/// Ponds, scattered trees, and straight and diagonal walls.
fn random_map(rules: &Arc<Rules>, random: &mut Rng) -> Sim {
    let mut ground = Ground::new(SIDE as u32, rules.ground().unwrap()).unwrap();
    for _ in 0..random.usize(..12) {
        let pond = any_tile(random);
        for tile in (0..random.i32(1..4)).flat_map(|radius| pond.ring(radius)) {
            ground.shape(tile, rules.find("Water").ok(), None);
        }
    }
    let mut sim = begin(rules, ground);
    for _ in 0..random.usize(..400) {
        place(&mut sim, "Tree", PlayerId::NATURE, any_tile(random).middle());
    }
    for _ in 0..random.usize(..8) {
        let (start, (x, y)) =
            (any_tile(random), random.choice([(1, 0), (0, 1), (1, 1), (1, -1)]).unwrap());
        for tile in (0..random.i32(5..30)).map(|step| start.offset(x * step, y * step)) {
            tile.index(SIDE).map(|_| place(&mut sim, "Wall", PlayerId(2), tile.middle()));
        }
    }
    sim
}

/// The tiles that a worker could walk to from `from`.
fn flood(view: &View<'_>, from: Tile) -> BTreeSet<Tile> {
    let worker = view.kind(OWNER, view.rules().find("Worker").unwrap()).unwrap();
    let (mut reached, mut pending) = (BTreeSet::new(), vec![from]);
    while let Some(tile) = pending.pop() {
        if view.is_open(OWNER, worker, tile.middle()) && reached.insert(tile) {
            pending.extend(tile.sides());
        }
    }
    reached
}

/// Up to `count` walkers of the named kinds on open ground, near one another or not.
fn walkers(sim: &mut Sim, random: &mut Rng, names: &[&str], count: usize) -> Vec<EntityId> {
    let (centre, spread) = (any_tile(random), random.choice([2, 6, SIDE]).unwrap());
    let placed = (0..count).filter_map(|_| {
        let (name, view) = (random.choice(names).unwrap(), sim.view());
        let near = centre.offset(random.i32(-spread..=spread), random.i32(-spread..=spread));
        let kind = view.kind(OWNER, view.rules().find(name).unwrap()).unwrap();
        let at = view.free_spots(OWNER, kind, view.ground().clamp(near.middle())).next()?;
        drop(view);
        Some(place(sim, name, OWNER, at))
    });
    placed.collect()
}

/// Plays until all are idle. After each tick every one must be on open ground, and must have come
/// there by the side of a tile and no faster than it walks.
fn play_out(sim: &mut Sim, walkers: &[EntityId], seed: u64) {
    let places = |sim: &Sim| -> Vec<Vec2> {
        walkers.iter().map(|&id| sim.view().get(id).unwrap().at).collect()
    };
    let (mut before, end) = (places(sim), sim.view().clock() + 600_000);
    loop {
        sim.tick(&mut Vec::new());
        let (view, mut idle) = (sim.view(), true);
        for (&id, from) in walkers.iter().zip(&mut before) {
            let walker = view.get(id).unwrap();
            let (open, to) = (|at| view.is_open(OWNER, walker.kind, at), walker.at);
            let beside = open(Vec2::new(from.x, to.y)) || open(Vec2::new(to.x, from.y));
            let stride = walker.kind.movement.as_ref().unwrap().speed / 55;
            assert!(
                open(to) && beside && (to - *from).length() <= stride,
                "seed {seed}: {from:?} to {to:?}"
            );
            assert!(
                view.clock() < end || view.is_idle(&walker),
                "seed {seed}: one never stops, at {to:?} {id:?}"
            );
            (*from, idle) = (to, idle && view.is_idle(&walker));
        }
        if idle {
            return;
        }
    }
}

#[test]
fn a_lone_walker_reaches_every_reachable_goal_and_else_the_nearest_tile() {
    let (rules, mut reachable) = (yard::rules(), 0);
    for seed in seeds(40) {
        let mut random = Rng::with_seed(seed);
        let mut sim = random_map(&rules, &mut random);
        let walker = walkers(&mut sim, &mut random, &["Rider", "Ram", "HorseArcher"], 1);
        sim.set_stance(walker[0], rules.find("passive").unwrap());
        let to = any_tile(&mut random).corner()
            + Vec2::new(Fixed::from_num(random.f32()), Fixed::from_num(random.f32()));
        sim.command(OWNER, &Command::new(walker.clone(), Action::Move(to))).unwrap();
        play_out(&mut sim, &walker, seed);
        let at = sim.view().get(walker[0]).unwrap().at;
        let reached = flood(&sim.view(), at.tile());
        let distance = |tile: &Tile| (tile.middle() - to).length_squared();
        assert_eq!(Some(distance(&at.tile())), reached.iter().map(distance).min(), "seed {seed}");
        if reached.contains(&to.tile()) {
            assert_eq!(at, sim.view().ground().clamp(to), "seed {seed}");
            reachable += 1;
        }
    }
    assert!(reachable > 15, "{reachable}");
}

#[test]
fn crowds_and_formations_arrive_on_ground_that_changes_under_them() {
    let rules = yard::rules();
    for seed in seeds(16) {
        let mut random = Rng::with_seed(seed);
        let mut sim = random_map(&rules, &mut random);
        let count = random.usize(2..50);
        let crowd =
            walkers(&mut sim, &mut random, &["Worker", "Rider", "Rider", "Monk", "Ram"], count);
        let to = any_tile(&mut random);
        sim.command(OWNER, &Command::new(crowd.clone(), Action::Move(to.middle()))).unwrap();
        for _ in 0..6 {
            (0..60).for_each(|_| sim.tick(&mut Vec::new()));
            let at =
                Some(any_tile(&mut random)).filter(|at| (at.middle() - to.middle()).length() > 4);
            at.map(|at| place(&mut sim, "House", PlayerId(2), at.middle()));
        }
        let mut twin = Sim::restore(&rules, sim.snapshot()).unwrap();
        play_out(&mut sim, &crowd, seed);
        while twin.view().tick() < sim.view().tick() {
            twin.tick(&mut Vec::new());
        }
        assert_eq!(sim.hash(), twin.hash(), "seed {seed}");
        let (view, reached) = (sim.view(), flood(&sim.view(), to));
        for walker in crowd.iter().map(|&id| view.get(id).unwrap()) {
            let near = (walker.at - to.middle()).length() < 9;
            assert!(
                near || !reached.contains(&walker.at.tile()),
                "seed {seed}: {:?} for {to:?}",
                walker.at
            );
        }
    }
}

#[test]
fn sight_kept_step_by_step_is_that_of_the_discs_drawn_afresh() {
    let (rules, mut random) = (yard::rules(), Rng::with_seed(3));
    let mut sim = random_map(&rules, &mut random);
    let (seers, mut explored) =
        (walkers(&mut sim, &mut random, &["Hawk", "Rider", "Archer"], 8), BTreeSet::new());
    for tick in 0..1200 {
        let view = sim.view();
        let discs = view.entities().filter(|it| it.owner == OWNER && it.alive).flat_map(|seer| {
            let (centre, range) = (seer.at.tile(), seer.kind.sight.as_ref().unwrap().range);
            let within = move |tile: &Tile| {
                (tile.corner() - centre.corner()).length_squared() <= range * range
            };
            (0..=6).flat_map(move |radius| centre.ring(radius)).filter(within)
        });
        let seen: BTreeSet<Tile> = discs.collect();
        explored.extend(seen.iter().copied());
        for tile in view.ground().tiles().filter(|_| tick % 20 == 0) {
            assert_eq!(view.sees_tile(OWNER, tile), seen.contains(&tile));
            assert_eq!(view.has_explored(OWNER, tile), explored.contains(&tile));
        }
        drop(view);
        if tick % 30 == 0 {
            let action = if tick % 450 == 420 {
                Action::Delete
            } else {
                Action::Move(any_tile(&mut random).middle())
            };
            let _ = sim.command(OWNER, &Command::new(random.choice(&seers).copied(), action));
        }
        sim.tick(&mut Vec::new());
    }
}

#[test]
fn a_search_too_long_for_one_tick_is_saved_in_the_middle_and_goes_on() {
    let rules = yard::rules();
    let mut ground = Ground::new(400, rules.ground().unwrap()).unwrap();
    let mut random = Rng::with_seed(1);
    for tile in ground.tiles() {
        let bank = tile.x % 40 == 39 && tile.y != if tile.x % 80 == 39 { 399 } else { 0 };
        let puddle = tile.x % 40 < 37 && tile.x % 40 > 1 && random.u8(..5) == 0;
        ground.shape(tile, rules.find("Water").ok().filter(|_| bank || puddle), None);
    }
    let mut sim = begin(&rules, ground);
    let (from, to) = (Tile { x: 0, y: 0 }.middle(), Tile { x: 398, y: 0 }.middle());
    let rider = place(&mut sim, "Rider", OWNER, from);
    sim.command(OWNER, &Command::new([rider], Action::Move(to))).unwrap();
    let mut twin = Sim::restore(&rules, sim.snapshot()).unwrap();
    while sim.view().get(rider).unwrap().at == from {
        twin = Sim::restore(&rules, twin.snapshot()).unwrap();
        [&mut sim, &mut twin].into_iter().for_each(|sim| sim.tick(&mut Vec::new()));
        assert_eq!(sim.hash(), twin.hash());
        assert!(sim.view().tick() < 60);
    }
    assert!(sim.view().tick() > 4, "{}", sim.view().tick());
}

#[test]
fn a_map_may_be_1024_tiles_a_side_and_no_more() {
    let grass = yard::rules().ground().unwrap();
    assert!(Ground::new(1024, grass).is_ok());
    let refusal = Ground::new(MAP_SIDES.end() + 1, grass).unwrap_err().to_string();
    assert_eq!(refusal, "a map's side must be from 8 to 1024 tiles, not 1025");
}

#[test]
fn a_team_starts_with_each_others_towns_explored_and_the_lobby_may_give_more() {
    let rules = yard::rules();
    let town = |seat: u8| Tile { x: 10 * i32::from(seat), y: 10 };
    for (reveal, explored, seen) in
        [(Reveal::Nothing, 2, 1), (Reveal::Ground, 3, 1), (Reveal::Everything, 3, 3)]
    {
        let kind = rules.find("House").unwrap();
        let house = |seat| Placement { kind, owner: PlayerId(seat), at: town(seat).corner() };
        let setup = Setup {
            seed: 1,
            ground: Ground::new(SIDE as u32, rules.ground().unwrap()).unwrap(),
            seats: [Some(1), Some(1), None].map(|team| Seat { team, ..Seat::default() }).into(),
            entities: (1..=3).map(house).collect(),
            population_limit: None,
            contest: Default::default(),
            reveal,
        };
        let sim = Sim::new(rules.clone(), setup).unwrap();
        let view = sim.view();
        assert_eq!((1..=3).filter(|&seat| view.has_explored(OWNER, town(seat))).count(), explored);
        assert_eq!((1..=3).filter(|&seat| view.sees_tile(OWNER, town(seat))).count(), seen);
        assert_eq!(view.entities().filter(|it| view.knows(OWNER, it)).count(), seen.max(2));
    }
}

//! How much work a match does, counted and not timed; and the most that it can hold.

use bartizan_sim::{Action, Command, Fixed, Ground, MAX_ENTITIES, Placement, PlayerId, Product};
use bartizan_sim::{Refusal, Reveal, Seat, Setup, Sim, Tile};

use crate::marches_with;
use crate::yard::{self, begin, place};

const SEATS: [PlayerId; 2] = [PlayerId(1), PlayerId(2)];

/// The allocations of so many ticks.
fn play(sim: &mut Sim, ticks: u32) -> u64 {
    let mut events = Vec::new();
    let played = allocation_counter::measure(|| {
        for _ in 0..ticks {
            sim.tick(&mut events);
            events.clear();
        }
    });
    played.count_total
}

/// Each limit is about a quarter above what the battle takes. Raise one only for a change that is
/// worth it, and that `bartizan bench battle-20000` has shown to keep its pace.
#[test]
fn a_small_battle_stays_within_its_work() {
    let rules = marches_with("");
    let mut sim = begin(&rules, Ground::new(64, rules.ground().unwrap()).unwrap());
    for y in (20..44).step_by(3) {
        place(&mut sim, "Oak", PlayerId::NATURE, Tile { x: 29 + y % 5, y }.middle());
    }
    for (seat, way) in SEATS.into_iter().zip([-1, 1]) {
        let army = (0..150).map(|index| {
            let at = Tile { x: 32 + way * (8 + index / 15), y: 25 + index % 15 }.middle();
            place(&mut sim, if index < 105 { "Swordsman" } else { "Archer" }, seat, at)
        });
        let goal = Tile { x: 32 - way * 20, y: 32 }.middle();
        let order = Command::new(army.collect::<Vec<_>>(), Action::Advance(goal));
        sim.command(seat, &order).unwrap();
    }
    let (allocations, effort) = (play(&mut sim, 2500), sim.effort());
    assert!(SEATS.iter().all(|&seat| sim.view().player(seat).unwrap().tally.kills > 30));
    let counts = [effort.route_steps, effort.range_queries, effort.thoughts, allocations];
    let limits = [1_200_000, 90_000, 81_000, 28_000];
    assert!(counts.iter().zip(limits).all(|(count, limit)| *count <= limit), "{counts:?}");
}

#[test]
fn a_forest_and_a_town_at_rest_do_no_work() {
    let rules = marches_with("");
    let mut sim = begin(&rules, Ground::new(64, rules.ground().unwrap()).unwrap());
    for index in 0..1000 {
        place(&mut sim, "Oak", PlayerId::NATURE, Tile { x: index % 50, y: index / 50 }.middle());
    }
    place(&mut sim, "House", SEATS[0], Tile { x: 30, y: 40 }.corner());
    place(&mut sim, "Villager", SEATS[0], Tile { x: 34, y: 40 }.middle());
    play(&mut sim, 100);
    let before = sim.effort();
    assert_eq!((play(&mut sim, 1000), sim.effort()), (0, before));
}

#[test]
fn at_the_limit_of_entities_nothing_more_is_made_and_the_match_goes_on() {
    let rules = yard::rules();
    let (kind, owner) = (rules.find("Pebble").unwrap(), PlayerId::NATURE);
    let at = |index: usize| Tile { x: index as i32 % 1000, y: 20 + index as i32 / 1000 }.middle();
    let setup = Setup {
        seed: 1,
        ground: Ground::new(1024, rules.ground().unwrap()).unwrap(),
        seats: vec![Seat::default()],
        entities: (0..MAX_ENTITIES - 3).map(|it| Placement { kind, owner, at: at(it) }).collect(),
        population_limit: None,
        contest: Default::default(),
        reveal: Reveal::Ground,
    };
    let (mut sim, seat) = (Sim::new(rules.clone(), setup).unwrap(), SEATS[0]);
    let [worker, _, school] = [("Worker", 2), ("House", 6), ("School", 12)]
        .map(|(name, x)| place(&mut sim, name, seat, Tile { x, y: 5 }.corner()));
    rules.resources.iter().for_each(|(id, _)| sim.set_stock(seat, id, Fixed::from_num(100)));
    assert_eq!(sim.place(Placement { kind, owner, at: at(0) }), None);
    let build =
        Action::Build { kind: rules.find("House").unwrap(), at: Tile { x: 6, y: 10 }.corner() };
    assert_eq!(sim.command(seat, &Command::new([worker], build)), Err(Refusal::Crowded));

    let product = Product::Kind(rules.find("Recruit").unwrap());
    sim.command(seat, &Command::new([school], Action::Make { product, count: 1 })).unwrap();
    let trained = |sim: &Sim| sim.view().player(seat).unwrap().tally.trained;
    play(&mut sim, 500);
    assert_eq!(trained(&sim), 0);
    sim.command(seat, &Command::new([worker], Action::Delete)).unwrap();
    play(&mut sim, 700);
    assert_eq!(trained(&sim), 1);
}

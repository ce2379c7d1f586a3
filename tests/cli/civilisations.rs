//! Each civilisation of converted Age of Kings goes through its whole tree, by real orders.

use std::collections::BTreeSet;
use std::sync::Arc;

use bartizan_rules::{CivId, KindId, Rules, TechId};
use bartizan_sim::{Action, Command, EntityId, Ground, Placement, PlayerId, Product};
use bartizan_sim::{Refusal, Reveal, Seat, Setup, Sim, Tile};

use crate::support::{Scratch, test_data};

const SEAT: PlayerId = PlayerId(1);
const QUICK: &str = "
Quick(StartingUpgrade):
    to = {aok.tags.Structure}
    Queues<Create>():
        speed = 1000
Roomy(StartingUpgrade):
    to = {Player}
    Beds<Player>():
        room = 1000
";

/// By civilisation: its own unit, and two techs that it is known to lack.
const TREES: [(u16, [u16; 2]); 13] = [
    (8, [265, 85]),
    (281, [237, 201]),
    (41, [189, 77]),
    (25, [254, 237]),
    (291, [265, 188]),
    (73, [265, 85]),
    (40, [75, 50]),
    (239, [217, 201]),
    (282, [209, 265]),
    (46, [197, 98]),
    (692, [265, 188]),
    (11, [265, 80]),
    (232, [237, 201]),
];

fn begin(rules: &Arc<Rules>, civ: CivId) -> Sim {
    let mut ground = Ground::new(200, rules.ground().unwrap()).unwrap();
    for tile in ground.tiles().filter(|tile| tile.y >= 12) {
        ground.shape(tile, rules.find("terrain:4").ok(), None);
    }
    let stock = rules.resources.iter().map(|(id, _)| (id, 1_000_000)).collect();
    let seats = vec![Seat { civ: Some(civ), stock, ..Seat::default() }];
    let (entities, population_limit, reveal) = (Vec::new(), Some(1000), Reveal::Ground);
    let setup = Setup {
        seed: 1,
        ground,
        seats,
        entities,
        population_limit,
        contest: Default::default(),
        reveal,
    };
    Sim::new(rules.clone(), setup).unwrap()
}

/// Has one of everything that is offered, until nothing new is. Buildings are set down on the
/// shore; all else is ordered.
fn exhaust(sim: &mut Sim) -> (Vec<EntityId>, BTreeSet<Product>) {
    let (mut had, mut makers) = (BTreeSet::new(), Vec::new());
    let set_down = |sim: &mut Sim, makers: &mut Vec<EntityId>, kind| {
        let at = Tile { x: 4 + 7 * makers.len() as i32, y: 11 }.corner();
        makers.extend(sim.place(Placement { kind, owner: SEAT, at }));
    };
    for name in ["unit:83", "unit:109"] {
        set_down(sim, &mut makers, sim.rules().find(name).unwrap());
    }
    loop {
        let view = sim.view();
        let mut offers = makers.iter().flat_map(|&maker| {
            let offers = view.offers(&view.get(maker).unwrap()).into_iter();
            offers.map(move |(product, terms)| (maker, product, terms.built))
        });
        let Some((maker, product, built)) = offers.find(|(_, it, _)| !had.contains(it)) else {
            drop(offers);
            return (makers, had);
        };
        drop(offers);
        drop(view);
        had.insert(product);
        let count = |sim: &Sim, id: KindId| -> u32 {
            sim.view().census(SEAT).filter(|it| it.0.forms.entity == id).map(|it| it.1).sum()
        };
        if let (Product::Kind(kind), true) = (product, built) {
            set_down(sim, &mut makers, kind);
            continue;
        }
        let before = if let Product::Kind(kind) = product { count(sim, kind) } else { 0 };
        sim.command(SEAT, &Command::new([maker], Action::Make { product, count: 1 })).unwrap();
        (0..20).for_each(|_| sim.tick(&mut Vec::new()));
        match product {
            Product::Kind(kind) => assert_eq!(count(sim, kind), before + 1, "{product:?}"),
            Product::Tech(tech) => assert!(sim.view().progress(SEAT).unwrap().has(tech)),
        }
    }
}

#[test]
fn each_researches_and_trains_all_that_it_can_and_is_refused_the_rest() {
    let (Some(dat), scratch) = (test_data("data/dat/aok.dat"), Scratch::new()) else { return };
    scratch.run(&["convert", &dat, "-o", "aok"]).succeeds();
    scratch.write_mod("quick", "aok", QUICK);
    let packs = bartizan::library().stack(&[scratch.path("aok"), scratch.path("quick")]).unwrap();
    let rules = bartizan_rules::check(packs).rules.unwrap();
    let unit = |id: u16| Product::Kind(rules.find(&format!("unit:{id}")).unwrap());
    let tech = |id: u16| rules.find::<TechId>(&format!("tech:{id}")).unwrap();
    for (number, (own, lacked)) in (1..).zip(TREES) {
        let mut sim = begin(&rules, rules.find(&format!("civ:{number}")).unwrap());
        let (makers, had) = exhaust(&mut sim);
        let view = sim.view();
        let (progress, order) = (view.progress(SEAT).unwrap(), |product| {
            view.check(SEAT, &Command::new(makers.clone(), Action::Make { product, count: 1 }))
        });
        assert!(progress.has(tech(103)) && had.len() > 100, "civ {number}: {}", had.len());
        for (other, _) in TREES {
            let expected = if other == own { Ok(()) } else { Err(Refusal::Unavailable) };
            assert_eq!(order(unit(other)), expected, "civ {number}, unit {other}");
        }
        for id in lacked {
            assert!(!progress.has(tech(id)), "civ {number}, tech {id}");
        }
        for (id, it) in progress.roster().techs().filter(|(id, _)| !progress.has(*id)) {
            let open = it.available && !it.at.is_empty() && progress.meets_all(&it.requires);
            assert!(!open && order(Product::Tech(id)).is_err(), "civ {number}: {}", it.name);
        }
        for kind in progress.roster().kinds().filter(|it| it.is_entity() && !it.available) {
            assert!(order(Product::Kind(kind.id)).is_err(), "civ {number}: {}", kind.name);
        }
    }
}

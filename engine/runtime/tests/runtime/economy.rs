//! Two players gather, queue, cancel, shelter, send tribute and lose things at random.

use std::collections::BTreeMap;

use bartizan_rules::ResourceId;
use bartizan_sim::{Action, Command, Entity, EntityId, Event, Fixed, Ground, PlayerId, Product};
use bartizan_sim::{Sim, Vec2, View};
use fastrand::Rng;

use crate::marches_with;
use crate::yard::{begin, place, seeds};

const SEATS: [PlayerId; 2] = [PlayerId(1), PlayerId(2)];
const MOD: &str = "
Busy(StartingUpgrade):
    to = {marches.buildings.Hall, marches.units.Villager}
    Queues<Create>():
        speed = 4
    Work<Gather>():
        rate *= 6
    Beds<Room>():
        places = 9
Posts(StartingUpgrade):
    to = {marches.buildings.Hall}
    Post(Tribute):
        pass
    Hold(Container):
        capacity = 3
        admits = {marches.units.Villager}
";

fn any_point(random: &mut Rng) -> Vec2 {
    let mut axis = || Fixed::from_num(random.f32() * 20.0);
    Vec2::new(axis(), axis())
}

/// What everyone has in stock, in hand and in queues, with what is still to be gathered.
fn total(view: &View<'_>) -> f64 {
    let resources = || view.rules().resources.iter().map(|(id, _)| id);
    let stocks = SEATS.iter().flat_map(|&it| resources().map(move |id| (it, id)));
    let stocks = stocks.map(|(seat, id)| view.player(seat).unwrap().stock(id));
    let held = view.entities().map(|it| {
        let queued = view.queue(&it).into_iter().flat_map(|queue| &queue.items);
        let paid: i32 = queued.map(|item| price(view, it.owner, item.product)).sum();
        let load = view.load(&it).map_or(Fixed::ZERO, |load| load.amount);
        view.stock(&it).unwrap_or_default() + load + Fixed::from_num(paid)
    });
    stocks.chain(held).sum::<Fixed>().to_num()
}

fn price(view: &View<'_>, seat: PlayerId, product: Product) -> i32 {
    view.terms(seat, product).unwrap().cost.values().sum()
}

fn loads(view: &View<'_>) -> BTreeMap<EntityId, (ResourceId, f64)> {
    let loads = view.entities().filter_map(|it| Some((it.id, view.load(&it)?)));
    loads.map(|(id, load)| (id, (load.resource, load.amount.to_num()))).collect()
}

/// Does something, and holds the books to it: all that goes is spent on a product, or is the load of
/// one who died or took up another resource.
fn audit(sim: &mut Sim, seed: u64, deed: impl FnOnce(&mut Sim) -> Vec<Event>) {
    let (before, carried) = (total(&sim.view()), loads(&sim.view()));
    let events = deed(sim);
    let (view, now) = (sim.view(), loads(&sim.view()));
    let spent = events.iter().map(|event| match *event {
        Event::Made { owner, kind, .. } => price(&view, owner, Product::Kind(kind)),
        Event::Researched { owner, tech, .. } => price(&view, owner, Product::Tech(tech)),
        _ => 0,
    });
    let lost = carried.iter().filter(|(id, (resource, _))| {
        view.get(**id).is_none_or(|it| !it.alive) || now.get(id).is_some_and(|it| it.0 != *resource)
    });
    let gone = f64::from(spent.sum::<i32>()) + lost.map(|(_, (_, amount))| amount).sum::<f64>();
    // One who is killed has also worked on that tick.
    let deaths = events.iter().filter(|event| matches!(event, Event::Died { .. })).count();
    let missing = before - gone - total(&view);
    assert!((-1e-5..1e-5 + 0.06 * deaths as f64).contains(&missing), "seed {seed}: {missing}");
}

fn any_command(view: &View<'_>, seat: PlayerId, random: &mut Rng) -> Command {
    let all: Vec<Entity<'_>> = view.entities().filter(|it| it.alive).collect();
    let own = all.iter().filter(|it| it.owner == seat && random.bool());
    let mut by: Vec<_> = own.map(|it| it.id).collect();
    let (target, at) = (random.choice(&all).unwrap(), any_point(random));
    let offers = view.offers(target).into_iter().filter(|(_, terms)| !terms.built);
    let product = random.choice(offers.map(|(product, _)| product).collect::<Vec<_>>());
    let villager = Product::Kind(view.rules().find("Villager").unwrap());
    let resource = view.rules().find(random.choice(["Food", "Wood", "Gold"]).unwrap()).unwrap();
    let action = match random.u8(..20) {
        0..8 => Action::Gather(target.id),
        8..12 => Action::Make { product: product.unwrap_or(villager), count: random.u32(1..4) },
        12..14 => Action::Cancel(random.usize(..2)),
        14 => Action::Rally { at, target: Some(target.id) },
        15 => Action::Enter(target.id),
        16 => Action::Unload(None),
        17 => Action::Tribute { to: PlayerId(3 - seat.0), resource, amount: random.u32(..80) },
        _ => {
            random.shuffle(&mut by);
            by.retain(|&id| view.get(id).unwrap().area().is_none() || random.u8(..20) == 0);
            by.truncate(1);
            Action::Delete
        }
    };
    Command::new(by, action).queued(random.u8(..5) == 0)
}

#[test]
fn resources_are_conserved_and_no_place_stays_taken_when_all_is_gone() {
    let rules = marches_with(MOD);
    for seed in seeds(4) {
        let mut random = Rng::with_seed(seed);
        let mut sim = begin(&rules, Ground::new(20, rules.ground().unwrap()).unwrap());
        let food = rules.find("Food").unwrap();
        for (seat, x) in SEATS.into_iter().zip([4, 15]) {
            sim.set_stock(seat, food, Fixed::from_num(900));
            for y in [4, 15] {
                place(&mut sim, "Hall", seat, Vec2::new(x.into(), y.into()));
            }
            (0..6).for_each(|_| _ = place(&mut sim, "Villager", seat, any_point(&mut random)));
        }
        for (name, y) in ["Oak", "GoldSeam", "Brambles"].into_iter().cycle().zip((1..19).step_by(2))
        {
            place(&mut sim, name, PlayerId::NATURE, Vec2::new(9.into(), y.into()));
        }
        for _ in 0..120 {
            let seat = random.choice(SEATS).unwrap();
            let command = any_command(&sim.view(), seat, &mut random);
            audit(&mut sim, seed, |sim| {
                let _ = sim.command(seat, &command);
                Vec::new()
            });
            for _ in 0..random.usize(..120) {
                audit(&mut sim, seed, |sim| {
                    let mut events = Vec::new();
                    sim.tick(&mut events);
                    events
                });
            }
        }
        let seat = SEATS[0];
        assert!(sim.view().player(seat).unwrap().tally.gathered > 0, "seed {seed}");
        let own: Vec<_> =
            sim.view().entities().filter(|it| it.owner == seat).map(|it| it.id).collect();
        let _ = sim.command(seat, &Command::new(own, Action::Delete));
        assert_eq!((sim.view().population(seat), sim.view().room(seat)), (0, 0), "seed {seed}");

        // Every place of a new hall can be filled, so none is still reserved.
        let hall = place(&mut sim, "Hall", seat, Vec2::new(4.into(), 10.into()));
        sim.set_stock(seat, food, Fixed::from_num(900));
        let product = Product::Kind(rules.find("Villager").unwrap());
        sim.command(seat, &Command::new([hall], Action::Make { product, count: 12 })).unwrap();
        (0..4000).for_each(|_| sim.tick(&mut Vec::new()));
        assert_eq!(sim.view().population(seat), 9, "seed {seed}");
    }
}

//! A bot for Marches, which takes the first seat and keeps its villagers coming and picking.
//!
//! ```sh
//! cargo run --release --no-default-features --example bot
//! ```

use std::error::Error;

use bartizan::rules::{KindId, ResourceId};
use bartizan::runtime::{Session, Skirmish};
use bartizan::sim::{Action, Command, PlayerId, Product, View};

const SEAT: PlayerId = PlayerId(1);

/// What the bot does about the match as it stands.
fn think(view: &View<'_>, villager: KindId, food: ResourceId) -> Vec<Command> {
    // A view shows everything. A fair bot uses only what its seat knows of.
    let known = view.entities().filter_map(|it| view.believed(SEAT, it.id));
    let sources: Vec<_> =
        known.filter(|it| view.yields(it).is_some_and(|it| it.resource == food)).collect();

    let idlers = view.owned_by(SEAT).filter(|it| view.is_idle(it));
    let orders = idlers.filter_map(|idler| {
        let nearest = sources.iter().min_by_key(|it| (it.at - idler.at).length_squared());
        let train = Action::Make { product: Product::Kind(villager), count: 1 };
        let wishes = nearest.map(|source| Action::Gather(source.id)).into_iter().chain([train]);
        // The engine says which of them this entity can do.
        wishes.map(|wish| Command::new([idler.id], wish)).find(|it| view.check(SEAT, it).is_ok())
    });
    orders.collect()
}

/// Plays five minutes, and gives the bot's population and food.
fn play() -> Result<(u32, i32), Box<dyn Error>> {
    let rules = bartizan::load(["marches"])?;
    let (villager, food) = (rules.find("Villager")?, rules.find("Food")?);
    let mut skirmish = Skirmish::default();
    skirmish.seats[0].person = true;
    let mut session = Session::skirmish(rules, &skirmish)?;

    while session.view().clock() < 300_000 {
        let commands = think(&session.view(), villager, food);
        for command in commands {
            // An earlier command may have spent what this one needs.
            _ = session.command(SEAT, &command);
        }
        (0..60).for_each(|_| _ = session.tick());
    }
    let view = session.view();
    let stock = view.player(SEAT).ok_or("the seat is empty")?.stock(food);
    Ok((view.population(SEAT), stock.to_num()))
}

fn main() -> Result<(), Box<dyn Error>> {
    let (population, food) = play()?;
    println!("After five minutes: {population} people and {food} food.");
    Ok(())
}

#[test]
fn it_fills_its_hall_and_gathers() {
    let (population, food) = play().unwrap();
    assert!(population == 8 && food > 400, "{population} people, {food} food");
}

use bartizan_rules::TextFile;
use bartizan_runtime::Driver;
use bartizan_runtime::testing::{self, Sandbox, Side};
use bartizan_sim::{Action, Command, EntityId, PlayerId, Product, Refusal, Tile};

use crate::marches_with;

fn place(sandbox: &mut Sandbox, name: &str, seat: u8, x: i32, count: u32) {
    let kind = sandbox.session().rules().find(name).unwrap();
    sandbox.place(kind, PlayerId(seat), Tile { x, y: 20 }.middle(), count).unwrap();
}

fn all(sandbox: &Sandbox, name: &str) -> Vec<EntityId> {
    let view = sandbox.session().view();
    view.entities().filter(|it| it.kind.name == name && it.alive).map(|it| it.id).collect()
}

fn wait(sandbox: &mut Sandbox, seconds: u32) {
    (0..seconds * 63).for_each(|_| _ = sandbox.play_tick());
}

#[test]
fn what_is_done_in_a_sandbox_becomes_a_test_that_passes_until_the_rules_change() {
    let rules = marches_with("");
    let mut sandbox = Sandbox::new(&rules, &vec![Side::default(); 4]).unwrap();
    place(&mut sandbox, "Hall", 1, 8, 1);
    place(&mut sandbox, "Swordsman", 1, 16, 3);
    place(&mut sandbox, "Spearman", 3, 30, 1);
    sandbox.grant(PlayerId(1), rules.find("Fletching").unwrap()).unwrap();
    let train = Action::Make { product: Product::Kind(rules.find("Villager").unwrap()), count: 1 };
    sandbox.order(PlayerId(1), &Command::new(all(&sandbox, "Hall"), train)).unwrap();
    wait(&mut sandbox, 20);
    let walk = Command::new(all(&sandbox, "Villager"), Action::Move(Tile { x: 4, y: 4 }.middle()));
    sandbox.order(PlayerId(1), &walk).unwrap();
    let attack = Command::new(
        all(&sandbox, "Swordsman").into_iter().take(2),
        Action::Attack(all(&sandbox, "Spearman")[0]),
    );
    assert_eq!(sandbox.order(PlayerId(2), &attack), Err(Refusal::Nobody));
    sandbox.order(PlayerId(1), &attack).unwrap();
    wait(&mut sandbox, 25);
    assert!(all(&sandbox, "Spearman").is_empty());

    let text = sandbox.to_test("two \"swords\" win").unwrap();
    assert!(
        text.contains("\"spearman1.count\" = 0") && text.contains("\"player1.food\" = 4955"),
        "{text}"
    );
    let file = TextFile::decode("sandbox.toml", text.as_bytes()).0;
    let outcome = &testing::run(&rules, &file, true)[0];
    assert!(outcome.name == "two \"swords\" win" && outcome.failure.is_none(), "{outcome:?}");
    let tougher = marches_with("P<marches.units.Spearman.Body>():\n    max = 9000\n");
    assert!(testing::run(&tougher, &file, false)[0].failure.is_some());

    let rewound = sandbox.rewound(&tougher, sandbox.sides()).unwrap();
    assert_eq!([all(&rewound, "Spearman").len(), all(&rewound, "Villager").len()], [1, 0]);
}

#[test]
fn what_is_gone_is_not_taken_for_whatever_has_its_slot_now() {
    let rules = marches_with("");
    let mut sandbox = Sandbox::new(&rules, &vec![Side::default(); 2]).unwrap();
    place(&mut sandbox, "Hall", 1, 8, 1);
    place(&mut sandbox, "Knight", 1, 16, 1);
    let (old, before) = (all(&sandbox, "Knight")[0], sandbox.session().save());
    sandbox.order(PlayerId(1), &Command::new([old], Action::Delete)).unwrap();
    wait(&mut sandbox, 60);
    place(&mut sandbox, "Knight", 1, 16, 1);
    let new = all(&sandbox, "Knight")[0];
    assert_eq!(new.index(), old.index());
    let walk = Action::Move(Tile { x: 30, y: 20 }.middle());
    sandbox.order(PlayerId(1), &Command::new([new], walk)).unwrap();
    wait(&mut sandbox, 1);

    let before = bartizan_runtime::Session::load(&rules, &before).unwrap();
    let (gone, view) = (before.view().get(old).unwrap(), sandbox.session().view());
    assert!(view.is_idle(&gone) && view.itinerary(&gone).next().is_none());
    assert_eq!(view.velocity(&gone), bartizan_sim::Vec2::default());
}

//! Computer players under rules that they have never seen.

use bartizan_rules::KindId;
use bartizan_runtime::{Session, Skirmish};
use bartizan_sim::PlayerId;

use crate::{marches_with, play, skirmish};

/// A fifth resource, which only a new building earns, and a soldier that takes both and a new tech.
const GLASS: &str = "
Glass(Resource):
    name = \"Glass\"

Kiln(Building):
    name = \"Kiln\"
    Raising(Construction):
        cost = {Wood: 20}
        time = 5
    Body(Walls):
        max = 100
    Ground(Plot):
        width = 2
        depth = 2
    Queue(Create):
        pass
    Firing(Income):
        rates = {Glass: 30}

Lenses(Tech):
    name = \"Lenses\"
    cost = {Food: 10}
    time = 5
    at = {Kiln}
    Secret(Upgrade):
        enable = {Dazzler}

Dazzler(marches.units.Archer):
    name = \"Dazzler\"
    available = False
    Training(Creatable):
        cost = {Glass: 10}
        time = 5
        at = {Kiln}
    Bow(marches.units.Archer.Bow):
        damage = {Pierce: 40}

NoAges<marches.world.Marches>():
    ages = o{}
";

fn owned(session: &Session, name: &str) -> u32 {
    let (view, entity) = (session.view(), session.rules().find::<KindId>(name).unwrap());
    let census = view.census(PlayerId(1)).filter(|(kind, _)| kind.forms.entity == entity);
    census.map(|(_, count)| count).sum()
}

#[test]
fn they_work_their_way_to_a_soldier_that_a_reload_has_brought() {
    let mut session = skirmish(&marches_with(""), 1);
    play(&mut session, 120);
    session.reload(&marches_with(GLASS)).unwrap();
    play(&mut session, 300);
    assert!(owned(&session, "Kiln") > 0 && owned(&session, "Dazzler") > 1);
}

#[test]
fn a_hint_can_forbid_it() {
    let hint = "Taste(Strategy):\n    favours = {Dazzler: 0}\n";
    let mut session = skirmish(&marches_with(&format!("{GLASS}\n{hint}")), 1);
    play(&mut session, 840);
    assert_eq!(owned(&session, "Dazzler"), 0);
    assert!(session.view().player(PlayerId(1)).unwrap().tally.most_soldiers > 1);
}

#[test]
fn with_most_of_an_age_in_stock_they_build_for_it_before_they_arm() {
    let savings = "Savings(StartingUpgrade):\n    grant = {Food: 1200, Wood: 800, Gold: 400}\n";
    let mut skirmish = Skirmish::default();
    (skirmish.seed, skirmish.size, skirmish.age) = (1, Some(56), Some("Charter".to_owned()));
    let mut session = Session::skirmish(marches_with(savings), &skirmish).unwrap();
    play(&mut session, 300);
    let (view, last) = (session.view(), *session.rules().game.ages.last().unwrap());
    assert!(view.seats().all(|seat| view.progress(seat).unwrap().has(last)));
}

#[test]
fn figures_at_the_ends_of_their_ranges_do_not_trip_them() {
    let rules = marches_with(
        "
Wild(StartingUpgrade):
    to = {marches.tags.Vital}
    grant = {Food: 100000000, Wood: 100000000}
    Huge<Health>():
        max = 10000000
    Hard<Attack>():
        damage[*] = 100000
        reload = 0
        range = 64
        shots = 1000
    Free<Creatable>():
        time = 0
        cost[Gold] = 1000000
    Idle<Gather>():
        rate = 0
",
    );
    let mut session = skirmish(&rules, 1);
    play(&mut session, 60);
    assert!(session.view().clock() >= 60_000);
    assert!(session.view().player(PlayerId(1)).unwrap().tally.timeline.len() > 1);
}

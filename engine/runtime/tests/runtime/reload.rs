use bartizan_rules::Fixed;
use bartizan_runtime::Session;
use bartizan_sim::{Entity, Ground, PlayerId, ReloadError, View};

use crate::{marches_with, play, skirmish};

fn villagers<'a>(view: &View<'a>) -> Vec<Entity<'a>> {
    view.entities()
        .filter(|entity| entity.kind.name == "Villager" && entity.owner == PlayerId(1))
        .collect()
}

#[test]
fn reloading_unchanged_rules_changes_nothing() {
    let (mut left, mut reloaded) = (skirmish(&marches_with(""), 2), skirmish(&marches_with(""), 2));
    for _ in 0..4 {
        play(&mut left, 60);
        play(&mut reloaded, 60);
        reloaded.reload(&marches_with("")).unwrap();
        assert_eq!(reloaded.hash(), left.hash());
    }
}

#[test]
fn a_reload_changes_living_units_and_keeps_their_orders() {
    let mut session = skirmish(&marches_with(""), 2);
    play(&mut session, 20);
    let before: Vec<_> =
        villagers(&session.view()).iter().map(|it| (it.id, session.view().target(it))).collect();
    session.reload(&marches_with(
        "A<marches.units.Villager.Body>():\n    max = 56\nB<marches.units.Villager.Legs>():\n    speed = 0\n",
    )).unwrap();
    let view = session.view();
    let places: Vec<_> = villagers(&view).iter().map(|villager| villager.at).collect();
    assert_eq!(
        before,
        villagers(&view).iter().map(|it| (it.id, view.target(it))).collect::<Vec<_>>()
    );
    assert!(
        villagers(&view)
            .iter()
            .all(|villager| view.hit_points(villager) == Some(Fixed::from_num(56)))
    );
    drop(view);
    play(&mut session, 5);
    assert!(villagers(&session.view()).iter().map(|villager| villager.at).eq(places));
}

#[test]
fn a_deleted_kind_keeps_its_last_definition_in_saves_too() {
    let statue = "Statue(GameEntity):\n    name = \"Statue\"\n    Stone(Health):\n        max = 9\n\
                  Garden(marches.maps.Frontier):\n    Statues(Group):\n        what = Statue\n        per_player = True\n        distance = 9\n\
                  Use<marches.world.Marches>():\n    map = Garden\n";
    let statues =
        |session: &Session| session.view().entities().filter(|it| it.kind.name == "Statue").count();
    let (mut session, without) = (skirmish(&marches_with(statue), 3), marches_with(""));
    let edited_since = Session::load(&without, &session.save()).unwrap();
    session.reload(&without).unwrap();
    assert_eq!(edited_since.hash(), session.hash());
    play(&mut session, 5);
    let loaded = Session::load(&without, &session.save()).unwrap();
    assert_eq!((statues(&session), statues(&loaded), loaded.hash()), (2, 2, session.hash()));
}

#[test]
fn ids_keep_their_meaning_when_definitions_are_added_before_them() {
    let first = "Amber(Resource):\n    name = \"Amber\"\n";
    let gift = "Jet(Resource):\n    name = \"Jet\"\nGift(StartingUpgrade):\n    grant = {Jet: 7}\n";
    let mut session = skirmish(&marches_with(gift), 1);
    session.reload(&marches_with(&format!("{first}{gift}"))).unwrap();
    let (view, rules) = (session.view(), session.rules());
    let stock = |name| view.player(PlayerId(1)).unwrap().stock(rules.find(name).unwrap());
    // Nor is the grant paid a second time.
    assert_eq!((stock("Jet"), stock("Amber")), (Fixed::from_num(7), Fixed::ZERO));
}

/// What a match says on going from one mod to another.
fn told(before: &str, after: &str) -> Vec<String> {
    let mut session = skirmish(&marches_with(before), 1);
    let old = session.rules().clone();
    session.reload(&marches_with(after)).unwrap();
    session.rules().changes_since(&old).iter().map(|change| session.describe(change)).collect()
}

#[test]
fn a_reload_says_what_has_changed_and_for_how_many() {
    let count = 2 * villagers(&skirmish(&marches_with(""), 1).view()).len();
    let patch = |target: &str, line: &str| format!("P<marches.{target}>():\n    {line}\n");
    let cases = [
        ("units.Villager.Body", "max += 2", format!("Villager hit points 28 → 30, {count} units")),
        (
            "units.Villager.Knife",
            "damage[Melee] = 4",
            format!("Villager damage[Melee] 3 → 4, {count} units"),
        ),
        ("units.Villager.Chop", "rate = 1", format!("Villager Chop rate 0.55 → 1, {count} units")),
        (
            "units.Villager",
            "without = {marches.units.Villager.Fright}",
            format!("Villager loses Fright, {count} units"),
        ),
        (
            "units.Villager",
            "types -= {marches.tags.Foot}",
            format!("Villager types - Foot, {count} units"),
        ),
    ];
    for (target, line, expected) in cases {
        assert_eq!(told("", &patch(target, line)), [expected]);
    }
    assert_eq!(told("", "# Only a comment.\n"), [""; 0]);
    let shared = told("", &patch("prelude.Unit.Mouth", "places = 2"));
    assert!(shared.len() == 1 && shared[0].contains(" others: Mouth places 1 → 2, "), "{shared:?}");
    let upgrade = |line| {
        format!(
            "Drill(StartingUpgrade):\n    to = {{marches.tags.Foot}}\n    Pace<Move>():\n        {line}\n"
        )
    };
    assert_eq!(
        told(&upgrade("speed *= 2"), &upgrade("speed *= 3")),
        ["Drill Pace speed *= 2 → speed *= 3"]
    );
}

#[test]
fn what_cannot_change_mid_match_says_so() {
    let says = |before, after, words| {
        let lines = told(before, after);
        assert!(lines.iter().any(|line| line.contains(words)), "{lines:?}");
    };
    says("", "P<marches.world.Marches>():\n    stock[Food] = 1\n", "waits for the next match");
    says("", "P<marches.maps.Frontier>():\n    size = 200\n", "waits for the next match");
    says("Statue(GameEntity):\n    name = \"Statue\"\n", "", "Statue removed (any that exist keep");

    let moss = "Moss(Terrain):\n    name = \"Moss\"\nOn<marches.world.Marches>():\n    ground = Moss\n\
                Firm<marches.world.Land>():\n    terrains += {Moss}\nDry<marches.world.DryLand>():\n    terrains += {Moss}\n";
    let rules = marches_with(moss);
    let mut sim = crate::yard::begin(&rules, Ground::new(16, rules.ground().unwrap()).unwrap());
    let hash = sim.hash();
    assert_eq!(sim.reload(&marches_with("")), Err(ReloadError::Terrain("mod.rules.Moss".into())));
    assert!(sim.hash() == hash && std::sync::Arc::ptr_eq(sim.rules(), &rules));
}

#[test]
fn a_footprint_that_grows_puts_aside_those_whom_it_covers() {
    let mut session = skirmish(&marches_with(""), 1);
    let before: Vec<_> = villagers(&session.view()).iter().map(|it| (it.id, it.at)).collect();
    let vast = "Vast(StartingUpgrade):\n    to = {marches.buildings.Hall}\n    P<Footprint>():\n        width = 12\n        depth = 12\n";
    session.reload(&marches_with(vast)).unwrap();
    let view = session.view();
    let after = villagers(&view);
    assert!(after.iter().map(|it| it.id).eq(before.iter().map(|it| it.0)));
    assert!(after.iter().zip(&before).any(|(now, then)| now.at != then.1));
    assert!(after.iter().all(|it| view.is_open(it.owner, it.kind, it.at)));
}

#[test]
fn a_match_begun_with_reloaded_rules_is_the_same_as_with_fresh_ones() {
    let amber = "Amber(Resource):\n    name = \"Amber\"\n";
    let mut earlier = skirmish(&marches_with(amber), 1);
    earlier.reload(&marches_with("")).unwrap();
    assert_eq!(skirmish(earlier.rules(), 4).hash(), skirmish(&marches_with(""), 4).hash());
}

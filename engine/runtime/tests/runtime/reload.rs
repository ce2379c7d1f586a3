use bartizan_rules::Fixed;
use bartizan_runtime::{SaveError, Session};
use bartizan_sim::{Entity, PlayerId, View};

use crate::{marches_with, play, skirmish};

fn villagers<'a>(view: &View<'a>) -> Vec<Entity<'a>> {
    view.entities()
        .filter(|entity| entity.kind.name == "Villager" && entity.owner == PlayerId(1))
        .collect()
}

#[test]
fn a_loaded_match_goes_on_like_one_that_never_stopped() {
    let rules = marches_with("");
    let mut unbroken = skirmish(&rules, 5);
    for _ in 0..12 {
        let mut loaded = Session::load(&rules, &unbroken.save()).unwrap();
        play(&mut unbroken, 100);
        play(&mut loaded, 100);
        assert_eq!(loaded.save(), unbroken.save());
    }
    let view = unbroken.view();
    assert!(view.seats().any(|seat| view.player(seat).unwrap().tally.kills > 0));
}

#[test]
fn a_damaged_save_is_refused() {
    let rules = marches_with("");
    let mut save = skirmish(&rules, 1).save();
    assert!(matches!(Session::load(&rules, b"a letter"), Err(SaveError::NotASave)));
    assert!(matches!(Session::load(&rules, &save[..save.len() / 2]), Err(SaveError::Snapshot(_))));
    *save.last_mut().unwrap() ^= 1;
    assert!(matches!(Session::load(&rules, &save), Err(SaveError::Snapshot(_))));
}

#[test]
fn reloading_unchanged_rules_changes_nothing() {
    let (mut left, mut reloaded) = (skirmish(&marches_with(""), 2), skirmish(&marches_with(""), 2));
    for _ in 0..4 {
        play(&mut left, 60);
        play(&mut reloaded, 60);
        reloaded.reload(&marches_with(""));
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
    ));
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
    assert!(
        Session::load(&without, &session.save())
            .is_err_and(|error| error.to_string().contains("mod.rules.Statue"))
    );
    session.reload(&without);
    play(&mut session, 5);
    let loaded = Session::load(&without, &session.save()).unwrap();
    assert_eq!((statues(&session), statues(&loaded), loaded.hash()), (2, 2, session.hash()));
}

#[test]
fn ids_keep_their_meaning_when_definitions_are_added_before_them() {
    let first = "Amber(Resource):\n    name = \"Amber\"\n";
    let gift = "Jet(Resource):\n    name = \"Jet\"\nGift(StartingUpgrade):\n    grant = {Jet: 7}\n";
    let mut session = skirmish(&marches_with(gift), 1);
    session.reload(&marches_with(&format!("{first}{gift}")));
    let (view, rules) = (session.view(), session.rules());
    let stock = |name| view.player(PlayerId(1)).unwrap().stock(rules.find(name).unwrap());
    // Nor is the grant paid a second time.
    assert_eq!((stock("Jet"), stock("Amber")), (Fixed::from_num(7), Fixed::ZERO));
}

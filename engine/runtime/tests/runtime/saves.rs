//! Saves: whole, damaged and forged.

use bartizan_runtime::{Entrant, LoadError, Session, Skirmish};
use bartizan_sim::{PlayerId, Sim, Snapshot};
use fastrand::Rng;
use rmpv::Value;

use crate::chaos::any_command;
use crate::{marches_with, mutated, play, skirmish, yard};

#[test]
fn a_match_loaded_at_any_tick_goes_on_like_one_that_never_stopped() {
    let rules = marches_with("");
    for seed in yard::seeds(1) {
        let (mut unbroken, mut random) = (skirmish(&rules, seed + 5), Rng::with_seed(seed));
        while unbroken.view().clock() < 1_200_000 {
            let (mut loaded, ticks) =
                (Session::load(&rules, &unbroken.save()).unwrap(), random.u32(1..9000));
            for session in [&mut unbroken, &mut loaded] {
                (0..ticks).for_each(|_| _ = session.tick());
            }
            assert!(loaded.save() == unbroken.save(), "seed {seed}");
        }
        let view = unbroken.view();
        assert!(view.seats().any(|seat| view.player(seat).unwrap().tally.kills > 0));
    }
}

#[test]
fn loaded_players_have_the_kinds_that_they_had_and_share_those_that_are_alike() {
    let (rules, mut skirmish) = (marches_with(""), Skirmish::default());
    (skirmish.size, skirmish.all_researched) = (Some(96), true);
    skirmish.seats = vec![Entrant::default(); 4];
    let civs = ["Dalesfolk", "Wardens", "Reivers", "Dalesfolk"];
    skirmish.seats.iter_mut().zip(civs).for_each(|(seat, civ)| seat.civ = Some(civ.to_owned()));
    let session = Session::skirmish(rules.clone(), &skirmish).unwrap();
    let loaded = Session::load(&rules, &session.save()).unwrap();
    let (before, after) = (session.view(), loaded.view());
    let kinds = |seat| after.progress(seat).unwrap().roster().kinds();
    for seat in before.seats() {
        assert!(before.progress(seat).unwrap().roster().kinds().eq(kinds(seat)), "{seat}");
    }
    assert!(kinds(PlayerId(1)).ne(kinds(PlayerId(2))));
    assert!(kinds(PlayerId(1)).zip(kinds(PlayerId(4))).all(|(a, b)| std::ptr::eq(a, b)));
}

#[test]
fn a_damaged_save_is_refused_and_one_of_a_later_format_says_so() {
    let rules = marches_with("");
    let (save, mut random) = (skirmish(&rules, 1).save(), Rng::with_seed(1));
    let load = |bytes: &[u8]| Session::load(&rules, bytes).err();
    assert!(matches!(load(b"a letter"), Some(LoadError::Foreign(_))));
    assert!(matches!(load(&save[..save.len() / 2]), Some(LoadError::CutShort)));
    assert!(matches!(
        load(&[b"Bartizan save\n\x02\0", &save[16..]].concat()),
        Some(LoadError::Version(2))
    ));
    for _ in 0..2000 {
        let damaged = mutated(&save, &mut random);
        let most = allocation_counter::measure(|| {
            assert!(damaged.starts_with(&save) || load(&damaged).is_some())
        });
        assert!(damaged.starts_with(&save) || most.bytes_max < 4 * save.len() as u64);
    }
}

#[test]
fn a_digest_covers_rules_and_neither_art_nor_names_nor_layout() {
    let digest = |rules: &str| *marches_with(rules).digests().last().unwrap();
    let tough = "Tough<marches.units.Villager.Body>():\n    max += 1\n";
    let dress = "Called<marches.units.Villager>():\n    name = \"Serf\"\n\
                 German(Translation):\n    language = \"Deutsch\"\n";
    assert_eq!(digest(dress), None);
    assert_eq!(
        digest(tough),
        digest(&format!("# Why.\n\n{}{dress}", tough.replace("+= 1", "+=   1")))
    );
    assert_ne!(digest(tough), digest(&tough.replace('1', "2")));
}

/// Changes one number, or the length of one list, somewhere in a value.
fn forge(value: &mut Value, random: &mut Rng) -> bool {
    match value {
        Value::Array(all) if all.is_empty() => return false,
        Value::Array(all) => {
            let index = random.usize(..all.len());
            match random.u8(..24) {
                0 => _ = all.remove(index),
                1 => all.push(all[index].clone()),
                2 => all.clear(),
                _ => return forge(&mut all[index], random),
            }
        }
        Value::Map(all) => {
            return !all.is_empty() && {
                let index = random.usize(..all.len());
                let (key, value) = &mut all[index];
                forge(if random.u8(..4) == 0 { key } else { value }, random)
            };
        }
        Value::Integer(number) => {
            let old = number.as_i64().unwrap_or(1);
            *value = random
                .choice([0, 1, old / 2, old.saturating_add(1), 40, 255, 70_000])
                .unwrap()
                .into();
        }
        Value::Boolean(truth) => *truth ^= true,
        _ => return false,
    }
    true
}

/// A checksum stops accidents, but a host or a stranger's file can carry any state at all.
#[test]
fn a_forged_state_is_refused_or_plays() {
    let rules =
        marches_with("Rich(StartingUpgrade):\n    grant = {Food: 3000, Wood: 3000, Gold: 3000}\n");
    let (mut session, mut random) = (skirmish(&rules, 3), Rng::with_seed(3));
    play(&mut session, 420);
    for _ in 0..60 {
        let (seat, command) = any_command(&session.view(), &mut random);
        _ = session.command(seat, &command);
        session.tick();
    }
    let bytes = rmp_serde::to_vec(&session.snapshot()).unwrap();
    let (tree, mut outcomes) = (rmpv::decode::read_value(&mut &bytes[..]).unwrap(), [0; 2]);
    for seed in yard::seeds(300) {
        let (mut tree, mut random, mut bytes) = (tree.clone(), Rng::with_seed(seed), Vec::new());
        while !forge(&mut tree, &mut random) {}
        rmpv::encode::write_value(&mut bytes, &tree).unwrap();
        let Ok(snapshot) = rmp_serde::from_slice::<Snapshot>(&bytes) else { continue };
        let restored = Sim::restore(&rules, snapshot).map(|mut sim| {
            (0..40).for_each(|_| sim.tick(&mut Vec::new()));
        });
        outcomes[usize::from(restored.is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 10), "{outcomes:?}");
}

#[test]
fn a_later_formats_label_says_so_for_saves_and_replays_alike() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for head in ["Bartizan save\n\x02\0", "Bartizan replay\n\x02\0"] {
        std::fs::write(&file, head).unwrap();
        assert!(matches!(bartizan_runtime::Label::read(file.path()), Err(LoadError::Version(2))));
    }
}

/// Gives each of the numbers that follow the name of `effect` the value `number`.
fn forge_source(value: &mut Value, effect: &str, number: u8) -> usize {
    let Value::Array(all) = value else { return 0 };
    match &mut all[..] {
        [name, Value::Array(source), ..]
            if name.as_str().is_some_and(|it| it.ends_with(effect)) =>
        {
            source.iter_mut().filter(|it| it.is_u64()).map(|it| *it = number.into()).count()
        }
        all => all.iter_mut().map(|it| forge_source(it, effect, number)).sum(),
    }
}

#[test]
fn a_forged_killer_from_an_empty_seat_is_credited_with_nothing() {
    let rules = marches_with(
        "Doom(StartingUpgrade):
    to = {marches.units.Villager}
    Drink(Cast):
        Poison(Flow):
            on = User
            rate = -20
            duration = 9
",
    );
    let mut session = skirmish(&rules, 3);
    let drink =
        bartizan_sim::Action::Use(rules.find("Drink").unwrap(), bartizan_sim::Mark::Nothing);
    let own = Vec::from_iter(session.view().owned_by(PlayerId(1)).map(|it| it.id));
    session.hand_over(PlayerId(1), bartizan_runtime::Holder::Person(String::new()));
    session.command(PlayerId(1), &bartizan_sim::Command::new(own, drink)).unwrap();
    (0..20).for_each(|_| _ = session.tick());

    let bytes = rmp_serde::to_vec(&session.snapshot()).unwrap();
    let (mut tree, mut bytes) = (rmpv::decode::read_value(&mut &bytes[..]).unwrap(), Vec::new());
    assert!(forge_source(&mut tree, ".Poison", 200) > 0);
    rmpv::encode::write_value(&mut bytes, &tree).unwrap();
    let mut sim = Sim::restore(&rules, rmp_serde::from_slice(&bytes).unwrap()).unwrap();
    let before = sim.view().population(PlayerId(1));
    (0..400).for_each(|_| sim.tick(&mut Vec::new()));
    assert!(sim.view().population(PlayerId(1)) < before);
}

//! `--base` and `--interface`.

use std::fs;

use super::{Workshop, hit_points, kind, oracle, player, real_dat};
use crate::Options;
use crate::dat::synthetic::{NONE, Record, Research, Synthetic};

#[test]
fn two_modded_dats_stack() {
    let base = Synthetic::small(41, 42);
    let (mut tough, mut rich) = (base.clone(), base.clone());
    tough.edit(5, |soldier| (soldier.hit_points, soldier.armours[0].1) = (77, 3));
    tough.techs[0].effect.push((4, NONE, 6, 0, 1.0));
    rich.edit(5, |soldier| {
        (soldier.cost[0].1, soldier.armours[1].1, soldier.attacks) = (5, 9, Vec::new())
    });
    rich.civs.iter_mut().for_each(|civ| civ.units.push(Some(Record::soldier("RIDER", 99, 1))));
    rich.techs.push(Research {
        name: "Saddles",
        effect: vec![(4, 8, NONE, 0, 1.0)],
        required: vec![0],
        needed: 1,
        ..base.techs[0].clone()
    });

    let workshop = Workshop::new();
    workshop.convert(&base.file(), "base", &Options::default()).unwrap();
    assert!(workshop.convert_mod(&tough.file(), "tough", "base").lines < 40);
    workshop.convert_mod(&rich.file(), "rich", "base");
    assert_eq!(workshop.convert_mod(&base.file(), "same", "base").lines, 0);
    oracle::hold_against(&tough.file(), &workshop.rules(&["tough"]), 1);
    oracle::hold_against(&rich.file(), &workshop.rules(&["rich"]), 1);

    let rules = workshop.rules(&["tough", "rich"]);
    let (fresh, learned) =
        (player(&rules, "civ:1", &[]), player(&rules, "civ:1", &["Drill", "Saddles"]));
    let soldier = kind(&rules, &fresh, "unit:5");
    let armour = |class| soldier.health.as_ref().unwrap().armour[&rules.find(class).unwrap()];
    assert_eq!(
        (hit_points(&rules, &fresh, "unit:5"), armour("Melee"), armour("Pierce")),
        (77, 3, 9)
    );
    assert!(soldier.attacks.is_empty() && soldier.creatable().unwrap().cost.values().eq([&5]));
    assert_eq!(["unit:5", "unit:8"].map(|name| hit_points(&rules, &learned, name)), [61, 101]);
}

#[test]
fn two_modded_dats_change_different_parts_of_one_effect() {
    let mut base = Synthetic::small(41, 42);
    // Hit points, and melee armour, whose class and amount share a number.
    base.techs[0].effect = vec![(4, 5, NONE, 0, 10.0), (4, 5, NONE, 8, 4.0 * 256.0 + 1.0)];
    let (mut tough, mut plated, mut wide) = (base.clone(), base.clone(), base.clone());
    tough.techs[0].effect[0].4 = 25.0;
    plated.techs[0].effect[1].4 += 3.0;
    wide.techs[0].effect.push((4, 6, NONE, 0, 7.0));

    let workshop = Workshop::new();
    workshop.convert(&base.file(), "base", &Options::default()).unwrap();
    for (name, dat) in [("tough", &tough), ("plated", &plated), ("wide", &wide)] {
        workshop.convert_mod(&dat.file(), name, "base");
        oracle::hold_against(&dat.file(), &workshop.rules(&[name]), 1);
    }
    let mut all = wide.clone();
    (all.techs[0].effect[0], all.techs[0].effect[1]) =
        (tough.techs[0].effect[0], plated.techs[0].effect[1]);
    for order in [["tough", "plated", "wide"], ["wide", "plated", "tough"]] {
        oracle::hold_against(&all.file(), &workshop.rules(&order), 1);
    }
}

/// No real mod changes more than the expansion did.
#[test]
fn the_conquerors_is_a_mod_of_age_of_kings() {
    let Some((kings, conquerors)) = real_dat("aok.dat").zip(real_dat("aoc1.0c.dat")) else {
        return;
    };
    let workshop = Workshop::new();
    workshop.convert(&kings, "base", &Options::default()).unwrap();
    workshop.convert_mod(&conquerors, "expansion", "base");
    oracle::hold_against(&conquerors, &workshop.rules(&["expansion"]), 1);
}

#[test]
fn an_interface_checks_a_mod_and_gives_away_no_figure() {
    let mut dat = Synthetic::small(32, 32);
    dat.edit(5, |soldier| {
        (soldier.hit_points, soldier.speed, soldier.cost[0].1) = (4321, 1.234, 567)
    });
    dat.techs[0].effect.push((4, 5, NONE, 0, 876.0));
    let workshop = Workshop::new();
    workshop
        .convert(&dat.file(), "aok", &Options { interface: true, ..Options::default() })
        .unwrap();
    let rules = workshop.rules(&["aok"]);
    for (path, file) in rules.packs().last().unwrap().rule_files() {
        assert!(
            ["4321", "1.234", "567", "876", "models."]
                .iter()
                .all(|secret| !file.text.contains(secret)),
            "{path}"
        );
    }
    fs::create_dir(workshop.path("mod")).unwrap();
    fs::write(
        workshop.path("mod/pack.toml"),
        "name = 'mod'\nversion = '1.0.0'\napi = '1'\n[dependencies]\naok = '1'",
    )
    .unwrap();
    let codes = |line: &str| {
        fs::write(
            workshop.path("mod/rules.nyan"),
            format!("!version 1\nA<aok.units.guard.Guard.Body>():\n    {line}\n"),
        )
        .unwrap();
        let diagnostics = workshop
            .check(&["mod"])
            .diagnostics
            .into_iter()
            .filter(|it| it.place.file.ends_with("rules.nyan"));
        diagnostics.map(|it| it.code).collect::<Vec<_>>()
    };
    // The placeholder is 1, which neither of these may be judged by.
    assert!(codes("max -= 10").is_empty() && codes("max *= 1.5").is_empty());
    assert!(rules.packs().iter().any(|pack| pack.name() == "models"));
    assert_eq!(codes("max = -5"), ["out-of-range"]);
    assert_eq!(codes("hit_points += 1"), ["unknown-member"]);
}

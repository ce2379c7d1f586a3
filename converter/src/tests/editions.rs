//! Each layout, and what total conversions put in them.

use super::{Workshop, hit_points, kind, oracle, player, real_dat};
use crate::Options;
use crate::dat::Dat;
use crate::dat::synthetic::{NONE, People, Record, Research, Synthetic};

#[test]
fn the_real_dats_are_read_to_their_last_byte() {
    for (name, civs, records, techs, effects, graphics) in
        [("aok.dat", 14, 8183, 426, 438, 5577), ("aoc1.0c.dat", 19, 12939, 460, 514, 7367)]
    {
        let Some(file) = real_dat(name) else { return };
        let dat = Dat::parse(&file).unwrap();
        let units = dat.civs.iter().flat_map(|civ| civ.units.iter().flatten()).count();
        assert_eq!(
            (dat.civs.len(), units, dat.techs.len(), dat.effects.len(), dat.graphics.len()),
            (civs, records, techs, effects, graphics)
        );
    }
}

#[test]
fn every_layout_is_told_by_where_it_ends() {
    // The last three are total conversions with more terrains than their base.
    for (used, slots, name) in [
        (32, 32, "aok"),
        (41, 42, "aoc"),
        (100, 100, "hd"),
        (42, 42, "aoc"),
        (55, 100, "hd"),
        (30, 42, "aoc"),
    ] {
        let workshop = Workshop::new();
        let summary = workshop
            .convert(&Synthetic::small(used, slots).file(), "game", &Options::default())
            .unwrap();
        assert_eq!(summary.name, name);
        let rules = workshop.rules(&["game"]);
        assert_eq!(rules.terrains.iter().count(), usize::from(used));
        assert_eq!(hit_points(&rules, &player(&rules, "civ:1", &["Drill"]), "unit:5"), 60);
        assert_eq!(kind(&rules, &player(&rules, "civ:1", &[]), "unit:3").gathers[0].carry, 10);
    }
}

#[test]
fn a_civilisations_own_copies_become_its_upgrades() {
    let mut dat = Synthetic::small(100, 100);
    let south = &mut dat.civs[2].units;
    south[5] = Some(Record {
        class: 12,
        speed: 1.5,
        cost: vec![(3, 30)],
        location: 1,
        ..Record::soldier("GUARD", 90, 1)
    });
    south[3].as_mut().unwrap().rate = 0.8;
    south[2].as_mut().unwrap().attacks.clear();
    let absent =
        People { name: "East", units: dat.civs[1].units[..5].to_vec(), ..dat.civs[1].clone() };
    dat.civs.extend(std::iter::repeat_n(absent, 30));
    dat.techs.push(Research {
        name: "Spurs",
        effect: vec![(4, NONE, 12, 0, 7.0)],
        ..dat.techs[0].clone()
    });
    let workshop = Workshop::new();
    workshop.convert(&dat.file(), "game", &Options::default()).unwrap();
    let rules = workshop.rules(&["game"]);
    let [north, south] = ["civ:1", "civ:2"].map(|civ| player(&rules, civ, &["Spurs"]));
    assert_eq!([&north, &south].map(|player| hit_points(&rules, player, "unit:5")), [40, 97]);
    assert!(
        kind(&rules, &south, "unit:2").attacks.is_empty()
            && !kind(&rules, &south, "unit:3").attacks.is_empty()
    );
    assert!(!kind(&rules, &player(&rules, "civ:32", &[]), "unit:5").available);
    oracle::hold_against(&dat.file(), &rules, 1);
}

#[test]
fn dirty_data_converts_to_sound_rules_and_is_reported() {
    let mut dat = Synthetic::small(41, 42);
    dat.edit(5, |soldier| {
        soldier.code = b"\"\\\xe9\n#@".to_vec();
        (soldier.class, soldier.dead) = (NONE, 900);
        (soldier.sight, soldier.speed, soldier.range) = (f32::NAN, 1e30, -3.0);
        soldier.attacks = vec![(4, 2), (4, 3), (NONE, 9), (700, 1)];
        soldier.cost = vec![(-2, 5), (150, 7), (0, -20)];
    });
    dat.edit(6, |elite| elite.code = b"Move".to_vec());
    dat.civs[1].name = "pass";
    dat.techs[0].effect.extend([
        (12, 5, NONE, 0, 1.0),
        (4, 4000, NONE, 0, 1.0),
        (5, 5, NONE, 77, 2.0),
        (3, 6, 5, NONE, 0.0),
        (102, NONE, NONE, NONE, -1.0),
    ]);
    dat.techs.push(Research {
        name: "Drill",
        required: vec![1, 99],
        needed: 2,
        ..dat.techs[0].clone()
    });
    dat.techs.push(Research { name: "", location: 0, ..dat.techs[0].clone() });
    let workshop = Workshop::new();
    let summary = workshop.convert(&dat.file(), "game", &Options::default()).unwrap();
    let rules = workshop.rules(&["game"]);
    let soldier = rules.roster().kind(rules.find("unit:5").unwrap()).unwrap();
    assert_eq!(soldier.attacks[0].damage[&rules.find("armour:4").unwrap()], 5);
    assert_eq!(soldier.creatable().unwrap().cost[&rules.find("resource:150").unwrap()], 7);
    // A tech at location 0 is no blank, and is not given away.
    assert!(!player(&rules, "civ:1", &[]).has(rules.find("tech:2").unwrap()));
    let report = workshop.report("game");
    assert!(
        summary.omissions >= 2
            && report.contains("command 12 (")
            && report.contains("(5, -1, 77, 2)"),
        "{report}"
    );
}

#[test]
fn allies_share_a_team_bonus_once() {
    let mut dat = Synthetic::small(32, 32);
    dat.civs[2].team_bonus = vec![(4, NONE, 6, 0, 5.0)];
    let workshop = Workshop::new();
    workshop.convert(&dat.file(), "game", &Options::default()).unwrap();
    let rules = workshop.rules(&["game"]);
    let [north, south] = ["North", "South"].map(|civ| rules.find(civ).unwrap());
    for (civ, allies, expected) in
        [(north, vec![north], 40), (north, vec![north, south], 45), (south, vec![south, south], 45)]
    {
        let mut player = bartizan_rules::Progress::new(&rules);
        player.start_in_team(&rules, Some(civ), allies.into_iter().collect());
        assert_eq!(hit_points(&rules, &player, "unit:5"), expected);
    }
}

#[test]
fn a_graphics_sounds_are_told_by_angle_only_where_the_angles_differ() {
    let Some(file) = real_dat("aok.dat") else { return };
    let dat = Dat::parse(&file).unwrap();
    let sounds = dat.graphics.iter().flatten().map(|graphic| graphic.sounds());
    let sided = Vec::from_iter(sounds.filter(|all| all.iter().any(|it| it.2.is_some())));
    assert_eq!(sided.len(), 5);
    // A knight's hooves.
    let hooves = Vec::from_iter(sided[0].iter().filter_map(|it| Some((it.0.0, it.2?))).take(3));
    assert_eq!(hooves, [(330, 0), (336, 1), (330, 2)]);
}

#[test]
fn minimap_modes_become_blips_and_woods_show_with_no_palette() {
    let Some(file) = real_dat("aok.dat") else { return };
    let workshop = Workshop::new();
    workshop.convert(&file, "game", &Options::default()).unwrap();
    let rules = workshop.rules(&["game"]);
    let briton = player(&rules, "civ:1", &[]);
    let blip = |name| kind(&rules, &briton, name).blip.as_ref().map(|it| (it.shown, it.public));
    // An archer, a farm, an oak, a hawk and a cliff.
    assert_eq!(
        ["unit:4", "unit:50", "unit:349", "unit:96", "unit:264"].map(blip),
        [
            None,
            Some((false, false)),
            Some((false, false)),
            Some((false, false)),
            Some((true, true))
        ]
    );
    let is_coloured = |name| {
        let terrain = rules.find(name).unwrap();
        rules.media.minimap_colours.iter().any(|it| it.of == terrain)
    };
    assert_eq!(["terrain:13", "terrain:14"].map(is_coloured), [true, false]);
}

//! `convert` on the real dats, held against figures that another reader took from them.

use std::fs;

use serde_json::{Map, Value, json};

use crate::support::{Scratch, repository, test_data};

fn converted(dat: &str) -> Option<Scratch> {
    let (dat, scratch) = (test_data(&format!("data/dat/{dat}"))?, Scratch::new());
    scratch.run(&["convert", &dat, "-o", "game"]).succeeds();
    Some(scratch)
}

fn expected(name: &str) -> Value {
    serde_json::from_slice(&fs::read(test_data(&format!("data/expected/{name}")).unwrap()).unwrap())
        .unwrap()
}

fn show(scratch: &Scratch, arguments: &[String]) -> Vec<Value> {
    let mut all = vec!["show", "--pack", "game", "--json", "--aliases"];
    all.extend(arguments.iter().map(String::as_str));
    serde_json::from_value(scratch.run(&all).succeeds().json()).unwrap()
}

/// An expected value as a card spells it, under the card's key.
fn as_on_card(key: &str, value: &Value) -> Option<(&'static str, Value)> {
    let table = || {
        value
            .as_array()
            .unwrap()
            .iter()
            .map(|pair| (format!("armour:{}", pair[0]), pair[1].clone()))
            .collect::<Map<_, _>>()
    };
    let stock = |name: &String| {
        ["food", "wood", "stone", "gold"].iter().position(|known| known == name).unwrap()
    };
    let keys = [
        ("hit_points", "hit_points"),
        ("line_of_sight", "line_of_sight"),
        ("speed", "speed"),
        ("range", "range"),
        ("min_range", "min_range"),
        ("reload", "reload"),
        ("train_time", "time"),
        ("time", "time"),
        ("work_rate", "work_rate"),
        ("carry_capacity", "carry"),
        ("garrison_capacity", "garrison"),
    ];
    Some(match key {
        _ if value.is_null() => return None,
        "attacks" => ("damage", table().into()),
        "armours" => ("armour", table().into()),
        "cost" => (
            "cost",
            value
                .as_object()?
                .iter()
                .map(|(name, amount)| (format!("resource:{}", stock(name)), amount.clone()))
                .collect::<Map<_, _>>()
                .into(),
        ),
        _ => (keys.iter().find(|(known, _)| *known == key)?.1, value.clone()),
    })
}

/// The values of `record` that `card` contradicts, or lacks without good reason.
fn faults(record: &Value, card: &Value) -> Vec<String> {
    let is_site = card["form"].as_str().is_some_and(|form| form.ends_with("Foundation"));
    let is_unarmed = record["attacks"] == json!([]);
    let values =
        record.as_object().unwrap().iter().filter_map(|(key, value)| as_on_card(key, value));
    let wrong = values.filter(|(key, value)| match (&card[key], *key) {
        // The dat has these for every record, whether or not anything reads them.
        (Value::Null, "work_rate" | "carry") => {
            record["group"] == "villager"
                && card["form"].as_str().is_some_and(|form| form.ends_with("Miner"))
        }
        (Value::Null, "range" | "min_range" | "reload" | "damage") => !is_unarmed && !is_site,
        (Value::Null, "cost" | "time") => record["group"] != "resource",
        (Value::Null, _) => value.as_f64() != Some(0.0),
        (found, _) => {
            found != value
                && found.as_f64().zip(value.as_f64()).is_none_or(|(a, b)| (a - b).abs() > 1e-4)
        }
    });
    wrong
        .map(|(key, value)| format!("{}: {key} is {}, not {value}", card["aliases"], card[key]))
        .collect()
}

fn holds_the_expected_figures(dat: &str, figures: &str) {
    let Some(scratch) = converted(dat) else { return };
    let figures = expected(figures);
    for (list, prefix) in [("units", "unit"), ("techs", "tech")] {
        let records = figures[list].as_array().unwrap();
        let cards = show(
            &scratch,
            &records.iter().map(|record| format!("{prefix}:{}", record["id"])).collect::<Vec<_>>(),
        );
        let faults: Vec<_> =
            records.iter().zip(&cards).flat_map(|(record, card)| faults(record, card)).collect();
        assert!(cards.len() == records.len() && faults.is_empty(), "{faults:#?}");
    }
    scratch.run(&["check", "game", "--deny", "warnings"]).succeeds();
    scratch.run(&["fmt", "game", "--check"]).succeeds();
}

#[test]
fn age_of_kings_has_its_figures_and_no_warning() {
    holds_the_expected_figures("aok.dat", "aok.json");
}

#[test]
fn the_conquerors_has_its_figures_and_no_warning() {
    holds_the_expected_figures("aoc1.0c.dat", "aoc.json");
}

#[test]
fn civilisations_and_techs_give_the_expected_figures() {
    let Some(scratch) = converted("aok.dat") else { return };
    for case in expected("aok-upgraded.json")["cases"].as_array().unwrap() {
        let mut arguments = vec![
            format!("unit:{}", case["unit"]),
            format!("unit:{}", case["trained_as"]),
            format!("--civ=civ:{}", case["civ"]),
        ];
        arguments.extend(
            case["techs"].as_array().unwrap().iter().map(|tech| format!("--tech=tech:{tech}")),
        );
        for card in show(&scratch, &arguments) {
            assert_eq!(faults(&case["values"], &card), Vec::<String>::new(), "{case}");
            let mut keys = case["values"]
                .as_object()
                .unwrap()
                .iter()
                .filter_map(|(key, value)| as_on_card(key, value));
            assert!(keys.all(|(key, _)| !card[key].is_null()), "{case}");
        }
    }
}

#[test]
fn the_rules_are_short_and_the_same_every_time() {
    let (Some(scratch), Some(again)) = (converted("aok.dat"), converted("aok.dat")) else { return };
    // This lists a digest of every other file.
    assert_eq!(scratch.read("game/converted.txt"), again.read("game/converted.txt"));
    let lines_of = |file: &str, object: &str| {
        let text = scratch.read(file);
        let mut lines = text.lines().skip_while(|line| !line.starts_with(object));
        lines.next().unwrap();
        lines.take_while(|line| !line.starts_with(char::is_alphabetic)).count()
    };
    assert!(lines_of("game/units/archer.nyan", "Archer(") <= 45);
    assert!(lines_of("game/techs/blacksmith.nyan", "Fletching(") <= 40);
    assert!(scratch.read("game/report.txt").contains("ABLE TO AFFECT PLAY\n\nNothing.\n"));
    let manifest = scratch.read("game/pack.toml");
    assert!(manifest.starts_with("name = \"aok\"") && !manifest.contains("allow"));

    let said =
        scratch.run(&["convert", &test_data("data/dat/aoc1.0c.dat").unwrap(), "-o", "aoc"]).out;
    let lines: usize = said.split(": ").last().unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!((10_000..=30_000).contains(&lines), "{said}");
}

#[test]
fn records_that_are_one_thing_are_one_entity() {
    let Some(scratch) = converted("aok.dat") else { return };
    let villagers = [
        56, 57, 83, 118, 120, 122, 123, 124, 156, 212, 214, 216, 218, 220, 222, 259, 293, 354, 579,
        581, 590, 592,
    ];
    let families: [&[u16]; 9] = [
        &villagers,
        &[125, 286],
        &[128, 204],
        &[331, 42],
        &[109, 621, 618, 619, 620],
        &[142, 597, 611],
        &[487, 64, 78, 81, 490, 88, 91, 665, 659, 673, 667],
        &[488, 63, 67, 491, 85, 666, 674],
        &[65, 43],
    ];
    for family in families {
        let names: Vec<_> = family.iter().map(|id| format!("unit:{id}")).collect();
        let arguments: Vec<_> = ["show", "--pack", "game", "--json"]
            .into_iter()
            .chain(names.iter().map(String::as_str))
            .collect();
        let cards = scratch.run(&arguments).succeeds().json();
        assert!(
            cards.as_array().unwrap().iter().all(|card| card["name"] == cards[0]["name"]),
            "{family:?}"
        );
    }
}

#[test]
fn an_interface_passes_its_check_and_cannot_be_played() {
    let (Some(dat), scratch) = (test_data("data/dat/aok.dat"), Scratch::new()) else { return };
    scratch.run(&["convert", &dat, "-o", "aok", "--interface"]).succeeds();
    scratch.write_mod("mod", "aok", "Tough<aok.units.archer.Archer.Body>():\n    max += 10\n");
    scratch.run(&["check", "mod", "--deny", "warnings"]).succeeds();
    scratch.run(&["run", "mod"]).fails_saying(&["only an interface"]);
}

#[test]
fn what_is_no_dat_is_refused_and_leaves_nothing() {
    let scratch = Scratch::new();
    scratch.write("letter.dat", "Dear Sir,");
    scratch.write("folder/letter.txt", "");
    for (source, reason) in [
        ("letter.dat", "not a Genie dat"),
        ("missing.dat", "cannot read"),
        ("folder", "holds no game"),
    ] {
        scratch.run(&["convert", source, "-o", "out"]).fails_saying(&[source, reason]);
    }
    scratch.run(&["run", "letter.dat"]).fails_saying(&["not a Genie dat"]);
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 2);
}

#[test]
fn a_truncated_dat_is_refused_and_leaves_nothing() {
    let (Some(dat), scratch) = (test_data("data/dat/aok.dat"), Scratch::new()) else { return };
    let whole = fs::read(dat).unwrap();
    for (length, section) in
        [(30_000, "graphics"), (400_000, "civilisations"), (whole.len() - 1, "")]
    {
        scratch.write("cut.dat", &whole[..length]);
        scratch.run(&["convert", "cut.dat", "-o", "out"]).fails_saying(&[
            "cut.dat",
            "truncated",
            section,
            "offset",
        ]);
    }
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);
}

#[test]
fn a_command_that_takes_packs_sends_a_dat_to_the_converter() {
    let scratch = Scratch::new();
    scratch.write("empires2.dat", "");
    scratch.run(&["check", "empires2.dat"]).fails_saying(&["empires2.dat", "`bartizan convert`"]);
}

/// How many of a file of supplied rule tests there are, once all have passed with a twin.
fn accepted(name: &str) -> Option<u64> {
    let (scratch, file) = (converted("aok.dat")?, test_data(&format!("acceptance/{name}.toml"))?);
    let run = scratch.run(&["test", "game", "--twin", "--json", "--file", &file]);
    run.succeeds().json()["passed"].as_u64()
}

#[test]
fn the_supplied_movement_tests_pass_on_converted_aok() {
    assert!(accepted("movement").is_none_or(|count| count >= 5));
}

#[test]
fn the_supplied_building_tests_pass_on_converted_aok() {
    assert!(accepted("buildings").is_none_or(|count| count >= 10));
}

#[test]
fn the_supplied_economy_tests_pass_on_converted_aok() {
    assert!(accepted("economy").is_none_or(|count| count >= 7));
}

#[test]
fn the_supplied_combat_tests_pass_on_converted_aok() {
    assert!(accepted("combat").is_none_or(|count| count >= 5));
}

#[test]
fn our_own_rule_tests_pass_on_converted_aok() {
    let Some(scratch) = converted("aok.dat") else { return };
    for file in fs::read_dir(repository("tests/aok")).unwrap() {
        let file = file.unwrap().path().display().to_string();
        let printed = scratch.run(&["test", "game", "--json", "--file", &file]).succeeds().json();
        let written = fs::read_to_string(&file).unwrap().matches("[[test]]").count();
        assert!(written > 0 && printed["passed"] == written, "{file}");
    }
}

//! The example mods, alone and together.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Scratch, repository, test_data};

fn packs_in(folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(repository(folder)).unwrap();
    let mut packs: Vec<_> = entries.map(|it| it.unwrap().path().display().to_string()).collect();
    packs.sort();
    packs
}

fn with<'a>(arguments: &[&'a str], packs: &'a [String]) -> Vec<&'a str> {
    arguments.iter().copied().chain(packs.iter().map(String::as_str)).collect()
}

#[test]
fn each_is_listed_and_passes_its_tests_with_a_loaded_twin() {
    let (scratch, mods) = (Scratch::new(), packs_in("examples/mods"));
    let index = std::fs::read_to_string(repository("examples/README.md")).unwrap();
    assert_eq!(mods.len(), 14);
    for pack in &mods {
        assert!(index.contains(&format!("(mods/{}/", pack.rsplit(['/', '\\']).next().unwrap())));
        let ran = scratch.run(&["test", pack, "--twin", "--json"]).succeeds();
        assert!(ran.json()["passed"].as_u64() > Some(0), "{pack}");
    }
}

#[test]
fn all_stack_in_one_match_that_computer_players_finish() {
    let (scratch, mods) = (Scratch::new(), packs_in("examples/mods"));
    scratch.run(&with(&["check", "--deny", "warnings"], &mods)).succeeds();
    let line = "run --json --team 1,1,2 --civ Fenfolk --difficulty Hard --seconds 5400";
    let result = scratch.run(&with(&Vec::from_iter(line.split(' ')), &mods)).succeeds().json();
    assert!(result["winners"].as_array().is_some_and(|it| !it.is_empty()), "{result}");
}

#[test]
fn those_for_age_of_kings_pass_their_tests_and_stack() {
    let (Some(dat), scratch) = (test_data("data/dat/aok.dat"), Scratch::new()) else { return };
    scratch.run(&["convert", &dat, "-o", "home/packs/aok"]).succeeds();
    let mods = packs_in("examples/aok_mods");
    assert_eq!(mods.len(), 4);
    for pack in &mods {
        let ran = scratch.run(&["test", pack, "--twin", "--json"]).succeeds();
        assert!(ran.json()["passed"].as_u64() > Some(0), "{pack}");
    }
    scratch.run(&with(&["check", "--deny", "warnings"], &mods)).succeeds();
    scratch.run(&with(&["run", "--seconds", "120"], &mods)).succeeds();
}

#[test]
fn the_maps_gain_salt_and_lose_their_walls() {
    let scratch = Scratch::new();
    let mods =
        ["salt", "no_walls"].map(|it| repository("examples/mods").join(it).display().to_string());
    scratch.run(&["map", "--map", "Walled", "-o", "before.nyan"]).succeeds();
    scratch.run(&with(&["map", "--map", "Walled", "-o", "after.nyan"], &mods)).succeeds();
    let has = |file| ["StoneWall", "SaltPan"].map(|name| scratch.read(file).contains(name));
    assert_eq!([has("before.nyan"), has("after.nyan")], [[true, false], [false, true]]);
}

#[test]
fn a_shuffle_deals_out_the_same_values_together_and_leaves_nobody_its_own() {
    let scratch = Scratch::new();
    let rules = "Deal(StartingUpgrade):\n    to = {marches.tags.Structure}\n    shuffle = {Creatable: \"cost, time\"}\n";
    scratch.write_mod("m", "marches", &rules.replace("tags.Structure", "tags.Engine"));
    let terms = |pack, seed| -> Vec<String> {
        let names = ["siege.Ram", "siege.Catapult", "siege.Springald", "siege.Trebuchet"];
        let line =
            [&["show", "--json", "--civ", "Wardens", "--pack", pack, "--seed", seed], &names[..]];
        let Value::Array(cards) = scratch.run(&line.concat()).succeeds().json() else { panic!() };
        cards.iter().map(|card| format!("{} {}", card["cost"], card["time"])).collect()
    };
    let usual = terms("marches", "1");
    let deals = BTreeSet::from(["1", "2", "3", "4", "5", "6"].map(|seed| terms("m", seed)));
    assert!(deals.len() > 2);
    for deal in deals {
        assert_eq!(BTreeSet::from_iter(&deal), BTreeSet::from_iter(&usual));
        assert!(deal.iter().zip(&usual).all(|(dealt, own)| dealt != own));
    }
    scratch.write_mod("m", "marches", &rules.replace("time", "tmie"));
    scratch
        .run(&["check", "m", "--deny", "warnings"])
        .fails_saying(&["no value called `tmie`", "rules.nyan:4"]);
}

#[test]
fn a_short_soak_is_sound() {
    let stack = packs_in("examples/mods").join(",");
    let ran = Scratch::new().run(&["soak", "colony", &stack, "--matches", "2", "--seconds", "400"]);
    assert!(!ran.succeeds().err.contains(" 0 saves"));
}

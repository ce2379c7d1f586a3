//! `bartizan map`, the examples in `docs/maps.md`, and the maps of converted games.

#[path = "../../engine/mapgen/tests/mapgen/judge.rs"]
mod judge;

use crate::check::{blocks, manual};
use crate::support::{Scratch, test_data};

fn maps_are_fair(dat: &str, seeds: u64) {
    let (Some(dat), scratch) = (test_data(dat), Scratch::new()) else { return };
    scratch.run(&["convert", &dat, "-o", "game"]).succeeds();
    let packs = bartizan::library().stack(&[scratch.path("game")]).unwrap();
    let rules = bartizan_rules::check(packs).rules.unwrap();
    let names: Vec<_> = rules.maps.iter().map(|(_, map)| map.name.as_str()).collect();
    assert_eq!(names, ["Plains", "Islands", "Forest", "Rivers", "Walled"]);
    judge::every_map_is_fair(&rules, seeds);
}

#[test]
fn every_map_of_age_of_kings_is_fair() {
    maps_are_fair("data/dat/aok.dat", 100);
}

#[test]
fn every_map_of_the_conquerors_is_fair() {
    // Its recipes are the same.
    maps_are_fair("data/dat/aoc1.0c.dat", 10);
}

#[test]
fn a_stored_map_is_checked_and_played() {
    let scratch = Scratch::new();
    scratch.write_mod("atlas", "marches", "");
    let store = ["map", "--map", "walled", "--players", "3", "-o", "atlas/three_keeps.nyan"];
    assert!(scratch.run(&store).succeeds().err.contains("--map ThreeKeeps"));
    scratch.run(&store).fails_saying(&["--force"]);
    scratch.run(&["check", "atlas", "--deny", "warnings"]).succeeds();
    scratch.run(&["fmt", "atlas", "--check"]).succeeds();
    let entities = |map| {
        let run = ["run", "atlas", "--map", map, "--players", "3", "--seconds", "1", "--json"];
        scratch.run(&run).succeeds().json()["entities"].as_u64().unwrap()
    };
    assert_eq!(entities("ThreeKeeps"), entities("walled"));
    scratch.edit("atlas/three_keeps.nyan", "format = 1", "format = 2");
    scratch.run(&["check", "atlas"]).fails_saying(&["three_keeps.nyan:7:9", "newer"]);
}

#[test]
fn the_manuals_maps_are_played() {
    let page = manual("maps");
    let examples = blocks(&page, "nyan");
    assert_eq!(examples.len(), 2);
    for example in examples {
        let scratch = Scratch::new();
        scratch.write_mod("atlas", "marches", example);
        scratch.run(&["check", "atlas", "--deny", "warnings"]).succeeds();
        let name = example.split('(').next().unwrap();
        scratch.run(&["run", "atlas", "--map", name, "--seconds", "1"]).succeeds();
    }
}

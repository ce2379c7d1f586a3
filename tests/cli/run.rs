//! `run` and `play`, on the built-in game and on a converted one.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Scratch, test_data};

/// Both players gather, build and train in five minutes, and the seed alone decides the match.
fn plays_by_its_seed(scratch: &Scratch, pack: &str) {
    let run = |seed| {
        scratch.run(&["run", pack, "--seconds", "300", "--seed", seed, "--json"]).succeeds().json()
    };
    let (first, again, other) = (run("7"), run("7"), run("8"));
    assert_eq!(first, again);
    assert_ne!(first["hash"], other["hash"]);
    assert_eq!((&first["ticks"], &first["seconds"]), (&Value::from(18750), &Value::from(300.0)));
    for result in [first, other] {
        assert_eq!(result["players"].as_array().unwrap().len(), 2);
        for player in result["players"].as_array().unwrap() {
            let figure = |key: &str| player[key].as_f64().unwrap();
            assert!(
                figure("gathered") > 300.0 && figure("buildings") > 1.0 && figure("trained") > 4.0,
                "{player}"
            );
        }
    }
}

#[test]
fn computer_players_play_the_built_in_game() {
    plays_by_its_seed(&Scratch::new(), "marches");
}

#[test]
fn computer_players_play_converted_age_of_kings() {
    let (Some(dat), scratch) = (test_data("data/dat/aok.dat"), Scratch::new()) else { return };
    scratch.run(&["convert", &dat, "-o", "game"]).succeeds();
    plays_by_its_seed(&scratch, "game");
}

/// A hard player beats an easy one from the second seat.
fn is_fought_to_a_win(scratch: &Scratch, arguments: &[&str]) {
    let common =
        ["run", "--difficulty", "easy", "--difficulty", "hard", "--seconds", "3600", "--json"];
    let result = scratch.run(&[&common, arguments].concat()).succeeds().json();
    assert_eq!(
        (&result["winners"], &result["victory"]),
        (&json!([2]), &json!("conquest")),
        "{result}"
    );
}

#[test]
fn a_match_of_marches_is_fought_to_a_win() {
    is_fought_to_a_win(&Scratch::new(), &["marches"]);
}

#[test]
fn a_match_of_colony_is_fought_to_a_win() {
    is_fought_to_a_win(&Scratch::new(), &["colony"]);
}

#[test]
fn a_match_of_converted_age_of_kings_is_fought_to_a_win_across_water() {
    let (Some(dat), scratch) = (test_data("data/dat/aok.dat"), Scratch::new()) else { return };
    scratch.run(&["convert", &dat, "-o", "game"]).succeeds();
    is_fought_to_a_win(&scratch, &["game", "--map", "islands", "--mode", "deathmatch"]);
}

#[test]
fn the_lobbys_choices_are_flags() {
    let scratch = Scratch::new();
    let run = |arguments: &str| scratch.run(&arguments.split(' ').collect::<Vec<_>>());
    let timed = run("run --victory time --goal 3 --team 1,2,2 --wealth rich --age Charter --json");
    let result = timed.succeeds().json();
    assert_eq!(
        (&result["victory"], result["players"].as_array().unwrap().len()),
        (&json!("time"), 3)
    );
    assert_eq!(result["players"][0]["ages"], json!([0.0, 0.0]));
    assert!(result["winners"] == json!([1]) || result["winners"] == json!([2, 3]), "{result}");
    let court = run("run --mode regicide --seconds 2 --json").succeeds().json();
    assert_eq!((&court["players"][1]["buildings"], &court["winners"]), (&json!(2), &json!([])));
    run("run --goal 5").fails_saying(&["a goal needs"]);
    run("run --difficulty hardd").fails_saying(&["did you mean `Hard`?"]);
    run("run --players 2 --team 1,1,2").fails_saying(&["3 teams were named for 2 players"]);
}

#[test]
fn the_built_in_games_rule_tests_pass() {
    for game in ["marches", "colony"] {
        let result = Scratch::new().run(&["test", game, "--twin", "--json"]).succeeds().json();
        assert!(result["passed"].as_u64().unwrap() > 30);
    }
}

#[test]
fn impossible_matches_are_refused_with_the_reason() {
    let scratch = Scratch::new();
    scratch.run(&["run", "--size", "5000"]).fails_saying(&["8 to 1024"]);
    scratch.run(&["run", "--size", "8", "--players", "16"]).fails_saying(&["try a larger one"]);
    scratch.run(&["run", "--players", "17"]).fails_saying(&["1 to 16 players"]);
    scratch.run(&["run", "--civ", "Warden"]).fails_saying(&["did you mean `Wardens`?"]);
    assert_eq!(scratch.run(&["run", "--seconds", "soon"]).status, Some(2));
}

#[test]
fn a_typo_stops_a_match_from_starting_and_names_its_line() {
    let scratch = Scratch::new();
    scratch.write_mod("typo", "marches", "Fast<marches.units.Villager.Legs>():\n    sped = 2\n");
    for command in ["run", "check", "test"] {
        scratch.run(&[command, "typo"]).fails_saying(&["rules.nyan:3:5", "`speed`"]);
        let found = scratch.run(&[command, "typo", "--json"]).json();
        assert_eq!(found["diagnostics"][0]["code"], "unknown-member");
    }
}

#[test]
fn a_running_match_survives_a_mistake_and_follows_the_fix() {
    let scratch = Scratch::new();
    scratch.copy("rulesets/marches", "game");
    // The match lasts until the edit below ends it, by leaving nobody anything to stay in it by.
    let mut command = scratch.command(&["run", "game", "--watch", "--seconds", "600", "--json"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut await_line =
        |words: &str| assert!(lines.any(|line| line.contains(words)), "no line had {words:?}");
    await_line("watching");
    // Version control and the converter replace a pack's whole folder.
    scratch.copy("rulesets/marches", "next");
    std::fs::rename(scratch.path("game"), scratch.path("previous")).unwrap();
    std::fs::rename(scratch.path("next"), scratch.path("game")).unwrap();
    await_line("reloaded");
    scratch.edit("game/world.nyan", "vital = {tags.Vital}", "vitall = {tags.Vital}");
    await_line("world.nyan:8:5");
    await_line("the match goes on");
    scratch.edit("game/world.nyan", "vitall = {tags.Vital}", "vital = {tags.Quarry}");
    await_line("reloaded");
    let result: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(result["players"][0]["defeated"], true);
}

#[cfg(feature = "gui")]
#[test]
fn with_no_display_play_converts_a_dat_plays_it_unseen_and_keeps_edits() {
    let (Some(dat), scratch) = (test_data("data/dat/aok.dat"), Scratch::new()) else { return };
    let ran = scratch.run(&["play", &dat, "--size", "64"]).succeeds();
    assert!(
        ran.err.contains("no display")
            && ran.err.contains("home/packs/aok")
            && ran.out.contains("hash")
    );
    assert!(
        std::fs::read(scratch.path("home/screenshots/match.png")).unwrap().starts_with(b"\x89PNG")
    );
    scratch.edit("home/packs/aok/units/archer.nyan", "max = 30", "max = 31");
    scratch.run(&["run", &dat, "--seconds", "0"]).succeeds();
    assert_eq!(
        scratch.run(&["show", "unit:4", "--pack", "aok", "--json"]).json()[0]["hit_points"],
        31
    );
}

#[test]
fn the_population_limit_is_held_to_the_games_range() {
    let scratch = Scratch::new();
    scratch.run(&["run", "--seconds", "1", "--population", "1000"]).succeeds();
    scratch.run(&["run", "--population", "24"]).fails_saying(&["from 25 to 1000, not 24"]);
}

/// `./x cross` holds the other platforms to the same hash.
#[test]
fn the_reference_match_is_busy_and_ends_on_its_pinned_hash() {
    let summary = Scratch::new().run(&["reference-match"]).json();
    assert_eq!(summary["seconds"], 600.0);
    for player in summary["players"].as_array().unwrap() {
        assert!(player["techs"].as_u64() >= Some(2), "{summary}");
    }
    let kills = summary["players"].as_array().unwrap().iter().map(|it| it["kills"].as_u64());
    assert!(kills.sum::<Option<u64>>() >= Some(40), "{summary}");
    assert_eq!(
        summary["hash"],
        include_str!("../samples/reference.hash").trim(),
        "if Marches or the simulation was meant to change, put the new hash in that file"
    );
}

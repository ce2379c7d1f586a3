//! `--save`, `--load`, `--record` and `replay`.

use serde_json::{Value, json};

use crate::support::{Scratch, repository, test_data};

fn run(scratch: &Scratch, line: &str) -> crate::support::Ran {
    scratch.run(&line.split(' ').collect::<Vec<_>>())
}

fn result(scratch: &Scratch, line: &str) -> Value {
    run(scratch, &format!("{line} --json")).succeeds().json()
}

fn is_saved_and_replayed(scratch: &Scratch, pack: &str) {
    let whole = result(scratch, &format!("run {pack} --seed 3 --seconds 200 --record a.replay"));
    result(scratch, &format!("run {pack} --seed 3 --seconds 77.7 --save deep/a.save"));
    assert_eq!(result(scratch, &format!("run {pack} --load deep/a.save --seconds 200")), whole);
    assert_eq!(result(scratch, "run --load deep/a.save --seconds 200 --record b.replay"), whole);
    for replay in ["a.replay", "b.replay"] {
        let verified = result(scratch, &format!("replay {replay} --verify"));
        assert_eq!((&verified["hash"], &verified["complete"]), (&whole["hash"], &json!(true)));
    }
}

#[test]
fn a_saved_or_recorded_match_ends_on_the_hash_of_one_that_never_stopped() {
    is_saved_and_replayed(&Scratch::new(), "marches");
    is_saved_and_replayed(&Scratch::new(), "colony");
}

#[test]
fn so_does_one_of_converted_age_of_kings_whose_files_carry_none_of_it() {
    let (Some(dat), scratch) = (test_data("data/dat/aok.dat"), Scratch::new()) else { return };
    scratch.run(&["convert", &dat, "-o", "game"]).succeeds();
    is_saved_and_replayed(&scratch, "game");
    std::fs::remove_dir_all(scratch.path("home")).unwrap();
    run(&scratch, "replay a.replay --verify").fails_saying(&["a.replay", "the pack `aok`"]);
    run(&scratch, "run --load deep/a.save").fails_saying(&["a.save", "the pack `aok`"]);
    run(&scratch, "replay a.replay --verify --pack game").succeeds();
    scratch.edit("game/units/archer.nyan", "max = 30", "max = 31");
    let edited = run(&scratch, "run game --load deep/a.save --seconds 80").succeeds();
    assert!(edited.err.contains("the rules have changed"), "{}", edited.err);
}

#[test]
fn a_save_follows_edited_rules_and_a_replay_keeps_to_its_own() {
    let scratch = Scratch::new();
    scratch.write_mod("swift", "marches", "Swift<marches.units.Villager.Legs>():\n    speed = 2\n");
    let whole = result(&scratch, "run swift --seconds 60 --record a.replay");
    result(&scratch, "run swift --seconds 30 --save a.save");
    scratch.edit("swift/rules.nyan", "= 2", "= 0.5");
    assert_ne!(result(&scratch, "run swift --load a.save --seconds 60")["hash"], whole["hash"]);
    std::fs::remove_dir_all(scratch.path("home")).unwrap();
    assert_eq!(result(&scratch, "replay a.replay --verify --pack swift")["hash"], whole["hash"]);
    run(&scratch, "run swift colony --load a.save").fails_saying(&["another game"]);
    std::fs::remove_dir_all(scratch.path("swift")).unwrap();
    assert_eq!(result(&scratch, "run --load a.save --seconds 60")["hash"], whole["hash"]);
}

#[test]
fn the_wrong_file_is_named_and_a_failed_save_is_an_error() {
    let scratch = Scratch::new();
    result(&scratch, "run --seconds 9 --save a.save --record a.replay");
    run(&scratch, "run --load a.replay").fails_saying(&["a.replay", "but a replay"]);
    run(&scratch, "replay a.save --verify").fails_saying(&["a.save", "but a saved match"]);
    run(&scratch, "replay none --verify").fails_saying(&["cannot open none"]);
    run(&scratch, "replay a.replay").fails_saying(&["--verify"]);
    assert_eq!(result(&scratch, "replay a.replay --seconds 4")["seconds"], 4.0);
    assert_eq!(run(&scratch, "play --guide --load a.save").status, Some(2));
    run(&scratch, "run --seconds 1 --save a.save/b").fails_saying(&["cannot write a.save/b"]);
    let mut bytes = std::fs::read(scratch.path("a.replay")).unwrap();
    bytes.pop();
    scratch.write("a.replay", &bytes);
    assert!(run(&scratch, "replay a.replay --verify").succeeds().err.contains("breaks off"));
    *bytes.iter_mut().nth_back(40).unwrap() ^= 1;
    scratch.write("a.replay", &bytes);
    run(&scratch, "replay a.replay --verify").fails_saying(&["damaged at or after byte"]);
}

/// The samples are never made again. A change to the simulation may make the replay differ, and it
/// must then still play.
#[test]
fn the_samples_of_each_format_open() {
    let scratch = Scratch::new();
    for sample in ["1.save", "1.replay"] {
        scratch.write(sample, std::fs::read(repository("tests/samples").join(sample)).unwrap());
    }
    let saved = result(&scratch, "run --load 1.save --seconds 0");
    assert_eq!((&saved["ticks"], &saved["players"][1]["buildings"]), (&json!(56250), &json!(40)));
    assert_eq!(result(&scratch, "run --load 1.save --seconds 930")["seconds"], 930.0);
    assert_eq!(result(&scratch, "replay 1.replay --headless")["ticks"], 9375);
}

//! `bartizan show`.

use serde_json::{Value, json};

use crate::check::{blocks, manual};
use crate::support::Scratch;

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy("schema/rules/tests/game", "game");
    scratch
}

fn show(scratch: &Scratch, arguments: &str) -> Value {
    let arguments = format!("show --pack game --json {arguments}");
    scratch.run(&arguments.split(' ').collect::<Vec<_>>()).json()
}

#[test]
fn a_card_has_every_key_and_numbers_as_written() {
    let ran =
        scratch().run(&["show", "unit:4", "--pack", "game", "--json", "--aliases"]).succeeds();
    let expected = r#"[{"name":"game.rules.Archer","title":"Archer","aliases":["unit:4"],"form":null,
        "hit_points":30,"line_of_sight":6,"speed":0.96,"range":4,"min_range":0,"reload":2,
        "damage":{"armour:3":4},"armour":{"armour:3":0},"cost":{"game.prelude.Wood":25},"time":27,
        "work_rate":null,"carry":null,"garrison":null,"room":null,"amount":null}]"#;
    assert_eq!(ran.out.trim(), expected.split_whitespace().collect::<String>());
}

#[test]
fn upgrades_apply_only_when_asked_for_and_in_order() {
    let scratch = scratch();
    let figure = |arguments, key: &str| show(&scratch, arguments)[0][key].clone();
    assert_eq!(figure("archer", "line_of_sight"), 6);
    assert_eq!(figure("archer --civ hill", "line_of_sight"), 7);
    assert_eq!(figure("archer --civ hill", "speed"), 1.056);
    assert_eq!(figure("archer --tech drill --tech armour", "hit_points"), 60);
    assert_eq!(figure("archer --tech armour --tech drill", "hit_points"), 55);
    assert_eq!(figure("drill --civ hill", "cost"), json!({"game.prelude.Wood": 50}));
    let veteran = &show(&scratch, "archer --tech promotion")[0];
    assert_eq!([&veteran["name"], &veteran["title"]], ["game.rules.Archer", "Veteran"]);
    assert_eq!(veteran["aliases"], json!(["unit:4"]));
}

#[test]
fn a_job_gives_its_entity_at_that_job() {
    let cards = show(&scratch(), "worker unit:123 hall");
    let rates: Vec<_> =
        (0..3).map(|at| json!([cards[at]["work_rate"], cards[at]["carry"]])).collect();
    assert_eq!(rates, [json!([1, null]), json!([0.39, 10]), json!([1, null])]);
    assert_eq!([&cards[1]["name"], &cards[1]["form"]], ["game.rules.Worker", "Cutter"]);
}

#[test]
fn an_unknown_name_is_null_and_a_failure() {
    let ran = scratch().run(&["show", "--pack", "game", "--json", "archr", "drill"]);
    let cards = ran.fails_saying(&["did you mean `Archer`?"]).json();
    assert_eq!([&cards[0], &cards[1]["time"]], [&Value::Null, &json!(10)]);
    let ran = scratch().run(&["show", "--pack", "game", "archer", "--civ", "hil"]);
    ran.fails_saying(&["no civilisation", "`Hill`"]);
}

#[test]
fn why_lists_each_line_in_the_order_that_it_acted() {
    let scratch = scratch();
    let rules = "A<game.rules.Worker.Legs>():\n    speed += 0.5\n\
                 B<game.rules.Drill.Effect.Pace>():\n    speed += 1\n";
    scratch.write_mod("m", "game", rules);
    let cards = show(&scratch, "--pack m cutter --civ hill --tech drill --why");
    let why = cards[0]["why"]["speed"].as_array().unwrap().iter();
    let why: Vec<_> = why.map(|it| json!([it["cause"], it["source"], it["text"]])).collect();
    let expected = json!([
        ["parent", "game.prelude.Walking", "speed = 1"],
        ["definition", "game.rules.Worker.Legs", "speed *= 0.8"],
        ["mod", "m", "speed += 0.5"],
        ["form", "game.rules.Worker.Cutter", "speed -= 0.3"],
        ["civilisation", "game.rules.Hill", "speed *= 1.1"],
        ["tech", "game.rules.Drill", "speed += 0.1"],
        ["mod", "m", "speed += 1"],
    ]);
    assert_eq!(json!(why), expected);
    assert_eq!(cards[0]["speed"], 2.2);
    assert_eq!(cards[0]["why"]["speed"][2]["line"], 3);
}

#[test]
fn the_modding_manual_is_a_sound_mod_and_quotes_real_output() {
    let (scratch, manual) = (Scratch::new(), manual("modding"));
    scratch.write_mod("my_mod", "marches", &format!("\n{}", blocks(&manual, "nyan").join("\n")));
    scratch.run(&["check", "my_mod", "--deny", "warnings"]).succeeds();
    let (command, quoted) = blocks(&manual, "text")[0].split_once('\n').unwrap();
    let arguments: Vec<_> = command.split(' ').skip(2).chain(["--pack", "my_mod"]).collect();
    let printed = scratch.run(&arguments).succeeds().out.replace("my_mod/", "");
    for line in quoted.lines().filter(|line| line.trim() != "...") {
        assert!(printed.contains(line), "{line:?} is not in:\n{printed}");
    }
}

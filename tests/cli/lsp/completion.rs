//! Completion, mostly on lines that do not parse.

use serde_json::Value;

use super::editor::Editor;
use super::{MOD, editing};

/// The items at the `|` of `rules`.
fn items(editor: &mut Editor, rules: &str) -> Vec<Value> {
    let marked = format!("!version 1\n{rules}");
    editor.set(MOD, &marked.replace('|', ""));
    let answer = editor.ask_at("completion", MOD, &marked);
    answer["items"].as_array().cloned().unwrap_or_default()
}

fn labels(editor: &mut Editor, rules: &str) -> Vec<String> {
    items(editor, rules).iter().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_best_item_finishes_what_was_begun() {
    let mut editor = editing("");
    let unit = "Scout(Unit):\n    ";
    let cost = "Scout(Unit):\n    Training(Creatable):\n        ";
    let upgrade = "import game.rules as g\nFast(Upgrade):\n    ";
    for (before, typed, finished) in [
        (unit, "desc|", "description = "),
        (unit, "|", "name = "),
        (unit, "avai| = True", "available = True"),
        (unit, "GameEntity.desc|", "GameEntity.description = "),
        (unit, "available = F|", "available = False"),
        (unit, "sprite = |", "sprite = None"),
        (unit, "types += |", "types += {Foot}"),
        (unit, "types = {|\nNext(Unit):\n    pass\n", "types = {Foot\nNext(Unit):\n    pass\n"),
        (unit, "Bod|", "Body(Unit.Body):"),
        (unit, "Bow(Atta|", "Bow(Attack"),
        (unit, "Bow(Attack, SoundA|):\n        pass", "Bow(Attack, SoundAbility):\n        pass"),
        (
            unit,
            "Bow(Attack):\n        pass\n    desc|",
            "Bow(Attack):\n        pass\n    description = ",
        ),
        (unit, "fuel : dict(Resou|", "fuel : dict(Resource"),
        (unit, "fuel : flo|", "fuel : float"),
        (unit, "fuel : Resource = |", "fuel : Resource = Wood"),
        (cost, "cost = {|}", "cost = {Wood}"),
        (cost, "cost[W|] += 1", "cost[Wood] += 1"),
        (cost, "at = {Hal|}", "at = {game.rules.Hall}"),
        (cost, "at = {game.rules.Ha|}", "at = {game.rules.Hall}"),
        (
            cost,
            "at = { # (\n            Foot,\n            Hal|\n",
            "at = { # (\n            Foot,\n            game.rules.Hall\n",
        ),
        (cost, "at = {\n        tim|", "at = {\n        time = "),
        (upgrade, "to = {unit:4|}", "to = {g.Archer}"),
        (upgrade, "to = {Foot, unit:12|", "to = {Foot, g.Worker.Cutter"),
        (upgrade, "spawn = {unit:4|: 1}", "spawn = {g.Archer: 1}"),
        (upgrade, "becomes = rul|", "becomes = g.Tree"),
        (upgrade, "becomes = g.Vet|", "becomes = g.Veteran"),
        (upgrade, "Pace<Mov|", "Pace<Move"),
        (upgrade, "Pace<Move>():\n        spe|", "Pace<Move>():\n        speed"),
        ("", "Far<game.rules.Archer.B|>():\n    pass", "Far<game.rules.Archer.Bow>():\n    pass"),
        ("", "Far<unit:4|", "Far<game.rules.Archer"),
        ("", "Scout(|", "Scout(Walking"),
        ("", "Scout(U|", "Scout(Unit"),
        ("", "import game.ru|", "import game.rules"),
        ("", "import game.rules.Arc|", "import game.rules.Archer"),
        ("A(Unit):\n    name = \"Maître d'armes\"\n", "B(maître d'a|", "B(A"),
    ] {
        let items = items(&mut editor, &format!("{before}{typed}"));
        assert!(!items.is_empty(), "nothing completes {typed:?}");
        editor.apply(MOD, &[items[0]["textEdit"].clone()]);
        assert_eq!(editor.text(MOD), format!("!version 1\n{before}{finished}"));
    }
    editor.quit();
}

#[test]
fn only_what_fits_the_type_is_offered() {
    let mut editor = editing("");
    assert_eq!(labels(&mut editor, "A(Upgrade):\n    grant = {|}"), ["Wood"]);
    let entities = labels(&mut editor, "import game.rules as g\nA(Upgrade):\n    becomes = |");
    assert_eq!(entities, ["None", "g.Tree", "g.Hall", "g.Worker", "g.Archer", "g.Veteran"]);
    for nothing in [
        "A(Upgrade):\n    grant = {Wood: |}",
        "A(Upgrade):\n    grant = {Wood: 1, |}",
        "A(Upgrade):\n    grant = {Wood:1|}",
        "A(Unit):\n    name = \"W|\"",
        "A(Unit):\n    # na|",
        "A(Unit):|",
        "A(Unit):\n    types = {Foot} |",
        "A(Unit):\n    unknown = |",
    ] {
        assert_eq!(labels(&mut editor, nothing), [""; 0], "{nothing}");
    }
}

#[test]
fn members_come_with_types_and_documentation_and_only_once() {
    let mut editor = editing("");
    let rules = "Bow(Attack):\n    min_range = 1\n    rang|\n";
    let found = items(&mut editor, rules);
    assert_eq!((&found[0]["label"], &found[0]["detail"]), (&"range".into(), &"float".into()));
    assert!(found[0]["documentation"]["value"].as_str().unwrap().contains("Unit: tiles."));
    assert!(found.iter().all(|item| item["label"] != "min_range"));
    let both = labels(&mut editor, "Odd(Attack, Sight):\n    range|\n");
    assert_eq!(both[..2], ["Attack.range", "Sight.range"]);
}

#[test]
fn an_object_that_another_hides_is_spelt_in_full() {
    let mut editor = editing("");
    let found =
        labels(&mut editor, "Wood(GameEntityType):\n    pass\nA(Upgrade):\n    grant = {|}");
    assert_eq!(found, ["game.prelude.Wood"]);
}

#[test]
fn an_item_found_by_an_alias_survives_the_editors_own_filter() {
    let found = items(&mut editing(""), "A(Upgrade):\n    to = {unit:|}");
    let filters: Vec<_> = found.iter().map(|item| &item["filterText"]).collect();
    assert_eq!(filters, ["unit:4", "unit:123"]);
}

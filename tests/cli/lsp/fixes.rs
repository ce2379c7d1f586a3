//! Each quick fix, applied. Most go by the wording of a help, which these tests thus pin.

use serde_json::{Value, json};

use super::editor::Editor;
use super::{MOD, editing};

fn actions(editor: &mut Editor, file: &str) -> Vec<Value> {
    let mut params = editor.at(file, "|");
    params["range"]["end"] = json!({"line": 1000, "character": 0});
    editor.ask("textDocument/codeAction", params).as_array().unwrap().clone()
}

/// Applies the first fix, which must give `mended` and leave no error.
#[track_caller]
fn mends(editor: &mut Editor, file: &str, broken: &str, mended: &str) {
    editor.set(file, broken);
    let actions = actions(editor, file);
    assert!(!actions.is_empty(), "no fix for {broken:?}: {:#?}", editor.diagnostics(file));
    editor.apply_everywhere(&actions[0]["edit"]);
    assert_eq!(editor.text(file), mended);
    assert_eq!(editor.errors(file), [""; 0], "{mended}");
}

#[test]
fn a_line_is_mended_as_its_help_says() {
    let mut editor = editing("");
    let bow = |line: &str| format!("!version 1\nBow(Attack):\n    {line}\n");
    for (broken, mended) in [
        ("rnage = 4", "range = 4"),
        ("Attack.rnage = 4", "Attack.range = 4"),
        ("damage = {Peirce: 4}", "damage = {Pierce: 4}"),
        ("splash_hits = {Archer}", "splash_hits = {game.rules.Archer}"),
        ("friendly_fire = true", "friendly_fire = True"),
        ("mark : string = \"\"", "mark : text = \"\""),
        ("range + 4", "range += 4"),
        ("range == 4", "range = 4"),
        ("range = +4", "range = 4"),
        ("range: 4", "range = 4"),
        ("range := 4", "range = 4"),
        ("range : float = 4", "range = 4"),
        ("range = 4;", "range = 4"),
        ("range = 4,", "range = 4"),
        ("range = 4,5", "range = 4.5"),
        ("range = \"4\"", "range = 4"),
        ("range = {4}", "range = 4"),
        ("range @= 4", "range = 4"),
        ("range =\t4", "range = 4"),
        ("range =\u{a0}4", "range = 4"),
        ("range = 4 // far", "range = 4 # far"),
        ("damage = {Pierce: −4}", "damage = {Pierce: -4}"),
        ("damage = {Pierce = 4}", "damage = {Pierce : 4}"),
        ("damage = {Pierce: 4", "damage = {Pierce: 4}"),
        ("damage = {Pierce: 4)", "damage = {Pierce: 4}"),
        ("damage = {\n        Pierce: 4", "damage = {\n        Pierce: 4\n    }"),
        ("damage = {\n      Pierce: 4\n    }", "damage = {\n        Pierce: 4\n    }"),
        ("damage *= 2", "damage[*] *= 2"),
        ("splash_hits = Foot", "splash_hits = {Foot}"),
        ("splash_hits = {Foot Foot}", "splash_hits = {Foot, Foot}"),
        ("missile = \"game.rules.Tree\"", "missile = game.rules.Tree"),
        ("mark : text = Long", "mark : text = \"Long\""),
        ("mark : text = “Long”", "mark : text = \"Long\""),
        ("mark : text = \"Long", "mark : text = \"Long\""),
        ("  range = 4", "range = 4"),
    ] {
        mends(&mut editor, MOD, &bow(broken), &bow(mended));
    }
    editor.quit();
}

#[test]
fn what_is_missing_is_added() {
    let mut editor = editing("");
    for (broken, mended) in [
        ("A(Subject)\n    pass\n", "A(Subject):\n    pass\n"),
        ("A(Subject:\n    pass\n", "A(Subject):\n    pass\n"),
        ("A:\n    pass\n", "A():\n    pass\n"),
        ("A(Subject): # Soon\n", "A(Subject): # Soon\n    pass\n"),
        ("import game/rules\n", "import game.rules\n"),
        ("Move(Move):\n    speed = 1\n", "Move(api.Move):\n    speed = 1\n"),
        ("A():\n\tB(Move):\n\t\tspeed = 1\n", "A():\n    B(Move):\n        speed = 1\n"),
        ("Scout(Unit):\n    pass\n", "Scout(Unit):\n    name = \"Scout\"\n"),
        (
            "A(Unit):\n    name = \"A\"\n    Axe(Gather): # Sharp\n        carry = 5\n",
            "A(Unit):\n    name = \"A\"\n    Axe(Gather): # Sharp\n        resource = Wood\n        rate = 1\n        carry = 5\n",
        ),
        (
            "A(Unit):\n    Legs(Move):\n        pass\nB(A):\n    name = \"B\"\n",
            "A(Unit):\n    Legs(Move):\n        pass\nB(A):\n    name = \"B\"\n    Legs(A.Legs):\n        speed = 1\n",
        ),
    ] {
        mends(&mut editor, MOD, &format!("!version 1\n{broken}"), &format!("!version 1\n{mended}"));
    }
    mends(
        &mut editor,
        MOD,
        "# A\r\nA():\r\n    pass\r\n",
        "!version 1\r\n# A\r\nA():\r\n    pass\r\n",
    );
    mends(&mut editor, MOD, "version 1\n", "!version 1\n");
}

#[test]
fn each_reading_of_an_ambiguous_name_is_offered() {
    let mut editor = editing("Odd(Attack, Sight):\n    range = 1\nP<Legs>():\n    pass\n");
    let titles: Vec<_> = actions(&mut editor, MOD).iter().map(|it| it["title"].clone()).collect();
    let names = ["Attack.range", "Sight.range", "game.rules.Worker.Legs", "game.rules.Archer.Legs"];
    assert_eq!(titles, names.map(|name| format!("Write `{name}`")));
}

#[test]
fn warnings_and_manifests_have_fixes_too() {
    let mut editor = editing("P<game.rules.Worker.Legs>():\n    speed = 2\n");
    editor.await_codes(MOD, &["relative-target"]);
    let edit = actions(&mut editor, MOD)[0]["edit"].clone();
    editor.apply_everywhere(&edit);
    assert!(editor.text(MOD).ends_with("speed @= 2\n"));

    let sound = editor.text("mod/pack.toml") + "[lints]\nallow = [\"uncreatable\"]\n";
    for (right, wrong) in [("version", "verison"), ("uncreatable", "uncreateable")] {
        mends(&mut editor, "mod/pack.toml", &sound.replace(right, wrong), &sound);
    }
}

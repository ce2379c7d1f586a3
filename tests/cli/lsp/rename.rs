//! Renaming, and each reason to refuse it.

use serde_json::Value;

use super::editor::{Editor, capabilities};
use super::{MOD, editing, packs};
use crate::support::Scratch;

const GAME: &str = "game/rules.nyan";

fn attempt(editor: &mut Editor, file: &str, marked: &str, new: &str) -> Value {
    let mut params = editor.at(file, marked);
    params["newName"] = new.into();
    editor.request("textDocument/rename", params)
}

/// Renames, and gives the files that changed, which must have no errors.
#[track_caller]
fn rename(editor: &mut Editor, file: &str, marked: &str, new: &str) -> Vec<String> {
    let response = attempt(editor, file, marked, new);
    assert!(response["error"].is_null(), "{response}");
    let files = editor.apply_everywhere(&response["result"]);
    files.iter().for_each(|file| assert_eq!(editor.errors(file), [""; 0]));
    files
}

#[track_caller]
fn refuses(editor: &mut Editor, file: &str, marked: &str, new: &str, why: &str) {
    let response = attempt(editor, file, marked, new);
    assert!(response["error"]["message"].as_str().is_some_and(|it| it.contains(why)), "{response}");
}

#[test]
fn an_object_is_renamed_in_its_pack_and_in_the_mods_on_it() {
    let rules = "import game.rules.Archer as Archer\nimport game.rules.Archer as Old\n# Archer\nA(Archer):\n    Bow(Old.Bow):\n        pass\n";
    let mut editor = editing(rules);
    editor.scratch.write("game/tests/archers.toml", "# Archer\n");
    editor.scratch.write_mod("stray", "missing", "A(Archer):\n    pass\n");
    editor.notify("textDocument/didSave", editor.at("stray/pack.toml", "|"));
    let range = editor.ask_at("prepareRename", MOD, "A(Arc|her)");
    assert_eq!(&editor.text(MOD)[editor.bytes(MOD, &range)], "Archer");
    assert_eq!(rename(&mut editor, MOD, "A(Arc|her)", "Bowman"), [GAME, MOD]);
    let renamed = rules.replace("Archer", "Bowman").replace("# Bowman", "# Archer");
    assert_eq!(editor.text(MOD), format!("!version 1\n{renamed}"));
    assert!(
        editor.text(GAME).contains("Veteran(Bowman)") && editor.text(GAME).contains("\"Archer\"")
    );
    for unsearched in ["tests/archers.toml", "stray/rules.nyan"] {
        assert!(editor.shown[0].contains(unsearched), "{:?}", editor.shown);
    }
    editor.quit();
}

#[test]
fn a_member_is_renamed_wherever_it_is_meant() {
    let rules = "A():\n    size : int = 1\nB():\n    size : int = 1\nC(A, B):\n    A.size = 2\n    B.size = 3\nP<A>():\n    size += 1\n";
    let mut editor = editing(rules);
    rename(&mut editor, MOD, "si|ze += 1", "girth");
    let renamed = "A():\n    girth : int = 1\nB():\n    size : int = 1\nC(A, B):\n    A.girth = 2\n    B.size = 3\nP<A>():\n    girth += 1\n";
    assert_eq!(editor.text(MOD), format!("!version 1\n{renamed}"));
    rename(&mut editor, MOD, "|B.size", "Bulk");
    assert!(editor.text(MOD).contains("C(A, Bulk):\n    A.girth = 2\n    Bulk.size = 3"));
}

#[test]
fn parts_that_replace_one_another_keep_one_name() {
    let rules = "Giant(Unit):\n    name = \"G\"\n    Body(Health):\n        max = 90\nRock(GameEntity):\n    name = \"R\"\n    Body(Health):\n        max = 1\n";
    let mut editor = editing(rules);
    refuses(&mut editor, MOD, "Bo|dy", "Eyes", "replaced by `game.prelude.Unit.Eyes`");
    assert_eq!(rename(&mut editor, MOD, "Bo|dy", "Torso"), ["game/prelude.nyan", MOD]);
    assert_eq!(editor.text(MOD), format!("!version 1\n{}", rules.replacen("Body", "Torso", 1)));

    let mut alone = Editor::start_in(packs(rules), Some("mod"), capabilities());
    refuses(
        &mut alone,
        MOD,
        "Bo|dy",
        "Torso",
        "`game.prelude.Unit.Body`, so the two must have one name",
    );
}

#[test]
fn a_name_that_would_clash_or_capture_another_is_refused() {
    let rules = "Light(GameEntityType):\n    pass\nHeavy(GameEntityType):\n    pass\nA(Unit):\n    fuel : int = 1\n    types = {Foot, Light}\n";
    let mut editor = editing(rules);
    for (marked, new, why) in [
        ("Li|ght", "Heavy", "at mod/rules.nyan:4: `mod.rules.Heavy` is defined twice"),
        ("He|avy", "Foot", "would change what `Foot` means at mod/rules.nyan:8"),
        ("fu|el", "types", "already declared by `GameEntity`"),
        ("Li|ght", "import", "mistake"),
        ("Li|ght", "None", "a value of the language"),
        ("Li|ght", "two words", "cannot be a name"),
        ("Li|ght", "", "cannot be a name"),
        ("= |1", "One", "only an object or a member"),
    ] {
        refuses(&mut editor, MOD, marked, new, why);
    }
    editor.replace(MOD, "Foot, Light", "Foot Light");
    refuses(&mut editor, MOD, "Li|ght", "Swift", "until mod/rules.nyan:8 is mended");
}

#[test]
fn only_the_users_own_packs_are_changed() {
    let scratch = Scratch::new();
    scratch.write_mod("mod", "marches", "Far<marches.units.Archer.Bow>():\n    range += 1\n");
    let mut editor = Editor::start(scratch);
    refuses(&mut editor, MOD, "Arc|her", "X", "marches/units.nyan, and that pack is built in");
    refuses(&mut editor, MOD, "ran|ge", "x", "belongs to the API");
    let early = editor.request("textDocument/prepareRename", editor.at(MOD, "ran|ge"));
    assert_eq!(early["error"]["message"], "`range` belongs to the API, which cannot be changed");

    let scratch = Scratch::new();
    scratch.copy("schema/rules/tests/game", "home/packs/game");
    scratch.write_mod("mod", "game", "Scout(Unit):\n    name = \"S\"\n");
    let mut editor = Editor::start_in(scratch, None, capabilities());
    let installed = "home/packs/game/prelude.nyan";
    editor.open(MOD);
    editor.open(installed);
    refuses(&mut editor, MOD, "Un|it", "X", "that pack's folder is not open");
    refuses(&mut editor, installed, "Un|it(", "X", "that pack's folder is not open");
    assert_eq!(rename(&mut editor, MOD, "Sc|out", "Spy"), [MOD]);
}

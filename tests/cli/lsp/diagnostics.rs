//! Errors and warnings follow the buffers and the disk.

use std::fs;

use serde_json::json;

use super::editor::{Editor, capabilities};
use super::{MOD, editing, packs};
use crate::support::Scratch;

const PATCH: &str = "Tougher<game.rules.Archer.Bow>():\n    range += 1\n";
const GAME: &str = "game/rules.nyan";
const NONE: [&str; 0] = [];

#[test]
fn a_mistake_shows_as_it_is_typed_and_goes_when_it_is_mended() {
    let mut editor = editing(PATCH);
    assert_eq!(editor.errors(MOD), NONE);
    editor.replace(MOD, "range", "rnage");
    assert_eq!(editor.errors(MOD), ["unknown-member rnage"]);
    let message = &editor.diagnostics(MOD)[0]["message"];
    assert_eq!(message, "`Bow` has no member `rnage`\nhelp: did you mean `range`?");
    editor.replace(MOD, "rnage", "range");
    assert_eq!(editor.errors(MOD), NONE);
    editor.quit();
}

#[test]
fn an_unsaved_edit_reaches_the_mods_on_its_pack_until_it_is_discarded() {
    let mut editor = Editor::start(packs(PATCH));
    editor.open(GAME);
    editor.replace(GAME, "Bow(Attack)", "Longbow(Attack)");
    assert_eq!(editor.errors(MOD), ["unknown-object game.rules.Archer.Bow"]);
    editor.close(GAME);
    assert_eq!(editor.errors(MOD), NONE);
}

#[test]
fn a_file_that_was_never_saved_is_part_of_its_pack() {
    let mut editor = editing("Heir(extra.new.Base):\n    name = \"Heir\"\n");
    assert_eq!(editor.errors(MOD), ["unknown-object extra.new.Base"]);
    editor.set("mod/extra/new.nyan", "!version 1\nBase(Unit):\n    nmae = 1\n");
    assert_eq!(editor.errors(MOD), NONE);
    assert_eq!(editor.errors("mod/extra/new.nyan"), ["unknown-member nmae"]);
    editor.close("mod/extra/new.nyan");
    assert!(editor.diagnostics("mod/extra/new.nyan").is_empty());
    assert_eq!(editor.errors(MOD).len(), 1);
}

#[test]
fn notes_become_related_information() {
    let mut editor = editing("Tag(GameEntityType):\n    pass\nTag(GameEntityType):\n    pass\n");
    let note = editor.diagnostics(MOD)[0]["relatedInformation"][0].clone();
    assert_eq!(note["message"], "first defined here");
    assert_eq!(editor.cite(&note["location"]), "mod/rules.nyan:2 Tag");
}

#[test]
fn warnings_follow_the_errors_and_move_with_their_lines() {
    let mut editor = editing("Ghost(Unit):\n    name = \"Ghost\"\n");
    editor.await_codes(MOD, &["uncreatable"]);
    editor.replace(MOD, "Ghost(", "# One\n# Two\nGhost(");
    assert_eq!(editor.diagnostics(MOD)[0]["range"]["start"]["line"], 3);
    editor.replace(MOD, "\"Ghost\"", "\"Ghost\"\n    placeable = True");
    editor.await_codes(MOD, &[]);
}

#[test]
fn changes_on_disk_are_noticed_with_no_word_from_the_editor() {
    let mut editor = Editor::start_in(packs(PATCH), Some("mod"), capabilities());
    assert_eq!(editor.errors(MOD), NONE);
    editor.scratch.edit(GAME, "Bow(Attack)", "Longbow(Attack)");
    editor.await_codes(MOD, &["unknown-object"]);

    // As a converter or a switch of branches does, twice over.
    for round in ["old", "older"] {
        editor.scratch.copy("schema/rules/tests/game", "new");
        fs::rename(editor.scratch.path("game"), editor.scratch.path(&format!(".{round}"))).unwrap();
        fs::rename(editor.scratch.path("new"), editor.scratch.path("game")).unwrap();
        editor.await_codes(MOD, &[]);
        editor.scratch.edit(GAME, "Bow(Attack)", "Longbow(Attack)");
        editor.await_codes(MOD, &["unknown-object"]);
    }
    fs::remove_file(editor.scratch.path(MOD)).unwrap();
    editor.await_codes(MOD, &[]);
}

#[test]
fn a_pack_that_is_deleted_and_written_again_is_found_again() {
    for folder in ["", "mod"] {
        let mut editor = Editor::start_in(packs(PATCH), Some(folder), capabilities());
        assert_eq!(editor.errors(MOD), NONE);
        fs::remove_dir_all(editor.scratch.path("game")).unwrap();
        editor.await_codes("mod/pack.toml", &["missing-dependency"]);
        editor.scratch.write("game/pack.toml", "");
        editor.await_codes("game/pack.toml", &["manifest"]);
        editor.scratch.copy("schema/rules/tests/game", "game");
        editor.await_codes("game/pack.toml", &[]);
        editor.scratch.edit(GAME, "Bow(Attack)", "Longbow(Attack)");
        editor.await_codes(MOD, &["unknown-object"]);
    }
}

#[test]
fn the_manifest_is_checked_as_it_is_typed_and_its_dependencies_once_it_is_saved() {
    let (mut editor, manifest) = (editing(PATCH), "mod/pack.toml");
    editor.open(manifest);
    editor.replace(manifest, "1.0.0", "one");
    assert_eq!(editor.errors(manifest), ["manifest \"one\""]);
    editor.close(manifest);
    assert_eq!(editor.errors(manifest), NONE);

    editor.scratch.edit(manifest, "game =", "gaem =");
    editor.await_codes(manifest, &["missing-dependency"]);
    // Names that the missing pack would explain are no news, but syntax errors are.
    assert_eq!(editor.errors(MOD), NONE);
    editor.replace(MOD, "+= 1", "+= ?");
    assert_eq!(editor.errors(MOD), ["syntax ?"]);
    editor.scratch.edit(manifest, "gaem =", "game =");
    editor.await_codes(manifest, &[]);
}

#[test]
fn a_dependency_may_be_anywhere_in_the_workspace() {
    let scratch = Scratch::new();
    scratch.copy("schema/rules/tests/game", "games/first");
    scratch.write_mod("mod", "game", PATCH);
    let mut editor = Editor::start_in(scratch, Some("mod"), capabilities());
    editor.await_codes("mod/pack.toml", &["missing-dependency"]);
    let mut change = |key: &str, folder: &str| {
        let mut event = json!({"added": [], "removed": []});
        event[key] = json!([{"uri": editor.uri(folder), "name": folder}]);
        editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": event}));
        editor.errors("mod/pack.toml")
    };
    assert_eq!(change("added", "games"), NONE);
    assert_eq!(change("removed", "games"), ["missing-dependency game"]);
    assert_eq!(change("removed", "mod"), NONE);
}

#[test]
fn a_file_outside_any_pack_has_its_syntax_checked_and_knows_the_api() {
    let mut editor = Editor::start_in(Scratch::new(), None, capabilities());
    for file in ["loose.nyan", "untitled:Untitled-1"] {
        editor.set(file, "!version 1\nBow(Attack, Elsewhere):\n    range = 4;\n");
        editor.await_codes(file, &["no-pack", "syntax"]);
        assert!(editor.ask_at("hover", file, "ran|ge").to_string().contains("Unit: tiles"));
        editor.close(file);
        editor.await_codes(file, &[]);
    }
    editor.set("loose.nyan", "!version 1\nBow(Elsewhere):\n    pass\n");
    editor.await_codes("loose.nyan", &["no-pack"]);
    editor.scratch.write("pack.toml", "name = \"late\"\nversion = \"1.0.0\"\napi = \"1\"\n");
    let changes = json!([{"uri": editor.uri("pack.toml"), "type": 1}]);
    editor.notify("workspace/didChangeWatchedFiles", json!({"changes": changes}));
    assert_eq!(editor.errors("loose.nyan"), ["unknown-object Elsewhere"]);
}

#[test]
fn positions_are_right_in_every_encoding_and_with_any_line_ends() {
    for encoding in ["utf-8", "utf-16", "utf-32"] {
        let capabilities = json!({"general": {"positionEncodings": ["utf-7", encoding]}});
        let mut editor = Editor::start_in(packs(""), Some(""), capabilities);
        assert_eq!(editor.encoding, encoding);
        let text =
            "\u{feff}!version 1\r\nA():\r\n    of : dict(text, Resource) = {\"é弓🏹\": Wod}\r\n";
        editor.set(MOD, text);
        assert_eq!(editor.errors(MOD), ["unknown-object Wod"]);
        editor.replace(MOD, "Wod", "Wood");
        assert_eq!(editor.errors(MOD), NONE);
        let range = editor.ask_at("hover", MOD, "Wo|od")["range"].clone();
        assert_eq!(&editor.text(MOD)[editor.bytes(MOD, &range)], "Wood");
        editor.replace(MOD, "version 1", "version ?");
        assert_eq!(editor.errors(MOD), ["syntax ?"]);
    }
}

#[test]
fn a_file_saved_in_the_wrong_encoding_is_reported_although_it_is_open() {
    let scratch = packs("");
    scratch.write(MOD, b"!version 1\n# caf\xe9\n");
    let mut editor = Editor::start(scratch);
    editor.set(MOD, "!version 1\n# café\n");
    editor.await_codes(MOD, &["encoding"]);
}

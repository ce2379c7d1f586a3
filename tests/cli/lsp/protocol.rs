//! The server's life, and messages that are not as they should be.

use serde_json::{Value, json};

use super::editor::{Editor, capabilities};
use super::{MOD, editing, packs};
use crate::support::Scratch;

#[test]
fn requests_are_served_only_between_initialize_and_shutdown() {
    let mut editor = Editor::spawn(Scratch::new());
    let code =
        |editor: &mut Editor, method| editor.request(method, json!({}))["error"]["code"].clone();
    assert_eq!(code(&mut editor, "workspace/symbol"), -32002);
    assert_eq!(editor.ask("initialize", Value::Null)["serverInfo"]["name"], "bartizan");
    assert_eq!(code(&mut editor, "initialize"), -32600);
    assert_eq!(code(&mut editor, "no/such/method"), -32601);
    assert_eq!(code(&mut editor, "textDocument/hover"), -32602);
    editor.ask("shutdown", Value::Null);
    assert_eq!(code(&mut editor, "workspace/symbol"), -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.leave(), (Some(0), String::new()));
}

#[test]
fn it_stops_with_a_reason_when_the_editor_leaves_or_makes_no_sense() {
    for (input, reason) in [
        ("", "without shutting the server down"),
        ("Content-Length: 100\r\n\r\n{", "without shutting the server down"),
        ("hello\n", "expected a Content-Length header, found \"hello\""),
        ("Content-Length: 18446744073709551615\r\n\r\n", "at most 256 MiB"),
    ] {
        let mut editor = editing("");
        editor.write(input.as_bytes());
        let (status, errors) = editor.leave();
        assert!(status == Some(1) && errors.contains(reason), "{errors}");
    }
}

#[test]
fn it_outlives_a_malformed_message() {
    let mut editor = editing("A(Wod):\n    pass\n");
    for (body, code) in [("{\"id\": 1,", -32700), ("[]", -32600), ("\\ud800\\é\\", -32700)] {
        editor.send(body);
        assert_eq!(editor.response()["error"]["code"], code);
    }
    editor.notify("textDocument/didChange", json!({"textDocument": 7}));
    editor.notify("$/cancelRequest", json!({"id": []}));
    editor.send("{\"id\": 99, \"result\": null}");
    let mut nowhere = editor.at(MOD, "|");
    nowhere["position"] = json!({"line": u32::MAX, "character": u32::MAX});
    assert!(editor.ask("textDocument/hover", nowhere.clone()).is_null());
    nowhere["textDocument"]["uri"] = "file:///no/such.nyan".into();
    assert!(editor.ask("textDocument/completion", nowhere).is_null());
    assert_eq!(editor.errors(MOD), ["unknown-object Wod"]);
    assert!(editor.shown[0].starts_with("Cannot read `textDocument/didChange`"));
    editor.quit();
}

#[test]
fn an_edit_with_half_a_surrogate_pair_is_not_lost() {
    let mut editor = editing("");
    let text = "!version 1\nA():\n    x : set(text) = {\"HALF\", Wod}\n";
    let params = json!({"textDocument": {"uri": editor.uri(MOD), "version": 9}, "contentChanges": [{"text": text}]});
    let message = json!({"method": "textDocument/didChange", "params": params}).to_string();
    editor.send(&message.replace("HALF", "\\ud83c\\udff9\\ud83c"));
    assert_eq!(editor.await_codes(MOD, &["type-mismatch"])[0]["range"]["start"]["character"], 28);
}

#[test]
fn a_request_is_answered_from_the_text_that_it_was_asked_about() {
    let mut editor = editing("A(Attack):\n    pass\n");
    editor.replace(MOD, "pass", "range = 1");
    let id = editor.post("textDocument/hover", editor.at(MOD, "ran|ge"));
    editor.replace(MOD, "range", "reload");
    let response = editor.response();
    assert_eq!(response["id"], id);
    assert!(response["result"].to_string().contains("A.range = 1"), "{response}");
}

#[test]
fn a_cancelled_request_is_answered_exactly_once() {
    let mut editor = editing("");
    let id = editor.post("workspace/symbol", json!({"query": "Archer"}));
    editor.notify("$/cancelRequest", json!({"id": id}));
    let response = editor.response();
    assert!(response["error"]["code"] == -32800 || response["result"].is_array(), "{response}");
    editor.quit();
}

#[test]
fn odd_characters_in_a_path_may_be_escaped_or_not() {
    let (scratch, folder) = (Scratch::new(), "règles [弓] #1 100%");
    scratch.copy("schema/rules/tests/game", folder);
    let mut editor = Editor::start(scratch);
    let mut params = editor.at(&format!("{folder}/rules.nyan"), "Worker(Un|it)");
    let bare =
        format!("file://{}règles [弓] %231 100%25/rules.nyan", editor.scratch.path("").display());
    for uri in [params["textDocument"]["uri"].clone(), bare.into()] {
        params["textDocument"]["uri"] = uri;
        let location = editor.ask("textDocument/definition", params.clone());
        assert_eq!(editor.cite(&location), format!("{folder}/prelude.nyan:15 Unit"));
    }
}

#[cfg(unix)]
#[test]
fn a_pack_that_is_reached_through_a_link_is_still_the_one_being_edited() {
    let scratch = packs("Far<game.rules.Archer.Bow>():\n    range += 1\n");
    std::fs::create_dir(scratch.path("work")).unwrap();
    std::fs::rename(scratch.path("game"), scratch.path("work/game")).unwrap();
    std::os::unix::fs::symlink(scratch.path("work/game"), scratch.path("game")).unwrap();
    let mut editor = Editor::start_in(scratch, Some("work"), capabilities());
    editor.open(MOD);
    editor.open("work/game/rules.nyan");
    editor.replace("work/game/rules.nyan", "Bow(", "Longbow(");
    assert_eq!(editor.errors(MOD), ["unknown-object game.rules.Archer.Bow"]);
}

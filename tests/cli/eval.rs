//! `bartizan eval`.

use serde_json::{Value, json};

use crate::support::{Scratch, repository};

#[test]
fn every_conformance_case_passes() {
    let root = repository("schema/nyan/tests/cases");
    let cases = std::fs::read_to_string(root.join("cases.json")).unwrap();
    let cases: Vec<Value> = serde_json::from_str(&cases).unwrap();
    assert_eq!(cases.len(), 74);
    let scratch = Scratch::new();
    for case in &cases {
        let text = |key: &str| case[key].as_str().unwrap();
        let mut arguments = vec!["eval", root.to_str().unwrap(), text("file"), "--json"];
        let Some(patches) = case["apply"].as_array() else {
            let printed = scratch.run(&arguments).fails_saying(&[text("file")]).json();
            assert_eq!(printed["diagnostics"][0]["line"], case["error_line"], "{case}");
            continue;
        };
        arguments.extend(patches.iter().flat_map(|patch| ["--apply", patch.as_str().unwrap()]));
        arguments.extend(["--get", text("object"), text("member")]);
        assert_eq!(scratch.run(&arguments).succeeds().json()["value"], case["value"], "{case}");
    }
}

#[test]
fn imports_reach_files_folders_and_objects_and_nothing_else() {
    let scratch = Scratch::new();
    let main = "!version 1\nimport a\nimport b.B\nM(a.deep.x.X, b.B):\n    n += 1\n";
    scratch.write("r/main.nyan", main);
    scratch.write("r/a/deep/x.nyan", "!version 1\nimport main\nX():\n    n : int = 1\n");
    scratch.write("r/a/._x.nyan", [0, 5, 22, 7]);
    scratch.write("r/b.nyan", "!version 1\nB():\n    s : set(float) = {10, 9.5, -inf}\n");
    scratch.write("r/unused.nyan", "nonsense");
    for file in ["main.nyan", "./main.nyan", "r/main.nyan"] {
        assert_eq!(scratch.run(&["eval", "r", file, "--get", "main.M", "n"]).succeeds().out, "2\n");
    }
    let ran = scratch.run(&["eval", "r", "main.nyan", "--get", "b.B", "s", "--json"]);
    assert_eq!(ran.json(), json!({"value": ["-inf", 9.5, 10.0]}));
    assert_eq!(scratch.run(&["eval", "r", "b.nyan", "--json"]).json(), json!({"value": null}));
}

#[test]
fn wrong_names_are_explained() {
    let scratch = Scratch::new();
    scratch.write("r/a.nyan", "!version 1\nTent():\n    poles : int = 3\n");
    let eval = |rest: &[&str]| scratch.run(&[&["eval", "r", "--json"], rest].concat());
    eval(&["a.nyan", "--get", "Tent", "poles"]).fails_saying(&["did you mean `a.Tent`?"]);
    eval(&["a.nyan", "--get", "a.Tent", "pole"]).fails_saying(&["did you mean `poles`?"]);
    eval(&["a.nyan", "--apply", "a.Tent"]).fails_saying(&["is not a patch"]);
    assert_eq!(
        eval(&["b.nyan"]).fails_saying(&["b.nyan"]).json()["diagnostics"][0]["code"],
        "unreadable"
    );
}

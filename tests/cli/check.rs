//! `bartizan check`, and the examples in `docs/lints.md`.

use serde_json::{Value, json};

use crate::support::{Scratch, repository};

const TWO_MISTAKES: &str = "A<marches.units.Archer.Body>():\n    maxx += 1\n\
                            B<marches.units.Archer.Legs>():\n    speed = 900\n";
const WARNING: &str = "Mana(Resource):\n    name = \"Mana\"\n";

/// The blocks of `language` in a piece of Markdown.
pub(crate) fn blocks<'a>(markdown: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = markdown.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

pub(crate) fn manual(page: &str) -> String {
    std::fs::read_to_string(repository(&format!("docs/{page}.md"))).unwrap()
}

fn diagnostics(scratch: &Scratch, packs: &[&str]) -> Vec<Value> {
    let ran = scratch.run(&[&["check", "--format", "json"], packs].concat());
    ran.json()["diagnostics"].as_array().unwrap().clone()
}

#[test]
fn each_documented_lint_fires_on_its_example_and_can_be_allowed() {
    let manual = manual("lints");
    let mut documented = Vec::new();
    for section in manual.split("\n### `").skip(1) {
        let (code, scratch) = (section.split('`').next().unwrap(), Scratch::new());
        let examples = blocks(section, "nyan");
        let mods = &["first", "second"][..examples.len()];
        mods.iter()
            .zip(examples)
            .for_each(|(name, rules)| scratch.write_mod(name, "marches", rules));
        let found = diagnostics(&scratch, mods);
        let quoted = section.lines().find_map(|line| line.strip_prefix("> ")).unwrap();
        assert!(found.iter().all(|it| it["code"] == code), "{code}: {found:#?}");
        let says = |it: &Value| it["message"].as_str().unwrap().contains(quoted);
        assert!(found.iter().any(says), "{code}: {found:#?}");

        let manifest = format!("{}/pack.toml", mods[mods.len() - 1]);
        scratch.edit(&manifest, "[dep", &format!("[lints]\nallow = [\"{code}\"]\n[dep"));
        assert_eq!(diagnostics(&scratch, mods), [] as [Value; 0], "{code}");
        documented.push(code.replace('-', "_") + ".rs");
    }
    for file in std::fs::read_dir(repository("schema/rules/src/lint")).unwrap().flatten() {
        let is_lint = std::fs::read_to_string(file.path()).unwrap().contains("const LINT:");
        let name = file.file_name().into_string().unwrap();
        assert!(!is_lint || documented.contains(&name), "docs/lints.md has no example for {name}");
    }
}

#[test]
fn the_built_in_packs_and_the_example_mods_have_no_warnings() {
    for folder in ["rulesets", "examples/mods"] {
        for pack in std::fs::read_dir(repository(folder)).unwrap() {
            let pack = pack.unwrap().path().display().to_string();
            Scratch::new().run(&["check", "--deny", "warnings", &pack]).succeeds();
        }
    }
}

#[test]
fn one_run_reports_mistakes_of_type_and_of_meaning() {
    let scratch = Scratch::new();
    scratch.write_mod("m", "marches", TWO_MISTAKES);
    let words = ["error[unknown-member]", "rules.nyan:3:5", "did you mean `max`?", "out-of-range"];
    assert_eq!(scratch.run(&["check", "m"]).fails_saying(&words).out, "2 errors, 0 warnings\n");
    let found = diagnostics(&scratch, &["m"]);
    let places: Vec<_> =
        found.iter().map(|it| json!([it["severity"], it["line"], it["column"]])).collect();
    assert_eq!(places, [json!(["error", 3, 5]), json!(["error", 5, 5])]);
}

#[test]
fn warnings_fail_only_when_denied() {
    let scratch = Scratch::new();
    scratch.write_mod("m", "marches", WARNING);
    assert!(scratch.run(&["check", "m"]).succeeds().err.contains("warning[unyielded-resource]"));
    scratch.run(&["check", "m", "--deny", "warnings"]).fails_saying(&["Mana"]);
    assert_eq!(scratch.run(&["check", "m", "--deny", "all"]).status, Some(2));
}

#[test]
fn github_annotations_are_one_line_each_whatever_the_pack_says() {
    let scratch = Scratch::new();
    scratch.write_mod("m", "marches", "");
    let rules = "!version 1\nA():\n    f : file = \"50%\n##[x]\n.png\"\n";
    scratch.write("m/a,b.nyan", rules);
    let ran = scratch.run(&["check", "m", "--format", "github"]).fails_saying(&["1 error"]);
    assert_eq!(ran.out.lines().count(), 1);
    assert!(ran.out.starts_with("::error file=m/a%2Cb.nyan,line=3,col=5,title=missing-asset::"));
    assert!(ran.out.contains("50%25%0A"), "{}", ran.out);
}

#[test]
fn sarif_has_rules_results_and_related_places() {
    let scratch = Scratch::new();
    scratch.write_mod("a", "marches", "A<marches.units.Archer.Body>():\n    max = 7\n");
    scratch.write_mod("b", "marches", "");
    scratch.write("b/my rules.nyan", "!version 1\nB<marches.units.Archer.Body>():\n    max = 8\n");
    let sarif = scratch.run(&["check", "a", "b", "--format", "sarif"]).succeeds().json();
    assert_eq!(sarif["version"], "2.1.0");
    assert_eq!(sarif["runs"][0]["tool"]["driver"]["rules"], json!([{"id": "overwritten"}]));
    let result = &sarif["runs"][0]["results"][0];
    let place = |list: &str| &result[list][0]["physicalLocation"];
    assert_eq!(result["level"], "warning");
    assert_eq!(place("locations")["artifactLocation"]["uri"], "b/my%20rules.nyan");
    assert_eq!(
        place("locations")["region"],
        json!({"startLine": 3, "startColumn": 5, "endColumn": 12})
    );
    assert_eq!(place("relatedLocations")["artifactLocation"]["uri"], "a/rules.nyan");
}

#[test]
fn watching_checks_again_on_each_save() {
    use std::io::BufRead;

    let scratch = Scratch::new();
    scratch.write_mod("typo", "marches", "Fast<marches.units.Villager.Legs>():\n    speed = 2\n");
    let mut command = scratch.command(&["check", "typo", "--watch"]);
    let mut child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines =
        std::io::BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains("watching")));
    scratch.edit("typo/rules.nyan", "speed", "sped");
    assert!(lines.any(|line| line.contains("rules.nyan:3:5")));
    child.kill().unwrap();
    child.wait().unwrap();
}

//! `bartizan doc`, and the pages that must keep up with the command.

use crate::check::{blocks, manual};
use crate::support::Scratch;

#[test]
fn the_committed_api_reference_is_current() {
    let scratch = Scratch::new();
    scratch.run(&["doc", "--api", "-o", "out"]).succeeds();
    let is_current = scratch.read("out/api.md") == manual("api");
    assert!(is_current, "docs/api.md is stale; run `cargo run -- doc --api -o docs`");
}

#[test]
fn the_reference_has_types_defaults_units_and_the_packs_cards() {
    let scratch = Scratch::new();
    scratch.write_mod("m", "marches", "A<marches.units.Archer>():\n    name = \"<b>[x](y)\"\n");
    scratch.run(&["doc", "m", "-o", "out"]).succeeds();
    let row = "| `radius` | `float` | `0.2` | tiles | 0 to 4 | Half its width. |";
    assert!(scratch.read("out/api.md").contains(row));
    assert!(
        scratch.read("out/entities.md").contains("## \\<b\\>\\[x\\](y)\n\nmarches.units.Archer\n")
    );
    assert!(scratch.read("out/techs.md").contains("| cost | Food "));
    assert!(scratch.read("out/index.md").contains("`m` 1.0.0"));
}

#[test]
fn the_manual_names_every_command() {
    let (help, manual) = (Scratch::new().run(&["--help"]).succeeds().out, manual("commands"));
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"check"));
    for command in commands.into_iter().filter(|&command| command != "help") {
        assert!(manual.contains(&format!("`{command} ")), "docs/commands.md lacks `{command}`");
    }
}

#[test]
fn the_rules_in_the_chapters_on_play_are_sound() {
    for page in ["economy", "combat", "interface", "sound", "matches", "computer"] {
        for rules in blocks(&manual(page), "nyan") {
            let scratch = Scratch::new();
            scratch.write_mod("m", "marches", rules);
            scratch.run(&["check", "m", "--deny", "warnings"]).succeeds();
        }
    }
}

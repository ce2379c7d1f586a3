//! `bartizan lsp`, driven over its standard input and output.

mod completion;
mod diagnostics;
mod editor;
mod fixes;
mod navigation;
mod neovim;
mod protocol;
mod random;
mod rename;

use self::editor::Editor;
use crate::support::Scratch;

/// The rule file of the mod that most tests work in.
const MOD: &str = "mod/rules.nyan";

/// A folder with the small pack `game`, and `mod`, which depends on it and has these `rules`.
fn packs(rules: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.copy("schema/rules/tests/game", "game");
    scratch.write_mod("mod", "game", rules);
    scratch
}

/// An editor in such a folder, with the mod's rule file open.
fn editing(rules: &str) -> Editor {
    let mut editor = Editor::start(packs(rules));
    editor.open(MOD);
    editor
}

#[test]
fn the_benchmark_reports_the_servers_times_and_the_checkers() {
    let printed = packs("").run(&["bench", "lsp", "--pack", "game", "--json"]).succeeds().json();
    for key in ["diagnostics", "completion", "hover", "worst", "checker"] {
        let seconds = &printed["benchmarks"][0][format!("{key}_seconds")];
        assert!(seconds.as_f64().unwrap() > 0.0, "{printed}");
    }
}

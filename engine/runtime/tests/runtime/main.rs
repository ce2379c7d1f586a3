//! Whole matches: saved, reloaded, and given commands at random.

mod building;
mod chaos;
mod economy;
mod edits;
mod effort;
mod forms;
mod opponents;
mod reload;
mod sandbox;
mod walking;
mod watching;
mod yard;

use std::path::Path;
use std::sync::Arc;

use bartizan_rules::{Library, Pack, Rules};
use bartizan_runtime::{Session, Skirmish};

/// The built-in game with a mod of one file.
fn marches_with(rules: &str) -> Arc<Rules> {
    let rulesets = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../rulesets");
    let mut packs = Library::new(Some(rulesets), Vec::new()).stack(&["marches".into()]).unwrap();
    let manifest = "name = 'mod'\nversion = '1.0.0'\napi = '1'\n[dependencies]\nmarches = '*'";
    let text = format!("!version 1\n{rules}");
    let files = [("pack.toml", manifest.as_bytes()), ("rules.nyan", text.as_bytes())];
    packs.push(Pack::from_files("mod", files).unwrap());
    let checked = bartizan_rules::check(packs);
    let errors: String = checked.diagnostics.iter().map(ToString::to_string).collect();
    checked.rules.unwrap_or_else(|| panic!("{errors}"))
}

fn skirmish(rules: &Arc<Rules>, seed: u64) -> Session {
    let mut skirmish = Skirmish::default();
    (skirmish.seed, skirmish.size) = (seed, Some(56));
    Session::skirmish(rules.clone(), &skirmish).unwrap()
}

fn play(session: &mut Session, seconds: u64) {
    let end = session.view().clock() + 1000 * seconds;
    while session.view().clock() < end {
        session.tick();
    }
}

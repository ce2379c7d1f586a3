//! Whole matches: saved, reloaded, and given commands at random.

mod building;
mod chaos;
mod economy;
mod edits;
mod effort;
mod forms;
mod network;
mod opponents;
mod reasons;
mod reload;
mod replays;
mod sandbox;
mod saves;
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

/// `bytes` with a few changed, lost, added, or the end cut off.
fn mutated(bytes: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    // Half the damage is near the start, where the lengths and the version are.
    let reach = if random.bool() { bytes.len().min(64) } else { bytes.len() };
    let at = random.usize(..reach);
    match random.u8(..5) {
        0 => bytes.truncate(at),
        1 => _ = bytes.remove(at),
        2 => bytes.insert(at, random.u8(..)),
        3 => bytes[at..].iter_mut().take(5).for_each(|byte| *byte |= 0xdf),
        _ => bytes[at] ^= 1 << random.u8(..8),
    }
    bytes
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

//! One busy match, which every build on every platform must play to the same hash.

use std::error::Error;

use bartizan_rules::{Library, Pack, check};
use bartizan_runtime::{Entrant, Session, Skirmish};

const MINUTE: u64 = 60_000;
const MANIFEST: &str =
    "name = \"edit\"\nversion = \"1.0.0\"\napi = \"1\"\n[dependencies]\nmarches = \"*\"\n";
/// Its factors have no exact binary form, so that any difference in rounding shows.
const EDIT: &str = "!version 1
Drill(StartingUpgrade):
    to = {marches.tags.Foot}
    Faster<Move>():
        speed *= 1.13
    Further<Attack>():
        reload /= 1.07
";

/// Four hard computer players on a small map for ten minutes, with a mod laid over after five.
pub fn reference_match() -> Result<Session, Box<dyn Error>> {
    let mut packs = Library::new(None, crate::built_in())
        .stack(&[crate::USUAL_GAME.into()])
        .map_err(|_| "the built-in game does not load")?;
    let rules = check(packs.clone()).rules.ok_or("the built-in game has errors")?;
    let files = [("pack.toml", MANIFEST.as_bytes()), ("edit.nyan", EDIT.as_bytes())];
    packs.extend(Pack::from_files("edit", files));
    let edited = check(packs).rules.ok_or("the edit has errors")?;

    let (mut skirmish, mut entrant) = (Skirmish::default(), Entrant::default());
    entrant.difficulty = Some("Hard".into());
    (skirmish.seats, skirmish.size, skirmish.seed) = (vec![entrant; 4], Some(72), 7);
    (skirmish.wealth, skirmish.age) = (Some("Rich".into()), Some("Dominion".into()));
    let mut session = Session::skirmish(rules, &skirmish)?;
    play_until(&mut session, 5 * MINUTE);
    session.reload(&edited)?;
    play_until(&mut session, 10 * MINUTE);
    Ok(session)
}

fn play_until(session: &mut Session, clock: u64) {
    while session.view().clock() < clock {
        session.tick();
    }
}

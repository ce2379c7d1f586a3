//! Plays a match between two computer players with no window, and tells how it goes.
//!
//! ```sh
//! cargo run --release --no-default-features --example headless -- colony
//! ```

use std::error::Error;

use bartizan::runtime::{Session, Skirmish};
use bartizan::sim::{Event, PlayerId};

const MINUTE: u64 = 60_000;

fn main() -> Result<(), Box<dyn Error>> {
    let pack = std::env::args().nth(1).unwrap_or_else(|| "marches".to_owned());
    match play(&pack, 120 * MINUTE)?[..] {
        [winner] => println!("{winner} has won"),
        _ => println!("nobody has won"),
    }
    Ok(())
}

/// Gives the winners, if there are any within `limit` milliseconds of game time.
fn play(pack: &str, limit: u64) -> Result<Vec<PlayerId>, Box<dyn Error>> {
    let rules = bartizan::load([pack])?;
    let mut skirmish = Skirmish::default();
    skirmish.seats[0].difficulty = Some("Hard".to_owned());
    skirmish.seats[1].difficulty = Some("Easy".to_owned());
    let mut session = Session::skirmish(rules.clone(), &skirmish)?;

    while session.view().winners().is_none() && session.view().clock() < limit {
        let minute = session.view().clock() / MINUTE;
        for event in session.tick() {
            if let &Event::Researched { owner, tech, .. } = event {
                println!("minute {minute}: {owner} has {}", rules.names().of(tech));
            }
        }
    }
    Ok(session.view().winners().unwrap_or_default().to_vec())
}

#[test]
fn hard_beats_easy() {
    assert_eq!(play("marches", 120 * MINUTE).unwrap(), [PlayerId(1)]);
}

//! What `host` and `join` share when they have no window.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use bartizan_runtime::net::{Ending, Party};
use bartizan_runtime::{Clock, Driver, Session};

use super::packs::home_archive;
use crate::cli::printable;

/// Says what has happened.
pub(crate) fn listen(party: &mut impl Party) {
    party.poll().iter().for_each(|news| eprintln!("{}", printable(&news.to_string())));
}

pub(crate) fn rest() {
    std::thread::sleep(Duration::from_millis(2));
}

/// Real time, for a match that has no frames.
pub(crate) struct Pacer(Clock, Instant);

impl Pacer {
    pub(crate) fn new() -> Self {
        Self(Clock::default(), Instant::now())
    }

    /// Plays the ticks that are due, unless the match `is_over`; or rests if there are none.
    pub(crate) fn play(&mut self, driver: &mut impl Driver, is_over: impl Fn(&Session) -> bool) {
        let passed = std::mem::replace(&mut self.1, Instant::now()).elapsed();
        let due = driver.due(&mut self.0, passed);
        for _ in 0..due {
            if !is_over(driver.session()) {
                driver.play_tick();
            }
        }
        if due == 0 {
            rest();
        }
    }
}

/// Fails unless the game was played to its end.
pub(crate) fn judge(ending: Option<&Ending>) -> Result<()> {
    match ending {
        None | Some(Ending::Over) => Ok(()),
        Some(ending @ Ending::Desync(report)) => {
            let filed = home_archive().file_report(report);
            let filed = filed.map(|path| format!("\nThis report is in {}", path.display()));
            bail!("desync: {ending}\n{report}{}", filed.unwrap_or_default())
        }
        Some(ending) => bail!("{ending}"),
    }
}

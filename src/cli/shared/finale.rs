//! When a match with no window stops, and what is written then.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bartizan_runtime::{Session, write_whole};
use bartizan_sim::PlayerId;

use super::summary::Summary;

/// Where a match with no `--seconds` and no winner is called off: six hours of game time.
const STALEMATE: f64 = 6.0 * 3600.0;

#[derive(Default, PartialEq, clap::Args)]
pub(crate) struct Finale {
    /// Save the match at its end
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Save a picture of the end
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Default, PartialEq, clap::Args)]
pub(crate) struct Deadline {
    /// Stop at this game time, if nobody has won [default: six hours]
    #[arg(long, value_name = "N", value_parser = seconds)]
    pub(crate) seconds: Option<f64>,
}

pub(crate) fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds: &f64| (0.0..1e12).contains(seconds))
        .ok_or("give a number of seconds, zero or more")
}

impl Deadline {
    /// Whether a match has been won, or has reached it.
    pub(crate) fn ends(&self, session: &Session) -> bool {
        let view = session.view();
        view.winners().is_some()
            || view.clock() as f64 >= self.seconds.unwrap_or(STALEMATE) * 1000.0
    }
}

impl Finale {
    /// `more` are further keys for the JSON.
    pub(crate) fn conclude(
        &self,
        session: &Session,
        seat: Option<PlayerId>,
        more: &[(&str, serde_json::Value)],
    ) -> Result<()> {
        let saved = self.save.as_ref().map(|path| {
            super::packs::keep(session.rules());
            write_whole(path, &session.save_from(seat))
        });
        let summary = Summary::of(session);
        if self.json {
            let mut json = serde_json::to_value(&summary)?;
            more.iter().for_each(|(key, value)| json[key] = value.clone());
            say!("{json}")?;
        } else {
            say!("{summary}")?;
        }
        saved.transpose()?;
        self.screenshot.as_ref().map_or(Ok(()), |path| screenshot(session, path))
    }
}

#[cfg(feature = "gui")]
pub(crate) fn screenshot(session: &Session, path: &Path) -> Result<()> {
    Ok(bartizan_client::screenshot(session, None, path)?)
}

#[cfg(not(feature = "gui"))]
pub(crate) fn screenshot(_: &Session, _: &Path) -> Result<()> {
    anyhow::bail!("this build cannot draw; install it again with the `gui` feature")
}

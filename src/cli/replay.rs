//! `bartizan replay`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use bartizan_runtime::{Driver, LoadError, Playback};

use super::printable;
use super::shared::finale::{Finale, seconds};
use super::shared::packs::Candidates;
use super::shared::window::{Window, require};

/// Watch a recorded match, or check that it still plays the same
#[derive(clap::Args)]
pub(super) struct Replay {
    /// The replay
    #[arg(value_name = "FILE")]
    file: PathBuf,
    #[command(flatten)]
    candidates: Candidates,
    /// Play it with no window, and name the first tick that differs from the recording
    #[arg(long)]
    verify: bool,
    /// Play it with no window, returning to each snapshot if it differs
    #[arg(long, conflicts_with = "verify")]
    headless: bool,
    /// Play it with no window, up to this game time
    #[arg(long, value_name = "N", value_parser = seconds)]
    seconds: Option<f64>,
    #[command(flatten)]
    finale: Finale,
    #[command(flatten)]
    window: Window,
}

impl Replay {
    pub(super) fn run(self) -> Result<()> {
        let (packs, shown) = (self.candidates.packs()?, self.file.display());
        let mut playback = Playback::open(&self.file, &packs.archive()?)
            .with_context(|| format!("cannot open {shown}"))?;
        let is_headless = self.verify || self.headless || self.seconds.is_some();
        if !is_headless && self.finale == Finale::default() {
            require("--verify` or `--headless")?;
            #[cfg(feature = "gui")]
            return self.window.enter(
                packs,
                bartizan_client::Entrance::Replay(playback.into()),
                None,
            );
        }
        let end = self.seconds.map_or(f64::INFINITY, |seconds| seconds * 1000.0);
        let is_stopped = |it: &Playback| it.is_over() || self.verify && it.divergence().is_some();
        while !is_stopped(&playback) && (playback.session().view().clock() as f64) < end {
            playback.play_tick();
        }
        let divergence = playback.divergence();
        let more = [
            ("differs_at", divergence.map(|it| it.tick).into()),
            ("complete", playback.flaw().is_none().into()),
        ];
        self.finale.conclude(playback.session(), playback.label().seat, &more)?;
        let release = printable(&playback.label().release);
        match divergence {
            Some(divergence) if self.verify => {
                bail!("{shown}: {divergence}; Bartizan {release} recorded it")
            }
            Some(divergence) => eprintln!(
                "note: {divergence}; Bartizan {release} recorded it, and it was played by returning to each snapshot"
            ),
            None => {}
        }
        let last = playback.ticks()[2];
        match playback.flaw() {
            Some(LoadError::CutShort) => eprintln!("note: the recording breaks off at tick {last}"),
            Some(flaw) => bail!("{shown} can be played only up to tick {last}: {flaw}"),
            None => {}
        }
        Ok(())
    }
}

//! `bartizan play`, and `bartizan` alone.

use anyhow::Result;

use super::shared::skirmish::SkirmishArgs;
use super::shared::window::Window;
#[cfg(feature = "gui")]
use super::shared::window::{games, require};

/// Start a skirmish against the computer; rules reload when they are saved
#[derive(Default, clap::Args)]
pub(super) struct Play {
    #[command(flatten)]
    skirmish: SkirmishArgs,
    /// Play the game's guided first game, which teaches the controls
    #[arg(long, conflicts_with = "load")]
    guide: bool,
    #[command(flatten)]
    window: Window,
}

#[cfg(not(feature = "gui"))]
impl Play {
    pub(super) fn run(self) -> Result<()> {
        anyhow::bail!(
            "this build has no window; use `bartizan run`, or install it again with the `gui` feature"
        )
    }

    pub(super) fn menu(self) -> Result<()> {
        self.run()
    }
}

#[cfg(feature = "gui")]
impl Play {
    pub(super) fn menu(self) -> Result<()> {
        if !bartizan_client::has_display() {
            return self.run();
        }
        let here = std::path::Path::new(bartizan_rules::MANIFEST).exists().then(|| ".".into());
        Ok(bartizan_client::menu(games(Vec::from_iter(here)), self.window.options(None))?)
    }

    pub(super) fn run(mut self) -> Result<()> {
        use bartizan_client::{Entrance, Fixture};

        let record = self.skirmish.record.clone();
        if let Some(loaded) = self.skirmish.load(false)? {
            require("bartizan run --load")?;
            let entrance = Entrance::Resumed(loaded.session.into(), loaded.seat);
            return self.window.enter(self.skirmish.packs()?, entrance, record);
        }
        let seat = [bartizan_sim::PlayerId(1)];
        let packs = self.skirmish.packs()?;
        let rules = packs.rules()?;
        let fixture = if self.guide {
            let unchosen =
                self.skirmish.skirmish(&seat)? == SkirmishArgs::default().skirmish(&seat)?;
            anyhow::ensure!(unchosen, "the guide sets up its own match; give `--guide` only packs");
            Fixture::Guide
        } else {
            self.skirmish.seed.get_or_insert_with(bartizan_platform::fresh_seed);
            Fixture::Skirmish(self.skirmish.skirmish(&seat)?.into())
        };
        eprintln!("Playing with seed {}.", fixture.skirmish(&rules)?.seed);
        for pack in packs.named()? {
            if let Some(folder) = pack.path().filter(|path| path.is_dir()) {
                eprintln!(
                    "Saving a rule file changes the running match. They are in {}",
                    std::path::absolute(folder)?.display()
                );
            }
        }
        if !bartizan_client::has_display() {
            anyhow::ensure!(!self.guide, "the guide needs a display, and there is none");
            return self.play_unseen(rules);
        }
        Ok(bartizan_client::play(
            games(packs.into_wanted()),
            rules,
            fixture,
            self.window.options(record),
        )?)
    }

    fn play_unseen(&self, rules: std::sync::Arc<bartizan_rules::Rules>) -> Result<()> {
        use super::shared::finale::{Deadline, screenshot};
        use super::shared::summary::Summary;

        const MINUTES: f64 = 8.0;
        eprintln!(
            "There is no display, so computer players will play {MINUTES} minutes off screen."
        );
        let mut session = self.skirmish.start(rules, &[])?;
        if let Some(path) = &self.skirmish.record {
            super::shared::packs::keep(session.rules());
            session.record(path, None)?;
        }
        while !(Deadline { seconds: Some(MINUTES * 60.0) }).ends(&session) {
            session.tick();
        }
        session.stop_recording()?;
        say!("{}", Summary::of(&session))?;
        let picture = bartizan::home().unwrap_or_default().join("screenshots").join("match.png");
        screenshot(&session, &picture)?;
        Ok(say!("A picture of the match is in {}", picture.display())?)
    }
}

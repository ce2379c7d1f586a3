//! `bartizan play`, and `bartizan` alone.

use anyhow::Result;

use super::skirmish::SkirmishArgs;

/// Start a skirmish against the computer; rules reload when they are saved
#[derive(Default, clap::Args)]
pub(super) struct Play {
    #[command(flatten)]
    skirmish: SkirmishArgs,
    /// Play the game's guided first game, which teaches the controls
    #[arg(long)]
    guide: bool,
    /// The picture's size: `native`, one such as `1024x768`, or a height such as `wide768`
    #[cfg(feature = "gui")]
    #[arg(long, value_name = "SIZE")]
    frame: Option<bartizan_client::Framing>,
    /// Fill the screen
    #[cfg(feature = "gui")]
    #[arg(long)]
    fullscreen: bool,
    /// Show frames as fast as they are drawn
    #[cfg(feature = "gui")]
    #[arg(long)]
    no_vsync: bool,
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
        Ok(bartizan_client::menu(games(Vec::from_iter(here)), self.options())?)
    }

    pub(super) fn run(mut self) -> Result<()> {
        use std::hash::{BuildHasher, RandomState};

        use bartizan_client::Fixture;

        let seat = [bartizan_sim::PlayerId(1)];
        let packs = self.skirmish.packs()?;
        let rules = packs.rules()?;
        let fixture = if self.guide {
            let unchosen =
                self.skirmish.skirmish(&seat)? == SkirmishArgs::default().skirmish(&seat)?;
            anyhow::ensure!(unchosen, "the guide sets up its own match; give `--guide` only packs");
            Fixture::Guide
        } else {
            self.skirmish.seed.get_or_insert_with(|| RandomState::new().hash_one(()) % 1_000_000);
            Fixture::Skirmish(self.skirmish.skirmish(&seat)?.into())
        };
        eprintln!("Playing with seed {}.", fixture.skirmish(&rules)?.seed);
        for pack in packs.named()? {
            if let Some(folder) = pack.path().filter(|path| path.is_dir()) {
                eprintln!(
                    "Edit the rules in {}; saving a file changes a running match.",
                    folder.display()
                );
            }
        }
        if !bartizan_client::has_display() {
            anyhow::ensure!(!self.guide, "the guide needs a display, and there is none");
            return self.play_unseen(rules);
        }
        Ok(bartizan_client::play(games(packs.into_wanted()), rules, fixture, self.options())?)
    }

    fn options(&self) -> bartizan_client::Options {
        let mut options = bartizan_client::Options::default();
        (options.home, options.frame) = (bartizan::home(), self.frame);
        (options.fullscreen, options.no_vsync) = (self.fullscreen, self.no_vsync);
        options
    }

    fn play_unseen(&self, rules: std::sync::Arc<bartizan_rules::Rules>) -> Result<()> {
        use anyhow::Context;

        use super::skirmish::{Summary, is_over, screenshot};

        const MINUTES: f64 = 8.0;
        eprintln!(
            "There is no display, so computer players will play {MINUTES} minutes off screen."
        );
        let mut session = self.skirmish.start(rules, &[])?;
        while !is_over(&session, MINUTES * 60.0) {
            session.tick();
        }
        say!("{}", Summary::of(&session))?;
        let folder = bartizan::home().unwrap_or_default().join("screenshots");
        std::fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        let picture = folder.join("match.png");
        screenshot(&session, &picture)?;
        Ok(say!("A picture of the match is in {}", picture.display())?)
    }
}

#[cfg(feature = "gui")]
fn games(given: Vec<std::path::PathBuf>) -> bartizan_client::Games {
    let mut games = bartizan_client::Games::new(bartizan::library(), super::packs::USUAL);
    games.given = given;
    games
}

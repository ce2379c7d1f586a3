//! `bartizan play`.

use anyhow::Result;

use super::skirmish::SkirmishArgs;

/// Start a skirmish against the computer; rules reload when they are saved
#[derive(Default, clap::Args)]
pub(super) struct Play {
    #[command(flatten)]
    skirmish: SkirmishArgs,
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

impl Play {
    #[cfg(not(feature = "gui"))]
    pub(super) fn run(self) -> Result<()> {
        anyhow::bail!(
            "this build has no window; use `bartizan run`, or install it again with the `gui` feature"
        )
    }

    #[cfg(feature = "gui")]
    pub(super) fn run(mut self) -> Result<()> {
        use std::hash::{BuildHasher, RandomState};

        let packs = self.skirmish.packs()?;
        let rules = packs.rules()?;
        let seed =
            *self.skirmish.seed.get_or_insert_with(|| RandomState::new().hash_one(()) % 1_000_000);
        eprintln!("Playing with seed {seed}.");
        for pack in packs.named()? {
            if let Some(folder) = pack.path().filter(|path| path.is_dir()) {
                eprintln!(
                    "Edit the rules in {}; saving a file changes a running match.",
                    folder.display()
                );
            }
        }
        if !bartizan_client::has_display() {
            return self.play_unseen(rules);
        }
        let seat = bartizan_sim::PlayerId(1);
        let watcher = packs.watch(&rules).inspect_err(|error| eprintln!("warning: {error}")).ok();
        let mut options = bartizan_client::Options::default();
        (options.home, options.frame) = (bartizan::home(), self.frame);
        (options.fullscreen, options.no_vsync) = (self.fullscreen, self.no_vsync);
        Ok(bartizan_client::play(self.skirmish.start(rules, &[seat])?, seat, watcher, options)?)
    }

    #[cfg(feature = "gui")]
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

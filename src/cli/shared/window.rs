//! What the commands that open a window share.

#[cfg(feature = "gui")]
use std::path::PathBuf;

#[cfg(feature = "gui")]
use anyhow::Result;
#[cfg(feature = "gui")]
use bartizan_client::{Entrance, Games, Options};

#[derive(Default, clap::Args)]
pub(crate) struct Window {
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

/// Fails if no window can be opened, and says which option does without one.
pub(crate) fn require(otherwise: &str) -> anyhow::Result<()> {
    #[cfg(feature = "gui")]
    let lack = (!bartizan_client::has_display()).then_some("there is no display");
    #[cfg(not(feature = "gui"))]
    let lack = Some("this build has no window");
    lack.map_or(Ok(()), |lack| Err(anyhow::anyhow!("{lack}; use `{otherwise}`")))
}

#[cfg(feature = "gui")]
pub(crate) fn games(given: Vec<PathBuf>) -> Games {
    let mut games = Games::new(bartizan::library(), bartizan::USUAL_GAME);
    games.given = given;
    games
}

#[cfg(feature = "gui")]
impl Window {
    pub(crate) fn options(&self, record: Option<PathBuf>) -> Options {
        let mut options = Options::default();
        (options.home, options.frame, options.record) = (bartizan::home(), self.frame, record);
        options.cache = bartizan_platform::folders::Folders::find().map(|it| it.cache);
        options.import = Some(bartizan::import);
        (options.fullscreen, options.no_vsync) = (self.fullscreen, self.no_vsync);
        options
    }

    pub(crate) fn enter(
        &self,
        packs: super::packs::Packs,
        entrance: Entrance,
        record: Option<PathBuf>,
    ) -> Result<()> {
        Ok(bartizan_client::enter(games(packs.into_wanted()), entrance, self.options(record))?)
    }
}

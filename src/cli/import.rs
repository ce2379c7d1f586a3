//! `bartizan import`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bartizan_runtime::data_folder;

/// Check a data folder, and install its packs
#[derive(clap::Args)]
pub(super) struct Import {
    /// A folder that `bartizan pack` wrote
    folder: PathBuf,
}

impl Import {
    pub(super) fn run(self) -> Result<()> {
        let home = bartizan::home().context("there is nowhere to install to; set BARTIZAN_HOME")?;
        for pack in data_folder::import(&self.folder, &home.join("packs"))? {
            let deed = if pack.is_new { "is now installed" } else { "was already installed" };
            say!("`{}` {deed} in {}.", pack.name, pack.path.display())?;
            if let Some(old) = pack.set_aside {
                say!("What was there is kept in {}.", old.display())?;
            }
        }
        Ok(())
    }
}

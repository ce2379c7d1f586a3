//! `bartizan convert`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bartizan_converter::Options;

use super::counted;

/// Turn Age of Kings, The Conquerors or HD Edition into a pack
#[derive(clap::Args)]
pub(super) struct Convert {
    /// A dat file, an installed game or a CD's folder
    source: PathBuf,
    /// The folder to write
    #[arg(short, long = "output", value_name = "DIR")]
    output: PathBuf,
    /// The pack's name [default: aok, aoc or hd, by edition]
    #[arg(long, value_name = "NAME")]
    name: Option<String>,
    /// Write a mod that holds only the differences from this source
    #[arg(long, value_name = "SOURCE")]
    base: Option<PathBuf>,
    /// Write names and types only, so that mods can be checked without the game
    #[arg(long, conflicts_with = "base")]
    interface: bool,
    /// Write over a folder that the converter did not write, or that has been edited
    #[arg(long)]
    force: bool,
}

impl Convert {
    pub(super) fn run(self) -> Result<()> {
        let mut options = Options::default();
        (options.name, options.base) = (self.name, self.base);
        (options.interface, options.force) = (self.interface, self.force);
        let summary = bartizan_converter::convert(&self.source, &self.output, &options)?;
        let (lines, files) = (counted(summary.lines, "line"), counted(summary.files, "rule file"));
        say!(
            "Wrote the {} `{}` to {}: {lines} in {files}.",
            if self.interface { "interface of" } else { "pack" },
            summary.name,
            self.output.display()
        )?;
        if summary.omissions > 0 && !self.interface {
            eprintln!(
                "warning: its report.txt lists {} that can affect play",
                counted(summary.omissions, "omission")
            );
        }
        Ok(())
    }
}

/// `pack`; or, if it is a dat or a game's folder, the pack that it has now been converted to.
pub(super) fn if_needed(pack: &Path) -> Result<PathBuf> {
    if !bartizan_converter::is_source(pack) {
        return Ok(pack.to_owned());
    }
    let home =
        bartizan::home().context("there is no data folder to convert into; set BARTIZAN_HOME")?;
    let folder = bartizan_converter::convert_into(pack, &home.join("packs"))?;
    eprintln!("The converted rules are in {}", folder.display());
    Ok(folder)
}

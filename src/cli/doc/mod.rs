//! `bartizan doc`.

mod api;
mod cards;
mod counters;
mod overviews;
mod pictures;
mod site;

use std::path::PathBuf;

use anyhow::Result;
use bartizan_rules::reference;
use bartizan_runtime::write_whole;
use rayon::prelude::*;

use self::site::Site;
use super::printable;
use super::shared::packs::Packs;

/// Write a site about the packs: cards, pictures, tech trees and counters; and the rule API
#[derive(clap::Args)]
pub(super) struct Doc {
    /// The packs to describe
    #[arg(value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Leave out the counters, which take a duel for each pair of fighters
    #[arg(long)]
    no_counters: bool,
    /// Write only api.md
    #[arg(long, conflicts_with_all = ["packs", "no_counters"])]
    api: bool,
}

impl Doc {
    pub(super) fn run(self) -> Result<()> {
        let mut files = vec![("api.md".to_owned(), reference().into_bytes())];
        if !self.api {
            let rules = Packs::converting(&self.packs)?.rules()?;
            let (site, pictures) = Site::survey(&rules, !self.no_counters)?;
            let pages = site.overviews().into_iter().chain(site.cards()).chain([site.api()]);
            files.extend(pages.map(|(path, page)| (path, page.into_bytes())).chain(pictures));
        }
        files
            .par_iter()
            .try_for_each(|(path, bytes)| write_whole(&self.output.join(path), bytes))?;
        let first = self.output.join(if self.api { "api.md" } else { "index.html" });
        Ok(say!("{}", printable(&first.display().to_string()))?)
    }
}

//! `bartizan doc`.

use std::path::PathBuf;

use anyhow::Result;
use bartizan_rules::{Card, Progress, Rules, reference};
use bartizan_runtime::write_whole;

use super::packs::Packs;
use super::printable;

/// Write a reference to the rule API and to the packs' entities and techs, as Markdown
#[derive(clap::Args)]
pub(super) struct Doc {
    /// The packs to describe
    #[arg(value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Write only api.md
    #[arg(long, conflicts_with = "packs")]
    api: bool,
}

impl Doc {
    pub(super) fn run(self) -> Result<()> {
        let mut pages = vec![("api.md", reference())];
        if !self.api {
            let rules = Packs::new(self.packs).rules()?;
            let (progress, roster) = (Progress::new(&rules), rules.roster());
            let entities = roster.kinds().filter(|kind| kind.is_entity());
            let entities = entities
                .filter_map(|it| Some((Card::of_kind(&rules, &progress, it.id)?, &it.description)));
            let techs = (roster.techs()).filter_map(|(id, it)| {
                Some((Card::of_tech(&rules, &progress, id)?, &it.description))
            });
            pages.push(("entities.md", catalogue("Entities", entities)));
            pages.push(("techs.md", catalogue("Techs", techs)));
            pages.push(("index.md", index(&rules)));
        }
        for (name, text) in pages {
            let path = self.output.join(name);
            write_whole(&path, text.as_bytes())?;
            say!("{}", printable(&path.display().to_string()))?;
        }
        Ok(())
    }
}

fn index(rules: &Rules) -> String {
    let packs = rules.packs().iter().map(|pack| format!("`{}` {}", pack.name(), pack.version()));
    format!(
        "# {}\n\nMade of {}.\n\n- [Entities](entities.md)\n- [Techs](techs.md)\n\
         - [The rule API](api.md)\n",
        escape(&rules.game.name),
        packs.collect::<Vec<_>>().join(", ")
    )
}

fn catalogue<'a>(heading: &str, cards: impl Iterator<Item = (Card, &'a String)>) -> String {
    let mut page = format!("# {heading}\n\nAs defined, before any upgrade.\n");
    for (card, description) in cards {
        let names = [std::slice::from_ref(&card.name), &card.aliases].concat().join(", ");
        let title = card.title.as_deref().unwrap_or_default();
        page += &format!("\n## {}\n\n{}\n", escape(title), escape(&names));
        if !description.is_empty() {
            page += &format!("\n{}\n", escape(description));
        }
        let rows = card.stats.iter().filter_map(|stat| {
            let figure = stat.figure.as_ref()?.to_string();
            Some(format!("| {} | {} |\n", stat.key.replace('_', " "), escape(&figure)))
        });
        let rows: String = rows.collect();
        if !rows.is_empty() {
            page += &format!("\n| Stat | Value |\n|---|---|\n{rows}");
        }
    }
    page
}

/// A pack's text stays text: no links, markup or HTML.
fn escape(text: &str) -> String {
    let text = printable(text).replace('\n', " ");
    let escaped = text
        .trim()
        .chars()
        .flat_map(|c| "\\`*_[]<>|#&~!".contains(c).then_some('\\').into_iter().chain([c]));
    escaped.collect()
}

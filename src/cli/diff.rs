//! `bartizan diff`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bartizan_rules::Difference;
use serde_json::{Value, json};

use super::shared::markup::markdown;
use super::shared::packs::Packs;
use super::{counted, printable};

/// List the values that differ between two packs, once their starting upgrades have acted
///
/// Each pack is loaded with its dependencies, so `diff marches my_mod` lists what a mod changes,
/// and `diff old/my_mod my_mod` what an edit does.
#[derive(clap::Args)]
pub(super) struct Diff {
    /// The pack before
    #[arg(value_name = "PACK")]
    before: PathBuf,
    /// The pack after
    #[arg(value_name = "PACK")]
    after: PathBuf,
    /// A pack to load before each, such as a dependency that lies elsewhere; may be repeated
    #[arg(long = "pack", value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// How to write them
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// The same as `--format json`
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// The match's seed, for rules that shuffle values
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    #[value(alias = "human")]
    Text,
    Markdown,
    Json,
}

impl Diff {
    pub(super) fn run(self) -> Result<()> {
        let format = if self.json { Format::Json } else { self.format };
        let load = |pack: &Path| {
            let wanted = [&self.packs[..], &[pack.to_owned()]].concat();
            Packs::converting(&wanted)?.rules_or_json(format == Format::Json)
        };
        let after = load(&self.after)?;
        // A mod's own dependency goes by its name, wherever it was found.
        let mut needed = after.packs().iter().rev().skip(1);
        let needed = needed.find(|it| self.before == Path::new(it.name()) && !self.before.exists());
        let found = needed.and_then(|it| it.path()).filter(|path| path.exists());
        let before = load(found.unwrap_or(&self.before))?;
        let differences = after.differences(&before, self.seed);
        let text = match format {
            Format::Json => {
                json!({"differences": Value::from_iter(differences.iter().map(as_json))})
                    .to_string()
            }
            _ if differences.is_empty() => "No value differs.".to_owned(),
            Format::Text => printable(&as_text(&differences)),
            Format::Markdown => as_markdown(&differences),
        };
        Ok(say!("{text}")?)
    }
}

fn subjects(difference: &Difference) -> String {
    Vec::from_iter(difference.subjects.iter().map(|(_, title)| title.as_str())).join(", ")
}

/// The two values. What is only in a set or not, or is there on one side only, is added or removed.
fn sides(Difference { before, after, .. }: &Difference) -> [String; 2] {
    let note = |word: &str, value: &str| match value {
        "True" => word.to_owned(),
        _ => format!("{word}: {value}"),
    };
    match (before, after) {
        (Some(before), Some(after)) => [before.clone(), after.clone()],
        (Some(before), None) => [note("removed", before), String::new()],
        (None, after) => [String::new(), note("added", after.as_deref().unwrap_or_default())],
    }
}

/// Rows that are about the same things are put together.
fn grouped(differences: &[Difference]) -> Vec<Vec<&Difference>> {
    let mut places = std::collections::BTreeMap::new();
    let mut groups = Vec::<Vec<_>>::new();
    for difference in differences {
        let place = *places.entry(&difference.subjects).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(difference);
    }
    groups
}

fn as_text(differences: &[Difference]) -> String {
    let mut text = String::new();
    for group in grouped(differences) {
        text += &format!("{}\n", subjects(group[0]).replace('\n', " "));
        for difference in group {
            let [before, after] = sides(difference);
            let arrow = if before.is_empty() || after.is_empty() { "" } else { " → " };
            let line = format!("{}  {before}{arrow}{after}", difference.path);
            text += &format!("    {}\n", line.trim_start().replace('\n', "\\n"));
        }
    }
    text + &counted(differences.len(), "difference")
}

fn as_markdown(differences: &[Difference]) -> String {
    let mut text = "| What | Value | Before | After |\n|---|---|---|---|".to_owned();
    for difference in grouped(differences).concat() {
        let [before, after] = sides(difference);
        let cells = [&subjects(difference), &difference.path, &before, &after];
        text += &format!("\n| {} |", cells.map(|cell| markdown(cell)).join(" | "));
    }
    text
}

fn as_json(Difference { subjects, path, before, after, .. }: &Difference) -> Value {
    let names = Vec::from_iter(subjects.iter().map(|(name, _)| name));
    json!({"subjects": names, "path": path, "before": before, "after": after})
}

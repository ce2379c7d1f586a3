//! `bartizan show`.

use std::path::PathBuf;

use anyhow::Result;
use bartizan_rules::{Card, Entry, Figure, Progress, Reason, Rules};
use serde_json::{Map, Value, json};

use super::shared::packs::Packs;
use super::{Reported, number, printable};

/// Show what something is, and which lines made it so
#[derive(clap::Args)]
pub(super) struct Show {
    /// An entity, one of its jobs or states, or a tech
    #[arg(value_name = "NAME", required = true)]
    names: Vec<String>,
    /// A pack to load; may be repeated
    #[arg(long = "pack", value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// Apply the starting upgrades and this civilisation's
    #[arg(long, value_name = "NAME")]
    civ: Option<String>,
    /// Then complete this tech; may be repeated
    #[arg(long = "tech", value_name = "NAME")]
    techs: Vec<String>,
    /// The match's seed, for rules that shuffle values
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// List the lines that made each value
    #[arg(long)]
    why: bool,
    /// Print an array of cards as JSON
    #[arg(long)]
    json: bool,
    /// Name resources and damage types by their first alias
    #[arg(long)]
    aliases: bool,
}

impl Show {
    pub(super) fn run(self) -> Result<()> {
        let rules = Packs::new(self.packs.clone()).rules_or_json(self.json)?;
        let progress = self.progress(&rules).inspect_err(|_| {
            if self.json {
                let _ = say!("{}", json!(vec![Value::Null; self.names.len()]));
            }
        })?;
        let cards = self.names.iter().map(|name| {
            let card = Card::named(&rules, &progress, name);
            card.inspect_err(|error| eprintln!("error: {}", printable(&error.to_string()))).ok()
        });
        let cards: Vec<_> = cards.collect();
        if self.json {
            let entries = cards.iter().map(|card| card.as_ref().map(|card| self.as_json(card)));
            say!("{}", entries.collect::<Value>())?;
        } else if cards.iter().any(Option::is_some) {
            let texts: Vec<_> = cards.iter().flatten().map(|card| self.as_text(card)).collect();
            say!("{}", printable(&texts.join("\n\n")))?;
        }
        if cards.iter().all(Option::is_some) { Ok(()) } else { Err(Reported.into()) }
    }

    fn progress(&self, rules: &Rules) -> Result<Progress> {
        let mut progress = Progress::new(rules).seeded(self.seed);
        if self.civ.is_some() || !self.techs.is_empty() {
            progress.start(rules, self.civ.as_ref().map(|name| rules.find(name)).transpose()?);
        }
        for name in &self.techs {
            progress.complete(rules, rules.find(name)?);
        }
        Ok(progress)
    }

    fn alias<'a>(&self, entry: &'a Entry) -> Option<&'a str> {
        entry.alias.as_deref().filter(|_| self.aliases)
    }

    fn as_text(&self, card: &Card) -> String {
        let form = card.form.iter().map(|form| format!(" as {form}"));
        let name = card.name.clone() + &form.collect::<String>();
        let names = [&[name], &card.aliases[..]].concat().join(", ");
        let mut lines =
            vec![card.title.as_ref().map_or(names.clone(), |it| format!("{it} ({names})"))];
        for stat in &card.stats {
            let figure = match &stat.figure {
                None => continue,
                Some(figure) if self.aliases => format!("{figure:#}"),
                Some(figure) => figure.to_string(),
            };
            lines.push(format!("  {:<14} {figure}", stat.key.replace('_', " ")));
            for Reason { cause, source, place, text, .. } in
                stat.reasons.iter().filter(|_| self.why)
            {
                let (file, line) = (&place.file, place.line);
                lines.push(format!("      {text:<28} {cause} {source}, {file}:{line}"));
            }
        }
        lines.join("\n")
    }

    fn as_json(&self, card: &Card) -> Value {
        let Card { name, title, aliases, form, .. } = card;
        let mut json = json!({"name": name, "title": title, "aliases": aliases, "form": form});
        let mut why = Map::new();
        for stat in &card.stats {
            json[stat.key] = match &stat.figure {
                None => Value::Null,
                Some(Figure::Number(amount)) => number(*amount),
                Some(Figure::Table(entries)) => (entries.iter())
                    .map(|entry| (self.alias(entry).unwrap_or(&entry.name), number(entry.amount)))
                    .collect(),
            };
            if stat.figure.is_some() {
                why.insert(stat.key.to_owned(), stat.reasons.iter().map(reason).collect());
            }
        }
        if self.why {
            json["why"] = why.into();
        }
        json
    }
}

fn reason(Reason { cause, source, place, text, .. }: &Reason) -> Value {
    let cause = cause.to_string();
    json!({"cause": cause, "source": source, "file": place.file, "line": place.line, "text": text})
}

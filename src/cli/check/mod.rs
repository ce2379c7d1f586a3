//! `bartizan check`.

mod formats;

use std::path::PathBuf;

use anyhow::Result;
use bartizan_rules::{Diagnostic, Severity};

pub(super) use self::formats::json;
use super::shared::packs::Packs;
use super::{Reported, counted};

/// Report every error and lint in one run
#[derive(clap::Args)]
pub(super) struct Check {
    /// The packs to check, with all that they depend on
    #[arg(value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// How to print what is found
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// The same as `--format json`
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Fail on these as well as on errors
    #[arg(long, value_enum, value_name = "WHAT")]
    deny: Option<Deny>,
    /// Check again whenever a pack's file is saved
    #[arg(long)]
    watch: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For a terminal, on standard error
    #[value(alias = "text")]
    Human,
    /// One JSON object
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Deny {
    Warnings,
}

impl Check {
    pub(super) fn run(self) -> Result<()> {
        Packs::new(self.packs.clone())
            .work_on(self.watch, |checked| self.report(&checked.diagnostics))
    }

    fn report(&self, diagnostics: &[Diagnostic]) -> Result<()> {
        let errors =
            diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
        let tally = format!(
            "{}, {}",
            counted(errors, "error"),
            counted(diagnostics.len() - errors, "warning")
        );
        match if self.json { Format::Json } else { self.format } {
            Format::Human => {
                diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}\n"));
                say!("{tally}")?;
            }
            Format::Json => say!("{}", json(diagnostics))?,
            Format::Sarif => say!("{:#}", formats::sarif(diagnostics))?,
            Format::Github => {
                diagnostics
                    .iter()
                    .try_for_each(|diagnostic| say!("{}", formats::github(diagnostic)))?;
                eprintln!("{tally}");
            }
        }
        let failed = errors > 0 || self.deny.is_some() && !diagnostics.is_empty();
        if failed { Err(Reported.into()) } else { Ok(()) }
    }
}

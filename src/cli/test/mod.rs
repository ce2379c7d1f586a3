//! `bartizan test`.

mod junit;

use std::path::PathBuf;

use anyhow::Result;
use bartizan_rules::{Checked, TextFile};
use bartizan_runtime::testing::{self, Outcome};
use bartizan_runtime::write_whole;
use serde_json::{Value, json};

use super::shared::packs::{Packs, fail_with_json};
use super::{Reported, printable};

/// Run the packs' rule tests
#[derive(clap::Args)]
pub(super) struct Test {
    /// The packs to load; their own `tests/*.toml` run, not their dependencies'
    #[arg(value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// Run this file in place of the packs' tests; may be repeated
    #[arg(long = "file", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also play each step in a saved and loaded copy, which must keep the same hash
    #[arg(long)]
    twin: bool,
    /// Run them again whenever a pack's file is saved
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Save a picture of where the first test to fail stopped, or else of the end of the last
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
}

impl Test {
    pub(super) fn run(self) -> Result<()> {
        let packs = Packs::new(self.packs.clone());
        packs.work_on(self.watch, |checked| self.once(&packs, checked))
    }

    fn once(&self, packs: &Packs, checked: Checked) -> Result<()> {
        let (mut sources, mut errors) = (Vec::new(), Vec::new());
        for path in &self.files {
            match TextFile::read(path) {
                Ok(file) => sources.push(file),
                Err(error) => errors.push(*error),
            }
        }
        let Some(rules) = checked.rules.filter(|_| errors.is_empty()) else {
            errors.extend(checked.diagnostics);
            return Err(fail_with_json(&errors, self.json));
        };
        if self.files.is_empty() {
            sources.extend(packs.named()?.iter().flat_map(|pack| pack.tests()).cloned());
        }
        let (mut outcomes, mut pictured) = (Vec::new(), None);
        let results = sources.iter().flat_map(|file| {
            let outcomes = testing::run_and_look(&rules, file, self.twin, |session, passed| {
                if self.screenshot.is_some() && !matches!(pictured, Some((_, false))) {
                    pictured = Some((session, passed));
                }
            });
            if outcomes.is_empty() {
                eprintln!("warning: {} has no [[test]]", printable(&file.shown));
            }
            outcomes
        });
        for outcome in results {
            match &outcome.failure {
                _ if self.json => {}
                None => say!("ok      {}", printable(&outcome.name))?,
                Some(failure) => {
                    say!("FAILED  {}", printable(&format!("{}\n        {failure}", outcome.name)))?
                }
            }
            outcomes.push(outcome);
        }
        if sources.is_empty() {
            eprintln!("warning: there are no tests; a pack keeps them in tests/*.toml");
        }
        let failed = outcomes.iter().filter(|outcome| outcome.failure.is_some()).count();
        let passed = outcomes.len() - failed;
        match self.json {
            true => say!(
                "{}",
                json!({"passed": passed, "failed": failed, "tests": outcomes.iter().map(entry).collect::<Value>()})
            )?,
            false => say!("{passed} passed, {failed} failed")?,
        }
        if let Some(path) = &self.junit {
            write_whole(path, junit::report(&outcomes).as_bytes())?;
        }
        if let Some((path, (session, _))) = self.screenshot.as_ref().zip(pictured) {
            super::shared::finale::screenshot(&session, path)?;
        }
        if failed > 0 { Err(Reported.into()) } else { Ok(()) }
    }
}

fn entry(outcome: &Outcome) -> Value {
    json!({
        "name": outcome.name,
        "passed": outcome.failure.is_none(),
        "message": outcome.failure.as_ref().map(ToString::to_string),
        "file": outcome.place.file,
        "line": outcome.place.line,
    })
}

//! How fast rules load and check, from files on disk.

use std::path::Path;

use anyhow::{Result, ensure};

use super::{Bench, Figures, measure, synthetic};
use crate::cli::eval;
use crate::cli::shared::packs::{Packs, fail};

/// What `eval` does with a generated rule set of about so many `lines`.
pub(super) fn load(lines: usize) -> Result<Figures> {
    let folder = tempfile::tempdir()?;
    let lines = synthetic::write(folder.path(), lines)?;
    let mut figures = measure(|| {
        let (db, diagnostics) = eval::load(folder.path(), Path::new(synthetic::ENTRY));
        ensure!(diagnostics.is_empty(), fail(&diagnostics));
        Ok(db)
    })?;
    figures.push(("lines".into(), lines as f64));
    Ok(figures)
}

/// What `check` does, from finding the packs to the last lint. A dat is converted first,
/// which is not timed.
pub(super) fn check(bench: &Bench) -> Result<Figures> {
    let (folder, mut lines) = (tempfile::tempdir()?, 0);
    let packs = bench.converted(folder.path())?;
    let mut figures = measure(|| {
        let rules = Packs::new(packs.clone()).rules()?;
        let files = rules.packs().iter().flat_map(|pack| pack.rule_files());
        lines = files.map(|(_, file)| file.text.lines().count()).sum();
        Ok(rules)
    })?;
    figures.push(("lines".into(), lines as f64));
    Ok(figures)
}

/// What `convert` does, writing included. With no dat to convert there are no figures.
pub(super) fn convert(bench: &Bench) -> Result<Figures> {
    let Some(source) = bench.packs.iter().find(|pack| bartizan_converter::is_source(pack)) else {
        eprintln!("`convert` has nothing to measure; give it a dat with --pack");
        return Ok(Figures::new());
    };
    let mut lines = 0;
    let mut figures = measure(|| {
        let folder = tempfile::tempdir()?;
        lines =
            bartizan_converter::convert(source, &folder.path().join("pack"), &Default::default())?
                .lines;
        Ok(folder)
    })?;
    figures.push(("lines".into(), lines as f64));
    Ok(figures)
}

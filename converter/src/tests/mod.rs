//! Conversions of real and made-up dats, loaded as the engine would load them.

mod bad_input;
mod editions;
mod mods;
mod oracle;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bartizan_rules::{Checked, Kind, Library, Progress, Rules};
use tempfile::TempDir;

use crate::{ConvertError, Options, Summary, convert};

pub(crate) fn real_dat(name: &str) -> Option<Vec<u8>> {
    real_file(&format!("dat/{name}"))
}

/// A file from the optional test data. If that is absent the test says so and should return,
/// unless `BARTIZAN_REQUIRE_DATA` is set, in which case it fails.
pub(crate) fn real_file(name: &str) -> Option<Vec<u8>> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data").join(name);
    let dat = fs::read(&path).ok();
    if dat.is_none() {
        assert!(
            std::env::var_os("BARTIZAN_REQUIRE_DATA").is_none_or(|value| value.is_empty()),
            "{} is missing",
            path.display()
        );
        // Written past the harness, which hides what a passing test prints.
        let notice = format!(
            "skipped {}: it needs {name}\n",
            std::thread::current().name().unwrap_or("a test")
        );
        std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes()).unwrap();
    }
    dat
}

/// A folder to convert into.
struct Workshop(TempDir);

impl Workshop {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    /// Converts `dat`, which is kept as `FOLDER.dat`, into `folder`.
    fn convert(
        &self,
        dat: &[u8],
        folder: &str,
        options: &Options,
    ) -> Result<Summary, ConvertError> {
        let source = self.path(&format!("{folder}.dat"));
        fs::write(&source, dat).unwrap();
        convert(&source, &self.path(folder), options)
    }

    /// Converts `dat` as a mod of what was converted into `base`.
    fn convert_mod(&self, dat: &[u8], name: &str, base: &str) -> Summary {
        let options = Options {
            name: Some(name.to_owned()),
            base: Some(self.path(&format!("{base}.dat"))),
            ..Options::default()
        };
        self.convert(dat, name, &options).unwrap()
    }

    fn check(&self, folders: &[&str]) -> Checked {
        let library = Library::new(
            Some(Path::new(env!("CARGO_MANIFEST_DIR")).join("../rulesets")),
            Vec::new(),
        );
        let wanted: Vec<_> = folders.iter().map(|folder| self.path(folder)).collect();
        library.stack(&wanted).map_or_else(Checked::failed, bartizan_rules::check)
    }

    /// The rules, which must have no errors.
    #[track_caller]
    fn rules(&self, folders: &[&str]) -> Arc<Rules> {
        let checked = self.check(folders);
        let errors =
            checked.diagnostics.iter().filter(|it| it.severity == bartizan_rules::Severity::Error);
        let errors: Vec<_> = errors.take(5).map(ToString::to_string).collect();
        checked.rules.unwrap_or_else(|| panic!("{}", errors.join("\n\n")))
    }

    fn report(&self, folder: &str) -> String {
        fs::read_to_string(self.path(folder).join("report.txt")).unwrap()
    }
}

/// A player of the civilisation `civ` who has researched `techs`.
fn player(rules: &Rules, civ: &str, techs: &[&str]) -> Progress {
    let mut progress = Progress::new(rules);
    progress.start(rules, Some(rules.find(civ).unwrap()));
    for tech in techs {
        progress.complete(rules, rules.find(tech).unwrap());
    }
    progress
}

fn kind<'a>(rules: &Rules, player: &'a Progress, name: &str) -> &'a Kind {
    player.roster().kind(rules.find(name).unwrap()).unwrap()
}

fn hit_points(rules: &Rules, player: &Progress, name: &str) -> i32 {
    kind(rules, player, name).health.as_ref().unwrap().max
}

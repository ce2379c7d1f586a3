//! From the packs named on the command line to checked rules.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use bartizan_rules::{Checked, Diagnostic, Library, MANIFEST, Pack, Place, Rules, Severity};
use bartizan_runtime::{Archive, SkirmishError, Watcher};

use crate::cli::{Reported, counted};

/// The data folder, with no packs given.
pub(crate) fn home_archive() -> Archive {
    Archive::new(Library::default(), Vec::new(), bartizan::home())
}

/// Keeps the text of the rules that a save or a replay is about to name.
pub(crate) fn keep(rules: &Rules) {
    if let Err(error) = home_archive().keep(rules) {
        eprintln!("warning: the match's rules are not kept: {error}");
    }
}

/// The packs given with `--pack` to a command that is about something else.
#[derive(clap::Args)]
pub(crate) struct Candidates {
    /// Where a pack that is needed lies, if it is not installed; may be repeated
    #[arg(long = "pack", value_name = "PACK")]
    packs: Vec<PathBuf>,
}

impl Candidates {
    pub(crate) fn packs(&self) -> Result<Packs> {
        Packs::converting(&self.packs)
    }
}

/// The packs that a command works on.
pub(crate) struct Packs {
    library: Library,
    wanted: Vec<PathBuf>,
}

impl Packs {
    pub(crate) fn new(mut wanted: Vec<PathBuf>) -> Self {
        if wanted.is_empty() {
            wanted
                .push(if Path::new(MANIFEST).exists() { "." } else { bartizan::USUAL_GAME }.into());
        }
        Self { library: bartizan::library(), wanted }
    }

    /// The same, where a dat or a game's folder may stand for the pack that it converts to.
    pub(crate) fn converting(wanted: &[PathBuf]) -> Result<Self> {
        let packs = wanted.iter().map(|pack| crate::cli::convert::if_needed(pack));
        Ok(Self::new(packs.collect::<Result<_>>()?))
    }

    #[cfg(feature = "gui")]
    pub(crate) fn into_wanted(self) -> Vec<PathBuf> {
        self.wanted
    }

    pub(crate) fn check(&self) -> Checked {
        if let Some(source) = self.wanted.iter().find(|path| is_unconverted(path)) {
            let place = Place::whole_file(&source.display().to_string());
            let error = Diagnostic::error("unreadable", place, "this is a game's data, not a pack");
            return Checked::failed(vec![error.with_help("make one with `bartizan convert`")]);
        }
        self.library.stack(&self.wanted).map_or_else(Checked::failed, bartizan_rules::check)
    }

    /// The packs and all that they depend on.
    pub(crate) fn stack(&self) -> Result<Vec<Pack>> {
        self.library.stack(&self.wanted).map_err(|errors| fail(&errors))
    }

    /// Whether a pack of this name is installed or built in.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.library.open(name.as_ref()).is_ok()
    }

    /// Where the packs that a save, a replay or a host names are looked for: first among these.
    pub(crate) fn archive(&self) -> Result<Archive> {
        Ok(Archive::new(self.library.clone(), self.stack()?, bartizan::home()))
    }

    /// The rules; or else their errors are printed.
    pub(crate) fn rules(&self) -> Result<Arc<Rules>> {
        self.rules_or_json(false)
    }

    /// The same. With `json`, the errors also go to standard output, as `check` writes them.
    pub(crate) fn rules_or_json(&self, json: bool) -> Result<Arc<Rules>> {
        let checked = self.check();
        checked.rules.ok_or_else(|| fail_with_json(&checked.diagnostics, json))
    }

    /// The packs that were asked for, without their dependencies.
    pub(crate) fn named(&self) -> Result<Vec<Pack>> {
        let mut packs: Vec<Pack> = Vec::new();
        for wanted in &self.wanted {
            let pack = self.library.open(wanted).map_err(|errors| fail(&errors))?;
            if packs.iter().all(|it| (it.name(), it.path()) != (pack.name(), pack.path())) {
                packs.push(pack);
            }
        }
        Ok(packs)
    }

    /// Watches the packs, which `last` is the outcome of checking.
    pub(crate) fn watch(&self, last: &Checked) -> Result<Watcher> {
        // With no pack at all, nothing could ever change.
        if last.errors().any(|error| error.code == "no-pack") {
            return Err(fail(&last.diagnostics));
        }
        Ok(Watcher::new(self.library.clone(), self.wanted.clone(), last)?)
    }

    /// Hands `work` the outcome of checking the packs; and with `watch`, that of each change too.
    pub(crate) fn work_on(&self, watch: bool, work: impl Fn(Checked) -> Result<()>) -> Result<()> {
        let first = self.check();
        let Some(watcher) = watch.then(|| self.watch(&first)).transpose()? else {
            return work(first);
        };
        for checked in std::iter::once(first).chain(std::iter::repeat_with(|| watcher.wait())) {
            work(checked).or_else(|error| error.downcast::<Reported>().map(drop))?;
            eprintln!("watching for changes");
        }
        Ok(())
    }
}

/// Fails for rules that have names and no figures.
pub(crate) fn playable(rules: &Rules) -> Result<(), SkirmishError> {
    rules.interface().map_or(Ok(()), |pack| Err(SkirmishError::Interface(pack.name().to_owned())))
}

fn is_unconverted(path: &Path) -> bool {
    let is_dat = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("dat"));
    (path.is_dir() || is_dat && path.is_file()) && bartizan_converter::is_source(path)
}

/// Prints the errors among `diagnostics` and gives the failure to return.
pub(crate) fn fail(diagnostics: &[Diagnostic]) -> anyhow::Error {
    let errors: Vec<_> =
        diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).collect();
    errors.iter().for_each(|error| eprintln!("{error}\n"));
    eprintln!("error: the rules have {}", counted(errors.len(), "error"));
    Reported.into()
}

/// The same. With `json`, the diagnostics also go to standard output.
pub(crate) fn fail_with_json(diagnostics: &[Diagnostic], json: bool) -> anyhow::Error {
    if json {
        // The failure is what matters, whether or not anyone is reading.
        let _ = say!("{}", crate::cli::check::json(diagnostics));
    }
    fail(diagnostics)
}

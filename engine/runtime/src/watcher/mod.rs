//! Checks the rules again, on the side, whenever their files change.
//!
//! Editors save in several steps, and nothing tells when they are done. So a check begins at the
//! first sign, and its outcome counts only if the files have kept still meanwhile.

mod lookout;

use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bartizan_rules::{Checked, Checker, Diagnostic, Library, Pack, Rules, Severity};

use self::lookout::{Lookout, Stopper};

/// How long the files must keep still: before they are read; before one sound edit counts; and
/// before anything counts that could be half of a larger change.
const PAUSE: Duration = Duration::from_millis(2);
const SHORT_CALM: Duration = Duration::from_millis(25);
const LONG_CALM: Duration = Duration::from_millis(200);

/// The system cannot watch files.
#[derive(Debug, thiserror::Error)]
#[error("cannot watch the rule files for changes: {0}")]
pub struct WatchError(#[from] notify::Error);

/// What passes between a [`Watcher`] and its thread. Only the latest of each is kept.
#[derive(Default)]
struct Tray {
    /// An outcome with every error.
    early: Option<Checked>,
    /// The same, with the warnings too.
    complete: Option<Checked>,
    /// The rules of the match that the next ones are for.
    followed: Option<Arc<Rules>>,
}

#[derive(Default)]
struct Shared {
    tray: Mutex<Tray>,
    completed: Condvar,
}

impl Shared {
    fn tray(&self) -> MutexGuard<'_, Tray> {
        self.tray.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Watches a stack of packs until it is dropped.
pub struct Watcher {
    shared: Arc<Shared>,
    _stopper: Stopper,
}

/// The background half of a [`Watcher`].
struct Watch {
    library: Library,
    wanted: Vec<PathBuf>,
    lookout: Lookout,
    checker: Checker,
    /// As they were when last reported on.
    packs: Vec<Pack>,
    shared: Arc<Shared>,
}

impl Watcher {
    /// Watches what `library` stacks from `wanted`. `last` is what that came to before, sound or not.
    pub fn new(library: Library, wanted: Vec<PathBuf>, last: &Checked) -> Result<Self, WatchError> {
        let (mut lookout, stopper) = Lookout::new()?;
        let packs = last.objects.as_ref().map(|it| it.packs().to_vec()).unwrap_or_default();
        // A pack that cannot be read is watched for the day that it can.
        let blamed =
            last.errors().filter(|_| packs.is_empty()).map(|it| PathBuf::from(&*it.place.file));
        for path in wanted.iter().cloned().chain(blamed).filter(|path| path.exists()) {
            lookout.add(&path)?;
        }
        packs.iter().filter_map(Pack::path).try_for_each(|path| lookout.add(path))?;
        last.objects.iter().for_each(|objects| lookout.heed(objects));
        let (shared, checker) = (Arc::<Shared>::default(), Checker::default());
        let watch = Watch { library, wanted, lookout, checker, packs, shared: shared.clone() };
        std::thread::Builder::new().spawn(move || watch.run()).map_err(notify::Error::io)?;
        Ok(Self { shared, _stopper: stopper })
    }

    /// Has the next rules read with the ids of a match that is played by these, so that it can
    /// take them up at once.
    pub fn follow(&self, rules: &Arc<Rules>) {
        self.shared.tray().followed = Some(rules.clone());
    }

    /// The outcome of the latest change, if there has been one since the last call. It has every
    /// error; the [warnings](Self::warnings) follow.
    pub fn poll(&self) -> Option<Checked> {
        self.shared.tray().early.take()
    }

    /// The warnings of the outcome that [`poll`](Self::poll) last gave, once they are known.
    pub fn warnings(&self) -> Option<Vec<Diagnostic>> {
        let mut tray = self.shared.tray();
        let is_taken = tray.early.is_none();
        let mut diagnostics = tray.complete.take_if(|_| is_taken)?.diagnostics;
        diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Warning);
        Some(diagnostics)
    }

    /// Waits for the next change, and gives its outcome with the warnings.
    pub fn wait(&self) -> Checked {
        let mut tray = self.shared.tray();
        loop {
            if let Some(checked) = tray.complete.take() {
                tray.early = None;
                return checked;
            }
            tray = self.shared.completed.wait(tray).unwrap_or_else(PoisonError::into_inner);
        }
    }
}

/// How many rule files of `new` are other than in `old`; `None` if a pack or a file has come or gone.
fn edited_files(old: &[Pack], new: &[Pack]) -> Option<usize> {
    let [old, new] = [old, new].map(|packs| packs.iter().flat_map(Pack::rule_files).map(|it| it.1));
    let (old, new): (Vec<_>, Vec<_>) = (old.collect(), new.collect());
    let are_alike = old.iter().map(|file| &file.shown).eq(new.iter().map(|file| &file.shown));
    are_alike.then(|| old.iter().zip(&new).filter(|(old, new)| old.text != new.text).count())
}

impl Watch {
    fn run(mut self) {
        self.checker.prepare(&self.packs);
        // A file may have been saved between its being read and its being watched.
        let now = self.library.stack(&self.wanted).unwrap_or_default();
        let mut stale = edited_files(&self.packs, &now) != Some(0);
        while !self.lookout.is_stopped() {
            if stale || self.lookout.await_change() {
                while !self.lookout.keeps_still(PAUSE) && !self.lookout.is_stopped() {}
                stale = !self.check();
            }
        }
    }

    /// Checks the files as they are, and reports. Returns whether they have kept still.
    fn check(&mut self) -> bool {
        let Self { lookout, checker, shared, .. } = self;
        let packs = match self.library.stack(&self.wanted) {
            Ok(packs) => packs,
            Err(errors) => {
                let calm = lookout.keeps_still(LONG_CALM);
                if calm {
                    shared.tray().early = Some(Checked::failed(errors.clone()));
                    self.complete(Checked::failed(errors));
                }
                return calm;
            }
        };
        // A new dependency that cannot be watched still loads.
        packs.iter().filter_map(Pack::path).for_each(|path| _ = lookout.add(path));
        let is_one_edit = edited_files(&self.packs, &packs).is_some_and(|count| count <= 1);
        let followed = shared.tray().followed.clone();
        checker.number_as(followed.map(|rules| rules.names().clone()).unwrap_or_default());
        let mut calm = false;
        let checked = checker.check_errors_first(packs, |early| {
            let is_plain = is_one_edit && early.rules.is_some();
            calm = lookout.keeps_still(if is_plain { SHORT_CALM } else { LONG_CALM });
            if calm {
                let mut tray = shared.tray();
                (tray.early, tray.complete) = (Some(early.clone()), None);
                drop(tray);
                // The match is about to take these up, and has more need of the cores.
                calm = lookout.keeps_still_from_now(SHORT_CALM * 2);
            }
            calm
        });
        if let Some(objects) = checked.objects.as_ref().filter(|_| calm) {
            self.lookout.heed(objects);
            self.packs = objects.packs().to_vec();
            self.complete(checked);
        }
        calm
    }

    fn complete(&self, checked: Checked) {
        self.shared.tray().complete = Some(checked);
        self.shared.completed.notify_all();
    }
}

//! The watcher in a browser, where the page says when it has changed a pack, and there is no thread
//! to check it on.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::sync::Arc;

use bartizan_platform::browser;
use bartizan_rules::{Checked, Checker, Diagnostic, Library, Pack, Rules, Severity};

/// A page can always be watched.
pub type WatchError = std::convert::Infallible;

/// Watches a stack of packs.
pub struct Watcher {
    library: Library,
    wanted: Vec<PathBuf>,
    checker: RefCell<Checker>,
    /// The page's count of edits when it last looked, and the packs as they were then.
    edits: Cell<u64>,
    packs: RefCell<Vec<Pack>>,
    warnings: Cell<Option<Vec<Diagnostic>>>,
}

impl Watcher {
    /// Watches what `library` stacks from `wanted`. `last` is what that came to before, sound or not.
    pub fn new(library: Library, wanted: Vec<PathBuf>, last: &Checked) -> Result<Self, WatchError> {
        let packs = last.objects.as_ref().map(|it| it.packs().to_vec()).unwrap_or_default();
        let ((checker, warnings), edits) = (Default::default(), browser::edits().into());
        Ok(Self { library, wanted, checker, edits, packs: packs.into(), warnings })
    }

    /// Has the next rules read with the ids of a match that is played by these.
    pub fn follow(&self, rules: &Arc<Rules>) {
        self.checker.borrow_mut().number_as(rules.names().clone());
    }

    /// Checks the packs, if they have changed since the last call.
    pub fn poll(&self) -> Option<Checked> {
        if self.edits.replace(browser::edits()) == browser::edits() {
            return None;
        }
        let checked = match (self.library.stack(&self.wanted), self.packs.take()) {
            (Ok(packs), old) => {
                self.packs.replace(packs.clone());
                (packs != old)
                    .then(|| self.checker.borrow_mut().check_errors_first(packs, |_| true))?
            }
            (Err(errors), _) => Checked::failed(errors),
        };
        let warnings = checked.diagnostics.iter().filter(|it| it.severity == Severity::Warning);
        self.warnings.set(Some(warnings.cloned().collect()));
        Some(checked)
    }

    /// The warnings of the outcome that [`poll`](Self::poll) last gave.
    pub fn warnings(&self) -> Option<Vec<Diagnostic>> {
        self.warnings.take()
    }
}

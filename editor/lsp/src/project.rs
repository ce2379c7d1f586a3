//! A pack with its dependencies, and what is known of it so far.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Arc, OnceLock};

use bartizan_rules::{Checker, Diagnostic, Place, Severity};
use rustc_hash::FxHashMap;

use crate::snapshot::Snapshot;
use crate::stack::Stack;
use crate::text::shared_lines;
use crate::uri::Address;

/// What a project is checked for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Root {
    /// The pack in this folder.
    Pack(PathBuf),
    /// A file that is in no pack.
    Loose(Address),
    /// The pack of this name, a copy of one of whose files is open.
    Copied(String),
}

impl Root {
    pub(crate) fn folder(&self) -> Option<&Path> {
        match self {
            Self::Pack(folder) => Some(folder),
            _ => None,
        }
    }
}

/// Counts the changes to the whole workspace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Revision(u64);

impl Revision {
    pub(crate) fn advance(&mut self) -> Self {
        self.0 += 1;
        *self
    }
}

#[derive(Default)]
pub(crate) struct Project {
    /// That of the last change to it.
    pub(crate) revision: Revision,
    /// That for which its errors are known.
    pub(crate) checked: Option<Revision>,
    /// That for which they are being looked for.
    pub(crate) checking: Option<Revision>,
    pub(crate) stack: Arc<OnceLock<Stack>>,
    /// The folders and zips of the last stack that was whole, and of any read since.
    pub(crate) paths: BTreeSet<PathBuf>,
    pub(crate) snapshot: Option<Arc<Snapshot>>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Those that no check is using, the last used last.
    pub(crate) checkers: Vec<Checker>,
    /// Dropped to tell the latest check that its warnings are no longer wanted.
    pub(crate) current: Option<Sender<()>>,
}

impl Project {
    pub(crate) fn is_current(&self) -> bool {
        self.checked == Some(self.revision)
    }

    /// Whether the pack in `folder` is in its stack, or may turn out to be.
    pub(crate) fn may_use(&self, folder: &Path) -> bool {
        self.stack.get().is_none_or(|stack| stack.paths().any(|path| path == folder))
    }

    /// Whether its stack could not be found or ordered.
    pub(crate) fn is_broken(&self) -> bool {
        self.stack.get().is_some_and(|stack| !stack.failures.is_empty())
    }

    /// Notes that a text has changed in the editor.
    pub(crate) fn edit(&mut self, revision: Revision) {
        (self.revision, self.current) = (revision, None);
    }

    /// Notes that something has changed on disk.
    pub(crate) fn reload(&mut self, revision: Revision) {
        self.stack = Arc::default();
        self.edit(revision);
    }

    /// Takes in the errors of its latest revision. The old warnings stay until the new ones are
    /// known, or they would blink at every key.
    pub(crate) fn accept(&mut self, snapshot: Arc<Snapshot>, errors: Vec<Diagnostic>) {
        let known = errors.len();
        let earlier = std::mem::replace(&mut self.diagnostics, errors);
        if let Some(old) = self.snapshot.replace(snapshot.clone()) {
            let mut moves = Moves { old: &old, new: &snapshot, by_file: FxHashMap::default() };
            let warnings = earlier.into_iter().filter(|it| it.severity == Severity::Warning);
            for mut warning in warnings.filter(|_| snapshot.is_whole) {
                warning.notes.retain_mut(|(place, _)| moves.follow(place));
                if moves.follow(&mut warning.place) && !self.diagnostics[..known].contains(&warning)
                {
                    self.diagnostics.push(warning);
                }
            }
            // Freeing a large game takes milliseconds, for which a request may be waiting.
            rayon::spawn(move || drop(old));
        }
        self.checked = Some(self.revision);
        if let Some(stack) = self.stack.get() {
            self.paths.retain(|_| !stack.failures.is_empty());
            self.paths.extend(stack.paths().map(Path::to_owned));
        }
    }
}

/// Where the lines of one snapshot are in the next.
struct Moves<'a> {
    old: &'a Snapshot,
    new: &'a Snapshot,
    by_file: FxHashMap<Arc<str>, Option<Change>>,
}

/// The lines after `first` and up to `old_last` became those up to `new_last`.
#[derive(Clone, Copy)]
struct Change {
    first: u32,
    old_last: u32,
    new_last: u32,
}

impl Moves<'_> {
    /// Moves a place with its line. False if that line has changed.
    fn follow(&mut self, place: &mut Place) -> bool {
        let change = self.by_file.entry(place.file.clone()).or_insert_with(|| {
            let (old, new) =
                (&self.old.shown(&place.file)?.text, &self.new.shown(&place.file)?.text);
            let (first, last) = shared_lines(old.as_str(), new.as_str());
            let [old_last, new_last] = [old, new].map(|it| it.line_of(usize::MAX) + 1 - last);
            Some(Change {
                first: first as u32,
                old_last: old_last as u32,
                new_last: new_last as u32,
            })
        });
        match *change {
            Some(change) if place.line <= change.first => true,
            Some(change) if place.line > change.old_last => {
                place.line = place.line - change.old_last + change.new_last;
                true
            }
            _ => false,
        }
    }
}

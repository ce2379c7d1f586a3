//! The open pack: its text, saved or not, the history of that, and what checking it has found.

mod checks;
mod disk;
mod history;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bartizan_rules::{Checked, Diagnostic, Library, Objects, Pack, Place, Rules};
use bartizan_runtime::Watcher;

use self::checks::Checks;
pub(crate) use self::disk::{SaveError, create};
use self::history::{History, Splice};

/// What a rule file that does not exist yet is taken to hold.
const BLANK: &str = "!version 1\n";

/// A rule file that has been edited here.
struct Document {
    text: String,
    /// What the edits began from, or what was last saved; `None` if there was no file.
    base: Option<Arc<str>>,
}

impl Document {
    fn is_unsaved(&self) -> bool {
        self.text != self.base.as_deref().unwrap_or(BLANK)
    }
}

pub(crate) struct Workspace {
    library: Library,
    pub(crate) folder: PathBuf,
    pub(crate) name: String,
    /// The pack and all that it depends on, as they were last read; and why they cannot be now.
    stored: Vec<Pack>,
    unreadable: Vec<Diagnostic>,
    /// By path inside the pack.
    documents: BTreeMap<String, Document>,
    history: History,
    checks: Checks,
    watcher: Option<Watcher>,
    pub(crate) checked: Checked,
    pub(crate) objects: Objects,
    /// The last rules that were sound.
    pub(crate) rules: Option<Arc<Rules>>,
    /// Goes up whenever the objects change.
    pub(crate) revision: u64,
}

impl Workspace {
    pub(crate) fn open(library: Library, folder: &Path) -> Result<Self, Vec<Diagnostic>> {
        let (wanted, mut checks) = (vec![folder.to_owned()], Checks::start());
        let (name, stored) = (library.open(folder)?.name().to_owned(), library.stack(&wanted)?);
        let checked = checks.errors(stored.clone());
        // Without one, a change outside is still found before anything is saved over it.
        let watcher = Watcher::new(library.clone(), wanted, &checked).ok();
        Ok(Self {
            library,
            folder: folder.to_owned(),
            name,
            stored,
            unreadable: Vec::new(),
            documents: BTreeMap::new(),
            history: History::default(),
            checks,
            watcher,
            objects: checked.objects.clone().ok_or_else(|| checked.diagnostics.clone())?,
            rules: checked.rules.clone(),
            checked,
            revision: 1,
        })
    }

    pub(crate) fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> + Clone {
        self.unreadable.iter().chain(&self.checked.diagnostics)
    }

    /// The open pack's rule files: each one's path inside the pack, and as messages show it.
    pub(crate) fn files(&self) -> impl Iterator<Item = (&str, &Arc<str>)> {
        let own = self.objects.packs().iter().filter(|pack| pack.name() == self.name);
        own.flat_map(Pack::rule_files).map(|(path, file)| (path, &file.shown))
    }

    fn on_disk(&self, path: &str) -> Option<&Arc<str>> {
        let own = self.stored.iter().filter(|pack| pack.name() == self.name);
        own.flat_map(Pack::rule_files).find(|(own, _)| *own == path).map(|(_, file)| &file.text)
    }

    /// The text of one of its rule files, which need not exist.
    pub(crate) fn text(&self, path: &str) -> &str {
        let edited = self.documents.get(path).map(|document| document.text.as_str());
        edited.or(self.on_disk(path).map(|text| &**text)).unwrap_or(BLANK)
    }

    pub(crate) fn unsaved(&self) -> impl Iterator<Item = &str> {
        self.documents.iter().filter(|(_, it)| it.is_unsaved()).map(|(path, _)| path.as_str())
    }

    /// The files that have been changed both here and outside.
    pub(crate) fn conflicts(&self) -> impl Iterator<Item = &str> {
        self.unsaved().filter(|&path| self.documents[path].base.as_ref() != self.on_disk(path))
    }

    fn apply(&mut self, Splice { path, at, old, new }: &Splice) {
        let (text, base) = (self.text(path).to_owned(), self.on_disk(path).cloned());
        let document = self.documents.entry(path.clone()).or_insert(Document { text, base });
        document.text.replace_range(*at..at + old.len(), new);
    }

    /// Replaces some bytes of a file, as part of the change under way.
    pub(crate) fn splice(&mut self, path: &str, bytes: Range<usize>, new: &str) {
        let splice = Splice::between(path, bytes.start, &self.text(path)[bytes], new);
        self.apply(&splice);
        self.history.open.push(splice);
    }

    /// Does `work` and keeps what it has spliced, unless it fails. Either way all is checked.
    pub(crate) fn attempt<T, E>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let mark = self.history.open.len();
        let outcome = work(self);
        if outcome.is_err() {
            for splice in self.history.open.split_off(mark).into_iter().rev() {
                self.apply(&splice.reversed());
            }
        }
        self.check();
        outcome
    }

    /// The same, as one step to undo.
    pub(crate) fn change<T, E>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        self.settle();
        let outcome = self.attempt(work);
        self.settle();
        outcome
    }

    /// Takes what has been typed into a file. Until it is settled it is one step, and is not checked.
    pub(crate) fn type_into(&mut self, path: &str, text: &str) {
        self.splice(path, 0..self.text(path).len(), text);
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.history.open.is_empty()
    }

    /// Ends the step under way, and has the rules follow it.
    pub(crate) fn settle(&mut self) {
        self.history.close();
        self.check();
        self.rules = self.checked.rules.clone().or(self.rules.take());
    }

    /// Brings the objects up to date with the text.
    pub(crate) fn check(&mut self) {
        let mut packs = self.stored.clone();
        if let Some(own) = packs.iter_mut().find(|pack| pack.name() == self.name) {
            let edited = self.documents.iter().filter(|(_, document)| document.is_unsaved());
            edited.for_each(|(path, document)| own.draft(path, &document.text));
        }
        if packs != self.objects.packs() {
            self.checked = self.checks.errors(packs);
            self.objects = self.checked.objects.clone().unwrap_or(self.objects.clone());
            self.revision += 1;
        }
    }

    /// Where the last step ended.
    pub(crate) fn last_change(&self) -> Option<Place> {
        let Splice { path, at, new, .. } = self.history.last()?;
        let (_, shown) = self.files().find(|(own, _)| own == path)?;
        let at = at + new.trim_end().len();
        Some(Place::in_text(shown, self.text(path), at..at))
    }

    pub(crate) fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub(crate) fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub(crate) fn undo(&mut self) {
        self.history.undo().iter().for_each(|splice| self.apply(splice));
        self.settle();
    }

    pub(crate) fn redo(&mut self) {
        self.history.redo().iter().for_each(|splice| self.apply(splice));
        self.settle();
    }

    /// Takes in the warnings that have been found meanwhile, and what has been saved outside.
    pub(crate) fn poll(&mut self) {
        if let Some(complete) = self.checks.complete() {
            self.checked = complete;
        }
        if self.watcher.as_ref().and_then(Watcher::poll).is_some() {
            self.read_again();
        }
    }

    /// Reads the packs from disk. A file that has changed there is followed, unless it has changed
    /// here too.
    pub(crate) fn read_again(&mut self) {
        let read = self.library.open(&self.folder).and_then(|own| {
            Ok((own.name().to_owned(), self.library.stack(std::slice::from_ref(&self.folder))?))
        });
        match read {
            Ok(read) => ((self.name, self.stored), self.unreadable) = (read, Vec::new()),
            Err(errors) => return self.unreadable = errors,
        }
        for (path, mut document) in std::mem::take(&mut self.documents) {
            let on_disk = self.on_disk(&path).cloned();
            if on_disk.as_deref() == Some(&document.text) {
                document.base = on_disk;
            } else if on_disk != document.base && !document.is_unsaved() {
                self.history.forget(&path);
                continue;
            }
            self.documents.insert(path, document);
        }
        self.settle();
    }

    /// Ends a conflict: the file as it is on disk is what edits begin from. Unless `mine` is kept, it
    /// also takes the place of the text here, in a step that can be undone.
    pub(crate) fn resolve(&mut self, path: &str, mine: bool) {
        let on_disk = self.on_disk(path).cloned();
        self.settle();
        if !mine {
            self.type_into(path, on_disk.as_deref().unwrap_or(BLANK));
        }
        self.documents.entry(path.to_owned()).and_modify(|document| document.base = on_disk);
        self.settle();
    }

    /// Writes each file that has been edited, bar those that have changed outside.
    pub(crate) fn save(&mut self) -> Result<(), SaveError> {
        let mut outcome = Ok(());
        for (path, document) in self.documents.iter_mut().filter(|(_, it)| it.is_unsaved()) {
            let saved =
                disk::replace(&self.folder.join(path), document.base.as_deref(), &document.text);
            if saved.is_ok() {
                document.base = Some(document.text.as_str().into());
            }
            outcome = outcome.and(saved);
        }
        self.read_again();
        outcome
    }
}

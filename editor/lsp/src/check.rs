//! One check of one project, away from the thread that answers the editor.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bartizan_rules::{Checked, Checker, Diagnostic, Library, MANIFEST, Objects, Pack};
use rayon::ThreadPool;
use rustc_hash::FxHashMap;

use crate::copies::Copies;
use crate::discovery::rule_path;
use crate::project::{Revision, Root};
use crate::server::Event;
use crate::snapshot::{File, Origin, Snapshot};
use crate::stack::{Layer, Stack, bare_pack};
use crate::text::{Encoding, Text};
use crate::uri::Address;

/// The path that a file outside any pack has in the pack that stands in.
const LOOSE_PATH: &str = "file.nyan";

/// What every check is given.
pub(crate) struct Setting {
    pub(crate) library: Library,
    pub(crate) copies: Copies,
    pub(crate) encoding: Encoding,
}

/// The text of an open document.
pub(crate) struct Draft {
    pub(crate) address: Address,
    pub(crate) root: Root,
    pub(crate) text: Arc<Text>,
}

pub(crate) struct Check {
    pub(crate) setting: Arc<Setting>,
    pub(crate) root: Root,
    pub(crate) revision: Revision,
    /// Read by the first check that finds it empty.
    pub(crate) stack: Arc<OnceLock<Stack>>,
    /// The folders of the workspace's packs.
    pub(crate) open: Vec<PathBuf>,
    pub(crate) drafts: Vec<Draft>,
    /// How long to wait for another edit before looking for warnings.
    pub(crate) pause: Duration,
    /// Disconnects when there is one.
    pub(crate) current: Receiver<()>,
}

/// How far a check has come.
pub(crate) enum Stage {
    /// Every error is known.
    Errors(Arc<Snapshot>, Vec<Diagnostic>),
    /// So is every warning.
    Warnings(Vec<Diagnostic>),
    /// It has ended, and hands back what it worked with. There is no checker if that panicked.
    Ended(Option<Box<Checker>>, Arc<ThreadPool>),
}

impl Check {
    /// Runs it on `threads`, which it has to itself: on shared ones, the warnings of one check
    /// would hold up the errors of the next.
    pub(crate) fn start(self, mut checker: Checker, threads: Arc<ThreadPool>, to: Sender<Event>) {
        threads.clone().spawn(move || {
            // Nobody is listening only if the server is stopping.
            let tell = |stage| drop(to.send(Event::Check(self.root.clone(), self.revision, stage)));
            let outcome = catch_unwind(AssertUnwindSafe(|| self.run(&mut checker, tell)));
            tell(Stage::Ended(outcome.ok().map(|()| Box::new(checker)), threads));
        });
    }

    fn run(&self, checker: &mut Checker, tell: impl Fn(Stage)) {
        let read = || Stack::read(&self.setting.library, &self.root, &self.open);
        let stack = self.stack.get_or_init(read);
        let packs = stack.layers.iter().map(|layer| self.drafted(layer)).collect();
        let mut goes_on = false;
        let checked = checker.check_errors_first(packs, |early| {
            let Some(objects) = early.objects.clone() else { return false };
            let snapshot = Arc::new(self.snapshot(stack, objects));
            let is_linted = snapshot.is_whole && self.root.folder().is_some();
            let found = match is_linted {
                true => self.findings(early),
                false => self.with_manifest([&*stack.failures, &syntax_errors(&snapshot)].concat()),
            };
            tell(Stage::Errors(snapshot, found));
            goes_on = is_linted
                && self.current.recv_timeout(self.pause) == Err(RecvTimeoutError::Timeout);
            goes_on
        });
        if goes_on {
            tell(Stage::Warnings(self.findings(&checked)));
        }
    }

    fn findings(&self, checked: &Checked) -> Vec<Diagnostic> {
        self.with_manifest(checked.diagnostics.clone())
    }

    /// Judges the manifest as it is in the editor. What it depends on changes only once it is saved.
    fn with_manifest(&self, mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
        if let Some(folder) = self.root.folder()
            && let Some(draft) = self.draft(&Address::Path(folder.join(MANIFEST)))
        {
            let (shown, text) = (folder.join(MANIFEST).display().to_string(), draft.text.as_str());
            let stands = |Diagnostic { place, code, .. }: &Diagnostic| {
                let line = text.lines().nth((place.line as usize).saturating_sub(1));
                !["manifest", "api-version"].contains(code)
                    && (place.line == 0 || line == Some(&place.source_line))
            };
            found.retain(|diagnostic| *diagnostic.place.file != shown || stands(diagnostic));
            found.extend(bare_pack(folder, text).err().into_iter().flatten());
        }
        found
    }

    fn draft(&self, address: &Address) -> Option<&Draft> {
        self.drafts.iter().find(|draft| draft.address == *address)
    }

    /// A pack with the text that the editor has for it.
    fn drafted(&self, layer: &Layer) -> Pack {
        let mut pack = layer.pack.clone();
        for draft in &self.drafts {
            let path = match &draft.root {
                Root::Pack(folder) if layer.folder.as_ref() == Some(folder) => {
                    draft.address.path().and_then(|path| rule_path(folder, path))
                }
                Root::Loose(_) if draft.root == self.root => Some(LOOSE_PATH.to_owned()),
                _ => None,
            };
            let (Some(path), text) = (path, draft.text.as_str()) else { continue };
            // A file that is as it was saved keeps any error about its encoding.
            if !pack.rule_files().any(|(saved, file)| saved == path && *file.text == *text) {
                pack.draft(&path, text);
            }
        }
        pack
    }

    fn snapshot(&self, stack: &Stack, objects: Objects) -> Snapshot {
        let mut homes = FxHashMap::default();
        for (pack, layer) in objects.packs().iter().zip(&stack.layers) {
            homes.extend(pack.rule_files().map(|(path, file)| (&file.shown, (layer, path))));
        }
        let files = objects.written().sources().map(|source| {
            let home = homes.get(&source.path);
            let label = match home {
                Some((layer, path)) => format!("{}/{path}", layer.pack.name()),
                None => source.path.replace(['<', '>'], ""),
            };
            let copy = || Address::Path(self.setting.copies.path(&label, &source.text));
            let (address, origin) = match (home, &self.root) {
                (None, _) => (copy(), Origin::Api),
                (_, Root::Loose(address)) => (address.clone(), Origin::Loose),
                (Some((Layer { folder: Some(folder), .. }, path)), _) => {
                    (Address::Path(folder.join(path)), Origin::Folder(folder.clone()))
                }
                _ => (copy(), Origin::Sealed),
            };
            let open = self.draft(&address).filter(|draft| *draft.text.as_str() == *source.text);
            let saved = || Arc::new(Text::new(source.text.clone(), self.setting.encoding));
            File {
                text: open.map_or_else(saved, |draft| draft.text.clone()),
                address,
                origin,
                shown: source.path.clone(),
                label,
                outline: OnceLock::new(),
                copied: OnceLock::new(),
            }
        });
        let is_whole = stack.failures.is_empty() && !matches!(self.root, Root::Loose(_));
        Snapshot { files: files.collect(), is_whole, objects: objects.clone() }
    }
}

/// What can be said of the user's files without knowing what they depend on.
fn syntax_errors(snapshot: &Snapshot) -> Vec<Diagnostic> {
    let files = snapshot.files.iter().enumerate();
    let own = files.filter(|(_, file)| matches!(file.origin, Origin::Folder(_) | Origin::Loose));
    own.flat_map(|(source, _)| snapshot.outline(source).errors.clone()).collect()
}

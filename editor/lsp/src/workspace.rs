//! The open folders and documents, the projects that they make up, and when each is checked.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use bartizan_rules::{MANIFEST, is_litter};
use lsp_types::{DidChangeTextDocumentParams, TextDocumentItem, Uri};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::check::{Check, Draft, Setting, Stage};
use crate::client::Client;
use crate::copies;
use crate::discovery::{has_ending, pack_of, packs_in, real};
use crate::document::Document;
use crate::project::{Project, Revision, Root};
use crate::server::Event;
use crate::snapshot::{File, Origin, Snapshot};
use crate::uri::Address;

/// How many checks may run at once, and on how many threads each.
const CHECKS: usize = 3;
const MAX_THREADS: usize = 4;

/// Warnings are looked for once typing has paused this long.
const PAUSE: Duration = Duration::from_millis(100);

pub(crate) struct Workspace {
    pub(crate) client: Client,
    pub(crate) setting: Arc<Setting>,
    pub(crate) documents: BTreeMap<Address, Document>,
    pub(crate) projects: BTreeMap<Root, Project>,
    folders: BTreeSet<PathBuf>,
    /// The folders of the packs in those.
    packs: BTreeSet<PathBuf>,
    /// Those that have been among them. A converter deletes a pack before it writes it again.
    former: BTreeSet<PathBuf>,
    revision: Revision,
    /// The project that was last edited, which is checked before the others.
    focus: Option<Root>,
    idle: Vec<Arc<ThreadPool>>,
    events: Sender<Event>,
}

impl Workspace {
    pub(crate) fn new(client: Client, setting: Setting, events: Sender<Event>) -> io::Result<Self> {
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
        let pool = |_| ThreadPoolBuilder::new().num_threads(threads).stack_size(8 << 20).build();
        let idle: Result<_, _> = (0..CHECKS).map(|it| pool(it).map(Arc::new)).collect();
        Ok(Self {
            client,
            setting: Arc::new(setting),
            documents: BTreeMap::new(),
            projects: BTreeMap::new(),
            folders: BTreeSet::new(),
            packs: BTreeSet::new(),
            former: BTreeSet::new(),
            revision: Revision::default(),
            focus: None,
            idle: idle.map_err(io::Error::other)?,
            events,
        })
    }

    pub(crate) fn change_folders(&mut self, added: Vec<PathBuf>, removed: &[PathBuf]) {
        self.folders.retain(|folder| !removed.contains(folder));
        self.folders.extend(added);
        self.survey();
    }

    pub(crate) fn open(&mut self, item: TextDocumentItem) {
        let address = Address::of(&item.uri);
        // Rule tests are TOML too, and an editor may send them along with the manifest.
        let root = self.root_of(&address);
        if address.path().is_some_and(|path| has_ending(path, "toml")) && root.folder().is_none() {
            return;
        }
        let is_new = root.folder().is_some_and(|it| self.is_open(it) && !self.packs.contains(it));
        self.documents.insert(address, Document::new(item, root.clone(), self.client.encoding));
        if is_new {
            self.survey()
        } else {
            self.list_projects()
        }
        self.edit(root);
    }

    pub(crate) fn change(&mut self, params: DidChangeTextDocumentParams) {
        let (named, changes) = (params.text_document, params.content_changes);
        if let Some(document) = self.documents.get_mut(&Address::of(&named.uri)) {
            document.change(named.version, changes, self.client.encoding);
            let root = document.root.clone();
            self.edit(root);
        }
    }

    pub(crate) fn close(&mut self, uri: &Uri) {
        let address = Address::of(uri);
        if self.documents.remove(&address).is_some() {
            self.list_projects();
            self.reload(Vec::from_iter(address.path().map(Path::to_owned)));
        }
    }

    /// Notes that files or folders have changed on disk.
    pub(crate) fn reload(&mut self, paths: Vec<PathBuf>) {
        let revision = self.revision.advance();
        let mut packs_changed = false;
        for (root, project) in &mut self.projects {
            let packs = root.folder().into_iter().chain(project.paths.iter().map(|it| &**it));
            let packs: Vec<_> = packs.flat_map(|pack| [pack.to_owned(), real(pack)]).collect();
            let inside = |path: &PathBuf| {
                let mut rests = packs.iter().filter_map(|pack| path.strip_prefix(pack).ok());
                rests.any(|rest| !rest.iter().any(|name| is_litter(&name.to_string_lossy())))
            };
            packs_changed |= paths.iter().any(|path| packs.contains(path));
            // A broken project may lack the very pack that has come.
            let may_be_pack = |path: &PathBuf| path.is_dir() || has_ending(path, "zip");
            if paths.iter().any(|path| inside(path) || project.is_broken() && may_be_pack(path)) {
                project.reload(revision);
            }
        }
        let is_pack = |path: &PathBuf| path.ends_with(MANIFEST) || path.join(MANIFEST).exists();
        let has_moved = |(address, open): (_, &Document)| self.root_of(address) != open.root;
        if packs_changed || paths.iter().any(is_pack) || self.documents.iter().any(has_moved) {
            self.survey();
        }
    }

    fn edit(&mut self, edited: Root) {
        let revision = self.revision.advance();
        for (root, project) in &mut self.projects {
            if *root == edited || edited.folder().is_some_and(|folder| project.may_use(folder)) {
                project.edit(revision);
            }
        }
        self.focus = Some(edited);
    }

    /// Looks for packs afresh. Any of them may have become another's dependency.
    fn survey(&mut self) {
        self.former.append(&mut self.packs);
        self.former.retain(|pack| self.folders.iter().any(|open| pack.starts_with(open)));
        self.packs = self.folders.iter().flat_map(|folder| packs_in(folder)).collect();
        let roots: Vec<_> = self.documents.keys().map(|address| self.root_of(address)).collect();
        for (document, root) in self.documents.values_mut().zip(roots) {
            document.root = root;
        }
        self.list_projects();
        let revision = self.revision.advance();
        self.projects.values_mut().for_each(|project| project.reload(revision));
    }

    fn list_projects(&mut self) {
        let opened = self.documents.values().map(|document| document.root.clone());
        let roots: BTreeSet<_> = self.packs.iter().cloned().map(Root::Pack).chain(opened).collect();
        self.projects.retain(|root, _| roots.contains(root));
        let revision = self.revision.advance();
        for root in roots {
            self.projects.entry(root).or_insert_with(|| Project { revision, ..Project::default() });
        }
    }

    fn root_of(&self, address: &Address) -> Root {
        let in_pack = address.path().and_then(|path| match self.setting.copies.pack_of(path) {
            Some(name) => Some(Root::Copied(name.to_owned())),
            None => pack_of(path).map(|folder| Root::Pack(folder.to_owned())),
        });
        in_pack.unwrap_or_else(|| Root::Loose(address.clone()))
    }

    /// Whether the pack in `folder` is in one of the open folders, or around one.
    pub(crate) fn is_open(&self, folder: &Path) -> bool {
        self.packs.contains(folder) || self.folders.iter().any(|open| folder.starts_with(open))
    }

    /// The folders and zips whose changes matter.
    pub(crate) fn paths(&self) -> BTreeSet<PathBuf> {
        let own = self.projects.keys().filter_map(Root::folder).map(Path::to_owned);
        let own = own.chain(self.former.iter().cloned());
        own.chain(self.projects.values().flat_map(|project| project.paths.clone())).collect()
    }

    /// Starts the checks that are due: those that are `awaited` and that of the project last
    /// edited; or else, if nothing is running, one other.
    pub(crate) fn start_checks(&mut self, awaited: &[Root]) {
        let is_due = |project: &Project| !project.is_current() && project.checking.is_none();
        let urgent: Vec<Root> = awaited.iter().chain(&self.focus).cloned().collect();
        for root in urgent {
            // Edits alone can wait for the check of an older text to end, but a request should not.
            let is_overtaken = |project: &Project| {
                awaited.contains(&root) && project.checking != Some(project.revision)
            };
            if self.projects.get(&root).is_some_and(|it| is_due(it) || is_overtaken(it)) {
                let pause = if self.focus.as_ref() == Some(&root) { PAUSE } else { Duration::ZERO };
                self.start_check(root, pause);
            }
        }
        if self.idle.len() == CHECKS
            && let Some((root, _)) = self.projects.iter().find(|(_, project)| is_due(project))
        {
            self.start_check(root.clone(), Duration::ZERO);
        }
    }

    fn start_check(&mut self, root: Root, pause: Duration) {
        let Some(project) = self.projects.get_mut(&root) else { return };
        let Some(threads) = self.idle.pop() else { return };
        let (sender, current) = mpsc::channel();
        (project.checking, project.current) = (Some(project.revision), Some(sender));
        let drafts = self.documents.iter().map(|(address, document)| Draft {
            address: address.clone(),
            root: document.root.clone(),
            text: document.text.clone(),
        });
        let check = Check {
            setting: self.setting.clone(),
            root,
            revision: project.revision,
            stack: project.stack.clone(),
            open: self.packs.iter().cloned().collect(),
            drafts: drafts.collect(),
            pause,
            current,
        };
        check.start(project.checkers.pop().unwrap_or_default(), threads, self.events.clone());
    }

    /// Takes in news of a check. True if there may be other diagnostics to show.
    pub(crate) fn advance(&mut self, root: &Root, revision: Revision, stage: Stage) -> bool {
        if let Stage::Ended(_, threads) = &stage {
            self.idle.push(threads.clone());
        }
        let Some(project) = self.projects.get_mut(root) else { return false };
        let was_awaited = project.checking.take_if(|checking| *checking == revision).is_some();
        match stage {
            Stage::Ended(Some(checker), _) if !was_awaited => {
                project.checkers.push(*checker);
                return false;
            }
            _ if revision != project.revision => return false,
            Stage::Errors(snapshot, errors) => project.accept(snapshot, errors),
            Stage::Warnings(all) => project.diagnostics = all,
            // It failed. Requests must not wait for it, nor be answered from an older text.
            Stage::Ended(..) if was_awaited => {
                (project.checked, project.snapshot) = (Some(revision), None);
                project.diagnostics.clear();
            }
            Stage::Ended(..) => return false,
        }
        true
    }

    /// The project that must be current for a request about a file to be answered.
    pub(crate) fn project_for(&self, address: &Address) -> Root {
        let open = self.documents.get(address).map(|document| document.root.clone());
        open.unwrap_or_else(|| self.root_of(address))
    }

    /// The snapshots of the projects that are current.
    pub(crate) fn snapshots(&self) -> impl Iterator<Item = &Snapshot> {
        let current = self.projects.values().filter(|project| project.is_current());
        current.filter_map(|project| project.snapshot.as_deref())
    }

    /// A snapshot that has a file as the editor has it, and the file's index in that. A copy is
    /// best seen from a mod, whose patches then show.
    pub(crate) fn locate(&self, address: &Address) -> Option<(&Snapshot, usize)> {
        let own = self.projects.get(&self.project_for(address));
        let own =
            own.filter(|_| address.path().and_then(|it| self.setting.copies.pack_of(it)).is_none());
        let mut snapshots =
            own.and_then(|it| it.snapshot.as_deref()).into_iter().chain(self.snapshots());
        let (snapshot, source) = snapshots.find_map(|it| Some((it, it.source(address)?)))?;
        let text = snapshot.files[source].text.as_str();
        let agrees = self.documents.get(address).is_none_or(|open| open.text.as_str() == text);
        agrees.then_some((snapshot, source))
    }

    pub(crate) fn uri(&self, address: &Address) -> Option<Uri> {
        self.documents.get(address).map(|document| document.uri.clone()).or_else(|| address.uri())
    }

    /// A URI at which the editor will find `file`, which is copied to disk if need be.
    pub(crate) fn reveal(&self, file: &File) -> Option<Uri> {
        if let (Origin::Api | Origin::Sealed, Some(path)) = (&file.origin, file.address.path()) {
            let write = || {
                let written = copies::write(path, file.text.as_str());
                written.inspect_err(|cause| eprintln!("cannot write {path:?}: {cause}")).is_ok()
            };
            file.copied.get_or_init(write).then_some(())?;
        }
        self.uri(&file.address)
    }
}

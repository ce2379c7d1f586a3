//! Turns a stack of packs into checked rules.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use bartizan_nyan::{Database, Diagnostic, ObjectId, Options, Parsed};
use bartizan_nyan::{Severity, Source, Span, Value};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::lint::Lints;
use crate::pack::{ENCODING, resolve};
use crate::schema::{Schema, in_api};
use crate::{Digest, Names, Objects, Pack, Rules, api, lint, read};

/// The API objects whose nested patches act on current values, and never on the source.
pub(crate) const HOSTS: [&str; 2] = ["Form", "Upgrade"];

/// Where messages show the API's files.
pub(crate) const API_FOLDER: &str = "<api>/";

/// The packs and the objects that they define, before any id is given out.
pub(crate) struct Loaded {
    pub(crate) packs: Vec<Pack>,
    pub(crate) schema: Schema,
    /// The same objects before any patch was applied.
    pub(crate) written: Database,
    /// For each source after the API's, the index of its pack and its path inside that.
    files: Vec<(usize, String)>,
    pub(crate) digests: OnceLock<Vec<Option<Digest>>>,
}

impl Loaded {
    /// The index of the pack that holds `span`, and the file's path in it; `None` for the API.
    pub(crate) fn file_of(&self, span: Span) -> Option<(usize, &str)> {
        self.source(span.source())
    }

    /// The same, for a source by its number.
    pub(crate) fn source(&self, source: usize) -> Option<(usize, &str)> {
        let (pack, path) = self.files.get(source.checked_sub(api::SOURCES.len())?)?;
        Some((*pack, path))
    }

    /// The pack that holds `span`; `None` for the API.
    pub(crate) fn pack_of(&self, span: Span) -> Option<&Pack> {
        Some(&self.packs[self.file_of(span)?.0])
    }

    /// The files that the rules name, there or not: each pack's index, and the path inside it.
    pub(crate) fn named_files(&self) -> BTreeSet<(usize, String)> {
        let lines = self.written.objects().flat_map(|object| self.written.lines(object));
        let named = lines.flat_map(|line| {
            lint::values_put(line).filter_map(|value| match (value, self.file_of(line.span)) {
                (Value::File(written), Some((pack, from))) => Some((pack, resolve(from, written)?)),
                _ => None,
            })
        });
        named.collect()
    }
}

/// The outcome of checking a stack of packs.
#[derive(Clone)]
#[non_exhaustive]
pub struct Checked {
    /// The rules, unless there is an error.
    pub rules: Option<Arc<Rules>>,
    /// What the files define, errors or not; unless the packs could not be found or ordered.
    pub objects: Option<Objects>,
    /// Every error and warning, in file and line order.
    pub diagnostics: Vec<Diagnostic>,
}

impl Checked {
    /// The outcome of failing before any rule could be read.
    pub fn failed(diagnostics: Vec<Diagnostic>) -> Self {
        Self { rules: None, objects: None, diagnostics }
    }

    /// The outcome that gave these rules, less its warnings.
    pub fn of(rules: &Arc<Rules>) -> Self {
        let objects = Some(Objects(rules.loaded.clone()));
        Self { rules: Some(rules.clone()), objects, diagnostics: Vec::new() }
    }

    /// The errors among its diagnostics.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// Takes in more diagnostics. With an error among them, there are no rules.
    fn add(&mut self, more: impl IntoIterator<Item = Diagnostic>) {
        let all = &mut self.diagnostics;
        all.extend(more);
        // The rest of what is wrong with a misread file may be the misreading.
        let misread = all.iter().filter(|diagnostic| diagnostic.code == ENCODING);
        let misread: BTreeSet<_> = misread.map(|it| it.place.file.clone()).collect();
        all.retain(|it| it.code == ENCODING || !misread.contains(&it.place.file));
        all.sort_by(|a, b| (&a.place, a.code, &a.message).cmp(&(&b.place, b.code, &b.message)));
        all.dedup_by(|a, b| (&a.place, a.code, &a.message) == (&b.place, b.code, &b.message));
        if self.errors().next().is_some() {
            self.rules = None;
        }
    }
}

/// Loads `packs` in the order given, applies their top-level patches and runs every lint.
pub fn check(packs: Vec<Pack>) -> Checked {
    Checker::default().check(packs)
}

/// Checks packs again and again, and parses only the files that have changed since the last time.
#[derive(Default)]
pub struct Checker {
    parsed: FxHashMap<Arc<str>, Parsed>,
    names: Names,
}

impl Checker {
    /// Has the rules that it reads keep the ids of a match, which spares the match reading them
    /// again.
    pub fn number_as(&mut self, names: Names) {
        self.names = names;
    }

    /// The same as [`check`].
    pub fn check(&mut self, packs: Vec<Pack>) -> Checked {
        self.check_errors_first(packs, |_| true)
    }

    /// The same, but `early` is shown the outcome as soon as every error is known, and says
    /// whether to go on and look for warnings.
    pub fn check_errors_first(
        &mut self,
        packs: Vec<Pack>,
        early: impl FnOnce(&Checked) -> bool,
    ) -> Checked {
        let (sources, files) = sources(&packs);
        let (mut db, mut found) = bartizan_nyan::link(&self.parse(&sources), &options());
        found.iter_mut().for_each(advise_upgrade);
        found.extend(packs.iter().flat_map(|pack| pack.problems.iter().cloned()));

        let written = db.clone();
        let mut cuts = Vec::new();
        for patch in top_level_patches(&db) {
            cuts.extend(lint::truncation::foresee(&db, patch));
            found.extend(db.apply(patch).err());
        }
        let (schema, digests) = (Schema::new(db), OnceLock::new());
        let loaded = Arc::new(Loaded { packs, schema, written, files, digests });
        let mut unreadable = Vec::new();
        let rules = Rules::read(loaded.clone(), self.names.clone(), &mut unreadable).map(Arc::new);
        let lints = rules.as_ref().map(|it| Lints::new(it, &found, &mut unreadable, cuts));
        found.extend(lints.iter().flat_map(|lints| lints.run(Severity::Error)));
        // What another error has left incomplete is no news.
        if found.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
            unreadable.retain(|error| error.code != read::INCOMPLETE);
        }
        let objects = Some(Objects(loaded));
        let mut checked = Checked { rules: rules.clone(), objects, diagnostics: found };
        checked.add(unreadable);
        if early(&checked) {
            checked.add(lints.iter().flat_map(|lints| lints.run(Severity::Warning)));
        }
        checked
    }

    /// Parses files ahead of the first check.
    pub fn prepare(&mut self, packs: &[Pack]) {
        self.parse(&sources(packs).0);
    }

    fn parse(&mut self, sources: &[Source]) -> Vec<Parsed> {
        let files = sources.par_iter().map(|source| {
            let known = self.parsed.get(&source.path).filter(|known| known.source() == source);
            known.cloned().unwrap_or_else(|| bartizan_nyan::parse(source))
        });
        let files: Vec<Parsed> = files.collect();
        self.parsed = files.iter().map(|file| (file.source().path.clone(), file.clone())).collect();
        files
    }
}

fn options() -> Options {
    let name = |name: &str| format!("{}.{name}", api::NAMESPACE);
    Options { root: Some(name("Entity")), hosts: HOSTS.map(name).into() }
}

/// The API with no pack.
pub(crate) fn api_alone() -> Database {
    bartizan_nyan::load(&sources(&[]).0, &options()).0
}

/// The language's advice for a member with no value is to give it one where it is declared,
/// which nobody can do in the API.
fn advise_upgrade(error: &mut Diagnostic) {
    let is_apis = error.notes.iter().any(|(place, _)| place.file.starts_with(API_FOLDER));
    if is_apis && ["no-base-value", "patch-first-value"].contains(&error.code) {
        let help = "set it with `=` in a definition; or, to change every heir's own value, nest \
                    the patch in an `Upgrade` or a `StartingUpgrade`";
        error.help = Some(help.to_owned());
    }
}

/// The patches that edit the source before a match, in the order that they apply.
pub(crate) fn top_level_patches(db: &Database) -> Vec<ObjectId> {
    let top_level = db.objects().filter(|&object| db.container(object).is_none());
    top_level.filter(|&object| db.target(object).is_some() && !in_api(db.span(object))).collect()
}

/// The API's files and then each pack's, with the pack and path of each of the latter.
fn sources(packs: &[Pack]) -> (Vec<Source>, Vec<(usize, String)>) {
    let mut sources: Vec<Source> = (api::SOURCES.iter())
        .map(|(file, text)| Source {
            path: format!("{API_FOLDER}{file}").into(),
            namespace: api::NAMESPACE.to_owned(),
            text: (*text).into(),
            preludes: Arc::new([]),
        })
        .collect();
    let mut files = Vec::new();
    for (index, pack) in packs.iter().enumerate() {
        let preludes = preludes(packs, pack);
        for (path, file) in pack.rule_files() {
            files.push((index, path.to_owned()));
            sources.push(Source {
                path: file.shown.clone(),
                namespace: pack.namespace(path),
                text: file.text.clone(),
                preludes: preludes.clone(),
            });
        }
    }
    (sources, files)
}

/// Where `pack` looks for a name found nowhere else: its own prelude, its dependencies' from
/// nearest to farthest, then the API.
pub(crate) fn preludes(packs: &[Pack], pack: &Pack) -> Arc<[String]> {
    let preludes = pack.with_dependencies(packs).into_iter();
    let preludes = preludes.map(|pack| format!("{}.prelude", pack.name()));
    preludes.chain([api::NAMESPACE.to_owned()]).collect()
}

//! Turns a stack of packs into checked rules.

use std::collections::BTreeSet;
use std::sync::Arc;

use bartizan_nyan::{Database, Diagnostic, ObjectId, Options, Severity, Source, Span};

use crate::pack::ENCODING;
use crate::schema::{Schema, in_api};
use crate::{Names, Pack, Rules, api, lint, read};

/// The API objects whose nested patches act on current values, and never on the source.
pub(crate) const HOSTS: [&str; 2] = ["Form", "Upgrade"];

/// Where messages show the API's files.
const API_FOLDER: &str = "<api>/";

/// The packs and the objects that they define, before any id is given out.
pub(crate) struct Loaded {
    pub(crate) packs: Vec<Pack>,
    pub(crate) schema: Schema,
    /// The same objects before any patch was applied.
    pub(crate) written: Database,
    /// For each source after the API's, the index of its pack and its path inside that.
    files: Vec<(usize, String)>,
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
}

/// The outcome of checking a stack of packs.
pub struct Checked {
    /// The rules, unless there is an error.
    pub rules: Option<Arc<Rules>>,
    /// Every error and warning, in file and line order.
    pub diagnostics: Vec<Diagnostic>,
}

impl Checked {
    /// The outcome of failing before any rule could be read.
    pub fn failed(diagnostics: Vec<Diagnostic>) -> Self {
        Self { rules: None, diagnostics }
    }
}

/// Loads `packs` in the order given, applies their top-level patches and runs every lint.
pub fn check(packs: Vec<Pack>) -> Checked {
    let (sources, files) = sources(&packs);
    let (mut db, mut diagnostics) = bartizan_nyan::load(&sources, &options());
    diagnostics.iter_mut().for_each(advise_upgrade);
    diagnostics.extend(packs.iter().flat_map(|pack| pack.problems.iter().cloned()));

    let written = db.clone();
    let mut cuts = Vec::new();
    for patch in top_level_patches(&db) {
        cuts.extend(lint::truncation::foresee(&db, patch));
        diagnostics.extend(db.apply(patch).err());
    }
    let loaded = Arc::new(Loaded { packs, schema: Schema::new(db), written, files });
    let mut unreadable = Vec::new();
    let rules = Rules::read(loaded, Names::default(), &mut unreadable);
    let findings =
        rules.as_ref().map(|rules| lint::run(rules, &diagnostics, &mut unreadable, cuts));
    diagnostics.extend(findings.into_iter().flatten());
    // What another error has left incomplete is no news.
    if diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
        unreadable.retain(|error| error.code != read::INCOMPLETE);
    }
    diagnostics.extend(unreadable);

    // The rest of what is wrong with a misread file may be the misreading.
    let misread = diagnostics.iter().filter(|diagnostic| diagnostic.code == ENCODING);
    let misread: BTreeSet<_> = misread.map(|diagnostic| diagnostic.place.file.clone()).collect();
    diagnostics.retain(|it| it.code == ENCODING || !misread.contains(&it.place.file));
    diagnostics.sort_by(|a, b| (&a.place, a.code, &a.message).cmp(&(&b.place, b.code, &b.message)));
    diagnostics.dedup_by(|a, b| (&a.place, a.code, &a.message) == (&b.place, b.code, &b.message));
    let sound = diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error);
    Checked { rules: rules.filter(|_| sound).map(Arc::new), diagnostics }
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

//! Turns a stack of packs into checked rules.

use std::sync::Arc;

use bartizan_nyan::{Database, Diagnostic, ObjectId, Options, Severity, Source, Span};

use crate::schema::{Schema, in_api};
use crate::{Names, Pack, Rules, api, lint};

/// The packs and the objects that they define, before any id is given out.
pub(crate) struct Loaded {
    pub(crate) packs: Vec<Pack>,
    pub(crate) schema: Schema,
    /// For each source after the API's, the index of its pack.
    owners: Vec<usize>,
}

impl Loaded {
    /// The index of the pack that holds `span`; `None` for the API.
    pub(crate) fn pack_of(&self, span: Span) -> Option<usize> {
        self.owners.get(span.source().checked_sub(api::SOURCES.len())?).copied()
    }

    /// The packs' rule files, each as its index among the sources and the path that it shows.
    pub(crate) fn sources(&self) -> impl Iterator<Item = (usize, &str)> {
        let files = self.packs.iter().flat_map(Pack::rule_files);
        (api::SOURCES.len()..).zip(files.map(|(_, file)| &*file.shown))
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
    let (sources, owners) = sources(&packs);
    let name = |name: &str| format!("{}.{name}", api::NAMESPACE);
    let options =
        Options { root: Some(name("Entity")), hosts: vec![name("Form"), name("Upgrade")] };
    let (mut db, mut diagnostics) = bartizan_nyan::load(&sources, &options);
    diagnostics.extend(packs.iter().flat_map(|pack| pack.problems.iter().cloned()));

    let mut cuts = Vec::new();
    for patch in top_level_patches(&db) {
        cuts.extend(lint::truncation::foresee(&db, patch));
        diagnostics.extend(db.apply(patch).err());
    }
    let loaded = Arc::new(Loaded { packs, schema: Schema::new(db), owners });
    let mut unreadable = Vec::new();
    let rules = Rules::read(loaded.clone(), Names::default(), &mut unreadable);
    if let Some(rules) = &rules {
        let tried =
            rules.upgrades.iter().map(|(id, _)| rules.roster().clone().try_apply(rules, id));
        unreadable.extend(tried.filter_map(|result| Some(*result.err()?)));
    }
    // A rule that the language could not make out is often unreadable for that reason alone.
    unreadable
        .retain(|error| !diagnostics.iter().any(|known| known.place.file == error.place.file));
    diagnostics.extend(unreadable);
    if let Some(rules) = &rules {
        let found = lint::run(rules, &diagnostics, cuts);
        diagnostics.extend(found);
    }

    diagnostics.sort_by(|a, b| (&a.place, a.code, &a.message).cmp(&(&b.place, b.code, &b.message)));
    diagnostics.dedup_by(|a, b| (&a.place, a.code, &a.message) == (&b.place, b.code, &b.message));
    let sound = diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error);
    Checked { rules: rules.filter(|_| sound).map(Arc::new), diagnostics }
}

/// The patches that edit the source before a match, in the order that they apply.
pub(crate) fn top_level_patches(db: &Database) -> Vec<ObjectId> {
    let top_level = db.objects().filter(|&object| db.container(object).is_none());
    top_level.filter(|&object| db.target(object).is_some() && !in_api(db.span(object))).collect()
}

/// The API's files and then each pack's, with the pack that each of the latter belongs to.
fn sources(packs: &[Pack]) -> (Vec<Source>, Vec<usize>) {
    let mut sources: Vec<Source> = (api::SOURCES.iter())
        .map(|(file, text)| Source {
            path: format!("<api>/{file}").into(),
            namespace: api::NAMESPACE.to_owned(),
            text: (*text).into(),
            preludes: Arc::new([]),
        })
        .collect();
    let mut owners = Vec::new();
    for (index, pack) in packs.iter().enumerate() {
        let preludes = preludes(packs, pack);
        for (path, file) in pack.rule_files() {
            owners.push(index);
            sources.push(Source {
                path: file.shown.clone(),
                namespace: pack.namespace(path),
                text: file.text.clone(),
                preludes: preludes.clone(),
            });
        }
    }
    (sources, owners)
}

/// Where `pack` looks for a name found nowhere else: its own prelude, its dependencies' from
/// nearest to farthest, then the API.
fn preludes(packs: &[Pack], pack: &Pack) -> Arc<[String]> {
    let mut reached = vec![pack];
    let mut next = 0;
    while let Some(&from) = reached.get(next) {
        next += 1;
        for needed in &from.manifest.dependencies {
            if reached.iter().all(|known| known.name() != needed.name) {
                reached.extend(packs.iter().find(|pack| pack.name() == needed.name));
            }
        }
    }
    let preludes = reached.iter().map(|pack| format!("{}.prelude", pack.name()));
    preludes.chain([api::NAMESPACE.to_owned()]).collect()
}

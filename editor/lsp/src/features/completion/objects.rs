//! Offers objects, each spelt so that it resolves from the cursor.

use std::cmp::Reverse;
use std::ptr;

use bartizan_nyan::{Database, ObjectId, ObjectType};
use lsp_types::CompletionItemKind;
use rustc_hash::FxHashSet;

use super::{Offer, Offers};
use crate::features::search::{Fit, Query};
use crate::markup::{Markup, one_line};

/// What an object is being named as.
#[derive(Clone, Copy)]
pub(super) enum Wanted<'a> {
    Value(&'a ObjectType),
    Parent,
    Target,
    Type,
}

/// The API objects that are usually nested in the heirs of others.
const NESTED: [(&str, &[&str]); 7] = [
    ("GameEntity", &["Ability", "Form"]),
    ("Form", &["Ability"]),
    ("Upgrade", &["Ability"]),
    ("Ability", &["Effect"]),
    ("Tech", &["Upgrade"]),
    ("Civilisation", &["Upgrade"]),
    ("Map", &["Feature"]),
];

/// Whether `object` is a value of type `ty`.
pub(in crate::features) fn fits(db: &Database, object: ObjectId, ty: &ObjectType) -> bool {
    is_heir(db, object, ty) && (ty.allows_abstract || !db.is_abstract(object))
}

/// The part of [`fits`] that is quick to tell.
fn is_heir(db: &Database, object: ObjectId, ty: &ObjectType) -> bool {
    db.descends(object, ty.object) && !(ty.children_only && object == ty.object)
}

impl Offers<'_> {
    /// With an `opening`, each is put in braces that start with that.
    pub(super) fn objects(&mut self, wanted: Wanted<'_>, opening: Option<&str>) {
        let (db, snapshot) = (self.db, self.snapshot);
        // A title may have a full stop in it too.
        let dotted =
            self.typed.rsplit_once('.').map(|(path, word)| (path, word, self.vantage.under(path)));
        let (path, word, candidates) = match dotted.filter(|(.., under)| !under.is_empty()) {
            Some((path, word, under)) => (Some(path), word, under),
            None => (None, self.typed, db.objects().map(|it| (it, String::new())).collect()),
        };
        let (query, mut ranked) = (Query::new(word), Vec::new());
        let begins = |name: &str| query.fit(name).is_some_and(|fit| fit <= Fit::Start);
        let is_file_begun: Vec<_> =
            db.sources().map(|it| it.namespace.split('.').any(begins)).collect();
        let parents = db.objects().flat_map(|object| db.parents(object));
        let bases: FxHashSet<ObjectId> = parents.copied().collect();
        for (object, rest) in &candidates {
            let (object, name) = (*object, db.name(*object));
            let is_possible = match wanted {
                Wanted::Value(ty) => is_heir(db, object, ty),
                _ => true,
            };
            if !is_possible || name.is_empty() || self.earlier.contains(&object) {
                continue;
            }
            // The start of the name of its file or folder finds it too, as its own is written so.
            let by_path = || {
                let is_begun = match path {
                    Some(_) => begins(rest),
                    None => is_file_begun[db.span(object).source()],
                };
                is_begun.then_some((Fit::Inside, None))
            };
            let found = query.find(snapshot, object, name).map(|(fit, text)| (fit, Some(text)));
            if let Some((fit, matched)) = found.or_else(by_path) {
                let unlikelihood = self.unlikelihood(object, wanted, bases.contains(&object));
                ranked.push(((fit, unlikelihood), object, rest, matched));
            }
        }
        ranked.sort_by_key(|found| found.0);
        for (_, object, rest, matched) in ranked {
            if self.is_full() {
                break;
            }
            if matches!(wanted, Wanted::Value(ty) if !fits(db, object, ty)) {
                continue;
            }
            let prefix = path.map(|path| format!("{path}.")).unwrap_or_default();
            let spelt =
                if path.is_some() { Some(rest.clone()) } else { self.vantage.spell(object) };
            let Some(label) = spelt else { continue };
            let mut documentation = Markup::new(self.is_markdown);
            self.describer().introduce(&mut documentation, object);
            let names = snapshot.title(object).into_iter().chain(snapshot.objects.aliases(object));
            let detail: Vec<_> = [snapshot.sort(object)].into_iter().chain(names.take(4)).collect();
            let (opening, closing) = opening.map_or(("", ""), |opening| (opening, "}"));
            self.add(Offer {
                kind: CompletionItemKind::CLASS,
                insertion: format!("{opening}{prefix}{label}{closing}"),
                matched: format!("{prefix}{}", matched.unwrap_or(&label)),
                detail: Some(one_line(&detail.join(", "))),
                documentation: Some(documentation),
                label,
            });
        }
    }

    /// Orders the objects that fit equally well what was typed, the likeliest first.
    fn unlikelihood(
        &self,
        object: ObjectId,
        wanted: Wanted<'_>,
        has_heirs: bool,
    ) -> impl Ord + Copy + use<> {
        let (db, objects) = (self.db, &self.snapshot.objects);
        let is_api = self.snapshot.is_api(db.span(object));
        let is_far = db.container(object).is_some_and(|container| {
            self.within.is_none_or(|within| {
                !db.descends(within, container) && db.container(within) != Some(container)
            })
        });
        let is_odd = self.within.is_some_and(|within| {
            let usual = NESTED.iter().find(|(holder, _)| objects.is(within, holder));
            usual.is_some_and(|(_, sorts)| !sorts.iter().any(|sort| objects.is(object, sort)))
        });
        let is_patch = db.target(object).is_some();

        let needs_path = || self.vantage.resolve(db.name(object)) != Some(object);
        let doubts = match wanted {
            Wanted::Value(_) => [false; 3],
            Wanted::Parent => [is_odd, !has_heirs && !is_api, needs_path()],
            // A nested patch should aim at the API, and a top-level one at a pack.
            Wanted::Target if self.within.is_some() => [is_odd, !is_api, false],
            Wanted::Target => [false; 3],
            Wanted::Type => [needs_path(), false, false],
        };
        // The later a pack loads, the nearer it is to the one being edited.
        let pack = objects.file_of(db.span(object)).map(|(pack, _)| pack);
        let order =
            objects.packs().iter().position(|it| pack.is_some_and(|pack| ptr::eq(it, pack)));
        (is_patch, is_far, doubts, Reverse(order))
    }
}

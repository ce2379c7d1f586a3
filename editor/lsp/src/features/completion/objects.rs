//! Offers objects, each spelt so that it resolves from the cursor.

use bartizan_nyan::{Database, ObjectId, ObjectType};
use lsp_types::CompletionItemKind;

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
        let sources: Vec<_> = db.sources().collect();
        for (object, rest) in &candidates {
            let (object, name) = (*object, db.name(*object));
            let is_possible = match wanted {
                Wanted::Value(ty) => is_heir(db, object, ty),
                _ => true,
            };
            if !is_possible || name.is_empty() || self.earlier.contains(&object) {
                continue;
            }
            // The start of its file's name finds it too, since that is how its own is written.
            let by_path = || {
                let file = sources[db.span(object).source()].namespace.rsplit('.').next()?;
                let start = if path.is_some() { rest } else { file };
                query.fit(start).filter(|&fit| fit <= Fit::Start).map(|_| (Fit::Inside, None))
            };
            let found = query.find(snapshot, object, name).map(|(fit, text)| (fit, Some(text)));
            if let Some((fit, matched)) = found.or_else(by_path) {
                ranked.push(((fit, self.unlikelihood(object, wanted)), object, rest, matched));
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
    fn unlikelihood(&self, object: ObjectId, wanted: Wanted<'_>) -> [bool; 4] {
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
        match wanted {
            Wanted::Value(_) => [is_patch, false, is_far, is_api],
            Wanted::Parent => [is_patch, is_far, is_odd, self.snapshot.title(object).is_some()],
            // A nested patch should aim at the API, and a top-level one at a pack.
            Wanted::Target if self.within.is_some() => [is_patch, is_far, is_odd, !is_api],
            Wanted::Target => [is_patch, is_api, is_far, false],
            Wanted::Type => [is_patch, is_far, !is_api, false],
        }
    }
}

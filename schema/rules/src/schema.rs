//! Loaded nyan objects, seen through the API.

use std::sync::{Arc, OnceLock};

use bartizan_nyan::{Database, MemberId, ObjectId, Span, Value};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::api;
use crate::bounds::Bounds;
use crate::part::Part;

/// Members that say which other objects something has. They never become fields.
const LISTS: [&str; 5] = ["abilities", "forms", "upgrades", "effects", "features"];
const WITHOUT: &str = "without";
const ALIASES: &str = "aliases";

pub(crate) struct Schema {
    pub(crate) db: Database,
    api: FxHashMap<String, ObjectId>,
    /// For each API object, the members that its Rust mirror must have.
    fields: FxHashMap<ObjectId, Vec<MemberId>>,
    bounds: FxHashMap<MemberId, Bounds>,
    parts: Vec<OnceLock<Arc<Part>>>,
    /// By API object: the fields of its Rust mirror that are named after others.
    renamed: Vec<OnceLock<Vec<(&'static str, ObjectId)>>>,
}

/// Whether `span` lies in the API's own source, which always loads first.
pub(crate) fn in_api(span: Span) -> bool {
    span.source() < api::SOURCES.len()
}

/// Whether the API's members of this name are values, as against lists of parts or names.
pub(crate) fn is_field(name: &str) -> bool {
    !LISTS.contains(&name) && name != WITHOUT && name != ALIASES
}

impl Schema {
    /// Takes a database to which every top-level patch has been applied.
    pub(crate) fn new(db: Database) -> Self {
        let (mut api, mut fields, mut bounds) =
            (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
        for object in db.objects().take_while(|&object| in_api(db.span(object))) {
            if db.container(object).is_none() {
                api.insert(db.name(object).to_owned(), object);
            }
            let visible = db.order(object).iter().rev().flat_map(|&from| db.declared(from));
            let plain = visible.filter(|&member| {
                let member = db.member(member);
                in_api(member.span) && is_field(&member.name)
            });
            fields.insert(object, plain.collect());
            for member in db.declared(object) {
                bounds
                    .extend(Bounds::from_doc(&db.doc(db.member(member).span)).map(|b| (member, b)));
            }
        }
        let parts = db.objects().map(|_| OnceLock::new()).collect();
        let renamed = db.objects().take(fields.len()).map(|_| OnceLock::new()).collect();
        Self { db, api, fields, bounds, parts, renamed }
    }

    /// The API object called `name`.
    pub(crate) fn api(&self, name: &str) -> Option<ObjectId> {
        self.api.get(name).copied()
    }

    /// Whether `object` descends from the API object called `name`. Patches are never things.
    pub(crate) fn is(&self, object: ObjectId, name: &str) -> bool {
        self.api(name).is_some_and(|api| self.db.descends(object, api))
            && self.db.target(object).is_none()
    }

    /// The nearest API object that `object` descends from. It has the same id in any rules.
    pub(crate) fn sort(&self, object: ObjectId) -> Option<ObjectId> {
        self.db.order(object).iter().copied().find(|&from| in_api(self.db.span(from)))
    }

    /// The API object called `name` and all its heirs, in source order.
    pub(crate) fn family(&self, name: &str) -> impl Iterator<Item = ObjectId> {
        let api = self.api(name);
        self.db.objects().filter(move |&object| {
            api.is_some_and(|api| self.db.descends(object, api)) && self.db.target(object).is_none()
        })
    }

    /// The heirs of the API object called `name` that have all their values.
    pub(crate) fn concrete(&self, name: &str) -> impl Iterator<Item = ObjectId> {
        let api = self.api(name);
        self.family(name).filter(move |&object| Some(object) != api && !self.db.is_abstract(object))
    }

    pub(crate) fn fields(&self, api: ObjectId) -> &[MemberId] {
        self.fields.get(&api).map_or(&[], Vec::as_slice)
    }

    /// Those of the `fields` of the mirror of `api` that are named after an API object, with it.
    pub(crate) fn renamed(
        &self,
        api: ObjectId,
        fields: &[&'static str],
    ) -> &[(&'static str, ObjectId)] {
        let named = || fields.iter().filter_map(|&name| Some((name, self.api(name)?))).collect();
        self.renamed[api.index()].get_or_init(named)
    }

    pub(crate) fn bounds(&self, member: MemberId) -> Option<Bounds> {
        self.bounds.get(&member).copied()
    }

    /// The values that `object` gives the API's members.
    pub(crate) fn part(&self, object: ObjectId) -> &Arc<Part> {
        self.parts[object.index()].get_or_init(|| Arc::new(Part::of(self, object)))
    }

    /// The objects nested in `object` or its ancestors, the nearest of a name winning.
    pub(crate) fn nested(&self, object: ObjectId) -> Vec<ObjectId> {
        let mut by_name = IndexMap::new();
        for &from in self.db.order(object).iter().rev() {
            by_name.extend(self.db.nested(from).iter().map(|&inner| (self.db.name(inner), inner)));
        }
        by_name.into_values().collect()
    }

    /// What `part` lists besides what is nested in it.
    pub(crate) fn listed(&self, part: &Part) -> Vec<ObjectId> {
        LISTS.iter().flat_map(|list| part.objects(&self.db, list)).collect()
    }

    /// What `part` does without.
    pub(crate) fn without(&self, part: &Part) -> Vec<ObjectId> {
        part.objects(&self.db, WITHOUT).collect()
    }

    /// Whether `object` descends from any of `ancestors`.
    pub(crate) fn among(&self, object: ObjectId, ancestors: &[ObjectId]) -> bool {
        ancestors.iter().any(|&ancestor| self.db.descends(object, ancestor))
    }

    /// Everything that `object` has: nested or listed, less what it does without.
    /// What it nests itself it never does without, so it can swap an inherited ability.
    pub(crate) fn held(&self, object: ObjectId) -> Vec<ObjectId> {
        self.held_by(self.part(object))
    }

    /// The same, with the lists as `part` has them now.
    pub(crate) fn held_by(&self, part: &Part) -> Vec<ObjectId> {
        let (object, mut held) = (part.object, self.nested(part.object));
        for listed in self.listed(part) {
            if !held.contains(&listed) {
                held.push(listed);
            }
        }
        let without = self.without(part);
        held.retain(|&inner| {
            let own = self.db.container(inner) == Some(object) && !without.contains(&inner);
            own || !self.among(inner, &without)
        });
        held
    }

    /// The other names that `object` gives itself.
    pub(crate) fn aliases(&self, object: ObjectId) -> impl Iterator<Item = &str> {
        let own = self.db.lines(object).iter().filter(move |line| {
            let member = self.db.member(line.member);
            &*member.name == ALIASES && in_api(member.span) && self.db.target(object).is_none()
        });
        own.flat_map(|line| crate::part::elements(&line.operand)).filter_map(|alias| match alias {
            Value::Text(text) => Some(&**text),
            _ => None,
        })
    }
}

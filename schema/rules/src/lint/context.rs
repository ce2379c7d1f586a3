//! What every lint is given.

use std::sync::OnceLock;

use bartizan_nyan::{Database, Diagnostic, Key, Line, ObjectId, Operator, Span, Type, Value};

use super::Finding;
use super::prospects::Prospects;
use super::reach::Reach;
use crate::part::{Part, elements, objects_in};
use crate::schema::{Schema, in_api};
use crate::{Rules, why};

pub(super) struct Context<'a> {
    pub(super) rules: &'a Rules,
    pub(super) schema: &'a Schema,
    pub(super) db: &'a Database,
    pub(super) prospects: Prospects,
    /// What was noticed while the top-level patches were being applied.
    pub(super) foreseen: Vec<Finding>,
    /// By object: those that name it as a parent.
    heirs: Vec<Vec<ObjectId>>,
    /// By object: the lines that put it into a value.
    mentions: Vec<Vec<&'a Line>>,
    reach: OnceLock<Reach>,
}

impl<'a> Context<'a> {
    pub(super) fn new(
        rules: &'a Rules,
        unreadable: &mut Vec<Diagnostic>,
        foreseen: Vec<Finding>,
    ) -> Self {
        let (schema, db) = (rules.schema(), &rules.schema().db);
        let mut heirs = vec![Vec::new(); db.object_count()];
        let mut mentions = vec![Vec::new(); db.object_count()];
        for object in db.objects() {
            db.parents(object).iter().for_each(|parent| heirs[parent.index()].push(object));
            for line in db.lines(object) {
                let named = values_put(line).flat_map(objects_in);
                named.for_each(|named| mentions[named.index()].push(line));
            }
        }
        let prospects = Prospects::new(rules, unreadable);
        Self { rules, schema, db, prospects, foreseen, heirs, mentions, reach: OnceLock::new() }
    }

    /// The objects that the packs define.
    pub(super) fn objects(&self) -> impl Iterator<Item = ObjectId> {
        self.db.objects().filter(|&object| !in_api(self.db.span(object)))
    }

    pub(super) fn heirs(&self, object: ObjectId) -> &[ObjectId] {
        &self.heirs[object.index()]
    }

    pub(super) fn has_heirs(&self, object: ObjectId) -> bool {
        !self.heirs(object).is_empty()
    }

    /// The lines that put `object` into a value.
    pub(super) fn mentions(&self, object: ObjectId) -> &[&'a Line] {
        &self.mentions[object.index()]
    }

    /// Whether `line` is for a member that holds heirs of the API object `api`, as against
    /// selecting among them.
    pub(super) fn holds(&self, line: &Line, api: &str) -> bool {
        let held = match self.db.member(line.member).ty.required() {
            Type::Set(element) | Type::OrderedSet(element) | Type::Dict(element, _) => element,
            single => single,
        };
        matches!(held, Type::Object(ty) if self.schema.is(ty.object, api))
    }

    /// What a match can come to have.
    pub(super) fn reach(&self) -> &Reach {
        self.reach.get_or_init(|| Reach::new(self))
    }

    /// A finding about `object` as a whole, at its header.
    pub(super) fn at(&self, object: ObjectId, message: String) -> Finding {
        Finding { object: Some(object), ..Finding::new(self.db.span(object), message) }
    }

    /// The last line of a pack that shaped `part`'s member called `name`; or else its header.
    pub(super) fn line(&self, part: &Part, name: &str) -> Span {
        let steps = part.member(self.db, name).map(|it| why::steps(&self.rules.loaded, part, it));
        let last = steps.and_then(|steps| Some(steps.iter().rfind(|step| step.direct)?.line));
        last.filter(|&line| !in_api(line)).unwrap_or(self.db.span(part.object))
    }

    /// An object's name with its containers', as in `Archer.Bow`.
    pub(super) fn name(&self, object: ObjectId) -> String {
        match self.db.container(object) {
            Some(container) => format!("{}.{}", self.name(container), self.db.name(object)),
            None => self.db.name(object).to_owned(),
        }
    }

    /// The most general API object, short of those that all sorts share, that `object` descends from.
    pub(super) fn family(&self, object: ObjectId) -> Option<ObjectId> {
        let general = ["Entity", "Subject", "Condition"].map(|name| self.schema.api(name));
        let mut ancestors = self.db.order(object).iter().copied();
        ancestors.rfind(|&from| in_api(self.db.span(from)) && !general.contains(&Some(from)))
    }
}

/// The single values in a line's key and operand, unless it takes them away.
pub(crate) fn values_put(line: &Line) -> impl Iterator<Item = &Value> {
    let key = match &line.key {
        Key::One(key) => Some(key),
        _ => None,
    };
    let pairs = entries(&line.operand).iter().flat_map(|(key, value)| [key, value]);
    let values = key.into_iter().chain(pairs).chain(elements(&line.operand));
    values.filter(|_| line.operator != Operator::Subtract)
}

/// The pairs of a dict; nothing for any other value.
pub(super) fn entries(value: &Value) -> &[(Value, Value)] {
    match value {
        Value::Dict(pairs) => pairs,
        _ => &[],
    }
}

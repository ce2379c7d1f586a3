//! The current values of one object, which forms and upgrades act on.

use bartizan_nyan::{Database, Key, Line, MemberId, ObjectId, Operator, Span, Value};

use crate::schema::{Schema, in_api};

#[derive(Clone, PartialEq)]
pub(crate) struct Part {
    pub(crate) object: ObjectId,
    /// Every API member that the object has; `None` where nothing gives it a value.
    pub(crate) values: Vec<(MemberId, Option<Value>)>,
    /// What has acted on the values since they were read from the source.
    pub(crate) changes: Vec<Change>,
}

// No value is NaN. Saying so lets two `Arc`s of one part be found equal without a look at it.
impl Eq for Part {}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Change {
    pub(crate) member: MemberId,
    pub(crate) line: Span,
    /// The form or upgrade that holds the line.
    pub(crate) by: ObjectId,
}

/// The elements of a set; a single value is its own only element.
pub(crate) fn elements(value: &Value) -> &[Value] {
    match value {
        Value::Set(items) | Value::OrderedSet(items) => items,
        single => std::slice::from_ref(single),
    }
}

/// The objects that a value names, as itself or as elements.
pub(crate) fn objects_in(value: &Value) -> impl Iterator<Item = ObjectId> {
    elements(value).iter().filter_map(|element| match element {
        Value::Object(object) => Some(*object),
        _ => None,
    })
}

impl Part {
    pub(crate) fn of(schema: &Schema, object: ObjectId) -> Self {
        let db = &schema.db;
        let declarers = db.order(object).iter().rev().filter(|&&from| in_api(db.span(from)));
        let values = declarers.flat_map(|&from| db.declared(from)).map(|member| {
            let mut value = db.value(object, member).ok();
            if let (Some(value), Some(bounds)) = (&mut value, schema.bounds(member)) {
                bounds.clamp(value);
            }
            (member, value)
        });
        Self { object, values: values.collect(), changes: Vec::new() }
    }

    pub(crate) fn get(&self, member: MemberId) -> Option<&Value> {
        self.values.iter().find(|(id, _)| *id == member)?.1.as_ref()
    }

    pub(crate) fn member(&self, db: &Database, name: &str) -> Option<MemberId> {
        self.values.iter().map(|(id, _)| *id).find(|&id| &*db.member(id).name == name)
    }

    pub(crate) fn named(&self, db: &Database, name: &str) -> Option<&Value> {
        self.get(self.member(db, name)?)
    }

    /// The objects named by the member called `name`.
    pub(crate) fn objects<'a>(
        &'a self,
        db: &Database,
        name: &str,
    ) -> impl Iterator<Item = ObjectId> + use<'a> {
        self.named(db, name).into_iter().flat_map(objects_in)
    }

    /// The members that have no value.
    pub(crate) fn missing(&self) -> impl Iterator<Item = MemberId> {
        self.values.iter().filter(|(_, value)| value.is_none()).map(|(member, _)| *member)
    }

    pub(crate) fn set(&mut self, member: MemberId, value: Value) {
        if let Some((_, slot)) = self.values.iter_mut().find(|(id, _)| *id == member) {
            *slot = Some(value);
        }
    }

    /// Lets one line of a host-applied patch act. Arithmetic that has no answer changes nothing.
    pub(crate) fn act(&mut self, schema: &Schema, line: &Line, by: ObjectId) {
        let Some((_, slot)) = self.values.iter_mut().find(|(id, _)| *id == line.member) else {
            return;
        };
        let mut value = match (&slot, &line.key, line.operator) {
            (Some(value), ..) => value.clone(),
            (None, Key::Whole, Operator::Assign) => Value::None,
            (None, Key::One(_), Operator::Assign) => Value::Dict(Vec::new()),
            (None, ..) => return,
        };
        if schema.db.act(line, &mut value).is_err() {
            return;
        }
        if let Some(bounds) = schema.bounds(line.member) {
            bounds.clamp(&mut value);
        }
        *slot = Some(value);
        self.changes.push(Change { member: line.member, line: line.span, by });
    }
}

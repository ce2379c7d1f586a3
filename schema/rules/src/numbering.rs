//! Gives ids to rule objects and to the forms of entities.

use std::collections::BTreeSet;
use std::sync::Arc;

use bartizan_nyan::{Diagnostic, ObjectId, Value};
use rustc_hash::FxHashMap;

use crate::forms::{self, MAX_FORMS, Origin};
use crate::kind::{Forms, Perspective};
use crate::read::Numbers;
use crate::schema::Schema;
use crate::tree::Tree;
use crate::{Id, KindId, Names};

/// Which object each id stands for.
#[derive(Default)]
pub(crate) struct Numbering {
    pub(crate) names: Names,
    /// How many of those had been given out before these rules were read.
    pub(crate) inherited: usize,
    pub(crate) numbers: Numbers,
    pub(crate) objects: FxHashMap<(&'static str, usize), ObjectId>,
}

impl Numbering {
    pub(crate) fn add<I: Id>(&mut self, name: String, object: Option<ObjectId>) -> I {
        let id: I = self.names.intern(name);
        if let Some(object) = object {
            self.numbers.insert((I::TABLE, object), id.index() as u32);
            self.objects.insert((I::TABLE, id.index()), object);
        }
        id
    }

    pub(crate) fn add_all<I: Id>(
        &mut self,
        schema: &Schema,
        objects: impl Iterator<Item = ObjectId>,
    ) -> Vec<(I, ObjectId)> {
        objects
            .map(|object| (self.add(schema.db.full_name(object), Some(object)), object))
            .collect()
    }

    pub(crate) fn add_concrete<I: Id>(&mut self, schema: &Schema) -> Vec<(I, ObjectId)> {
        self.add_all(schema, schema.concrete(I::API))
    }

    pub(crate) fn id<I: Id>(&self, object: ObjectId) -> Option<I> {
        self.numbers.get(&(I::TABLE, object)).map(|&index| I::from_index(index as usize))
    }
}

/// One variant's forms, numbered.
pub(crate) type Group = Vec<(KindId, Origin, Tree)>;

pub(crate) fn number_forms(
    schema: &Schema,
    numbering: &mut Numbering,
    entity: ObjectId,
    errors: &mut Vec<Diagnostic>,
) -> Option<Vec<Group>> {
    let Some(groups) = forms::unfold(schema, entity) else {
        let message = format!("its variants and states make more than {MAX_FORMS} forms");
        errors.push(Diagnostic::error(
            "too-many-forms",
            schema.db.place(schema.db.span(entity)),
            message,
        ));
        return None;
    };
    let mut taken = BTreeSet::new();
    let mut number = |(origin, tree): (Origin, Tree)| {
        let mut name = origin.name(schema);
        // A state that an ability names may share its short name with a nested form.
        while !taken.insert(name.clone()) {
            name.push('_');
        }
        (numbering.add(name, origin.own_object(schema)), origin, tree)
    };
    Some(groups.into_iter().map(|group| group.into_iter().map(&mut number).collect()).collect())
}

/// Works out how the forms of `group` lead to one another.
pub(crate) fn link(
    schema: &Schema,
    numbering: &Numbering,
    groups: &[Group],
    group: &Group,
) -> Arc<Forms> {
    let states = || group.iter().filter_map(|(id, origin, _)| Some((origin.state?, *id)));
    // A state answers to its own name first; failing that, its last heir does.
    let heirs =
        states().rev().flat_map(|(state, id)| schema.db.order(state).iter().map(move |&o| (o, id)));
    let weight = |(id, origin, _): &(KindId, Origin, Tree)| match schema
        .part(origin.variant?)
        .named(&schema.db, "weight")?
    {
        Value::Int(weight) => Some((*id, *weight as u32)),
        _ => None,
    };
    let perspective = |(id, origin, _): &(KindId, Origin, Tree)| {
        let part = schema.part(origin.variant.filter(|&it| schema.is(it, "PerspectiveVariant"))?);
        let number = |name| match *part.named(&schema.db, name)? {
            Value::Int(number) => Some(number as f64),
            Value::Float(number) => Some(number),
            _ => None,
        };
        let step =
            [(1, 0), (1, 1), (0, 1), (-1, 1)][(number("angle")? / 45.0).round() as usize % 4];
        Some(Perspective { variant: *id, step, facing: number("facing").map(|it| it as u32) })
    };
    let chosen = group[0].1.variant.is_some();
    Arc::new(Forms {
        entity: groups[0][0].0,
        plain: group[0].0,
        jobs: states().filter(|(state, _)| schema.is(*state, "Job")).map(|(_, id)| id).collect(),
        variants: groups.iter().filter(|_| !chosen).filter_map(|group| weight(&group[0])).collect(),
        perspectives: groups.iter().filter_map(|group| perspective(&group[0])).collect(),
        states: states()
            .chain(heirs)
            .filter_map(|(state, id)| Some((numbering.id(state)?, id)))
            .collect(),
    })
}

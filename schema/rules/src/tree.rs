//! An entity or a tech as values: its own, and those of each part that it has.

use std::sync::Arc;

use bartizan_nyan::{Line, ObjectId, Span, Value};

use crate::part::{Change, Part};
use crate::schema::Schema;

pub(crate) const AVAILABLE: &str = "available";

#[derive(Clone)]
pub(crate) struct Tree {
    pub(crate) own: Arc<Part>,
    /// Shared with the source and with other trees until something changes them.
    pub(crate) parts: Vec<Arc<Part>>,
    /// What has been changed of the effects and modifiers that lie within those parts.
    pub(crate) inner: Vec<Arc<Part>>,
    /// What its forms do without, which no upgrade may then add.
    barred: Vec<ObjectId>,
}

/// What a form or an upgrade does to any tree. It is worked out once, however many it acts on.
pub(crate) struct Layer<'a> {
    object: ObjectId,
    without: Vec<ObjectId>,
    abilities: Vec<ObjectId>,
    patches: Vec<Patch<'a>>,
}

struct Patch<'a> {
    target: ObjectId,
    lines: Vec<&'a Line>,
    /// Whether its target is an effect or a modifier, which may lie within a part.
    goes_within: bool,
}

impl<'a> Layer<'a> {
    pub(crate) fn of(schema: &'a Schema, object: ObjectId) -> Self {
        let without = schema.without(schema.part(object));
        let mut held = [schema.nested(object), schema.listed(schema.part(object))].concat();
        held.retain(|object| !without.contains(object));
        let patches = held.iter().filter_map(|&patch| {
            let target = schema.db.target(patch)?;
            let goes_within = schema.is(target, "Effect") || schema.is(target, "Modifier");
            Some(Patch { target, lines: schema.db.patch_lines(patch), goes_within })
        });
        let patches = patches.collect();
        held.retain(|&it| schema.is(it, "Ability"));
        Self { object, without, abilities: held, patches }
    }

    pub(crate) fn patches(&self, schema: &Schema, part: &Part) -> bool {
        self.patches.iter().any(|patch| schema.db.descends(part.object, patch.target))
    }
}

impl Tree {
    /// `object` with those of its parts that descend from the API object `part_type`.
    pub(crate) fn of(schema: &Schema, object: ObjectId, part_type: &str) -> Self {
        let held = schema.held(object).into_iter().filter(|&part| schema.is(part, part_type));
        Self {
            own: schema.part(object).clone(),
            parts: held.map(|part| schema.part(part).clone()).collect(),
            inner: Vec::new(),
            barred: Vec::new(),
        }
    }

    /// The same entity in a variant or a state.
    pub(crate) fn in_form(&self, schema: &Schema, form: ObjectId) -> Self {
        let mut tree = self.clone();
        tree.barred.clear();
        tree.overlay(schema, &Layer::of(schema, form));
        tree.barred = [self.barred.clone(), schema.without(schema.part(form))].concat();
        for name in ["name", "sprite", "types"] {
            tree.take_from(schema, form, name);
        }
        tree
    }

    /// Applies a form or an upgrade: abilities go, abilities come, then its patches act.
    pub(crate) fn overlay(&mut self, schema: &Schema, layer: &Layer<'_>) {
        let db = &schema.db;
        self.remove(schema, &layer.without);
        for &ability in &layer.abilities {
            if schema.is(self.own.object, "GameEntity") {
                self.add(schema, ability);
            }
        }
        for &Patch { target, ref lines, goes_within } in &layer.patches {
            let act = |part: &mut Arc<Part>| {
                let part = Arc::make_mut(part);
                lines.iter().for_each(|line| part.act(schema, line, layer.object));
            };
            let before = db.descends(self.own.object, target).then(|| self.own.clone());
            let all = std::iter::once(&mut self.own).chain(&mut self.parts);
            all.filter(|part| db.descends(part.object, target)).for_each(act);
            if goes_within {
                for mut part in self.within(schema, target) {
                    act(&mut part);
                    self.inner.retain(|old| old.object != part.object);
                    self.inner.push(part);
                }
            }
            if let Some(before) = before {
                self.follow_lists(schema, &before);
            }
        }
    }

    /// The effects of its abilities, and the modifiers of those, that descend from `ancestor`.
    pub(crate) fn within(&self, schema: &Schema, ancestor: ObjectId) -> Vec<Arc<Part>> {
        let holders = self.parts.iter().filter(|part| schema.is(part.object, "EffectAbility"));
        let mut objects: Vec<_> = holders.flat_map(|part| schema.held_by(part)).collect();
        objects.extend(objects.clone().into_iter().flat_map(|effect| schema.nested(effect)));
        objects.retain(|&object| schema.db.descends(object, ancestor));
        objects.sort_unstable();
        objects.dedup();
        objects.into_iter().map(|object| current(schema, &self.inner, object).clone()).collect()
    }

    /// Whether it has the same values as `other`, for the same causes.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.own == other.own
            && self.parts == other.parts
            && self.inner == other.inner
            && self.barred == other.barred
    }

    /// This entity with `other`'s current values and parts, bar its availability. The result
    /// remembers `line` of the upgrade `by` as the cause of each value.
    pub(crate) fn taking_over(
        &self,
        schema: &Schema,
        other: &Self,
        line: Span,
        by: ObjectId,
    ) -> Self {
        let mut tree = other.clone();
        let own = Arc::make_mut(&mut tree.own);
        let kept = own.member(&schema.db, AVAILABLE);
        own.changes.retain(|change| Some(change.member) != kept);
        own.changes.extend(self.own.changes.iter().filter(|change| Some(change.member) == kept));
        if let Some((member, value)) = kept.and_then(|member| Some((member, self.own.get(member)?)))
        {
            own.set(member, value.clone());
        }
        for part in std::iter::once(&mut tree.own).chain(&mut tree.parts) {
            let Part { values, changes, .. } = Arc::make_mut(part);
            let members =
                values.iter().map(|(member, _)| *member).filter(|&member| Some(member) != kept);
            changes.extend(members.map(|member| Change { member, line, by }));
        }
        tree
    }

    /// Enables or disables this entity or tech, because of `line` of the upgrade `by`.
    pub(crate) fn set_available(
        &mut self,
        schema: &Schema,
        available: bool,
        line: Span,
        by: ObjectId,
    ) {
        if let Some(member) = self.own.member(&schema.db, AVAILABLE) {
            let own = Arc::make_mut(&mut self.own);
            own.set(member, Value::Bool(available));
            own.changes.push(Change { member, line, by });
        }
    }

    /// Adds and removes parts after a patch has changed `abilities`, `upgrades` or `without`.
    fn follow_lists(&mut self, schema: &Schema, before: &Part) {
        let (old, new) = (schema.listed(before), schema.listed(&self.own));
        self.parts.retain(|part| new.contains(&part.object) || !old.contains(&part.object));
        for &part in new.iter().filter(|part| !old.contains(part)) {
            self.add(schema, part);
        }
        let (old, mut new) = (schema.without(before), schema.without(&self.own));
        new.retain(|part| !old.contains(part));
        self.remove(schema, &new);
    }

    fn add(&mut self, schema: &Schema, object: ObjectId) {
        if schema.among(object, &self.barred) {
            return;
        }
        let (db, part) = (&schema.db, schema.part(object).clone());
        match self.parts.iter_mut().find(|held| db.name(held.object) == db.name(object)) {
            Some(held) => *held = part,
            None => self.parts.push(part),
        }
    }

    fn remove(&mut self, schema: &Schema, ancestors: &[ObjectId]) {
        self.parts.retain(|part| !schema.among(part.object, ancestors));
    }

    /// Copies the member called `name` from a form that sets it.
    fn take_from(&mut self, schema: &Schema, form: ObjectId, name: &str) -> Option<()> {
        let (db, source) = (&schema.db, schema.part(form));
        let (from, member) = (source.member(db, name)?, self.own.member(db, name)?);
        let value = source.get(from).filter(|value| **value != Value::None)?;
        let own = Arc::make_mut(&mut self.own);
        own.set(member, value.clone());
        let lines = db.value_lines(form, from).into_iter();
        own.changes.extend(lines.map(|(_, line)| Change { member, line: line.span, by: form }));
        Some(())
    }
}

/// The values of `object`: its own among `changed`, or else the source's.
pub(crate) fn current<'a>(
    schema: &'a Schema,
    changed: &'a [Arc<Part>],
    object: ObjectId,
) -> &'a Arc<Part> {
    changed.iter().find(|part| part.object == object).unwrap_or_else(|| schema.part(object))
}

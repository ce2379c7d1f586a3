//! An entity or a tech as values: its own, and those of each part that it has.

use std::sync::Arc;

use bartizan_nyan::{ObjectId, Value};

use crate::part::{Change, Part};
use crate::schema::Schema;

#[derive(Clone)]
pub(crate) struct Tree {
    pub(crate) own: Arc<Part>,
    /// Shared with the source and with other trees until something changes them.
    pub(crate) parts: Vec<Arc<Part>>,
    /// What its forms do without, which no upgrade may then add.
    barred: Vec<ObjectId>,
}

impl Tree {
    /// `object` with those of its parts that descend from the API object `part_type`.
    pub(crate) fn of(schema: &Schema, object: ObjectId, part_type: &str) -> Self {
        let held = schema.held(object).into_iter().filter(|&part| schema.is(part, part_type));
        Self {
            own: schema.part(object).clone(),
            parts: held.map(|part| schema.part(part).clone()).collect(),
            barred: Vec::new(),
        }
    }

    /// The same entity in a variant or a state.
    pub(crate) fn in_form(&self, schema: &Schema, form: ObjectId) -> Self {
        let mut tree = self.clone();
        tree.barred.clear();
        tree.overlay(schema, form);
        tree.barred = [self.barred.clone(), schema.without(schema.part(form))].concat();
        for name in ["name", "sprite"] {
            tree.take_from(schema, form, name);
        }
        tree
    }

    /// Applies a form or an upgrade: abilities go, abilities come, then its patches act.
    pub(crate) fn overlay(&mut self, schema: &Schema, layer: ObjectId) {
        let db = &schema.db;
        self.remove(schema, &schema.without(schema.part(layer)));
        let held = [schema.nested(layer), schema.listed(schema.part(layer))].concat();
        for &ability in &held {
            if schema.is(ability, "Ability") && schema.is(self.own.object, "GameEntity") {
                self.add(schema, ability);
            }
        }
        for &patch in &held {
            let Some(target) = db.target(patch) else { continue };
            let before = self.own.clone();
            let lines = db.patch_lines(patch);
            for part in std::iter::once(&mut self.own).chain(&mut self.parts) {
                if db.descends(part.object, target) {
                    let part = Arc::make_mut(part);
                    lines.iter().for_each(|line| part.act(schema, line, layer));
                }
            }
            if !Arc::ptr_eq(&before, &self.own) {
                self.follow_lists(schema, &before);
            }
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

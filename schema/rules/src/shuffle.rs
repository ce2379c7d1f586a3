//! Deals values out afresh among entities or techs, by a match's seed.

use std::sync::Arc;

use bartizan_nyan::{MemberId, ObjectId, Span, Value};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::part::{Change, Part, objects_in};
use crate::schema::{Schema, is_field};
use crate::tree::Tree;

/// The sorts of part that an upgrade's `shuffle` names, with each name of a member.
pub(crate) fn named(schema: &Schema, upgrade: ObjectId) -> Vec<(ObjectId, &str)> {
    let Some(Value::Dict(entries)) = schema.part(upgrade).named(&schema.db, "shuffle") else {
        return Vec::new();
    };
    let entries = entries.iter().filter_map(|(sort, names)| match names {
        Value::Text(names) => Some((objects_in(sort).next()?, &**names)),
        _ => None,
    });
    entries.flat_map(|(sort, names)| names.split(',').map(move |it| (sort, it.trim()))).collect()
}

/// The member of `sort` that can be shuffled under that name.
pub(crate) fn member(schema: &Schema, sort: ObjectId, name: &str) -> Option<MemberId> {
    schema.part(sort).member(&schema.db, name).filter(|_| is_field(name))
}

/// One upgrade's shuffle in one match.
pub(crate) struct Shuffle<'a> {
    pub(crate) schema: &'a Schema,
    pub(crate) upgrade: ObjectId,
    pub(crate) line: Span,
    pub(crate) seed: u64,
}

impl Shuffle<'_> {
    /// Each of `trees` comes with the entity or tech that it is a form of, the plainest form first.
    ///
    /// The things stand in a ring, in the order of their names' hashes, and each takes from the next.
    /// So one that a reload adds changes the deal for one other.
    pub(crate) fn deal(&self, trees: &mut [(ObjectId, Tree)]) {
        let db = &self.schema.db;
        let place = |thing| {
            let names = [self.upgrade, thing].map(|it| db.full_name(it)).join(" ");
            (xxh3_64_with_seed(names.as_bytes(), self.seed), thing)
        };
        for (sort, name) in named(self.schema, self.upgrade) {
            let Some(member) = member(self.schema, sort, name) else { continue };
            let fits = |part: &Part| db.descends(part.object, sort);
            let held = trees.iter().filter_map(|(thing, tree)| {
                let mut parts = std::iter::once(&tree.own).chain(&tree.parts);
                Some((place(*thing), parts.rfind(|it| fits(it))?.get(member)?.clone()))
            });
            let mut ring: Vec<_> = held.collect();
            ring.sort_by_key(|(place, _)| *place);
            ring.dedup_by_key(|(place, _)| *place);
            let givers = ring.iter().cycle().skip(1).map(|(_, value)| value);
            let dealt: FxHashMap<_, _> = ring.iter().map(|((_, it), _)| *it).zip(givers).collect();
            for (thing, tree) in &mut *trees {
                let Some(&value) = dealt.get(thing) else { continue };
                let parts = std::iter::once(&mut tree.own).chain(&mut tree.parts);
                for part in parts.filter(|it| fits(it)).map(Arc::make_mut) {
                    part.set(member, value.clone());
                    part.changes.push(Change { member, line: self.line, by: self.upgrade });
                }
            }
        }
    }
}

//! What errors may be hiding, so that no lint reports the absence of it.

use bartizan_nyan::{Database, Diagnostic, ObjectId, Severity};
use rustc_hash::FxHashSet;

use super::Context;
use crate::schema::Schema;

/// The errors that cost no more than the objects that they leave damaged.
const CONTAINED: &[&str] = &[
    "ambiguous-member",
    "bad-number",
    "bad-operator",
    "duplicate-member",
    "not-a-dict",
    "outside-pack",
    "type-mismatch",
    "unknown-member",
    "unknown-object",
];

pub(super) struct Doubt {
    everything: bool,
    /// The ancestors of whatever is damaged.
    families: FxHashSet<ObjectId>,
}

impl Doubt {
    pub(super) fn new<'a>(
        cx: &Context<'_>,
        mut diagnostics: impl Iterator<Item = &'a Diagnostic>,
    ) -> Self {
        let unbounded = diagnostics
            .any(|error| error.severity == Severity::Error && !CONTAINED.contains(&error.code));
        let everything = unbounded || cx.prospects.cut_short;
        let mut doubt = Self { everything, families: FxHashSet::default() };
        cx.objects().filter(|&it| cx.db.is_damaged(it)).for_each(|it| doubt.add(cx.db, it));
        doubt
    }

    /// Notes that something is missing from `object`.
    pub(super) fn add(&mut self, db: &Database, object: ObjectId) {
        for affected in std::iter::successors(Some(object), |&patch| db.target(patch)) {
            self.everything |= db.has_lost_ancestry(affected);
            self.families.extend(db.order(affected));
        }
    }

    /// Whether an heir of one of these API objects may be other than it seems.
    pub(super) fn covers(&self, schema: &Schema, apis: &[&str]) -> bool {
        let mut apis = apis.iter().filter_map(|name| schema.api(name));
        apis.any(|api| self.everything || self.families.contains(&api))
    }
}

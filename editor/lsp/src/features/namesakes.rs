//! The parts that stand in for one another because they have the same name.

use std::collections::BTreeSet;

use bartizan_nyan::{ObjectId, Value};

use crate::snapshot::Snapshot;

/// Each set of objects, called one of `names`, that one thing can come to have. Of those in a set
/// that share a name, one replaces the others.
pub(super) fn rivals(snapshot: &Snapshot, names: [&str; 2]) -> BTreeSet<BTreeSet<ObjectId>> {
    let (db, objects) = (snapshot.db(), &snapshot.objects);
    let is_named = |object: &ObjectId| names.contains(&db.name(*object));
    let nested = |holder| db.order(holder).iter().flat_map(|&from| db.nested(from)).copied();
    let values =
        |object, name| match db.member_named(object, name).and_then(|it| db.value(object, it)) {
            Ok(Value::Set(values) | Value::OrderedSet(values)) => values,
            value => Vec::from_iter(value),
        };
    let listed = |object, name| {
        values(object, name).into_iter().filter_map(|value| match value {
            Value::Object(object) => Some(object),
            _ => None,
        })
    };
    // Any entity may turn out to be among those that an upgrade gives its abilities to.
    let upgrades: Vec<_> = db.objects().filter(|&object| objects.is(object, "Upgrade")).collect();
    let added = |holder| nested(holder).chain(listed(holder, "abilities")).filter(is_named);
    let granted = upgrades.iter().flat_map(|&upgrade| added(upgrade));
    let granted: Vec<_> = granted.filter(|&part| objects.is(part, "Ability")).collect();

    let mut sets = BTreeSet::new();
    for holder in db.objects() {
        let mut own: BTreeSet<_> = nested(holder).filter(is_named).collect();
        if objects.is(holder, "GameEntity") {
            own.extend(&granted);
        }
        for form in nested(holder).filter(|&form| objects.is(form, "Form")) {
            sets.insert(own.iter().copied().chain(added(form)).collect());
        }
        sets.insert(own);
    }
    // In a takeover, each form takes the values of the other entity's form of that name.
    for upgrade in upgrades.into_iter().filter(|&it| listed(it, "becomes").next().is_some()) {
        let entities = listed(upgrade, "becomes").chain(listed(upgrade, "to"));
        let forms = entities.flat_map(nested).filter(|&form| objects.is(form, "Form"));
        sets.insert(forms.filter(is_named).collect());
    }
    sets
}

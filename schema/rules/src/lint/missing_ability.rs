//! An ability that is no use without another, which is not there.

use std::collections::BTreeMap;

use bartizan_nyan::{ObjectId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Finding, Lint};
use crate::part::Part;

pub(super) const LINT: Lint = Lint::warning("missing-ability", run).searching(&[
    "Subject",
    "Upgrade",
    "Health",
    "Move",
    "Footprint",
    "Missile",
    "DropSite",
]);

/// An ability, the one that the same entity needs as well, and what for.
const NEEDS: &[(&str, &str, &str)] = &[
    ("Gather", "Move", "to reach what it gathers"),
    ("Build", "Move", "to reach what it builds"),
    ("Repair", "Move", "to reach what it mends"),
    ("Carry", "Move", "to bring anything anywhere"),
    ("Trade", "Move", "to travel between its posts"),
    ("Regenerate", "Health", "to have hit points to regain"),
    ("Constructable", "Footprint", "to take up the ground it is built on"),
];

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    // What each entity has in any form, or can be given.
    let mut abilities: BTreeMap<ObjectId, FxHashMap<ObjectId, &Part>> = BTreeMap::new();
    for (_, origin, tree) in cx.prospects.kinds() {
        let held = abilities.entry(origin.entity).or_default();
        held.extend(tree.parts.iter().map(|part| (part.object, &**part)));
    }
    for (&entity, held) in &abilities {
        let having = |ability| held.values().filter(move |it| cx.schema.is(it.object, ability));
        for (ability, needed, purpose) in NEEDS {
            if having(ability).any(|it| !works_from_afar(cx, it)) && having(needed).count() == 0 {
                let name = cx.name(entity);
                let message = format!("`{name}` has `{ability}`, and needs `{needed}` {purpose}");
                findings.push(cx.at(entity, message));
            }
        }
    }

    let flies = |entity| {
        abilities
            .get(&entity)
            .is_some_and(|held| held.keys().any(|&it| cx.schema.is(it, "Missile")))
    };
    for weapon in cx.prospects.parts(cx.schema, "Attack") {
        for member in ["missile", "extra_missile"] {
            let Some(shot) = weapon.objects(cx.db, member).find(|&it| !flies(it)) else {
                continue;
            };
            let message = format!("`{}` is shot, and needs `Missile` to fly", cx.name(shot));
            findings.push(Finding::new(cx.line(weapon, member), message));
        }
    }

    let sites = cx.prospects.parts(cx.schema, "DropSite");
    let mut settled: FxHashSet<_> =
        sites.iter().flat_map(|it| it.objects(cx.db, "accepts")).collect();
    for skill in cx.prospects.parts(cx.schema, "Gather") {
        for resource in skill.objects(cx.db, "resource").filter(|&it| settled.insert(it)) {
            let message =
                format!("`{}` is gathered, but no `DropSite` accepts it", cx.name(resource));
            findings.push(Finding::new(cx.line(skill, "resource"), message));
        }
    }
}

fn works_from_afar(cx: &Context<'_>, part: &Part) -> bool {
    part.named(cx.db, "range").and_then(Value::as_f64).is_some_and(|range| range > 0.0)
}

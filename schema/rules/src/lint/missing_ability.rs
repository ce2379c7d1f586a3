//! An ability that is no use without another, which is not there.

use bartizan_nyan::{ObjectId, Value};
use rustc_hash::FxHashSet;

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
    for (ability, needed, purpose) in NEEDS {
        let (able, mut reported) = (having(cx, needed), FxHashSet::default());
        for (_, origin, tree) in cx.prospects.kinds().filter(|it| !able.contains(&it.1.entity)) {
            let mut parts = tree.parts.iter().filter(|part| !works_from_afar(cx, part));
            if parts.any(|it| cx.schema.is(it.object, ability)) && reported.insert(origin.entity) {
                let name = cx.name(origin.entity);
                let message = format!("`{name}` has `{ability}`, and needs `{needed}` {purpose}");
                findings.push(cx.at(origin.entity, message));
            }
        }
    }

    let flying = having(cx, "Missile");
    for weapon in cx.prospects.parts(cx.schema, "Attack") {
        for member in ["missile", "extra_missile"] {
            let Some(shot) = weapon.objects(cx.db, member).find(|it| !flying.contains(it)) else {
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

/// The entities that have `ability` in some form, or can be given it.
fn having(cx: &Context<'_>, ability: &str) -> FxHashSet<ObjectId> {
    let has = |part: &Part| cx.schema.is(part.object, ability);
    let able = cx.prospects.kinds().filter(|(.., tree)| tree.parts.iter().any(|part| has(part)));
    able.map(|(_, origin, _)| origin.entity).collect()
}

fn works_from_afar(cx: &Context<'_>, part: &Part) -> bool {
    part.named(cx.db, "range").and_then(Value::as_f64).is_some_and(|range| range > 0.0)
}

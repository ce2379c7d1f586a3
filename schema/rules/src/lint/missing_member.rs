//! An object in use lacks a value that has no default. If allowed, the object is left out.

use std::collections::BTreeSet;

use bartizan_nyan::ObjectId;

use super::{Context, Finding, Lint};
use crate::part::Part;

pub(super) const LINT: Lint = Lint::error("missing-member", run);

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    // An entity's abilities are judged in each form, since a form may supply what they lack.
    let mut reported = BTreeSet::new();
    for (_, origin, tree) in cx.prospects.kinds() {
        for part in tree.parts.iter().filter(|part| part.missing().next().is_some()) {
            let inherited = cx.db.container(part.object).is_some_and(|holder| {
                holder != origin.entity && cx.db.descends(origin.entity, holder)
            });
            let culprit = if inherited { origin.entity } else { part.object };
            if reported.insert((culprit, part.object)) {
                findings.extend(report(cx, part, culprit));
            }
        }
    }
    // Anything else that lacks a value is a base, and a base with no heir is a mistake.
    for object in cx.objects().filter(|&object| !cx.has_heirs(object)) {
        let in_base = cx.db.container(object).is_some_and(|holder| cx.has_heirs(holder));
        if cx.db.target(object).is_none()
            && !cx.schema.is(object, "Ability")
            && !in_base
            && cx.db.is_abstract(object)
        {
            findings.extend(report(cx, cx.schema.part(object), object));
        }
    }
}

fn report(cx: &Context<'_>, part: &Part, culprit: ObjectId) -> Option<Finding> {
    if cx.db.is_damaged(part.object) {
        return None;
    }
    // An ability works without the members that a pack declares for itself. Nothing else does.
    let missing: Vec<_> = match cx.schema.is(part.object, "Ability") {
        true => part.missing().filter(|&m| cx.db.value_lines(part.object, m).is_empty()).collect(),
        false => cx.db.unset(part.object).collect(),
    };
    let first = cx.db.member(*missing.first()?);
    let names: Vec<_> =
        missing.iter().map(|&member| format!("`{}`", cx.db.member(member).name)).collect();
    let (name, names) = (cx.name(part.object), names.join(" or "));
    Some(if culprit == part.object {
        cx.at(culprit, format!("`{name}` has no value for {names}"))
            .help(format!("add a line `{} = ...`, of type {}", first.name, first.ty))
    } else {
        let short = cx.db.name(part.object);
        cx.at(
            culprit,
            format!("`{}` inherits `{name}`, which has no value for {names}", cx.name(culprit)),
        )
        .help(format!("nest `{short}({name}):` in it, with a line `{} = ...`", first.name))
    })
}

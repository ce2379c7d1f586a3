//! An object in use lacks a value that has no default. If allowed, the object is left out.

use std::collections::BTreeSet;

use bartizan_nyan::{ObjectId, Severity};

use super::{Context, Finding, Lint};
use crate::part::Part;
use crate::schema::in_api;

pub(super) const LINT: Lint =
    Lint { code: "missing-member", severity: Severity::Error, whole: false, run };

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    // An entity's abilities are judged in each form, since a form may supply what they lack.
    let mut reported = BTreeSet::new();
    for (_, origin, tree) in cx.kinds() {
        for part in tree.parts.iter().filter(|part| part.missing().next().is_some()) {
            let inherited = cx.db.container(part.object).is_some_and(|holder| {
                holder != origin.entity && cx.schema.is(holder, "GameEntity")
            });
            let culprit = if inherited { origin.entity } else { part.object };
            if reported.insert((culprit, part.object)) {
                findings.extend(report(cx, part, culprit));
            }
        }
    }
    // Anything else that lacks a value is a base, and a base with no heir is a mistake.
    let parents: BTreeSet<ObjectId> =
        cx.db.objects().flat_map(|o| cx.db.parents(o)).copied().collect();
    for object in cx.objects().filter(|object| !parents.contains(object)) {
        let in_base = cx.db.container(object).is_some_and(|holder| parents.contains(&holder));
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
    let involved = cx.db.order(part.object).iter().chain(cx.db.order(culprit));
    if involved.map(|&object| cx.db.span(object).source()).any(|source| cx.broken.contains(&source))
    {
        return None;
    }
    let mut missing: Vec<_> =
        part.missing().filter(|&m| cx.db.value_lines(part.object, m).is_empty()).collect();
    // A member that a pack declares for itself keeps an entity from being one just the same.
    if cx.schema.is(part.object, "GameEntity") {
        let own = cx.db.order(part.object).iter().filter(|&&from| !in_api(cx.db.span(from)));
        let declared = own.flat_map(|&from| cx.db.declared(from));
        missing
            .extend(declared.filter(|&member| cx.db.value_lines(part.object, member).is_empty()));
    }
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

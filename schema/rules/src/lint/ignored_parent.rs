//! An ability has a second parent that means nothing to one of its sort.

use super::{Context, Finding, Lint};
use crate::schema::in_api;

pub(super) const LINT: Lint = Lint::warning("ignored-parent", run);

/// Each second parent, with the abilities that heed it.
const HEEDED: [(&str, &str); 4] = [
    (
        "DiplomaticAbility",
        "Attack Build Carry Cast Constructable Container Convert Convertible DropSite Gather \
         Harvestable Heal Health Herdable Reaction Repair Resistance Trade Treasury Tribute",
    ),
    ("SoundAbility", SHOWN),
    ("CommonAnimationOverride", SHOWN),
    ("CarryAnimationOverride", "Carry Container Gather Item Trade"),
];
const SHOWN: &str =
    "Attack Build Carry Cast Container Convert Decay Gather Heal Idle Move Repair Trade Transform";

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    let is_plain = |it: &_| in_api(cx.db.span(*it)) && !is_base(cx.db.name(*it));
    for (parent, heeders) in HEEDED {
        let is_heeded = |it| heeders.split_whitespace().any(|name| cx.schema.is(it, name));
        for ability in cx.schema.family(parent).filter(|&it| !is_heeded(it)) {
            // One that is of no sort yet is a base for others.
            let mut sorts = cx.db.order(ability).iter().copied().filter(is_plain);
            let Some(sort) = sorts.find(|&it| cx.schema.is(it, "Ability")) else {
                continue;
            };
            let message = format!("`{parent}` does nothing for a `{}`", cx.db.name(sort));
            let heeders = Vec::from_iter(heeders.split_whitespace()).join(", ");
            findings.push(cx.at(ability, message).help(format!("it is heeded by: {heeders}")));
        }
    }
}

/// Whether one of the API's abilities is only a base or a second parent for others.
pub(super) fn is_base(name: &str) -> bool {
    name.ends_with("Ability") || name.ends_with("Override")
}

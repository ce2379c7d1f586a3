//! An entity that can never appear in a match.

use super::reach::{self, Fact};
use super::{Context, Finding, Lint};

pub(super) const LINT: Lint = Lint::warning("uncreatable", run).searching(reach::SEARCHES);

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    let reach = cx.reach();
    for (_, row) in cx.rules.roster().kinds.iter().filter(|(_, row)| row.kind.is_entity()) {
        let Some((origin, tree)) = &row.source else { continue };
        let entity = origin.entity;
        // One with heirs may be there only for them.
        let is_base = cx.has_heirs(entity) && row.kind.creation.is_none();
        if reach.holds(Fact::Had(entity)) || is_base || row.kind.placeable {
            continue;
        }
        if reach.is_possible(Fact::Unlocked(entity)) {
            let terms = tree.parts.iter().rfind(|part| cx.schema.is(part.object, "Creatable"));
            let maker = if row.kind.constructable().is_some() { "Build" } else { "Create" };
            let parts = (&*tree.own, &**terms.unwrap_or(&tree.own));
            findings.extend(reach.fault(cx, parts, "can never be created", maker));
        } else if cx.rules.maps.first().is_some() {
            let message = format!("nothing creates `{}`, and no map has it", cx.name(entity));
            let help = "nest a `Creatable` or a `Constructable` in it, or add it to a map";
            findings.push(cx.at(entity, message).help(help));
        }
    }
}

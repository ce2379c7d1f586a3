//! A tech that no player can ever have.

use bartizan_nyan::Value;

use super::{Context, Finding, Lint, reach};

pub(super) const LINT: Lint = Lint::warning("unreachable-tech", run).searching(reach::SEARCHES);

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    for (_, row) in cx.rules.roster().techs.iter() {
        let own = &*row.tree.own;
        // One with heirs and no place to be researched is there only for them.
        if !(cx.has_heirs(own.object) && row.tech.at.is_empty()) {
            findings.extend(cx.reach().fault(cx, (own, own), "can never be researched", "Create"));
        }
    }
    for condition in cx.schema.concrete("AtLeast").filter(|&it| !cx.has_heirs(it)) {
        let part = cx.schema.part(condition);
        let listed = part.objects(cx.db, "of").count();
        if let Some(&Value::Int(count)) = part.named(cx.db, "count")
            && count > listed as i64
        {
            let name = cx.name(condition);
            let message = format!("`{name}` can never hold: it asks for {count} of {listed}");
            findings.push(cx.at(condition, message));
        }
    }
}

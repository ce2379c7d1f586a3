//! Two objects of one sort share an alias, so that it finds neither.

use rustc_hash::FxHashMap;

use super::{Context, Finding, Lint};

pub(super) const LINT: Lint = Lint::warning("ambiguous-alias", run);

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    let mut owners = FxHashMap::default();
    for object in cx.db.objects() {
        for alias in cx.schema.aliases(object) {
            // A form is looked up among the entities.
            let is_form = cx.schema.is(object, "Form");
            let sort = if is_form { cx.schema.api("GameEntity") } else { cx.family(object) };
            let first = *owners.entry((sort, alias)).or_insert(object);
            if first != object {
                let message = format!("`{alias}` is already an alias of `{}`", cx.name(first));
                let finding = Finding::new(cx.line(cx.schema.part(object), "aliases"), message);
                findings.push(finding.note(cx.db.span(first), "the other"));
            }
        }
    }
}

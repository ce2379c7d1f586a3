//! An upgrade gives a new ability, and does arithmetic in it as if it were a patch.

use bartizan_nyan::{Key, Line, Operator, Value};

use super::{Context, Finding, Lint};
use crate::schema::in_api;

pub(super) const LINT: Lint = Lint::warning("meant-patch", run);

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    let is_arithmetic = |line: &Line| {
        let is_number = matches!(line.operand, Value::Int(_) | Value::Float(_));
        line.operator != Operator::Assign && (is_number || line.key != Key::Whole)
    };
    for upgrade in cx.schema.family("Upgrade") {
        for &ability in cx.db.nested(upgrade).iter().filter(|&&it| cx.db.target(it).is_none()) {
            // An heir of a pack's own ability has figures that are worth adding to.
            let &[parent] = cx.db.parents(ability) else { continue };
            if in_api(cx.db.span(parent))
                && cx.schema.is(parent, "Ability")
                && cx.db.lines(ability).iter().any(is_arithmetic)
            {
                let (name, sort) = (cx.db.name(ability), cx.db.name(parent));
                let message = format!("`{name}` gives a new `{sort}`, and changes none");
                let help = format!("for a patch, write `{name}<{sort}>():`");
                findings.push(cx.at(ability, message).help(help));
            }
        }
    }
}

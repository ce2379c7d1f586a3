//! A number lies outside its member's range, or beyond what the simulation can hold.
//! If allowed, the nearest number in range is used.

use bartizan_nyan::{Line, ObjectId, Operator, ReadError, Value};

use super::{Context, Finding, Lint};
use crate::bounds::LARGEST;

pub(super) const LINT: Lint = Lint::error("out-of-range", run);

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    // The API's own lines count too, since a pack may have patched them.
    for object in cx.db.objects() {
        findings.extend(cx.db.lines(object).iter().filter_map(|line| judge(cx, object, line)));
    }
}

fn judge(cx: &Context<'_>, object: ObjectId, line: &Line) -> Option<Finding> {
    let bounds = cx.schema.bounds(line.member)?;
    let name = &cx.db.member(line.member).name;
    let span = *line.patched_by.last().unwrap_or(&line.span);
    let last = || cx.db.lines(object).iter().rfind(|other| other.member == line.member);
    let is_zero = matches!(line.operand, Value::Int(0) | Value::Float(0.0));
    let is_host_applied = cx.db.target(object).is_some() && cx.db.container(object).is_some();
    if is_host_applied && is_zero && line.operator == Operator::Divide {
        return Some(Finding::new(span, format!("`{name}` cannot be divided by zero")));
    }
    let value = match cx.db.target(object) {
        // Arithmetic on an interface's placeholders says nothing about the real game.
        _ if cx.rules.interface().is_some() => {
            let is_as_written = line.operator == Operator::Assign && line.patched_by.is_empty();
            is_as_written.then(|| line.operand.clone())?
        }
        // A top-level patch shows in its target. What any other makes of a value depends on
        // what came before it, and is held to the range when it acts.
        Some(_) if cx.db.container(object).is_none() || line.operator != Operator::Assign => {
            return None;
        }
        Some(_) => line.operand.clone(),
        None if !line.assigns() && cx.db.is_damaged(object) => return None,
        None if last()?.span != line.span => return None,
        None => match cx.db.value(object, line.member) {
            Ok(value) => value,
            Err(ReadError::Arithmetic { cause, span, .. }) => {
                return Some(Finding::new(span, format!("`{name}` cannot be computed: {cause}")));
            }
            // The language has reported that there is nothing to compute from.
            Err(_) => return None,
        },
    };
    let number = bounds.breach(&value)?;
    // An entry that an ancestor got wrong has been reported there.
    let inherited =
        cx.db.parents(object).iter().filter_map(|&parent| cx.db.value(parent, line.member).ok());
    if line.operator != Operator::Assign
        && inherited.into_iter().any(|value| bounds.breach(&value).is_some())
    {
        return None;
    }
    let message = if bounds.contains(number) {
        format!("`{name}` comes to {number}, and the simulation's numbers end at {LARGEST}")
    } else {
        format!("`{name}` comes to {number}, outside its range of {bounds}")
    };
    Some(Finding::new(span, message))
}

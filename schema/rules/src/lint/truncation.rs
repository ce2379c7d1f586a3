//! A top-level patch leaves a fraction in a whole-number member, which the language cuts off.

use bartizan_nyan::{Database, Key, Line, ObjectId, Operator, Value};

use super::{Context, Finding, Lint};
use crate::card::tidy;

pub(super) const LINT: Lint = Lint::warning("truncation", run);

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    // An interface's numbers are placeholders.
    if cx.rules.interface().is_none() {
        findings.extend(cx.foreseen.iter().cloned());
    }
}

/// What `patch` is about to cut. This must be asked before it is applied.
pub(crate) fn foresee(db: &Database, patch: ObjectId) -> Vec<Finding> {
    let Some(target) = db.target(patch) else { return Vec::new() };
    db.patch_lines(patch).into_iter().filter_map(|line| cut(db, target, line)).collect()
}

fn cut(db: &Database, target: ObjectId, line: &Line) -> Option<Finding> {
    let value = db.value(target, line.member).ok()?;
    // A patch works on the operand of the target's own line, if it has one.
    let mut own = db.lines(target).iter().filter(|_| line.overrides == 0);
    let own = own.find(|own| own.member == line.member && own.key == Key::Whole);
    let before = match (own, &value) {
        (Some(own), Value::Int(_)) if !own.assigns() => &own.operand,
        _ => &value,
    };
    let (before, cut, exact) = touched(line, before).into_iter().find_map(|before| {
        // 50 * 1.1 passes 55 by a hair, which is no loss; 100 * 1.15 falls short of 115, which is.
        let exact = exact(line, before).filter(|exact| exact.is_finite())?;
        (exact.trunc() != tidy(exact)).then_some((before, exact.trunc(), tidy(exact)))
    })?;
    let name = &db.member(line.member).name;
    let message =
        format!("`{name}` is a whole number, so this turns {before} into {cut}, not {exact}");
    let help = "write the whole number that you mean, or use a `StartingUpgrade`, which rounds \
                to nearest";
    Some(Finding::new(line.span, message).help(help))
}

/// The whole numbers in `value` that `line` works on.
fn touched(line: &Line, value: &Value) -> Vec<i64> {
    let entries: Vec<&Value> = match (&line.key, value) {
        (Key::Whole, value) => vec![value],
        (Key::Every, Value::Dict(pairs)) => pairs.iter().map(|(_, value)| value).collect(),
        (Key::One(key), Value::Dict(pairs)) => {
            pairs.iter().filter(|(k, _)| k == key).map(|(_, v)| v).collect()
        }
        _ => Vec::new(),
    };
    let whole = entries.into_iter().filter_map(|entry| match entry {
        Value::Int(number) => Some(*number),
        _ => None,
    });
    whole.collect()
}

fn exact(line: &Line, before: i64) -> Option<f64> {
    let operand = match line.operand {
        Value::Int(number) => number as f64,
        Value::Float(number) => number,
        _ => return None,
    };
    let before = before as f64;
    Some(match line.operator {
        Operator::Assign => operand,
        Operator::Add => before + operand,
        Operator::Subtract => before - operand,
        Operator::Multiply => before * operand,
        Operator::Divide => before / operand,
        _ => return None,
    })
}

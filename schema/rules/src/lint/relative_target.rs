//! A patch's `=` meets a line such as `+= 10`, and changes only the 10.

use bartizan_nyan::{Key, Operator};

use super::{Context, Finding, Lint};
use crate::load::top_level_patches;

pub(super) const LINT: Lint = Lint::warning("relative-target", run);

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    let written = &cx.rules.loaded.written;
    for patch in top_level_patches(cx.db) {
        // In a patch of a patch, changing the operand is the whole point.
        let Some(target) = cx.db.target(patch).filter(|&it| cx.db.target(it).is_none()) else {
            continue;
        };
        for line in written.lines(patch).iter().filter(|it| it.assigns() && it.overrides == 0) {
            let met = cx.db.lines(target).iter().find(|met| {
                met.key == Key::Whole
                    && met.operator != Operator::Assign
                    && met.patched_by.contains(&line.span)
            });
            let Some(met) = met else { continue };
            let (member, operator) = (&cx.db.member(line.member).name, met.operator);
            let message = format!("this does not set `{member}`: it stays a `{operator}` line");
            let finding = Finding::new(line.span, message).note(met.span, "the line it changes");
            findings.push(finding.help("write `@=` to replace the whole line"));
        }
    }
}

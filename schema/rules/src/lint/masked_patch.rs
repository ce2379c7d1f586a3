//! A top-level patch changes a value that every heir in use sets for itself, or fails to
//! take away what its target nests.

use bartizan_nyan::{Line, MemberId, ObjectId, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::values_put;
use super::{Context, Finding, Lint};
use crate::load::top_level_patches;
use crate::part::objects_in;
use crate::schema::in_api;

pub(super) const LINT: Lint = Lint::warning("masked-patch", run).searching(&["Subject", "Upgrade"]);

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    let held = cx.prospects.versions.iter().flat_map(|version| version.parts());
    let held: FxHashSet<_> = held.map(|part| part.object).collect();
    let mut masks = FxHashMap::default();
    for patch in top_level_patches(cx.db) {
        let Some(target) = cx.db.target(patch).filter(|&it| cx.db.target(it).is_none()) else {
            continue;
        };
        for line in cx.db.lines(patch) {
            findings.extend(spared(cx, target, line));
            let known = masks.entry((target, line.member));
            let Some(mask) = *known.or_insert_with(|| mask(cx, &held, target, line.member)) else {
                continue;
            };
            let (member, target) = (&cx.db.member(line.member).name, cx.name(target));
            let message = format!("this changes nothing: every `{target}` sets its own `{member}`");
            let finding = Finding::new(line.span, message).note(mask, "as this one does");
            findings.push(finding.help("a `StartingUpgrade` acts on the heirs' own values"));
        }
    }
}

/// One of the lines that hide `target`'s value, if it is hidden from everything in use.
fn mask(
    cx: &Context<'_>,
    held: &FxHashSet<ObjectId>,
    target: ObjectId,
    member: MemberId,
) -> Option<Span> {
    let is_used = |object| match cx.schema.is(object, "Ability") {
        true => held.contains(&object),
        false => !cx.db.is_abstract(object) && !in_api(cx.db.span(object)),
    };
    let (mut pending, mut seen, mut mask) = (vec![target], FxHashSet::default(), None);
    while let Some(object) = pending.pop() {
        if is_used(object) || !cx.mentions(object).is_empty() && !cx.has_heirs(object) {
            let lines = cx.db.value_lines(object, member);
            if lines.iter().any(|&(holder, _)| holder == target) {
                return None;
            }
            mask = mask.or(lines.first().map(|(_, line)| line.span));
        }
        pending.extend(cx.heirs(object).iter().filter(|&&heir| seen.insert(heir)));
    }
    mask
}

/// An ability of `target`'s own that survives a `without` line aimed at its sort.
fn spared(cx: &Context<'_>, target: ObjectId, line: &Line) -> Option<Finding> {
    if &*cx.db.member(line.member).name != "without" || !cx.schema.is(target, "GameEntity") {
        return None;
    }
    let unwanted: Vec<_> = values_put(line).flat_map(objects_in).collect();
    let kept = cx.schema.held(target).into_iter().find(|&it| cx.schema.among(it, &unwanted))?;
    let message = format!("this leaves `{}`, since the entity nests that itself", cx.name(kept));
    Some(Finding::new(line.span, message).help(format!("name it: `{}`", cx.db.full_name(kept))))
}

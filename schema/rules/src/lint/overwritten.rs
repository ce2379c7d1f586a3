//! One mod's `=` wipes out what another did to the same value.

use bartizan_nyan::{Key, Line, MemberId, ObjectId, Operator};
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::entries;
use super::{Context, Finding, Lint};
use crate::load::top_level_patches;

pub(super) const LINT: Lint = Lint::warning("overwritten", run);

/// The lines that still count in one value, each with the name of its pack.
type Edits<'a> = Vec<(&'a str, &'a Line)>;

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    let loaded = &cx.rules.loaded;
    let pack_of = |object| loaded.pack_of(cx.db.span(object)).map_or("", |pack| pack.name());
    let mut source: FxHashMap<(ObjectId, MemberId), Edits<'_>> = FxHashMap::default();
    for patch in top_level_patches(cx.db) {
        let Some(target) = cx.db.target(patch) else { continue };
        for line in loaded.written.patch_lines(patch) {
            let edits = source.entry((target, line.member)).or_default();
            edit(cx, edits, (pack_of(patch), line), findings);
        }
    }
    // Starting upgrades then act on each entity's own copy of a value. Only the members that one
    // of them sets outright are worth following.
    let starting = cx.rules.starting.iter();
    let starting = starting.filter_map(|&id| cx.rules.upgrades.get(id).zip(cx.rules.object_of(id)));
    let lines = |upgrade| {
        let nested = cx.schema.nested(upgrade).into_iter();
        nested.filter(|&it| cx.db.target(it).is_some()).flat_map(|it| cx.db.patch_lines(it))
    };
    let set = starting.clone().flat_map(|(_, it)| lines(it)).filter(|line| overwrites(line));
    let set: FxHashSet<_> = set.map(|line| line.member).collect();
    let mut copies: FxHashMap<(ObjectId, ObjectId, MemberId), Edits<'_>> = FxHashMap::default();
    for (upgrade, object) in
        starting.filter(|(_, it)| lines(*it).any(|it| set.contains(&it.member)))
    {
        let defined = cx.prospects.selected(upgrade).filter(|version| version.after.is_empty());
        let mut parts: Vec<_> = defined
            .flat_map(|version| version.parts().map(|part| (version.object, part.object)))
            .collect();
        parts.sort_unstable();
        parts.dedup();
        for patch in cx.schema.nested(object) {
            let Some(target) = cx.db.target(patch) else { continue };
            for &(owner, part) in parts.iter().filter(|(_, part)| cx.db.descends(*part, target)) {
                for line in cx.db.patch_lines(patch) {
                    let edits = copies.entry((owner, part, line.member)).or_insert_with(|| {
                        let mut holders = cx.db.value_lines(part, line.member);
                        holders.dedup_by_key(|(holder, _)| *holder);
                        let edits =
                            holders.iter().filter_map(|it| source.get(&(it.0, line.member)));
                        edits.flatten().copied().collect()
                    });
                    edit(cx, edits, (pack_of(object), line), findings);
                }
            }
        }
    }
}

fn edit<'a>(
    cx: &Context<'_>,
    edits: &mut Edits<'a>,
    (winner, line): (&'a str, &'a Line),
    findings: &mut Vec<Finding>,
) {
    if overwrites(line) {
        for (loser, lost) in edits.extract_if(.., |(_, earlier)| overlaps(earlier, line)) {
            let agrees = (&lost.key, lost.operator, &lost.operand)
                == (&line.key, line.operator, &line.operand);
            if loser != winner && !agrees {
                let member = &cx.db.member(line.member).name;
                let message =
                    format!("`{loser}` and `{winner}` both change `{member}`; `{winner}` wins");
                let note = format!("this line of `{loser}` is overwritten");
                let help = "mods apply in the order given, and their starting upgrades after that";
                findings.push(Finding::new(line.span, message).note(lost.span, note).help(help));
            }
        }
    }
    edits.push((winner, line));
}

fn overwrites(line: &Line) -> bool {
    line.operator == Operator::Assign || line.overrides > 0
}

/// Whether `later` sets any entry that `earlier` changed.
fn overlaps(earlier: &Line, later: &Line) -> bool {
    match (&earlier.key, &later.key) {
        (Key::One(earlier), Key::One(later)) => earlier == later,
        (Key::Whole, Key::One(key)) => entries(&earlier.operand).iter().any(|(it, _)| it == key),
        _ => true,
    }
}

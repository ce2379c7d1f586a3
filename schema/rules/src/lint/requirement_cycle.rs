//! Techs and entities that each wait for the next, so that none can be had.

use bartizan_nyan::ObjectId;
use rustc_hash::FxHashSet;

use super::reach::{self, Fact};
use super::{Context, Finding, Lint};

pub(super) const LINT: Lint = Lint::warning("requirement-cycle", run).searching(reach::SEARCHES);

/// How many members of a cycle are named.
const LISTED: usize = 12;

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    let (reach, mut seen) = (cx.reach(), FxHashSet::default());
    for start in reach.unproved() {
        let (mut path, mut next) = (Vec::new(), Some(start));
        while let Some(fact) = next.filter(|&fact| seen.insert(fact)) {
            path.push(fact);
            next = reach.awaited(fact);
        }
        let cycle = path.into_iter().skip_while(|&fact| Some(fact) != next);
        let members = cycle.filter_map(|fact| match fact {
            Fact::Had(object) => Some(object),
            _ => None,
        });
        findings.extend(report(cx, members.collect()));
    }
}

fn report(cx: &Context<'_>, mut members: Vec<ObjectId>) -> Option<Finding> {
    // The last one loaded is the likeliest to have closed the ring.
    let (last, _) = members.iter().enumerate().max_by_key(|&(_, object)| object)?;
    members.rotate_left(last);
    let mut names: Vec<_> = members.iter().take(LISTED).map(|&it| cx.name(it)).collect();
    names.extend((members.len() > LISTED).then(|| "...".to_owned()));
    let message = format!("`{0}` needs itself first: {1} -> {0}", names[0], names.join(" -> "));
    let finding = cx.at(members[0], message).help("each needs the next, so none can ever be had");
    let others = members.iter().take(LISTED).skip(1);
    Some(others.fold(finding, |finding, &it| finding.note(cx.db.span(it), "part of the cycle")))
}

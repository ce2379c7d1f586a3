//! An upgrade, or a patch or a line in one, that finds nothing to change.

use bartizan_nyan::{Key, Line, ObjectId, Operator};

use super::context::entries;
use super::prospects::Version;
use super::{Context, Finding, Lint};
use crate::part::Part;
use crate::shuffle;

pub(super) const LINT: Lint =
    Lint::warning("unmatched-upgrade", run).searching(&["Subject", "Upgrade", "Ability"]);

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    for (id, upgrade) in cx.rules.upgrades.iter() {
        // What a base lacks, its heirs may supply.
        let Some(object) = cx.rules.object_of(id).filter(|&it| !cx.has_heirs(it)) else { continue };
        let (part, selected) = (cx.schema.part(object), cx.prospects.selected(upgrade));
        let held = cx.schema.held(object);
        let is_base = |&it: &ObjectId| cx.db.is_abstract(it) && cx.schema.sort(it) != Some(it);
        let base = part.objects(cx.db, "to").find(is_base);
        let acts = held.iter().any(|&it| cx.db.target(it).is_some() || cx.schema.is(it, "Ability"))
            || !cx.schema.without(part).is_empty()
            || upgrade.becomes.is_some()
            || !upgrade.shuffle.is_empty();
        let at_to = |message| Finding::new(cx.line(part, "to"), message);
        if let Some(base) = base {
            let message = format!("`{}` is only a base, so it selects nothing", cx.name(base));
            findings.push(at_to(message).help("a name never selects its heirs; use a type"));
        } else if selected.clone().next().is_none() && acts {
            let help = match upgrade.to.is_empty() {
                true => "say what it changes: `to = {...}`",
                false => "no entity has any of these types",
            };
            findings.push(at_to(format!("`{}` selects nothing", cx.name(object))).help(help));
        } else {
            held.iter().for_each(|&patch| judge(cx, object, patch, selected.clone(), findings));
            for (sort, name) in shuffle::named(cx.schema, object) {
                let member = shuffle::member(cx.schema, sort, name);
                let mut parts = selected.clone().flat_map(|version| version.parts());
                let message = match member {
                    None => format!("`{}` has no value called `{name}`", cx.name(sort)),
                    Some(_) if parts.any(|it| cx.db.descends(it.object, sort)) => continue,
                    Some(_) => format!(
                        "nothing that `{}` selects has `{}`",
                        cx.name(object),
                        cx.name(sort)
                    ),
                };
                findings.push(Finding::new(cx.line(part, "shuffle"), message));
            }
        }
    }
}

fn judge<'a>(
    cx: &Context<'_>,
    upgrade: ObjectId,
    patch: ObjectId,
    selected: impl Iterator<Item = &'a Version> + Clone,
    findings: &mut Vec<Finding>,
) {
    // A patch that several upgrades inherit need not suit them all.
    let own = cx.db.container(patch) == Some(upgrade);
    let Some(target) = cx.db.target(patch).filter(|_| own) else { return };
    let is_inner = ["Effect", "Modifier"].iter().any(|api| cx.schema.is(target, api));
    let holders = selected.clone().filter(|_| is_inner);
    let inner: Vec<_> = holders.flat_map(|version| version.within(cx.schema, target)).collect();
    let parts = selected.flat_map(|version| version.parts()).chain(inner.iter().map(|it| &**it));
    let matched = parts.filter(|part| cx.db.descends(part.object, target));
    let (upgrade, name) = (cx.name(upgrade), cx.name(target));
    if matched.clone().next().is_none() {
        let message = format!("nothing that `{upgrade}` selects has `{name}`");
        return findings.push(cx.at(patch, message));
    }
    for line in cx.db.lines(patch) {
        if !matched.clone().any(|part| finds_entry(part, line)) {
            let member = &cx.db.member(line.member).name;
            let message = format!("nothing that `{upgrade}` selects has this key in `{member}`");
            let help = "arithmetic on a missing key does nothing; `=` adds the key";
            findings.push(Finding::new(line.span, message).help(help));
        }
    }
}

/// False only for arithmetic on a key that `part` lacks.
fn finds_entry(part: &Part, line: &Line) -> bool {
    let Key::One(key) = &line.key else { return true };
    let has_key = |table| entries(table).iter().any(|(known, _)| known == key);
    line.operator == Operator::Assign || part.get(line.member).is_none_or(has_key)
}

//! An entity has two abilities of a sort of which only one can count.

use bartizan_nyan::ObjectId;

use super::{Context, Finding, Lint};
use crate::api::SEVERAL;
use crate::schema::in_api;

pub(super) const LINT: Lint = Lint::warning("duplicate-ability", run);

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    let single: Vec<_> = cx.schema.family("Ability").filter(|&it| is_single(cx, it)).collect();
    // A form or an upgrade that adds a second one does so to override the first.
    for (_, row) in cx.rules.roster().kinds.iter().filter(|(_, row)| row.kind.is_entity()) {
        let Some((_, tree)) = row.source.as_ref().filter(|it| !cx.db.is_damaged(it.0.entity))
        else {
            continue;
        };
        for &api in &single {
            let held = tree.parts.iter().map(|part| part.object);
            let mut held = held.filter(|&object| cx.db.descends(object, api));
            let (Some(winner), Some(loser)) = (held.next_back(), held.next_back()) else {
                continue;
            };
            let sort = cx.db.name(api);
            let message = format!(
                "only one `{sort}` can count, so `{}` leaves `{}` unused",
                cx.name(winner),
                cx.name(loser)
            );
            let help = format!("to replace it, list `{}` in `without`", cx.db.full_name(loser));
            findings.push(cx.at(winner, message).note(cx.db.span(loser), "the other").help(help));
        }
    }
}

/// Whether `ability` is one of the API's that an entity has one of, and not a base for those.
fn is_single(cx: &Context<'_>, ability: ObjectId) -> bool {
    let is_base = |object| super::ignored_parent::is_base(cx.db.name(object));
    in_api(cx.db.span(ability))
        && !is_base(ability)
        && cx.db.parents(ability).iter().all(|&parent| is_base(parent))
        && !SEVERAL.contains(&cx.db.name(ability))
}

//! A state that nothing ever puts its entity in.

use std::collections::BTreeSet;

use bartizan_nyan::ObjectId;

use super::{Context, Finding, Lint};
use crate::forms::named_states;

pub(super) const LINT: Lint =
    Lint::warning("unentered-state", run).searching(&["Subject", "Upgrade", "Ability"]);

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    let state_of = |id| cx.rules.roster().kinds.get(id)?.source.as_ref()?.0.state;
    let (mut states, mut entered) = (BTreeSet::new(), BTreeSet::new());
    for (kind, origin, tree) in cx.prospects.kinds() {
        states.extend(origin.state);
        let named = named_states(cx.schema, tree).into_iter();
        let led_to = named.filter_map(|state| state_of(kind.in_state(cx.rules.id_of(state)?)?));
        entered.extend(led_to.filter(|&state| Some(state) != origin.state));
    }
    for &state in states.difference(&entered) {
        if !cx.schema.is(state, "Job") && !cx.has_heirs(state) && !is_imposed(cx, state) {
            let message = format!("nothing ever enters the state `{}`", cx.name(state));
            let help = "name it in an ability, as `Health.dead` and `Harvestable.spent` do, or \
                        make it a `Job`";
            findings.push(cx.at(state, message).help(help));
        }
    }
}

/// Whether something that is not one of the entity's abilities may put it in `state`.
fn is_imposed(cx: &Context<'_>, state: ObjectId) -> bool {
    let mut lines = cx.db.order(state).iter().flat_map(|&from| cx.mentions(from));
    lines.any(|line| {
        cx.holds(line, "State") && !cx.schema.is(cx.db.member(line.member).declarer, "Ability")
    })
}

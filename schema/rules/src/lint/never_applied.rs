//! A patch, an upgrade or an ability that is written where nothing takes it up.

use bartizan_nyan::ObjectId;

use super::{Context, Finding, Lint};
use crate::load::HOSTS;

pub(super) const LINT: Lint =
    Lint::warning("never-applied", run).searching(&["Subject", "Civilisation", "Upgrade"]);

/// A sort of object, what it must be nested in, and what to do about one that is not.
const HOMES: &[(&str, &[&str], &str)] = &[
    (
        "Upgrade",
        &["Tech", "Civilisation", "Mode"],
        "nest it in a tech or a civilisation, list it in their `upgrades`, or make it a \
         `StartingUpgrade`",
    ),
    (
        "Modifier",
        &["GameEntity", "Form", "Upgrade", "Influence", "Game"],
        "nest it in an entity, a form, an upgrade, an `Influence` or the `Game`",
    ),
    (
        "Ability",
        &["GameEntity", "Form", "Upgrade"],
        "nest it in an entity, a form or an upgrade; in a patch, list it: `abilities += o{...}`",
    ),
    ("Points", &["Score"], "nest it in a score"),
    ("Lesson", &["Guide"], "nest it in a guide, or in an heir of one"),
    ("Deed", &["Lesson"], "nest it in a lesson"),
    ("Form", &["GameEntity", "Variant"], "nest it in an entity"),
    ("Feature", &["Map"], "nest it in a map, or in an heir of one"),
];

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    for object in cx.objects().filter(|&it| !cx.has_heirs(it) && cx.mentions(it).is_empty()) {
        let container = cx.db.container(object);
        let Some((homes, help)) = homes(cx, object) else { continue };
        let at_home = match container {
            // One with heirs may be mixed into a home.
            Some(holder) => cx.has_heirs(holder) || homes.iter().any(|it| cx.schema.is(holder, it)),
            // At the top, a patch applies by itself, and the rest may be bases for mods.
            None => !cx.schema.is(object, "Upgrade"),
        };
        if !at_home {
            let message = format!("`{}` never takes effect", cx.name(object));
            findings.push(cx.at(object, message).help(help));
        }
    }
}

fn homes(cx: &Context<'_>, object: ObjectId) -> Option<(&'static [&'static str], &'static str)> {
    if cx.db.target(object).is_some() {
        return Some((&HOSTS, "nest it in an `Upgrade` or a form, or move it to the top level"));
    }
    let (_, homes, help) = HOMES.iter().find(|(api, ..)| cx.schema.is(object, api))?;
    (!cx.schema.is(object, "StartingUpgrade")).then_some((homes, help))
}

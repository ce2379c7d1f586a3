//! An effect that meets no resistance anywhere, and so never does anything.

use bartizan_nyan::Value;
use rustc_hash::FxHashSet;

use super::context::entries;
use super::{Context, Finding, Lint};
use crate::part::{Part, objects_in};
use crate::schema::in_api;

pub(super) const LINT: Lint = Lint::warning("unresisted-effect", run).searching(&[
    "Subject",
    "Upgrade",
    "Health",
    "Convertible",
    "Resistance",
]);

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    if cx.prospects.parts(cx.schema, "Convertible").is_empty() {
        findings.extend(cx.prospects.parts(cx.schema, "Convert").iter().map(|part| {
            let name = cx.name(part.object);
            cx.at(part.object, format!("nothing is `Convertible`, so `{name}` wins nothing over"))
        }));
    }
    let bodies = cx.prospects.parts(cx.schema, "Health");
    let armour = bodies.iter().flat_map(|body| table(cx, body, "armour"));
    let mut settled: FxHashSet<_> = armour.flat_map(|(key, _)| objects_in(key)).collect();
    let resistances = cx.prospects.parts(cx.schema, "Resistance");
    settled.extend(resistances.iter().flat_map(|it| it.objects(cx.db, "to")));
    for effect in
        cx.schema.concrete("Effect").filter(|&it| !in_api(cx.db.span(it)) && !cx.has_heirs(it))
    {
        let (part, name) = (cx.schema.part(effect), cx.name(effect));
        let alone = part.named(cx.db, "radius").and_then(Value::as_f64) == Some(0.0)
            && part.objects(cx.db, "on").any(|party| cx.schema.is(party, "User"));
        let needs_one =
            !alone && !["Spawn", "Grant", "Expose"].iter().any(|it| cx.schema.is(effect, it));
        let (message, help) = match part.objects(cx.db, "type").next() {
            None if needs_one => (
                format!("`{name}` has no `type`, so it acts on nothing but its user"),
                "give it a `type` that its targets have a `Resistance` to, or write `on = User`",
            ),
            Some(unmet) if !alone && !settled.contains(&unmet) => (
                format!("nothing resists `{}`, so `{name}` acts on nothing", cx.db.name(unmet)),
                "nest a `Resistance` to it in what it should act on",
            ),
            _ => continue,
        };
        findings.push(cx.at(effect, message).help(help));
    }
    if bodies.iter().any(|body| body.named(cx.db, "base_armour") != Some(&Value::None)) {
        return;
    }
    for weapon in ["Attack", "Missile"].into_iter().flat_map(|it| cx.prospects.parts(cx.schema, it))
    {
        let dealt = table(cx, weapon, "damage").iter().filter(|(_, it)| *it != Value::Int(0));
        for unmet in dealt.flat_map(|(key, _)| objects_in(key)).filter(|&it| settled.insert(it)) {
            let name = cx.db.name(unmet);
            let message = format!("nothing has `{name}` armour, so `{name}` damage hurts nothing");
            let help = format!("write `armour[{name}] = 0` in the `Health` of what it should hurt");
            findings.push(Finding::new(cx.line(weapon, "damage"), message).help(help));
        }
    }
}

fn table<'a>(cx: &Context<'_>, part: &'a Part, name: &str) -> &'a [(Value, Value)] {
    part.named(cx.db, name).map_or(&[], entries)
}

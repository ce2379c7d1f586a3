//! The figures that the selection panel gives for one entity.

use std::collections::BTreeMap;

use bartizan_rules::api::AnyAttribute;
use bartizan_rules::{DamageTypeId, Kind, Rules};
use bartizan_sim::{Entity, Fixed, View};

use crate::words::capitalised;

/// The types of damage that most units have armour against. The others are bonuses against a
/// few, which would only crowd the panel.
pub(super) fn common_damage_types(rules: &Rules) -> Vec<DamageTypeId> {
    let mut counts = BTreeMap::<DamageTypeId, usize>::new();
    let units = rules.roster().kinds().filter(|kind| kind.is_entity() && kind.movement.is_some());
    for health in units.filter_map(|kind| kind.health.as_ref()) {
        health.armour.keys().for_each(|&id| *counts.entry(id).or_default() += 1);
    }
    let most = counts.values().copied().max().unwrap_or_default();
    counts.into_iter().filter(|(_, count)| count * 4 >= most * 3).map(|(id, _)| id).collect()
}

/// A value as the rules give it, and what upgrades have added: "4+1".
fn upgraded(base: Option<f32>, now: f32) -> String {
    let round = |number: f32| (number * 100.0).round() / 100.0;
    match base.map(round) {
        Some(base) if base != round(now) => format!("{base}{:+}", round(now - base)),
        _ => round(now).to_string(),
    }
}

pub(super) struct Row {
    pub(super) caption: String,
    pub(super) value: String,
    /// The stat of a card that says where it comes from.
    pub(super) key: &'static str,
}

fn rows<'a>(rows: impl IntoIterator<Item = (&'a str, &'static str, Option<String>)>) -> Vec<Row> {
    let row = |(caption, key, value): (_, _, Option<_>)| {
        Some(Row { caption: capitalised(caption), key, value: value? })
    };
    rows.into_iter().filter_map(row).collect()
}

/// The figures that all of a kind share.
pub(super) fn of_kind(rules: &Rules, kind: &Kind, types: &[DamageTypeId]) -> Vec<Row> {
    let base = rules.roster().kind(kind.id.thawed());
    let figure =
        |read: &dyn Fn(&Kind) -> Option<f32>| Some(upgraded(base.and_then(read), read(kind)?));
    let positive = |number: Fixed| Some(number.to_num()).filter(|&number: &f32| number > 0.0);
    let armour = types
        .iter()
        .filter_map(|id| figure(&|kind| Some(*kind.health.as_ref()?.armour.get(id)? as f32)));
    let armour: Vec<_> = armour.filter(|_| kind.harvestable.is_none()).collect();
    let damage = |kind: &Kind| {
        let damage = &kind.attacks.first()?.damage;
        types
            .iter()
            .find_map(|id| damage.get(id).filter(|&&it| it > 0))
            .or(damage.values().max())
            .map(|&most| most as f32)
    };
    rows([
        ("Attack", "damage", figure(&damage)),
        ("Range", "range", figure(&|kind| positive(kind.attacks.first()?.range))),
        ("Armour", "armour", (!armour.is_empty()).then(|| armour.join(" / "))),
        ("Speed", "speed", figure(&|kind| positive(kind.movement.as_ref()?.speed))),
        ("Room for", "room", figure(&|kind| Some(kind.room.as_ref()?.places as f32))),
    ])
}

/// Those, and an entity's own. Only the owner is shown a load, or how many are inside.
pub(super) fn of<'a>(
    view: &View<'a>,
    entity: &Entity<'a>,
    types: &[DamageTypeId],
    owned: bool,
    in_sight: bool,
) -> Vec<Row> {
    let (rules, kind, yields) = (view.rules(), entity.kind, view.yields(entity));
    let resource = |id| rules.resources.get(id).map_or("", |resource| &resource.name);
    let left = view.stock(entity).map(|stock| stock.ceil().to_num()).or(yields.map(|it| it.amount));
    let left = left.map(|left: i32| if in_sight { left.to_string() } else { "?".to_owned() });
    let load = view.load(entity).filter(|load| owned && load.amount >= 1);
    let gauges = kind.gauges.iter().filter(|_| in_sight).filter_map(|gauge| {
        let (now, most) = view.level(entity, AnyAttribute::Attribute(gauge.of))?;
        Some((
            &rules.attributes.get(gauge.of)?.name[..],
            "",
            Some(format!("{} / {}", now.floor(), most.floor())),
        ))
    });
    let inside = kind
        .container
        .as_ref()
        .filter(|_| owned)
        .map(|it| format!("{} / {}", view.occupants(entity).count(), it.capacity));
    let mut all = rows(gauges.chain([
        (yields.map_or("", |yields| resource(yields.resource)), "amount", left),
        (
            load.map_or("", |load| resource(load.resource)),
            "carry",
            load.map(|it| it.amount.floor().to_string()),
        ),
    ]));
    // What is out of sight does not give away its owner's upgrades.
    let known = rules.roster().kind(kind.id.thawed()).filter(|_| !in_sight);
    all.extend(of_kind(rules, known.unwrap_or(kind), types));
    all.extend(rows([("Inside", "garrison", inside)]));
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_upgrade_shows_beside_the_base() {
        assert_eq!(upgraded(Some(4.0), 5.0), "4+1");
        assert_eq!(upgraded(Some(0.96), 0.86), "0.96-0.1");
        assert_eq!(upgraded(Some(4.0), 4.0), "4");
    }
}

//! The figures that the selection panel gives for one entity.

use std::collections::BTreeMap;

use bartizan_rules::api::AnyAttribute;
use bartizan_rules::{DamageTypeId, Kind, Rules};
use bartizan_sim::{Entity, Fixed, View};

use super::notices::capitalised;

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

/// Captions with their values. Only the owner is shown a load.
pub(super) fn of<'a>(
    view: &View<'a>,
    entity: &Entity<'a>,
    types: &[DamageTypeId],
    owned: bool,
    in_sight: bool,
) -> Vec<(String, String)> {
    let (rules, kind) = (view.rules(), entity.kind);
    let base = rules.roster().kind(kind.id);
    let figure =
        |read: &dyn Fn(&Kind) -> Option<f32>| Some(upgraded(base.and_then(read), read(kind)?));
    let positive = |number: Fixed| Some(number.to_num()).filter(|&number: &f32| number > 0.0);
    let resource = |id| rules.resources.get(id).map_or("", |resource| &resource.name);
    let armour: Vec<_> = types
        .iter()
        .filter_map(|id| figure(&|kind| Some(*kind.health.as_ref()?.armour.get(id)? as f32)))
        .collect();
    let damage = |kind: &Kind| {
        let damage = &kind.attacks.first()?.damage;
        types
            .iter()
            .filter_map(|id| damage.get(id))
            .max()
            .or(damage.values().max())
            .map(|&most| most as f32)
    };
    let yields = view.yields(entity);
    let left = view
        .stock(entity)
        .map(|stock| stock.ceil().to_num())
        .or(yields.map(|yields| yields.amount));
    let load = view.load(entity).filter(|load| owned && load.amount >= 1);

    let rows = [
        (
            yields.map_or("", |yields| resource(yields.resource)),
            left.map(|left: i32| if in_sight { left.to_string() } else { "?".to_owned() }),
        ),
        ("Attack", figure(&damage)),
        ("Range", figure(&|kind| positive(kind.attacks.first()?.range))),
        ("Armour", (!armour.is_empty() && yields.is_none()).then(|| armour.join(" / "))),
        ("Speed", figure(&|kind| positive(kind.movement.as_ref()?.speed))),
        (
            "Inside",
            kind.container
                .as_ref()
                .filter(|_| owned)
                .map(|hold| format!("{} / {}", view.occupants(entity).count(), hold.capacity)),
        ),
        ("Room for", figure(&|kind| Some(kind.room.as_ref()?.places as f32))),
        (
            "Carrying",
            load.map(|load| format!("{} {}", load.amount.to_num::<i32>(), resource(load.resource))),
        ),
    ];
    let gauges = kind.gauges.iter().filter(|_| in_sight).filter_map(|gauge| {
        let (now, most) = view.level(entity, AnyAttribute::Attribute(gauge.of))?;
        let caption = capitalised(&rules.attributes.get(gauge.of)?.name);
        Some((caption, format!("{} / {}", now.to_num::<i32>(), most.to_num::<i32>())))
    });
    let rows = rows.into_iter().filter_map(|(caption, value)| Some((caption.to_owned(), value?)));
    gauges.chain(rows).collect()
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

//! What a civilisation can have, from whom, and in which age.
//!
//! Rules do not list this, so it is found by researching everything, age by age.

use std::collections::BTreeMap;

use bartizan_rules::api::{Condition, Selector};
use bartizan_rules::{CivId, KindId, Progress, Rules, TechId};
use bartizan_sim::Product;

/// One thing on offer.
#[derive(Clone, Copy, Debug)]
pub struct Lesson {
    /// What it is.
    pub product: Product,
    /// How many ages come before the one that it is first offered in.
    pub era: usize,
    /// Whether the civilisation goes without it.
    pub withheld: bool,
    /// What it follows on from, among the same maker's.
    pub after: Option<Product>,
    slot: u32,
}

/// Each maker with what it offers. Builders come first, and then makers by their own age.
pub type Syllabus = Vec<(KindId, Vec<Lesson>)>;

/// All that `progress` can lead to, each with its maker.
fn reach(
    rules: &Rules,
    mut progress: Progress,
    civ: Option<CivId>,
) -> BTreeMap<Product, (KindId, Lesson)> {
    let (ages, mut found) = (&rules.game.ages, BTreeMap::new());
    progress.start(rules, civ);
    loop {
        let (roster, era) =
            (progress.roster(), ages.iter().filter(|&&age| progress.has(age)).count());
        let makers: Vec<_> =
            roster.kinds().filter(|it| it.create.is_some() || it.build.is_some()).collect();
        let mut offer = |product, at: &Selector, requires: &[Condition], slot| {
            // What stands on the map can always be built first.
            let met = requires.iter().all(|it| progress.weigh(it, &|_| None) != Some(false));
            let maker = makers.iter().find(|it| met && at.selects(&it.labels))?.forms.entity;
            let lesson = Lesson { product, era, withheld: false, after: None, slot };
            found.entry(product).or_insert((maker, lesson));
            Some(())
        };
        let mut next = Vec::new();
        for kind in roster.kinds().filter(|it| it.is_entity() && it.available) {
            let offered = kind
                .creatable()
                .and_then(|it| offer(Product::Kind(kind.id), &it.at, &it.requires, it.slot));
            next.extend(offered.and(kind.unlock.as_ref()).map(|unlock| unlock.tech));
        }
        for (id, tech) in
            roster.techs().filter(|(id, it)| it.available && !it.automatic && !progress.has(*id))
        {
            next.extend(offer(Product::Tech(id), &tech.at, &tech.requires, tech.slot).map(|()| id));
        }
        next.retain(|tech| !progress.has(*tech) && !ages.contains(tech));
        if next.is_empty() {
            next.extend(ages.iter().find(|&&age| !progress.has(age)));
        }
        let before = next.len();
        next.iter().for_each(|&tech| drop(progress.complete(rules, tech)));
        if next.iter().filter(|&&tech| !progress.has(tech)).count() == before {
            return found;
        }
    }
}

/// Whether a tech makes a kind take over another.
fn replaces(rules: &Rules, tech: TechId, kind: KindId) -> bool {
    let Some((tech, kind)) = rules.roster().tech(tech).zip(rules.roster().kind(kind)) else {
        return false;
    };
    let mut upgrades = tech.upgrades.iter().filter_map(|&id| rules.upgrade(id));
    upgrades.any(|upgrade| upgrade.becomes.is_some() && upgrade.to.selects(&kind.labels))
}

/// The latest of `others` that a lesson needs; for one that replaces a unit, in that unit's line.
fn forerunner(rules: &Rules, lesson: &Lesson, others: &[Lesson]) -> Option<Product> {
    let earlier = others.iter().filter(|it| it.era <= lesson.era && it.product != lesson.product);
    let (earlier, ages) = (earlier.map(|it| it.product), &rules.game.ages);
    let own = if let Product::Tech(tech) = lesson.product { Some(tech) } else { None };
    let unit = earlier.clone().find_map(|it| match it {
        Product::Kind(kind) if replaces(rules, own?, kind) => Some(kind),
        _ => None,
    });
    let needed = Condition::techs_in(lesson.product.needs(rules.roster())?.1);
    // The bands already tell which age a thing needs.
    let is_told = |tech| ages.contains(&tech) && own.is_none_or(|own| !ages.contains(&own));
    let leads = |tech| {
        needed.contains(&tech) && !is_told(tech) && unit.is_none_or(|it| replaces(rules, tech, it))
    };
    let tech = { earlier }.rfind(|it| matches!(*it, Product::Tech(tech) if leads(tech)));
    tech.or(unit.map(Product::Kind))
}

/// What `civ` can have, and what it goes without.
pub fn syllabus(rules: &Rules, civ: Option<CivId>) -> Syllabus {
    let mut found = reach(rules, Progress::new(rules), civ);
    for (product, (maker, lesson)) in reach(rules, Progress::unrestricted(rules), civ) {
        found.entry(product).or_insert((maker, Lesson { withheld: true, ..lesson }));
    }
    let mut makers = BTreeMap::<KindId, Vec<Lesson>>::new();
    found.values().for_each(|&(maker, lesson)| makers.entry(maker).or_default().push(lesson));
    let mut syllabus = Vec::from_iter(makers);
    for (_, lessons) in &mut syllabus {
        lessons.sort_by_key(|it| (it.era, matches!(it.product, Product::Tech(_)), it.slot));
        let linked =
            lessons.iter().map(|it| Lesson { after: forerunner(rules, it, lessons), ..*it });
        *lessons = linked.collect();
    }
    let stands = |maker| rules.roster().kind(maker).is_some_and(|kind| kind.footprint.is_some());
    syllabus
        .sort_by_key(|(maker, lessons)| (stands(*maker), lessons.first().map(|lesson| lesson.era)));
    syllabus
}

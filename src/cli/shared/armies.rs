//! The sides of a duel: as people write them, and as the rules suggest them.

use anyhow::{Context, Result};
use bartizan_rules::{Kind, KindId, Progress, Rules};
use bartizan_runtime::{Army, Skirmish};

/// An army of even price is worth this many of the median fighter.
const USUAL_SIZE: i64 = 10;
/// It has no more than this many, however cheap they are.
const LARGEST: i64 = 100;

/// Reads a side such as `10 Spearman, 5 Archer, Fletching`.
pub(crate) fn army(rules: &Rules, side: &str) -> Result<Army> {
    let mut army = Army::default();
    for item in side.split([',', '+']).map(str::trim).filter(|item| !item.is_empty()) {
        match item
            .split_once(char::is_whitespace)
            .filter(|(count, _)| count.bytes().all(|it| it.is_ascii_digit()))
        {
            Some((count, name)) => {
                let count = count.parse().with_context(|| format!("{count} is too many"))?;
                army.troops.push((rules.find(name.trim())?, count));
            }
            None => match (rules.find(item), rules.find(item), rules.find(item)) {
                (Ok(kind), ..) => army.troops.push((kind, 1)),
                (_, Ok(tech), _) => army.techs.push(tech),
                (.., Ok(civ)) => army.civ = Some(civ),
                (Err(error), ..) => return Err(error.into()),
            },
        }
    }
    Ok(army)
}

/// A player of no civilisation who has just started, in a match of the usual seed.
pub(crate) fn newcomer(rules: &Rules) -> Progress {
    let mut progress = Progress::new(rules).seeded(Skirmish::default().seed);
    progress.start(rules, None);
    progress
}

/// Whether it can cross the game's plain ground.
pub(crate) fn is_on_land(rules: &Rules, kind: &Kind) -> bool {
    let domain = kind.movement.as_ref().and_then(|movement| movement.domain);
    rules.ground().is_none_or(|ground| rules.allows(domain, ground))
}

/// Each entity that is paid for, moves and looks for fights, with how many of it make an army of
/// the same price as the others'.
pub(crate) fn even_armies(rules: &Rules) -> Vec<(KindId, u32)> {
    let progress = newcomer(rules);
    let entities = progress.roster().kinds().filter(|kind| kind.is_entity());
    let fighters = entities.filter(|kind| {
        kind.movement.is_some() && kind.health.is_some() && kind.attacks.iter().any(|it| it.seeks)
    });
    let priced = fighters.filter_map(|kind| {
        let made = kind.creatable().filter(|made| !made.at.is_empty())?;
        let price: i64 = made.cost.values().copied().map(i64::from).sum();
        (price > 0).then_some((kind.id, price))
    });
    let priced: Vec<_> = priced.collect();
    let mut prices: Vec<_> = priced.iter().map(|(_, price)| *price).collect();
    prices.sort_unstable();
    let budget = prices.get(prices.len() / 2).map_or(0, |median| USUAL_SIZE * median);
    let count = |price: i64| ((budget + price / 2) / price).clamp(1, LARGEST) as u32;
    priced.into_iter().map(|(kind, price)| (kind, count(price))).collect()
}

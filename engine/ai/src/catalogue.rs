//! What each kind is for, and what leads to what, as read from one player's rules.

use std::collections::BTreeMap;

use bartizan_rules::api::{Amounts, Selector};
use bartizan_rules::{Id, Kind, KindId, Progress, Roster, Rules, TechId};
use bartizan_sim::Product;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It gathers or builds on land.
    Worker,
    /// It gathers elsewhere.
    Boat,
    Soldier,
    /// It fights, but not on land.
    Warship,
    /// It heals, converts or carries items.
    Helper,
    Ferry,
    Building,
    Other,
}

impl Role {
    pub(crate) const COUNT: usize = Self::Other as usize + 1;
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Catalogue {
    /// How far the player's progress had come.
    version: usize,
    /// By kind.
    roles: Vec<Role>,
    /// The entities that can be made, now or after some tech.
    pub(crate) wares: Vec<(KindId, Role)>,
    /// The techs that are still to be researched somewhere.
    pub(crate) techs: Vec<TechId>,
    /// The techs that would make a product available.
    pub(crate) enablers: BTreeMap<Product, Vec<TechId>>,
    /// The entities that complete a tech by standing.
    pub(crate) unlockers: BTreeMap<TechId, Vec<KindId>>,
    /// The worker that does the most.
    pub(crate) worker: Option<KindId>,
}

/// All of a price's resources added up.
pub(crate) fn total(cost: &Amounts) -> i64 {
    cost.values().copied().map(i64::from).sum()
}

/// A kind as it is when finished and unemployed, and then in each of its jobs.
pub(crate) fn forms<'a>(
    roster: &'a Roster,
    kind: &'a Kind,
) -> impl Iterator<Item = &'a Kind> + Clone {
    std::iter::once(&kind.forms.plain).chain(&kind.forms.jobs).filter_map(|&id| roster.kind(id))
}

/// A kind, and what it transforms into.
pub(crate) fn postures<'a>(roster: &'a Roster, kind: &'a Kind) -> impl Iterator<Item = &'a Kind> {
    let other = kind.transform.as_ref().and_then(|it| roster.kind(kind.in_state(it.to?)?));
    std::iter::once(kind).chain(other)
}

/// Whether a kind, in any of its jobs, is one of `makers`.
pub(crate) fn is_maker(roster: &Roster, kind: &Kind, makers: &Selector, built: bool) -> bool {
    let able = |form: &Kind| if built { form.build.is_some() } else { form.create.is_some() };
    forms(roster, kind).any(|form| able(form) && makers.selects(&form.labels))
}

fn role_of(rules: &Rules, roster: &Roster, kind: &Kind) -> Role {
    let Some(legs) = kind.movement.as_ref().filter(|_| kind.footprint.is_none()) else {
        return Role::Building;
    };
    let on_land = rules.ground().is_none_or(|ground| rules.allows(legs.domain, ground));
    let works = forms(roster, kind).any(|form| !form.gathers.is_empty() || form.build.is_some());
    let fights = postures(roster, kind).any(|form| form.attacks.iter().any(|it| it.seeks));
    match on_land {
        true if works => Role::Worker,
        false if works => Role::Boat,
        true if fights => Role::Soldier,
        false if fights => Role::Warship,
        _ if kind.container.is_some() && (legs.flies || !on_land) => Role::Ferry,
        true if kind.heal.is_some() || kind.convert.is_some() || kind.carry.is_some() => {
            Role::Helper
        }
        _ => Role::Other,
    }
}

impl Catalogue {
    pub(crate) fn new(rules: &Rules, progress: &Progress) -> Self {
        let roster = progress.roster();
        let mut catalogue = Self { version: progress.steps(), ..Self::default() };
        let to_come = || roster.techs().filter(|(id, _)| !progress.is_spent(*id));
        let enabling: Vec<_> = (to_come().filter(|(_, tech)| tech.available))
            .flat_map(|(id, tech)| tech.upgrades.iter().map(move |&upgrade| (id, upgrade)))
            .filter_map(|(id, upgrade)| Some((id, &rules.upgrade(upgrade)?.enable)))
            .filter(|(_, enabled)| !enabled.is_empty())
            .collect();
        let enablers = |labels: &[_]| -> Vec<_> {
            enabling.iter().filter(|(_, it)| it.selects(labels)).map(|(id, _)| *id).collect()
        };
        let mut roles = BTreeMap::new();
        for kind in roster.kinds().filter(|kind| kind.is_entity()) {
            let role = role_of(rules, roster, kind);
            roles.insert(kind.id, role);
            if kind.creatable().is_none_or(|made| made.at.is_empty()) {
                continue;
            } else if !kind.available {
                let techs = enablers(&kind.labels);
                if techs.is_empty() {
                    continue;
                }
                catalogue.enablers.insert(Product::Kind(kind.id), techs);
            }
            catalogue.wares.push((kind.id, role));
            if let Some(unlock) = &kind.unlock {
                catalogue.unlockers.entry(unlock.tech).or_default().push(kind.id);
            }
        }
        for (id, tech) in to_come().filter(|(_, tech)| !tech.automatic && !tech.at.is_empty()) {
            catalogue.techs.push(id);
            if !tech.available {
                let labels = [&tech.types[..], &[tech.label]].concat();
                catalogue.enablers.insert(Product::Tech(id), enablers(&labels));
            }
        }
        for kind in roster.kinds() {
            catalogue.roles.resize(kind.id.index(), Role::Other);
            catalogue.roles.push(roles.get(&kind.forms.entity).copied().unwrap_or(Role::Other));
        }
        let workers = roles.iter().filter(|(_, role)| **role == Role::Worker);
        let best = workers.filter_map(|(&id, _)| roster.kind(id)).min_by_key(|kind| {
            let skills = forms(roster, kind).map(|it| it.gathers.len() + it.build.iter().len());
            let made = kind.available && kind.creatable().is_some_and(|made| !made.at.is_empty());
            std::cmp::Reverse((made, skills.sum::<usize>()))
        });
        catalogue.worker = best.map(|kind| kind.id);
        catalogue
    }

    /// Whether it is up to date.
    pub(crate) fn is_of(&self, progress: &Progress) -> bool {
        self.version == progress.steps()
    }

    pub(crate) fn role(&self, kind: &Kind) -> Role {
        self.roles.get(kind.id.thawed().index()).copied().unwrap_or(Role::Other)
    }
}

//! A dat, with what follows from reading it as a whole.

use std::collections::{BTreeMap, BTreeSet};

use bartizan_rules::api::Outline;

use super::families::{FOUNDATION, Families};
use super::genie::{action, class, code, resource};
use crate::dat::{Civ, Dat, ResourceId, Task, Tech, TechId, Unit, UnitId};

pub(super) struct Source<'a> {
    pub(super) dat: &'a Dat,
    pub(super) api: &'a Outline,
    /// Each unit's base record: the first playable civilisation's, else Gaia's, else anyone's.
    pub(super) units: BTreeMap<UnitId, &'a Unit>,
    pub(super) families: Families,
    /// The techs that name a location, or that something can complete.
    live: BTreeSet<TechId>,
    /// Those of them that can really be completed.
    pub(super) reachable: BTreeSet<TechId>,
    /// For each entity that a player can come by, the first tech that enables it or upgrades to
    /// it, if it takes one.
    made: BTreeMap<UnitId, Option<TechId>>,
    /// The resources that are kept in a stockpile.
    pub(super) stocks: BTreeSet<ResourceId>,
    /// The stock that each carried resource is credited as.
    credits: BTreeMap<ResourceId, ResourceId>,
    /// The lines of upgrades, by their first entity, that make things.
    pub(super) makers: BTreeSet<UnitId>,
    /// What each line takes in from workers.
    pub(super) accepted: BTreeMap<UnitId, BTreeSet<ResourceId>>,
}

impl<'a> Source<'a> {
    pub(super) fn new(dat: &'a Dat, api: &'a Outline) -> Self {
        let preferred = dat.civs.get(1).into_iter().chain(&dat.civs);
        let mut units = BTreeMap::new();
        for unit in preferred.flat_map(|civ| civ.units.iter().flatten()) {
            units.entry(unit.id).or_insert(unit);
        }
        let families = Families::find(dat, &units);
        let copies = || dat.civs.iter().flat_map(|civ| civ.units.iter().flatten());
        let prices = copies()
            .filter_map(|unit| Some(&unit.training.as_ref()?.cost))
            .chain(dat.techs().map(|(_, tech)| &tech.cost));
        let paid =
            prices.flatten().filter(|cost| cost.amount > 0 && cost.resource != resource::ROOM);
        let stocks: BTreeSet<_> = paid.map(|cost| cost.resource).chain(resource::STOCKS).collect();
        let credits = dat.tasks.iter().flatten().filter(|task| is_gathering(task));
        let credits = credits
            .filter_map(|task| task.carried.zip(task.credited))
            .filter(|(_, to)| stocks.contains(to));
        let locations = copies()
            .filter_map(Unit::location)
            .chain(dat.techs().filter_map(|(_, tech)| tech.bought_at()));
        let mut source = Self {
            dat,
            api,
            makers: locations.map(|location| families.root(location)).collect(),
            credits: credits.chain(stocks.iter().map(|&stock| (stock, stock))).collect(),
            units,
            families,
            stocks,
            live: BTreeSet::new(),
            reachable: BTreeSet::new(),
            made: BTreeMap::new(),
            accepted: BTreeMap::new(),
        };
        source.find_live_techs();
        source.find_made();
        for unit in copies().filter(|unit| !unit.work.drop_sites.is_empty()) {
            let resources: Vec<_> =
                source.gathering(unit.id).map(|(resource, _)| resource).collect();
            for &site in unit.work.drop_sites.iter().filter(|_| !resources.is_empty()) {
                source.accepted.entry(source.families.root(site)).or_default().extend(&resources);
            }
        }
        source
    }

    fn find_live_techs(&mut self) {
        let buildings = self.dat.civs.iter().flat_map(|civ| civ.units.iter().flatten());
        let granted: BTreeSet<TechId> =
            buildings.filter_map(|unit| unit.building.as_ref()?.tech).collect();
        loop {
            let before = self.reachable.len();
            for (id, tech) in self.dat.techs() {
                let led = tech
                    .civ
                    .is_none_or(|civ| (1..self.dat.civs.len()).contains(&usize::from(civ.0)));
                let starts = tech.is_automatic() || tech.bought_at().is_some();
                if granted.contains(&id) || led && starts && self.can_meet(tech) {
                    self.reachable.insert(id);
                }
            }
            if self.reachable.len() == before {
                break;
            }
        }
        let bought = self.dat.techs().filter(|(_, tech)| tech.location.is_some()).map(|(id, _)| id);
        self.live = bought.chain(self.reachable.iter().copied()).collect();
    }

    /// Whether enough of a tech's requirements can be completed.
    pub(super) fn can_meet(&self, tech: &Tech) -> bool {
        tech.required.iter().filter(|id| self.reachable.contains(id)).count() as i64
            >= i64::from(tech.needed)
    }

    fn find_made(&mut self) {
        let copies = self.dat.playable().flat_map(|(_, civ)| civ.units.iter().flatten());
        let enabled = copies.filter(|unit| unit.enabled && unit.location().is_some());
        self.made = enabled.map(|unit| (self.families.entity_of(unit.id), None)).collect();
        let techs = self
            .techs()
            .filter(|(id, _)| self.reachable.contains(id))
            .map(|(id, tech)| (Some(id), tech.effect));
        let civs = self
            .dat
            .playable()
            .flat_map(|(_, civ)| [(None, civ.tech_tree), (None, civ.team_bonus)]);
        for (tech, effect) in techs.chain(civs).collect::<Vec<_>>() {
            for command in self.dat.effect(effect) {
                let unit = match command.code {
                    code::ENABLE if command.b != 0 => {
                        self.unit(command.a).filter(|unit| unit.location().is_some())
                    }
                    code::UPGRADE => self.unit(command.b),
                    _ => None,
                };
                if let Some(unit) = unit {
                    self.made.entry(self.families.entity_of(unit.id)).or_insert(tech);
                }
            }
        }
    }

    /// The techs that are translated.
    pub(super) fn techs(&self) -> impl Iterator<Item = (TechId, &'a Tech)> {
        self.dat.techs().filter(|(id, _)| self.live.contains(id))
    }

    pub(super) fn is_translated(&self, id: TechId) -> bool {
        self.live.contains(&id)
    }

    /// The base record that a command's number names.
    pub(super) fn unit(&self, id: i16) -> Option<&'a Unit> {
        self.units.get(&UnitId(id.try_into().ok()?)).copied()
    }

    /// `Some` if a player can come by this entity, with the tech that it takes.
    pub(super) fn first_made(&self, entity: UnitId) -> Option<Option<TechId>> {
        self.made.get(&entity).copied()
    }

    /// The record whose button makes `unit`: its foundation, if it has one.
    pub(super) fn maker_record(&self, unit: &'a Unit) -> &'a Unit {
        let foundation = self.families.sibling(unit.id, Some(FOUNDATION));
        foundation.and_then(|id| self.units.get(&id)).copied().unwrap_or(unit)
    }

    /// The record that decides the shape of `unit`: the building itself, for its foundation or its
    /// open gate.
    pub(super) fn standing_record<'u>(&self, unit: &'u Unit) -> &'u Unit
    where
        'a: 'u,
    {
        let plain = self.families.sibling(unit.id, None).filter(|&plain| plain != unit.id);
        let plain = plain.and_then(|id| self.units.get(&id)).filter(|it| self.has_footprint(it));
        plain.copied().unwrap_or(unit)
    }

    /// A building's annexes with their offsets. A civilisation's copy has that civilisation's.
    pub(super) fn annexes(&self, unit: &Unit) -> Vec<(&'a Unit, [f32; 2])> {
        let owns = |civ: &&Civ| civ.unit(unit.id).is_some_and(|it| std::ptr::eq(it, unit));
        let civ = self.dat.civs.iter().find(owns);
        let record = |id| civ.and_then(|civ| civ.unit(id)).or(self.units.get(&id).copied());
        let annexes = unit.building.iter().flat_map(|building| &building.annexes);
        annexes.filter_map(|&(id, offset)| Some((record(id)?, offset))).collect()
    }

    /// Whether only Gaia has this record.
    pub(super) fn is_wild(&self, id: UnitId) -> bool {
        self.dat.playable().all(|(_, civ)| civ.unit(id).is_none())
    }

    /// The value that a player resource starts at for the first playable civilisation.
    pub(super) fn resource(&self, id: ResourceId) -> Option<f32> {
        self.dat.civs.get(1).or(self.dat.civs.first())?.resources.get(usize::from(id.0)).copied()
    }

    /// Trebuchets are buildings in the dat, but have round bodies.
    pub(super) fn has_footprint(&self, unit: &Unit) -> bool {
        const ROUND: u8 = 5;
        match unit.building {
            Some(_) => unit.obstruction != ROUND && unit.speed <= 0.0,
            None => {
                unit.speed <= 0.0
                    && unit.flight.is_none()
                    && ![0, ROUND].contains(&unit.obstruction)
            }
        }
    }

    pub(super) fn missiles_of(&self, unit: &Unit) -> impl Iterator<Item = UnitId> {
        let first = unit.combat.as_ref().and_then(|combat| combat.missile);
        first.into_iter().chain(unit.training.as_ref().and_then(|training| training.second_missile))
    }

    /// The player resource that says how much a farm or a fish trap holds.
    pub(super) fn farm_resource(&self, unit: &Unit) -> Option<ResourceId> {
        let building = unit.building.as_ref().filter(|_| unit.is_of(&[class::FARM]))?;
        Some(if building.foundation_terrain.is_some() {
            resource::FARM_FOOD
        } else {
            resource::FISH_TRAP_FOOD
        })
    }

    /// What can be gathered from a unit, and how much.
    pub(super) fn stock_of(&self, unit: &Unit) -> Option<(ResourceId, f32)> {
        let mut held =
            unit.storage.iter().filter(|storage| storage.mode == 0 && storage.amount > 0.0);
        let (stock, amount) =
            held.find_map(|storage| Some((*self.credits.get(&storage.resource)?, storage.amount)))?;
        Some((stock, self.farm_resource(unit).and_then(|id| self.resource(id)).unwrap_or(amount)))
    }

    /// A unit's tasks that yield a stock, with that stock.
    pub(super) fn gathering(&self, id: UnitId) -> impl Iterator<Item = (ResourceId, &'a Task)> {
        self.dat.tasks(id).iter().filter(|task| is_gathering(task)).filter_map(|task| {
            let stock =
                task.credited.or(task.carried).filter(|stock| self.stocks.contains(stock))?;
            let has_some = |target: UnitId| {
                self.units.get(&target).is_some_and(|target| self.stock_of(target).is_some())
            };
            task.unit.is_none_or(has_some).then_some((stock, task))
        })
    }
}

fn is_gathering(task: &Task) -> bool {
    [action::GATHER, action::KILL_AND_GATHER].contains(&task.action) && task.values[0] > 0.0
}

//! Who gathers what.

use std::collections::BTreeMap;

use bartizan_rules::ResourceId;
use bartizan_sim::{Action, Entity, EntityId, Fixed, PlayerId, Shape};

use super::sources::Opening;
use crate::catalogue::Role;
use crate::purchases::HORIZON;
use crate::turn::{MINUTE, SECOND, Turn, is_near, part, tiles};

/// The share of its time that a worker spends at its source, in hundredths.
const DILIGENCE: i64 = 80;

/// The sources of each resource that has been looked into, and how many work at each source.
#[derive(Default)]
struct Board<'a> {
    openings: BTreeMap<ResourceId, Vec<Opening<'a>>>,
    taken: BTreeMap<EntityId, i64>,
}

impl<'a> Turn<'_, 'a> {
    /// Sends a worker to something, and notes that, to see what comes of it.
    pub(crate) fn send(
        &mut self,
        worker: &Entity<'a>,
        action: fn(EntityId) -> Action,
        to: EntityId,
    ) -> bool {
        let sent = self.try_order(worker.id, action(to));
        if sent {
            self.memory.errands.push((worker.id, to));
        }
        sent
    }

    /// Shuns whatever a worker has been sent to and has not taken up.
    pub(super) fn review_errands(&mut self) {
        let view = self.view;
        for (worker, to) in std::mem::take(&mut self.memory.errands) {
            let is_idle = view
                .get(worker)
                .is_some_and(|it| view.is_idle(&it) && view.container(&it).is_none());
            if is_idle && view.get(to).is_some() {
                self.memory.shunned.insert(to, self.clock + MINUTE);
            }
        }
    }

    /// What one worker brings in of a resource, in thousandths each second.
    fn pace(&self, resource: ResourceId) -> i64 {
        let skills = self.worker_kind().into_iter().flat_map(|it| self.skills(it, resource));
        let rates: Vec<_> = skills.map(|skill| part(10 * DILIGENCE, skill.rate)).collect();
        rates.iter().sum::<i64>() / rates.len().max(1) as i64
    }

    /// How many workers each resource should have.
    pub(super) fn crews(&self) -> BTreeMap<ResourceId, i64> {
        let mut left = self.workforce() as i64;
        let paces = self.budget.keys().map(|&it| (it, self.pace(it))).filter(|(_, pace)| *pace > 0);
        let paces: BTreeMap<_, _> = paces.collect();
        let mut crews: BTreeMap<_, _> = paces.keys().map(|&resource| (resource, 0)).collect();
        // The first few are there to pay for more workers.
        let made = self.worker_kind().and_then(|it| it.creatable());
        let upkeep = made.filter(|_| self.workforce() < self.workers_wanted());
        let first = upkeep.into_iter().flat_map(|made| {
            made.cost.iter().filter_map(|(resource, &amount)| {
                let needed = i64::from(amount) * 1_000_000 / part(1000, made.time).max(1000);
                let stock = self.view.player(self.seat)?.stock(*resource);
                (stock < 8 * amount).then_some((*resource, needed / paces.get(resource)?))
            })
        });
        let first: BTreeMap<_, _> = first.collect();
        let labour = |resource: &ResourceId| {
            let want = self.memory.wants.get(resource).copied().unwrap_or(0);
            if self.has_source(*resource) { 1000 * want / paces[resource] } else { 0 }
        };
        let labour: BTreeMap<_, _> = paces.keys().map(|it| (*it, labour(it))).collect();
        while left > 0 && !crews.is_empty() {
            let claim = |(resource, crew): &(&ResourceId, &mut i64)| {
                (
                    first.get(resource).is_some_and(|it| **crew < *it),
                    labour[resource] / (2 * **crew + 1),
                )
            };
            crews.iter_mut().rev().max_by_key(claim).into_iter().for_each(|(_, crew)| *crew += 1);
            left -= 1;
        }
        crews
    }

    /// Lets the wants follow this turn's bills, slowly enough that workers are not sent to and fro.
    fn weigh_wants(&mut self) {
        let Some(player) = self.view.player(self.seat) else { return };
        let pace =
            if self.memory.turns == 1 { 100 } else { part(5, self.skill.thinking).clamp(1, 100) };
        let stock = |resource| player.stock(resource).to_num::<i64>();
        // Bills beyond its means would drown out what is in stock.
        let paces = self.budget.keys().map(|&it| self.pace(it)).filter(|&pace| pace > 0);
        let income = paces.min().unwrap_or(0) * self.workforce() as i64 * HORIZON / 1_000_000;
        let covered: i64 = self.bills.iter().map(|(&it, &bill)| bill.min(stock(it))).sum();
        let owed = self.bills.values().sum::<i64>().max(1);
        let share = (1000 * (income + covered) / owed).min(1000);
        for (resource, _) in self.view.rules().resources.iter() {
            let bill = self.bills.get(&resource).map_or(0, |bill| bill * share / 1000);
            let stock = stock(resource);
            // With nothing to save for, what there is least of comes first.
            let now = 100 * (bill - stock * 4 / 5).max(0)
                + 200 * bill.min(1000) / (stock / 100 + 10)
                + 2000 / (stock + 100);
            let want = self.memory.wants.entry(resource).or_default();
            *want += (now - *want) * pace / 100;
        }
    }

    pub(crate) fn put_to_work(&mut self) {
        self.weigh_wants();
        self.drive_herd();
        self.send_boats();
        let view = self.view;
        let mut lacking = self.crews();
        let mut board = Board::default();
        for worker in self.all(Role::Worker) {
            view.target(&worker)
                .into_iter()
                .for_each(|it| *board.taken.entry(it).or_default() += 1);
            let trade = view.gathering(&worker).or_else(|| self.trade_to_come(&worker));
            trade.and_then(|it| lacking.get_mut(&it)).into_iter().for_each(|it| *it -= 1);
        }
        let is_loose = |it: &Entity<'a>| !self.memory.scouts.contains_key(&it.id);
        let idle = self.free(Role::Worker).filter(|it| view.is_idle(it) && is_loose(it));
        for worker in idle.collect::<Vec<_>>() {
            let mut resources: Vec<_> =
                lacking.iter().map(|(resource, lack)| (-lack, *resource)).collect();
            resources.sort_unstable();
            let near = resources.iter().find(|(_, it)| self.employ(&worker, *it, &mut board));
            let found =
                near.or_else(|| resources.iter().find(|(_, it)| self.employ_afar(&worker, *it)));
            match found {
                Some((_, resource)) => *lacking.entry(*resource).or_default() -= 1,
                None if !is_near(worker.at, self.home, 8) && self.every(10 * SECOND) => {
                    self.order([worker.id], Action::Move(self.home));
                }
                None => {}
            }
        }
        if self.every(3 * SECOND) {
            self.rebalance(&lacking, &mut board);
        }
    }

    /// What a builder will gather once it has finished.
    fn trade_to_come(&self, worker: &Entity<'a>) -> Option<ResourceId> {
        let site = self.plain(&self.view.get(self.view.target(worker)?)?);
        let stored =
            site.drop_site.as_ref().filter(|it| it.accepts.len() == 1).map(|it| it.accepts[0]);
        site.harvestable.as_ref().map(|it| it.resource).or(stored)
    }

    /// Moves one worker from the trade with most too many to one with too few.
    fn rebalance(
        &mut self,
        lacking: &BTreeMap<ResourceId, i64>,
        board: &mut Board<'a>,
    ) -> Option<()> {
        let view = self.view;
        let (&from, &spare) = lacking.iter().min_by_key(|(_, lack)| **lack)?;
        let slack = 1 + self.workforce() as i64 / 14;
        let mut short: Vec<_> =
            lacking.iter().filter(|(_, lack)| **lack > 0 && **lack - spare > slack + 1).collect();
        short.sort_by_key(|(_, lack)| -**lack);
        let workers = self.free(Role::Worker).filter(|it| view.gathering(it) == Some(from));
        let loads = workers.map(|it| (view.load(&it).map_or(Fixed::ZERO, |load| load.amount), it));
        let (_, worker) = loads.filter(|(load, _)| *load < 3).min_by_key(|(load, _)| *load)?;
        let is_far_short = |lack: i64| lack > 2 * slack;
        let moved = short.into_iter().any(|(&to, &lack)| {
            self.employ(&worker, to, board) || is_far_short(lack) && self.employ_afar(&worker, to)
        });
        moved.then_some(())
    }

    /// Sends a worker to the best source near a drop site that has a place for it.
    fn employ(&mut self, worker: &Entity<'a>, resource: ResourceId, board: &mut Board<'a>) -> bool {
        let openings = board.openings.entry(resource).or_insert_with(|| self.openings(resource));
        let costs = openings.iter().filter_map(|&Opening { source, haul, places }| {
            let taken = board.taken.get(&source.id).copied().unwrap_or(0);
            (taken < places && self.view.site(&source).is_none()).then_some(())?;
            let bother = match source.area() {
                // One beast is eaten at a time, since the meat rots.
                None if !source.alive => -12,
                None if source.kind.movement.is_some() && source.owner != self.seat => 16 - taken,
                None => -taken.min(1) * 6,
                Some(_) => 4 * taken,
            };
            Some((3 * haul + bother + tiles(worker.at, source.at) / 2, source.id))
        });
        let Some((_, source)) = costs.min() else { return false };
        *board.taken.entry(source).or_default() += 1;
        self.send(worker, Action::Gather, source)
    }

    /// Sends a worker to the nearest deposit, however far it is from a drop site.
    fn employ_afar(&mut self, worker: &Entity<'a>, resource: ResourceId) -> bool {
        let view = self.view;
        let deposits =
            self.memory.deposits.iter().filter(|it| it.resource == resource && it.steps < 70);
        let mut sources = deposits.filter_map(|it| view.believed(self.seat, it.source));
        let source = sources.find(|it| {
            self.is_workable(worker.kind, it, resource)
                && !self.is_dangerous(it.at)
                && view.has_place_for(worker.id, it)
        });
        let has_store = self.drop_sites(resource).next().is_some();
        source.is_some_and(|source| has_store && self.send(worker, Action::Gather, source.id))
    }

    /// Brings home the animals that have come over to it.
    fn drive_herd(&mut self) {
        let strays = self.free(Role::Other).filter(|it| {
            it.kind.herdable.is_some() && self.view.is_idle(it) && !is_near(it.at, self.home, 5)
        });
        if self.every(4 * SECOND) {
            self.order(strays.map(|it| it.id).collect::<Vec<_>>(), Action::Move(self.home));
        }
    }

    /// The nearest thing that a boat of this kind could gather from, near `at`.
    pub(crate) fn catch_near(
        &self,
        boat: &'a bartizan_rules::Kind,
        at: bartizan_sim::Vec2,
    ) -> Option<Entity<'a>> {
        let (view, sea) = (self.view, &self.memory.sea);
        let near = view.touching(Shape::disc(at, Fixed::from_num(24)), |it| it == PlayerId::NATURE);
        let afloat = near.filter(|it| {
            sea.region(it.at.tile()).is_some_and(|region| Some(region) == sea.region_near(at))
        });
        let workable = afloat.filter(|it| {
            view.yields(it).is_some_and(|yields| self.is_workable(boat, it, yields.resource))
                && view.knows(self.seat, it)
                && !self.is_dangerous(it.at)
        });
        workable.min_by_key(|it| ((it.at - at).length_squared(), it.id))
    }

    fn send_boats(&mut self) {
        let idle =
            self.free(Role::Boat).filter(|it| self.view.is_idle(it) && self.every(5 * SECOND));
        for boat in idle.collect::<Vec<_>>() {
            match self.catch_near(boat.kind, boat.at) {
                Some(catch) => _ = self.send(&boat, Action::Gather, catch.id),
                // Its place is worth more than it is.
                None if i64::from(self.view.population(self.seat)) >= self.limit() => {
                    self.order([boat.id], Action::Delete);
                }
                None => {}
            }
        }
    }
}

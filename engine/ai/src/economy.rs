//! Workers: how many, and on what.

use std::collections::BTreeMap;

use bartizan_rules::ResourceId;
use bartizan_sim::{Action, Command, Entity, Fixed, Shape, fixed};

use crate::turn::{Offer, Turn, is_soldier};

const MOST_WORKERS: usize = 30;
/// Techs wait until there are this many workers.
const WORKERS_FOR_RESEARCH: usize = 12;
/// One worker changes trade every this many turns, if the split is wrong.
const REBALANCING_PERIOD: u64 = 8;
/// A source further than this from every drop site is worth replacing with one that is built.
const FAR: i32 = 16;

impl<'a> Turn<'_, 'a> {
    pub(crate) fn train_workers(&mut self) {
        let most = MOST_WORKERS.min(self.view.population_limit() as usize / 2);
        let offer =
            self.open_offers().find(|offer| offer.kind.is_some_and(|kind| self.is_worker(kind)));
        if let Some(offer) = offer.filter(|_| self.workforce < most) {
            self.buy(offer);
        }
    }

    pub(crate) fn research(&mut self) {
        let techs = self
            .open_offers()
            .filter(|offer| offer.kind.is_none() && self.can_afford(offer.terms.cost));
        if let Some(offer) = techs
            .min_by_key(|offer| offer.price())
            .filter(|_| self.workforce >= WORKERS_FOR_RESEARCH)
        {
            self.buy(offer);
        }
    }

    /// How badly each resource is wanted: by the share of it in the prices of workers, soldiers
    /// and buildings, and the less the more there is in stock.
    fn demand(&self) -> BTreeMap<ResourceId, i64> {
        let mut demand = BTreeMap::new();
        let workers = |offer: &&Offer<'a>| offer.kind.is_some_and(|kind| self.is_worker(kind));
        let soldiers = |offer: &&Offer<'a>| offer.kind.is_some_and(is_soldier);
        let groups: [(i64, Vec<_>); 3] = [
            (40, self.offers.iter().filter(workers).collect()),
            (40, self.offers.iter().filter(soldiers).collect()),
            (35, self.offers.iter().filter(|offer| offer.terms.built).collect()),
        ];
        for (weight, offers) in groups {
            for offer in &offers {
                for (&resource, &amount) in offer.terms.cost {
                    let share = 100 * weight * i64::from(amount)
                        / offer.price().max(1)
                        / offers.len() as i64;
                    *demand.entry(resource).or_default() += share;
                }
            }
        }
        for (resource, wanted) in &mut demand {
            let spare = self.budget.get(resource).copied().unwrap_or(0).max(0);
            *wanted = *wanted * 200 / (200 + spare * spare / 200);
        }
        demand
    }

    /// The resource that a worker is gathering.
    pub(crate) fn trade(&self, worker: &Entity<'a>) -> Option<ResourceId> {
        let source = self.view.get(self.view.target(worker)?)?;
        self.view.yields(&source).map(|yields| yields.resource)
    }

    pub(crate) fn put_to_work(&mut self) {
        let demand = self.demand();
        let mut crews: BTreeMap<ResourceId, i64> = BTreeMap::new();
        for resource in self.workers.iter().filter_map(|worker| self.trade(worker)) {
            *crews.entry(resource).or_default() += 1;
        }
        let need = |crews: &BTreeMap<ResourceId, i64>, resource: ResourceId, more: i64| {
            demand.get(&resource).copied().unwrap_or(0)
                / (crews.get(&resource).copied().unwrap_or(0) + more).max(1)
        };
        let mut free: Vec<_> =
            self.workers.iter().filter(|worker| self.view.is_idle(worker)).copied().collect();
        if free.is_empty() && self.memory.turns.is_multiple_of(REBALANCING_PERIOD) {
            let greatest =
                demand.keys().map(|&resource| need(&crews, resource, 1)).max().unwrap_or(0);
            let spare = self.workers.iter().filter(|worker| {
                self.view.load(worker).is_none_or(|load| load.amount < 3)
                    && self
                        .trade(worker)
                        .is_some_and(|resource| 2 * need(&crews, resource, 0) < greatest)
            });
            free.extend(spare.take(1));
        }
        for worker in free {
            let mut wanted: Vec<_> = demand.keys().copied().collect();
            wanted.sort_by_key(|&resource| -need(&crews, resource, 1));
            match wanted.into_iter().find(|&resource| self.send_for(&worker, resource)) {
                Some(resource) => *crews.entry(resource).or_default() += 1,
                None if self.view.is_idle(&worker) => self.wander(&worker),
                None => {}
            }
        }
    }

    /// Sends a worker to a good source of `resource`, or to build one.
    fn send_for(&mut self, worker: &Entity<'a>, resource: ResourceId) -> bool {
        if self.trade(worker) == Some(resource) {
            return true;
        }
        let view = self.view;
        let yielding = self
            .sources
            .iter()
            .filter(|source| view.yields(source).is_some_and(|y| y.resource == resource));
        let mut ranked: Vec<_> =
            yielding.map(|source| (self.haul(source, resource), *source)).collect();
        // Chance breaks near ties, so that workers spread out and none retries a hopeless source.
        let mut jitter = || self.memory.random.fraction() * 3;
        ranked.sort_by_cached_key(|(haul, source)| {
            *haul + (source.at - worker.at).length() / 4 + jitter()
        });
        let best = ranked.into_iter().find(|(_, source)| {
            view.has_place_for(worker.id, source)
                && self.is_exposed(worker, source)
                && view
                    .check(self.memory.seat, &Command::new([worker.id], Action::Gather(source.id)))
                    .is_ok()
        });
        if best.is_none_or(|(haul, _)| haul > FAR) && self.build_source(worker, resource) {
            return true;
        }
        let Some((_, source)) = best else { return false };
        if view.yields(&source).is_some_and(|yields| yields.workers.is_some()) {
            self.sources.retain(|other| other.id != source.id);
        }
        self.order([worker.id], Action::Gather(source.id));
        true
    }

    /// Whether there is open ground on or beside a source.
    fn is_exposed(&self, worker: &Entity<'a>, source: &Entity<'a>) -> bool {
        let mut around = source.shape().grown(fixed!("0.6")).tiles().tiles();
        around.any(|tile| {
            source.shape().gap(Shape::point(tile.middle())) < fixed!("0.6")
                && self.view.is_open(worker.owner, worker.kind, tile.middle())
        })
    }

    /// How far it is from a source to a drop site for its resource, built or planned.
    pub(crate) fn haul(&self, source: &Entity<'a>, resource: ResourceId) -> Fixed {
        let sites = self.buildings.iter().filter(|building| {
            self.finished(building)
                .drop_site
                .as_ref()
                .is_some_and(|site| site.accepts.contains(&resource))
        });
        let nearest = sites.map(|site| site.shape().gap(source.shape())).min();
        nearest.unwrap_or_else(|| (source.at - self.home).length() + Fixed::from_num(FAR))
    }
}

//! What there is to gather, and the drop sites and fields that make more of it.

use std::collections::BTreeMap;

use bartizan_rules::api::{Amounts, Gather, Harvestable};
use bartizan_rules::{Kind, ResourceId};
use bartizan_sim::{Entity, Fixed, PlayerId, Product, Shape};

use crate::catalogue::{Role, forms};
use crate::siting::Site;
use crate::turn::{SECOND, Turn, price};

/// A source is handy this near to a drop site, and within reach at twice that.
const HANDY: i64 = 5;
/// A source is counted on to keep one worker for each so much that it holds.
const KEEP: i64 = 60;

/// A source near a drop site.
#[derive(Clone, Copy)]
pub(super) struct Opening<'a> {
    pub(super) source: Entity<'a>,
    /// The tiles from there to the drop site.
    pub(super) haul: i64,
    /// How many can work it.
    pub(super) places: i64,
}

impl<'a> Turn<'_, 'a> {
    /// The ways in which a worker gathers a resource.
    pub(super) fn skills(
        &self,
        worker: &'a Kind,
        resource: ResourceId,
    ) -> impl Iterator<Item = &'a Gather> + use<'a> {
        forms(self.roster, worker)
            .flat_map(|form| &form.gathers)
            .filter(move |it| it.resource == resource)
    }

    fn stores(&self, kind: &Kind, resource: ResourceId) -> bool {
        kind.drop_site.as_ref().is_some_and(|site| site.accepts.contains(&resource))
            && self.worker_kind().is_some_and(|worker| {
                self.skills(worker, resource).any(|skill| skill.drop_at.admits(&kind.labels))
            })
    }

    /// Its drop sites for a resource, finished or not.
    pub(crate) fn drop_sites(&self, resource: ResourceId) -> impl Iterator<Item = Entity<'a>> {
        self.all(Role::Building).filter(move |it| self.stores(self.plain(it), resource))
    }

    /// Whether a `worker` can take a resource from `source`, and come to no harm by it.
    pub(super) fn is_workable(
        &self,
        worker: &'a Kind,
        source: &Entity<'a>,
        resource: ResourceId,
    ) -> bool {
        let kind = if self.view.site(source).is_some() { self.plain(source) } else { source.kind };
        let yields = kind.harvestable.as_ref().or_else(|| self.view.yields(source));
        yields.is_some_and(|yields| yields.resource == resource)
            && (kind.attacks.is_empty() || !source.alive)
            && self.skills(worker, resource).any(|skill| skill.targets.admits(&kind.labels))
            && !self.memory.shunned.contains_key(&source.id)
    }

    /// What a source yields, or will once it is built or killed.
    fn yield_of(&self, source: &Entity<'a>) -> Option<&'a Harvestable> {
        self.plain(source).harvestable.as_ref().or_else(|| self.view.yields(source))
    }

    pub(super) fn openings(&self, resource: ResourceId) -> Vec<Opening<'a>> {
        let (view, seat) = (self.view, self.seat);
        let Some(worker) = self.worker_kind() else { return Vec::new() };
        let mut openings: BTreeMap<_, Opening<'a>> = BTreeMap::new();
        for store in self.drop_sites(resource) {
            let area = store.shape().grown(Fixed::from_num(2 * HANDY));
            let near = view.touching(area, |owner| owner == seat || owner == PlayerId::NATURE);
            let yielding =
                near.filter(|it| self.yield_of(it).is_some_and(|it| it.resource == resource));
            // Most of a forest cannot be got at.
            let open = yielding.filter(|it| self.memory.land.steps_to(it.tiles()).is_some());
            open.for_each(|source| {
                let haul = store.shape().gap(source.shape()).to_num();
                if let Some(opening) = openings.get_mut(&source.id) {
                    opening.haul = opening.haul.min(haul);
                } else if self.is_workable(worker, &source, resource) && view.knows(seat, &source) {
                    let usual = if source.area().is_some() { 2 } else { 7 };
                    let places =
                        self.yield_of(&source).and_then(|it| it.workers).map_or(usual, i64::from);
                    openings.insert(source.id, Opening { source, haul, places });
                }
            });
        }
        openings.into_values().filter(|it| !self.is_dangerous(it.source.at)).collect()
    }

    /// What can be built to be gathered from.
    fn field(&self, resource: ResourceId) -> Option<&'a Kind> {
        let worker = self.worker_kind()?;
        self.cheapest(Role::Building, |kind| {
            kind.harvestable.as_ref().is_some_and(|yields| yields.resource == resource)
                && self.skills(worker, resource).any(|skill| skill.targets.admits(&kind.labels))
        })
    }

    /// Whether it knows of somewhere to get more of a resource.
    pub(crate) fn has_source(&self, resource: ResourceId) -> bool {
        let gives = |kind: &Kind| {
            kind.harvestable.as_ref().is_some_and(|it| it.resource == resource)
                || kind
                    .income
                    .as_ref()
                    .is_some_and(|it| it.rates.get(&resource).is_some_and(|it| *it > 0))
        };
        self.memory.deposits.iter().any(|it| it.resource == resource)
            || self.wares(Role::Building).any(gives)
    }

    /// Whether it has the price, or knows where to get what it lacks of it.
    pub(crate) fn can_gather(&self, cost: &Amounts) -> bool {
        let stock =
            |resource| self.view.player(self.seat).map_or(Fixed::ZERO, |it| it.stock(resource));
        cost.iter()
            .all(|(&resource, &amount)| stock(resource) >= amount || self.has_source(resource))
    }

    pub(crate) fn can_come_by(&self, kind: &Kind) -> bool {
        kind.creatable().is_some_and(|made| self.can_gather(&made.cost))
    }

    /// Sees to it that all who are to gather a resource have somewhere handy to do so.
    pub(super) fn open_sources(&mut self) {
        let crews = self.crews();
        // The resources are looked into by turns, and those that were short are looked into again.
        let due = self.memory.turns as usize % (2 * crews.len().max(1));
        let short = std::mem::take(&mut self.memory.short_of_sources);
        for (index, (resource, wanted)) in crews.into_iter().enumerate() {
            if (index == due || short.contains(&resource)) && self.open_source(resource, wanted) {
                self.memory.short_of_sources.insert(resource);
            }
        }
        let fields = self
            .buildings()
            .filter_map(|it| Some((it.kind.harvestable.as_ref()?, it.kind.creatable()?)));
        for (yields, made) in fields.collect::<Vec<_>>() {
            // About this much is taken from each while the bills fall due.
            self.bill(&made.cost, 50_000 / i64::from(yields.amount.max(50)));
        }
        if self.every(10 * SECOND) {
            self.build_income();
        }
    }

    /// Says whether there are too few.
    fn open_source(&mut self, resource: ResourceId, wanted: i64) -> bool {
        if wanted == 0 {
            return false;
        }
        let keeps = |it: &Opening<'a>| match it.source.owner == self.seat
            && it.source.area().is_some()
        {
            true => it.places,
            false if it.haul > HANDY && it.source.area().is_some() => 0,
            false => {
                it.places.min((self.left_in(&it.source) + KEEP / 2) / KEEP).max(it.places.min(1))
            }
        };
        let lacking = wanted - self.openings(resource).iter().map(keeps).sum::<i64>();
        if lacking <= 0 {
            return false;
        }
        let field = self.field(resource);
        if self.build_drop_site(resource, field.is_some()).is_some() {
            return true;
        }
        let Some((field, made)) = field.and_then(|it| Some((it, it.creatable()?))) else {
            return false;
        };
        let product = Product::Kind(field.id);
        self.bill(&made.cost, 1000 * (lacking - 1).min(4));
        match self.is_on_offer(product) {
            true => self.buy(product, Some(Site::Field)),
            false => self.pursue(product),
        };
        true
    }

    /// Builds or saves for a drop site at the best deposit that has none.
    fn build_drop_site(&mut self, resource: ResourceId, has_fields: bool) -> Option<()> {
        let (view, worker) = (self.view, self.worker_kind()?);
        let stores: Vec<_> = self.drop_sites(resource).collect();
        if stores.iter().any(|store| view.site(store).is_some()) {
            return (!has_fields).then_some(());
        }
        let kind = self.cheapest(Role::Building, |kind| self.stores(kind, resource))?;
        let product = Product::Kind(kind.id);
        let deposits = self.memory.deposits.iter().filter(|it| {
            let haul = stores.iter().map(|store| store.shape().gap(Shape::point(it.at))).min();
            it.resource == resource
                && it.amount >= 4 * price(kind)
                && (!has_fields || it.steps < 24)
                && haul.is_none_or(|haul| haul > HANDY + 1)
                && !self.is_dangerous(it.at)
                && view.believed(self.seat, it.source).is_some_and(|source| {
                    self.is_workable(worker, &source, resource) && source.area().is_some()
                })
        });
        let best = *deposits.min_by_key(|it| it.steps - it.amount.min(3000) / 200)?;
        if !self.is_on_offer(product) {
            self.pursue(product);
        } else if !self.wished.contains(&product) {
            self.buy(product, Some(Site::Beside(best.at)));
            if self.memory.unplaced.remove(&kind.id).is_some() {
                self.memory.shunned.insert(best.source, self.clock + 180 * SECOND);
            }
        }
        Some(())
    }

    /// Builds what earns a resource that is wanted and that nobody can gather.
    fn build_income(&mut self) -> Option<()> {
        let worker = self.worker_kind()?;
        let wanted =
            self.memory.wants.iter().filter(|(it, _)| self.skills(worker, **it).next().is_none());
        let (&resource, _) =
            wanted.filter(|(_, want)| **want > 0).max_by_key(|(_, want)| **want)?;
        let earns = |kind: &Kind| {
            kind.income.as_ref().and_then(|it| it.rates.get(&resource)).is_some_and(|it| *it > 0)
        };
        let kind = self
            .cheapest(Role::Building, earns)
            .filter(|it| self.count(it.id) <= self.workforce() / 8)?;
        self.pursue(Product::Kind(kind.id)).then_some(())
    }
}

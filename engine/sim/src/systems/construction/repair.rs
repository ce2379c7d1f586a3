//! Mending, a whole hit point at a time, each paid for as it is done.

use bartizan_rules::api::{Figure, Repair};
use bartizan_rules::{Kind, ResourceId};

use crate::components::{Task, Vitality};
use crate::state::{Access, State, Step};
use crate::systems::movement::Approach;
use crate::systems::orders::Outcome;
use crate::{Doing, Entity, EntityId, Event, Fixed, PlayerId, Product, Refusal};

impl<'a, A: Access> State<'a, A> {
    /// The form in which `worker` could mend `target` now, if its owner can pay.
    pub(crate) fn mender_form(
        &self,
        worker: &Entity<'a>,
        target: &Entity<'a>,
    ) -> Option<(&'a Kind, &'a Repair)> {
        let friendly = target.owner == PlayerId::NATURE || self.allied(worker.owner, target.owner);
        let hurt = self.hit_points(target)? < target.kind.health.as_ref()?.max;
        (hurt && target.alive && target.id != worker.id && !self.sites.has(target.id))
            .then_some(())?;
        self.working_forms(worker).find_map(|form| {
            let repair =
                form.repair.as_ref().filter(|it| it.targets.selects(&target.kind.labels))?;
            self.permits(&repair.traits, worker.owner, target.owner, friendly)
                .then_some((form, repair))
        })
    }

    /// What one hit point of `target` costs.
    fn mending_price(
        &self,
        repair: &Repair,
        target: &Entity<'a>,
    ) -> impl Iterator<Item = (ResourceId, Fixed)> + use<'a, A> {
        let terms = self.terms(target.owner, Product::Kind(target.kind.forms.plain));
        let (share, max) =
            (repair.cost_share, target.kind.health.as_ref().map_or(1, |health| health.max));
        let cost = terms.into_iter().flat_map(|terms| terms.cost);
        cost.map(move |(&resource, &amount)| (resource, share * i64::from(amount) / i64::from(max)))
    }

    /// Whether a player can pay for one hit point of `target`.
    pub(crate) fn can_pay_mending(
        &self,
        seat: PlayerId,
        repair: &Repair,
        target: &Entity<'a>,
    ) -> Result<(), Refusal> {
        let player = self.player(seat).ok_or(Refusal::NotPlaying)?;
        let lacking =
            self.mending_price(repair, target).find(|(it, price)| player.stock(*it) < *price);
        lacking.map_or(Ok(()), |(resource, _)| Err(Refusal::TooPoor(resource)))
    }
}

impl<'a> Step<'a> {
    pub(in crate::systems) fn repair(
        &mut self,
        worker: &Entity<'a>,
        target: EntityId,
    ) -> Option<Outcome> {
        let target = self.get(target).filter(|target| target.alive)?;
        let Some((form, repair)) = self.mender_form(worker, &target) else {
            return self.next_to_mend(worker, &target).map(Outcome::Then);
        };
        let worker = &self.change_form(worker.id, form.id)?;
        let why = match self.take_post(worker, &target, repair.range) {
            Approach::Underway => return Some(Outcome::Continue),
            Approach::Blocked => Refusal::NoWay,
            Approach::Arrived => match self.can_pay_mending(worker.owner, repair, &target) {
                Ok(()) => {
                    self.show(
                        worker.id,
                        Doing::Repairing,
                        target.shape().nearest(worker.at) - worker.at,
                    );
                    self.caches.menders.push((target.id, worker.id));
                    return Some(Outcome::Continue);
                }
                Err(refusal) => refusal,
            },
        };
        self.caches.events.push(Event::GaveUp { owner: worker.owner, at: target.at, why });
        None
    }

    fn next_to_mend(&mut self, worker: &Entity<'a>, mended: &Entity<'a>) -> Option<Task> {
        let repair = worker
            .kind
            .repair
            .as_ref()
            .filter(|it| it.search > 0 && !self.has_more_orders(worker.id))?;
        let near =
            self.touching(mended.shape().grown(repair.search), |owner| owner == worker.owner);
        let mut hurt: Vec<_> =
            near.filter(|other| self.mender_form(worker, other).is_some()).collect();
        hurt.sort_by_key(|other| (other.shape().gap(worker.shape()), other.id));
        let next =
            hurt.into_iter().find(|other| self.can_reach(worker, other.shape(), repair.range))?;
        Some(Task::repair(next.id))
    }

    /// Adds up this tick's work on each target.
    pub(in crate::systems) fn mend_targets(&mut self) {
        let mut menders = std::mem::take(&mut self.caches.menders);
        menders.sort_unstable();
        for crew in menders.chunk_by(|a, b| a.0 == b.0) {
            for &(target, worker) in crew {
                self.mend_share(worker, target, crew.len());
            }
        }
        menders.clear();
        self.caches.menders = menders;
    }

    fn mend_share(&mut self, worker: EntityId, target: EntityId, crew: usize) -> Option<()> {
        let (worker, target) = (self.get(worker)?, self.get(target)?);
        let (repair, max) = (worker.kind.repair.as_ref()?, target.kind.health.as_ref()?.max);
        let factor = target.kind.labels.iter().find_map(|label| repair.factors.get(label));
        let rate = repair.rate * factor.copied().unwrap_or(Fixed::ONE);
        let rate = self.modified(&worker, Figure::RepairRate, rate, Some(&target));
        let work = self.per_tick(rate.saturating_mul(repair.crew.share(crew)));
        let Task::Repair { done, .. } = self.orders.get_mut(worker.id)?.0.front_mut()? else {
            return None;
        };
        let whole = (*done + work).floor();
        *done += work - whole;

        let (points, player) = (self.hit_points(&target)?, self.player(worker.owner)?);
        let priced = self.mending_price(repair, &target).filter(|(_, price)| *price > 0);
        let affordable = priced.map(|(it, price)| player.stock(it).saturating_div(price).floor());
        let gained = affordable.fold(whole, Fixed::min).min(Fixed::from_num(max) - points);
        (gained > 0).then_some(())?;
        for (resource, price) in self.mending_price(repair, &target) {
            self.globals.players[worker.owner.index()].add(resource, -price.saturating_mul(gained));
        }
        self.vitalities.insert(target.id, Vitality { points: points + gained, of: max });
        Some(())
    }
}

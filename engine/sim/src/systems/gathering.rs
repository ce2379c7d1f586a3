//! Taking from a source, carrying the load home, and finding the next source.

use bartizan_rules::api::Gather;

use super::movement::{Approach, Manner};
use super::orders::Outcome;
use crate::components::{Harvest, Stock, Task};
use crate::state::{Access, State, Step};
use crate::{Doing, Entity, EntityId, Fixed, Load, Shape, fixed};

impl<'a, A: Access> State<'a, A> {
    /// Whether `site` takes what `worker` carries.
    pub(crate) fn takes_load(&self, worker: &Entity<'a>, site: &Entity<'a>) -> bool {
        let Some((load, drop_site)) = self.load(worker).zip(site.kind.drop_site.as_ref()) else {
            return false;
        };
        let mut skills =
            worker.kind.gathers.iter().filter(|gather| gather.resource == load.resource).peekable();
        site.owner == worker.owner
            && site.alive
            && drop_site.accepts.contains(&load.resource)
            && (skills.peek().is_none()
                || skills.any(|gather| gather.drop_at.admits(&site.kind.labels)))
    }

    /// Whether `source` can take `worker` besides those that come before it.
    pub fn has_place_for(&self, worker: EntityId, source: &Entity<'a>) -> bool {
        let Some(limit) = self.yields(source).and_then(|yields| yields.workers) else {
            return true;
        };
        let others = self.orders.iter().filter(|(slot, orders)| {
            let mut tasks = orders.0.iter().take(2);
            *slot != worker.index
                && tasks.any(|task| matches!(task, Task::Gather(h) if h.source == source.id))
        });
        others.count() < limit as usize
    }
}

impl<'a> Step<'a> {
    pub(super) fn gather(&mut self, worker: &Entity<'a>, harvest: Harvest) -> Option<Outcome> {
        let worker = &self.change_form(worker.id, harvest.form)?;
        let gather = worker.kind.gathers.get(harvest.skill)?;
        let carried = self.load(worker).filter(|load| load.resource == gather.resource);
        let carried = carried.map_or(Fixed::ZERO, |load| load.amount);
        let space = Fixed::from_num(gather.carry) - carried;
        if space <= 0 {
            let deliver = Task::Deliver(self.drop_site_for(worker)?);
            // A source is worked out before the next is begun. Any other order waits for one load.
            return Some(match self.next_task(worker.id) {
                None | Some(Task::Gather(_)) => Outcome::First(deliver),
                Some(_) => Outcome::Then(deliver),
            });
        }
        let source = self
            .get(harvest.source)
            .filter(|source| self.can_take(worker.owner, worker.kind, gather, source));
        let at_work = self.pose(worker)?.doing == Doing::Gathering(harvest.skill);
        // A place is asked for on setting out, not on every tick.
        let setting_out = !at_work && !self.journeys.has(worker.id);
        let Some(source) =
            source.filter(|source| !setting_out || self.has_place_for(worker.id, source))
        else {
            return self.move_on(worker, gather, harvest);
        };
        let approach = match source.kind.harvestable {
            Some(_) => self.approach(worker, workplace(&source), gather.range, Manner::Pushy),
            None => self.fight(worker, &source, Manner::Pushy)?,
        };
        match approach {
            Approach::Blocked => return self.move_on(worker, gather, harvest),
            Approach::Arrived if source.kind.harvestable.is_some() => {
                let factor = source.kind.labels.iter().find_map(|label| gather.factors.get(label));
                let rate = gather.rate * factor.copied().unwrap_or(Fixed::ONE);
                let taken = self
                    .per_tick(rate)
                    .min(space)
                    .min(self.stock(&source)?.saturating_mul(gather.gain));
                self.loads
                    .insert(worker.id, Load { resource: gather.resource, amount: carried + taken });
                self.show(worker.id, Doing::Gathering(harvest.skill), source.at - worker.at);
                // Rounding up, so that the last of a source can always be taken.
                let spare = if gather.gain == 1 { Fixed::ZERO } else { Fixed::DELTA * 128 };
                self.drain(&source, taken / gather.gain + spare);
            }
            _ => {}
        }
        // Game moves, and the next is looked for where the last one fell.
        if let Some(Task::Gather(harvest)) = self.orders.get_mut(worker.id)?.0.front_mut() {
            harvest.at = source.at;
        }
        Some(Outcome::Continue)
    }

    /// Takes `amount` out of a source, which is spent when it has no more.
    pub(super) fn drain(&mut self, source: &Entity<'a>, amount: Fixed) -> Option<()> {
        let Stock(left) = self.stocks.get_mut(source.id)?;
        *left -= amount;
        if *left <= 0 {
            let spent = source
                .kind
                .harvestable
                .as_ref()?
                .spent
                .and_then(|state| source.kind.in_state(state));
            self.stocks.remove(source.id);
            self.end(source, spent);
        }
        Some(())
    }

    /// Goes on to the nearest other source, or else takes the load home and stops.
    fn move_on(
        &mut self,
        worker: &Entity<'a>,
        gather: &Gather,
        harvest: Harvest,
    ) -> Option<Outcome> {
        if self.has_more_orders(worker.id) {
            return None;
        }
        let mut sources: Vec<_> = (self.touching(Shape::disc(harvest.at, gather.search), |_| true))
            .filter(|source| {
                source.id != harvest.source && self.has_explored(worker.owner, source.at.tile())
            })
            .filter(|source| self.can_take(worker.owner, worker.kind, gather, source))
            .collect();
        // Nobody picks a fight with game that fights back, or kills while there is meat.
        sources
            .retain(|source| source.kind.attacks.is_empty() || source.kind.harvestable.is_some());
        sources.sort_by_key(|source| {
            let way = (source.at - harvest.at).length() + (source.at - worker.at).length() / 2;
            (source.kind.harvestable.is_none(), way, source.id)
        });
        let next = sources.into_iter().find(|source| {
            self.has_place_for(worker.id, source)
                && self.can_reach(worker, workplace(source), gather.range)
        });
        Some(Outcome::Then(match next {
            Some(next) => Task::Gather(Harvest { source: next.id, at: next.at, ..harvest }),
            None => Task::Deliver(self.drop_site_for(worker)?),
        }))
    }

    /// The nearest drop site that takes the worker's load and can be walked to.
    fn drop_site_for(&mut self, worker: &Entity<'a>) -> Option<EntityId> {
        let owned = self.drop_sites.iter().filter_map(|(slot, _)| self.in_slot(slot));
        let mut sites: Vec<_> = owned.filter(|site| self.takes_load(worker, site)).collect();
        sites.sort_by_key(|site| (site.shape().gap(worker.shape()), site.id));
        sites
            .into_iter()
            .find(|site| self.can_reach(worker, site.shape(), Fixed::ZERO))
            .map(|site| site.id)
    }

    pub(super) fn deliver(&mut self, worker: &Entity<'a>, site: EntityId) -> Option<Outcome> {
        let site = self.get(site).filter(|site| self.takes_load(worker, site))?;
        match self.approach(worker, site.shape(), Fixed::ZERO, Manner::Pushy) {
            Approach::Underway => Some(Outcome::Continue),
            Approach::Blocked => None,
            Approach::Arrived => {
                let load = self.loads.remove(worker.id)?;
                let player = &mut self.globals.players[worker.owner.index()];
                player.add(load.resource, load.amount);
                player.tally.gathered = player.tally.gathered.saturating_add(load.amount);
                Some(Outcome::Done)
            }
        }
    }
}

/// What a worker must reach: the edge of a source, or the middle of one that is walked on.
fn workplace(source: &Entity<'_>) -> Shape {
    match &source.kind.footprint {
        Some(footprint) if !footprint.solid => Shape::disc(source.at, fixed!("0.4")),
        _ => source.shape(),
    }
}

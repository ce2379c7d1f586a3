//! Taking from a source, carrying the load home, and finding the next source.

use bartizan_rules::api::{Figure, Gather};
use bartizan_rules::{Kind, KindId};

use super::movement::{Approach, Manner};
use super::orders::Outcome;
use super::routines::{STEADY_TICKS, Toil};
use crate::components::{Harvest, Stock, Task, millis};
use crate::state::{Access, State, Step};
use crate::{Action, Command, Doing, Entity, EntityId, Event, Fixed, Load, PlayerId, Shape, fixed};

/// One who works a field moves to another spot of it once in this many ticks.
const STROLL_PERIOD: u16 = 6 * STEADY_TICKS;

impl<'a, A: Access> State<'a, A> {
    /// Whether `site` takes what `worker` carries.
    pub(crate) fn takes_load(&self, worker: &Entity<'a>, site: &Entity<'a>) -> bool {
        let Some((load, drop_site)) = self.load(worker).zip(site.kind.drop_site.as_ref()) else {
            return false;
        };
        let gather = load.skill.and_then(|it| self.kind(worker.owner, load.job)?.gathers.get(it));
        self.permits(&drop_site.traits, site.owner, worker.owner, site.owner == worker.owner)
            && site.alive
            && drop_site.accepts.contains(&load.resource)
            && gather.is_some_and(|gather| gather.drop_at.admits(&site.kind.labels))
    }

    /// Whether `source` can take `worker` besides those that come before it.
    #[doc(hidden)]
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
    pub(super) fn gather(&mut self, worker: &Entity<'a>, mut harvest: Harvest) -> Option<Outcome> {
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
        // A place is asked for on setting out, not on every tick.
        let Some(source) =
            source.filter(|it| harvest.admitted || self.has_place_for(worker.id, it))
        else {
            return self.move_on(worker, gather, harvest);
        };
        // Game moves, and the next is looked for where the last one fell.
        (harvest.at, harvest.admitted) = (source.at, true);
        let felled =
            source.kind.harvestable.as_ref().and_then(|it| source.kind.in_state(it.felled?));
        let approach = match source.kind.harvestable {
            Some(_) => self.approach(worker, workplace(&source), gather.range, Manner::Pushy),
            None => self.fight(worker, &source, Manner::Pushy)?,
        };
        match approach {
            Approach::Blocked => return self.move_on(worker, gather, harvest),
            Approach::Arrived if source.kind.harvestable.is_some() => match felled {
                Some(felled) if felled != source.kind.id => {
                    self.show(worker.id, Doing::Gathering(harvest.skill), source.at - worker.at);
                    harvest.felling += u64::from(self.rules.game.tick);
                    if harvest.felling >= millis(gather.stroke) {
                        self.change_form(source.id, felled);
                    }
                }
                _ => self.take_from(worker, &source, harvest.skill, carried)?,
            },
            _ => {}
        }
        *self.orders.get_mut(worker.id)?.0.front_mut()? = Task::Gather(harvest);
        Some(Outcome::Continue)
    }

    /// One tick's work at a source, for a worker who has `carried` so much already.
    fn take_from(
        &mut self,
        worker: &Entity<'a>,
        source: &Entity<'a>,
        skill: usize,
        carried: Fixed,
    ) -> Option<()> {
        let gather = worker.kind.gathers.get(skill)?;
        let factor = source.kind.labels.iter().find_map(|label| gather.factors.get(label));
        let rate = gather.rate * factor.copied().unwrap_or(Fixed::ONE);
        let rate = self.modified(worker, Figure::GatherRate, rate, Some(source));
        let space = Fixed::from_num(gather.carry) - carried;
        let most = if self.globals.no_waiting { space } else { self.per_tick(rate) };
        let taken = most.min(space).min(self.stock(source)?.saturating_mul(gather.gain));
        let load = Load {
            resource: gather.resource,
            amount: carried + taken,
            job: worker.kind.id,
            skill: Some(skill),
        };
        self.loads.insert(worker.id, load);
        let field = Some(workplace(source)).filter(|it| *it != source.shape());
        if let Some(field) = field.filter(|_| self.ticks_to_turn(worker.id, STROLL_PERIOD) == 1) {
            let to = source.at + self.globals.random.direction() * field.radius;
            self.stroll(worker, to);
        }
        match self.velocity(worker) {
            step if field.is_some() && step.length() > 0 => {
                self.show(worker.id, Doing::Moving, step)
            }
            _ => self.show(worker.id, Doing::Gathering(skill), source.at - worker.at),
        }
        if gather.gain == 1
            && taken > 0
            && taken == self.per_tick(rate)
            && self.is_unmodified(worker, Figure::GatherRate)
        {
            let ticks = (space - taken).to_bits() / taken.to_bits();
            self.begin_routine(worker.id, ticks.unsigned_abs(), Toil::Gathering(source.id, taken));
        }
        // Rounding up, so that the last of a source can always be taken.
        let spare = if gather.gain == 1 { Fixed::ZERO } else { Fixed::DELTA * 128 };
        self.drain(source, taken.saturating_div(gather.gain).saturating_add(spare))
    }

    /// Drops the load of a worker that takes up `job`, unless it is that job's or is to be kept.
    pub(crate) fn change_job(&mut self, worker: &Entity<'a>, job: KindId) -> Option<()> {
        let load = self.load(worker).filter(|load| load.job != job)?;
        let mut skills = self.kind(worker.owner, load.job)?.gathers.iter();
        let kept =
            self.kind(worker.owner, job)?.gathers.is_empty() && skills.any(|it| it.keeps_load);
        (!kept).then(|| _ = self.loads.remove(worker.id))
    }

    /// Empties game that has just been killed, if only a hunter's kill leaves meat.
    pub(crate) fn spoil(
        &mut self,
        game: EntityId,
        killer: &'a Kind,
        owner: PlayerId,
    ) -> Option<()> {
        let game =
            self.get(game).filter(|it| it.kind.harvestable.as_ref().is_some_and(|it| it.spoils))?;
        let hunted =
            killer.gathers.iter().any(|gather| self.can_take(owner, killer, gather, &game));
        let plain = killer.id == killer.forms.plain && !killer.forms.jobs.is_empty();
        (!hunted && !plain).then(|| self.drain(&game, self.stock(&game)?))?
    }

    /// Hands in so much of a worker's load, and loses the rest.
    pub(super) fn bank(&mut self, worker: &Entity<'a>, amount: Fixed) -> Option<()> {
        let load = self.load(worker)?;
        self.unburden(worker);
        let player = &mut self.globals.players[worker.owner.index()];
        player.add(load.resource, amount);
        player.tally.gathered = player.tally.gathered.saturating_add(amount);
        let harvest = player.tally.harvest.entry(load.resource).or_default();
        *harvest = harvest.saturating_add(amount);
        Some(())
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
            if source.alive && source.kind.constructable().is_some() {
                let Entity { owner, kind, at, .. } = *source;
                self.caches.events.push(Event::Exhausted { owner, kind: kind.forms.entity, at });
            }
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
        if self
            .get(harvest.source)
            .is_some_and(|it| gather.renews && self.is_renewable(worker.owner, &it))
        {
            // The load goes home first, since building would lose it.
            if let Some(site) = self.drop_site_for(worker) {
                return Some(Outcome::First(Task::Deliver(site)));
            }
            let order = Command::new([worker.id], Action::Gather(harvest.source));
            if self.command(worker.owner, &order).is_ok() {
                return Some(Outcome::Continue);
            }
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
            let way = ((source.at - harvest.at).length(), (source.at - worker.at).length());
            (source.kind.harvestable.is_none(), way, source.id)
        });
        let next = sources.into_iter().find(|source| {
            self.has_place_for(worker.id, source)
                && self.can_reach(worker, workplace(source), gather.range)
        });
        Some(Outcome::Then(match next {
            Some(next) => Task::Gather(Harvest {
                source: next.id,
                at: next.at,
                admitted: true,
                felling: 0,
                ..harvest
            }),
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
                self.bank(worker, self.load(worker)?.amount);
                Some(Outcome::Done)
            }
        }
    }
}

/// What a worker must reach: the edge of a source, or the middle of one that is walked on.
fn workplace(source: &Entity<'_>) -> Shape {
    match &source.kind.footprint {
        Some(footprint)
            if !footprint.solid
                && source.kind.pieces.is_empty()
                && footprint.width.min(footprint.depth) > 1 =>
        {
            Shape::disc(
                source.at,
                Fixed::from_num(footprint.width.min(footprint.depth)) / 2 - fixed!("0.7"),
            )
        }
        _ => source.shape(),
    }
}

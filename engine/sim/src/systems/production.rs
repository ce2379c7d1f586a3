//! Queues of units and techs.

use bartizan_rules::api::Figure;
use bartizan_rules::{Kind, KindId};

use crate::components::Task;
use crate::state::Step;
use crate::{
    Entity, EntityId, Event, Fixed, MAX_PLAYERS, Placement, PlayerId, Product, Queued, Rally,
    Shape, Vec2,
};

impl<'a> Step<'a> {
    /// Pays for an item and queues it.
    pub(crate) fn enqueue(&mut self, maker: &Entity<'a>, product: Product) {
        let Some(terms) = self.terms(maker.owner, product) else { return };
        let paid = terms.price();
        self.globals.players[maker.owner.index()].pay(&paid);
        let mut queue = self.queues.remove(maker.id).unwrap_or_default();
        queue.items.push_back(Queued { product, paid });
        self.queues.insert(maker.id, queue);
    }

    pub(crate) fn cancel(&mut self, maker: &Entity<'a>, slot: usize) {
        if let Some(item) = self.dequeue(maker, slot) {
            self.globals.players[maker.owner.index()].receive(&item.paid, Fixed::ONE);
        }
    }

    /// Refunds all that a maker has queued.
    pub(crate) fn abandon_queue(&mut self, maker: &Entity<'a>) {
        for item in self.queues.remove(maker.id).into_iter().flat_map(|queue| queue.items) {
            self.globals.players[maker.owner.index()].receive(&item.paid, Fixed::ONE);
        }
    }

    fn dequeue(&mut self, maker: &Entity<'a>, slot: usize) -> Option<Queued> {
        let queue = self.queues.get_mut(maker.id)?;
        let item = queue.items.remove(slot)?;
        if queue.items.is_empty() {
            self.queues.remove(maker.id);
        } else if slot == 0 {
            (queue.worked, queue.reserved, queue.stalled) = (Fixed::ZERO, None, false);
        }
        Some(item)
    }

    pub(super) fn work_queues(&mut self) {
        // By seat: the places that are neither taken nor held. It is counted when first needed.
        let mut free = [None; MAX_PLAYERS + 1];
        let mut turn = std::mem::take(&mut self.caches.turn);
        turn.extend(self.queues.iter().filter_map(|(slot, _)| self.globals.slots.id(slot)));
        for id in turn.drain(..) {
            if let Some(maker) = self.get(id) {
                self.work_queue(&maker, &mut free[maker.owner.index()]);
            }
        }
        self.caches.turn = turn;
    }

    fn work_queue(&mut self, maker: &Entity<'a>, free: &mut Option<i64>) -> Option<()> {
        let owner = maker.owner;
        let product = self.queues.get(maker.id)?.items.front()?.product;
        let had = matches!(product, Product::Tech(tech) if self.progress(owner)?.is_spent(tech));
        let Some(terms) = self.terms(owner, product).filter(|terms| terms.available && !had) else {
            // Since it was queued it has been withheld, granted, or taken out of the rules.
            self.cancel(maker, 0);
            return None;
        };
        self.reserve(maker, product, free)?;
        let work = self.per_tick(self.modified(
            maker,
            Figure::CreateSpeed,
            maker.kind.create.as_ref()?.speed,
            None,
        ));
        let work = if self.globals.no_waiting { terms.time } else { work };
        let queue = self.queues.get_mut(maker.id)?;
        queue.worked = (queue.worked + work).min(terms.time);
        if queue.worked < terms.time {
            return None;
        }
        match product {
            Product::Kind(kind) => self.turn_out(maker, kind)?,
            Product::Tech(tech) => {
                let paid = queue.items.front()?.paid.values().map(|it| it.unsigned_abs());
                let tally = &mut self.globals.players[owner.index()].tally;
                tally.researched += paid.map(u64::from).sum::<u64>();
                tally.techs += 1;
                self.caches.researched.push_back((owner, tech));
                self.caches.events.push(Event::Researched { owner, tech, at: maker.at });
            }
        }
        self.dequeue(maker, 0).map(drop)
    }

    /// Holds room for the first item, so that two makers cannot both take the last place; or
    /// gives it up, if there is no longer room for all.
    fn reserve(
        &mut self,
        maker: &Entity<'a>,
        product: Product,
        free: &mut Option<i64>,
    ) -> Option<()> {
        let places = match product {
            Product::Kind(kind) => {
                self.kind(maker.owner, kind)?.population.as_ref().map_or(0, |p| p.places)
            }
            Product::Tech(_) => 0,
        };
        if places == 0 {
            return Some(());
        }
        let count =
            || i64::from(self.room(maker.owner)) - i64::from(self.places_taken(maker.owner));
        let (free, queue) = (free.get_or_insert_with(count), self.queues.get_mut(maker.id)?);
        *free += i64::from(queue.reserved.unwrap_or(0));
        let fits = i64::from(places) <= *free;
        if fits {
            *free -= i64::from(places);
        } else if maker.kind.create.as_ref()?.restarts {
            queue.worked = Fixed::ZERO;
        }
        if !fits && !queue.stalled {
            self.caches.events.push(Event::NoRoom { owner: maker.owner });
        }
        (queue.stalled, queue.reserved) = (!fits, fits.then_some(places));
        fits.then_some(())
    }

    /// The places that are taken, or held for units under way.
    fn places_taken(&self, owner: PlayerId) -> u32 {
        let held = self.queues.iter().filter_map(|(slot, queue)| {
            queue
                .reserved
                .filter(|_| self.identities.in_slot(slot).is_some_and(|it| it.owner == owner))
        });
        self.population(owner) + held.sum::<u32>()
    }

    /// Puts a finished unit beside its maker and sends it to the rally point.
    fn turn_out(&mut self, maker: &Entity<'a>, kind: KindId) -> Option<()> {
        let (owner, rally) = (maker.owner, self.rally(maker));
        let stays =
            rally.is_some_and(|it| it.target == Some(maker.id)) && self.vacancies(maker) > 0;
        let rally = rally.filter(|rally| rally.target != Some(maker.id));
        let beside = || self.spot_beside(maker, self.kind(owner, kind)?, rally.map(|it| it.at));
        let at = if stays { maker.at } else { beside()? };
        let unit = self.place(Placement { kind, owner, at })?;
        self.globals.players[owner.index()].tally.trained += 1;
        self.caches.events.push(Event::Made { owner, entity: unit.id, kind });
        if stays {
            self.put_in(&unit, maker);
        } else if let Some(rally) = rally {
            self.send_to_rally(unit.id, rally);
        }
        Some(())
    }

    pub(super) fn send_to_rally(&mut self, id: EntityId, rally: Rally) -> Option<()> {
        let unit = self.get(id).filter(|unit| unit.kind.movement.is_some())?;
        let target = rally.target.and_then(|id| {
            self.believed(unit.owner, id).or(self.get(id).filter(|it| it.area().is_some()))
        });
        let task = target.and_then(|target| {
            let friend = target.alive
                && target.kind.movement.is_some()
                && self.allied(unit.owner, target.owner);
            (self.suited_task(&unit, &target))
                .or(self.may_enter(&unit, &target).then_some(Task::Enter(target.id)))
                .or(friend.then_some(Task::Follow(target.id)))
        });
        self.assign(id, task.unwrap_or(Task::walk(rally.at)), false);
        Some(())
    }

    /// Open ground next to `maker`, on the side facing `towards` or else the viewer, that is clear
    /// of enemies, and of all bodies if any is.
    pub(super) fn spot_beside(
        &self,
        maker: &Entity<'a>,
        kind: &Kind,
        towards: Option<Vec2>,
    ) -> Option<Vec2> {
        let towards =
            towards.unwrap_or(maker.at + Vec2::new(Fixed::from_num(-12), Fixed::from_num(16)));
        let shape = maker.shape();
        let tiles = shape.grown(Fixed::ONE + kind.radius()).tiles().tiles();
        let quarters = [(-1, -1), (1, -1), (-1, 1), (1, 1)]
            .map(|(x, y)| Vec2::new(Fixed::from_num(x) / 4, Fixed::from_num(y) / 4));
        let spots = tiles.flat_map(|tile| quarters.map(|quarter| tile.middle() + quarter)).filter(
            |&spot| {
                let gap = shape.gap(Shape::point(spot));
                gap > 0
                    && gap < Fixed::ONE.max(kind.radius() * 2)
                    && self.is_open(maker.owner, kind, spot)
                    && self.is_clear_of_foes(maker.owner, kind, spot)
            },
        );
        spots.min_by_key(|&spot| {
            (!self.is_clear_of_bodies(kind, spot), (spot - towards).length_squared())
        })
    }
}

//! Queues of units and techs.

use bartizan_rules::{Kind, KindId};

use crate::components::Task;
use crate::state::Step;
use crate::{Entity, Event, Fixed, Placement, PlayerId, Product, Queued, Shape, Vec2};

impl<'a> Step<'a> {
    /// Pays for an item and queues it.
    pub(crate) fn enqueue(&mut self, maker: &Entity<'a>, product: Product) {
        let Some(terms) = self.terms(maker.owner, product) else { return };
        self.globals.players[maker.owner.index()].pay(terms.cost);
        let mut queue = self.queues.remove(maker.id).unwrap_or_default();
        queue.items.push_back(Queued { product, paid: terms.cost.clone() });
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

    pub(super) fn work_queue(&mut self, maker: &Entity<'a>) -> Option<()> {
        let owner = maker.owner;
        let queue = self.queues.get(maker.id)?;
        let (product, reserved) = (queue.items.front()?.product, queue.reserved);
        let Some(terms) = self.terms(owner, product) else {
            // A reload has taken it out of the rules.
            self.cancel(maker, 0);
            return None;
        };
        if reserved.is_none() {
            self.reserve(maker, product)?;
        }
        let work = self.per_tick(maker.kind.create.as_ref()?.speed);
        let queue = self.queues.get_mut(maker.id)?;
        queue.worked = (queue.worked + work).min(terms.time);
        if queue.worked < terms.time {
            return None;
        }
        match product {
            Product::Kind(kind) => self.turn_out(maker, kind)?,
            Product::Tech(tech) => {
                self.globals.players[owner.index()].tally.techs += 1;
                self.caches.researched.push((owner, tech));
                self.caches.events.push(Event::Researched { owner, tech });
            }
        }
        self.dequeue(maker, 0).map(drop)
    }

    /// Holds room for the first item, so that two makers cannot both take the last place.
    fn reserve(&mut self, maker: &Entity<'a>, product: Product) -> Option<()> {
        let places = match product {
            Product::Kind(kind) => {
                self.kind(maker.owner, kind)?.population.as_ref().map_or(0, |p| p.places)
            }
            Product::Tech(_) => 0,
        };
        let fits = places == 0 || self.places_taken(maker.owner) + places <= self.room(maker.owner);
        let queue = self.queues.get_mut(maker.id)?;
        if !fits && !queue.stalled {
            self.caches.events.push(Event::NoRoom { owner: maker.owner });
        }
        (queue.stalled, queue.reserved) = (!fits, fits.then_some(places));
        fits.then_some(())
    }

    fn places_taken(&self, owner: PlayerId) -> u32 {
        let held = self.queues.iter().filter_map(|(slot, queue)| {
            queue.reserved.filter(|_| self.in_slot(slot).is_some_and(|maker| maker.owner == owner))
        });
        self.population(owner) + held.sum::<u32>()
    }

    /// Puts a finished unit beside its maker and sends it to the rally point.
    fn turn_out(&mut self, maker: &Entity<'a>, kind: KindId) -> Option<()> {
        let (owner, rally) = (maker.owner, self.rally(maker));
        let front = maker.at + Vec2::new(Fixed::from_num(-2), Fixed::from_num(16));
        let at = self.spot_beside(
            maker,
            self.kind(owner, kind)?,
            rally.map_or(front, |rally| rally.at),
        )?;
        let unit = self.place(Placement { kind, owner, at })?;
        self.globals.players[owner.index()].tally.trained += 1;
        self.caches.events.push(Event::Made { owner, entity: unit.id, kind });
        if let Some(rally) = rally {
            let target = rally.target.and_then(|target| self.get(target));
            let task = target.and_then(|target| self.suited_task(&unit, &target));
            self.assign(unit.id, task.unwrap_or(Task::walk(rally.at)), false);
        }
        Some(())
    }

    /// Open ground next to `maker`, on the side facing `towards`, and clear of bodies if any is.
    fn spot_beside(&self, maker: &Entity<'a>, kind: &Kind, towards: Vec2) -> Option<Vec2> {
        let shape = maker.shape();
        let tiles = shape.grown(Fixed::ONE + kind.radius()).tiles().tiles();
        let quarters = [(-1, -1), (1, -1), (-1, 1), (1, 1)]
            .map(|(x, y)| Vec2::new(Fixed::from_num(x) / 4, Fixed::from_num(y) / 4));
        let spots = tiles.flat_map(|tile| quarters.map(|quarter| tile.middle() + quarter)).filter(
            |&spot| {
                let gap = shape.gap(Shape::point(spot));
                gap > 0 && gap < Fixed::ONE + kind.radius() && self.is_open(maker.owner, kind, spot)
            },
        );
        spots.min_by_key(|&spot| {
            (!self.is_clear_of_bodies(kind, spot), (spot - towards).length_squared())
        })
    }
}

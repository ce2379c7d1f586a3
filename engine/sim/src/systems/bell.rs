//! The bell that calls workers into shelter, and sends them back to work.

use serde::{Deserialize, Serialize};

use crate::components::{Orders, Task};
use crate::state::{Access, State, Step};
use crate::{Entity, EntityId, Event, Shape};

/// Marks a bell that has called its people in.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Ringing;

/// The bell that an entity has answered, and the orders that it had then.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Sheltering {
    bell: EntityId,
    orders: Option<Orders>,
}

impl<A: Access> State<'_, A> {
    /// Whether a bell has called its people in, and has yet to send them back.
    pub fn is_ringing(&self, bell: &Entity<'_>) -> bool {
        self.present(bell).is_some_and(|id| self.ringing.has(id))
    }
}

impl<'a> Step<'a> {
    pub(super) fn ring(&mut self, bell: &Entity<'a>) -> Option<()> {
        let calling = self.ringing.remove(bell.id).is_none();
        self.caches.events.push(Event::Rung { owner: bell.owner, entity: bell.id, calling });
        if calling {
            self.ringing.insert(bell.id, Ringing);
            return self.call_in(bell);
        }
        let answered = self.sheltering.iter().filter(|(_, it)| it.bell == bell.id);
        for entity in answered.filter_map(|(slot, _)| self.in_slot(slot)).collect::<Vec<_>>() {
            self.send_back(&entity);
        }
        Some(())
    }

    fn call_in(&mut self, tower: &Entity<'a>) -> Option<()> {
        let bell = tower.kind.bell.as_ref()?;
        let within = |a: &Entity<'a>, b: &Entity<'a>| (a.at - b.at).length() <= bell.range;
        let near = self.touching(Shape::disc(tower.at, bell.range), |owner| owner == tower.owner);
        let near: Vec<_> = near.filter(|it| it.alive && within(it, tower)).collect();
        let shelters = near.iter().filter(|it| it.area().is_some());
        let mut shelters: Vec<_> = shelters.map(|it| (it, self.vacancies(it))).collect();
        shelters.retain(|(_, room)| *room > 0);
        let called = near.iter().filter(|it| bell.calls.selects(&it.kind.labels));
        let mut ways = Vec::new();
        for entity in called.filter(|it| !self.sheltering.has(it.id)) {
            let open = shelters
                .iter()
                .enumerate()
                .filter(|(_, (it, _))| within(it, entity) && self.may_enter(entity, it));
            ways.extend(
                open.map(|(index, (it, _))| (it.shape().gap(entity.shape()), entity.id, index)),
            );
        }
        ways.sort_unstable();
        for (_, id, index) in ways {
            let (shelter, room) = &mut shelters[index];
            if *room > 0
                && !self.sheltering.has(id)
                && self.can_reach(&self.get(id)?, shelter.shape(), 0.into())
            {
                *room -= 1;
                let orders = self.orders.remove(id);
                self.assign(id, Task::Enter(shelter.id), false);
                self.sheltering.insert(id, Sheltering { bell: tower.id, orders });
            }
        }
        Some(())
    }

    fn send_back(&mut self, entity: &Entity<'a>) -> Option<()> {
        let Sheltering { orders, .. } = self.sheltering.remove(entity.id)?;
        self.stop(entity.id);
        orders.into_iter().for_each(|orders| self.orders.insert(entity.id, orders));
        let (shelter, work) = (self.container(entity)?, self.itinerary(entity).next());
        match self.spot_beside(&shelter, entity.kind, work) {
            Some(at) => self.set_free(entity, at),
            None => self.stop(entity.id),
        }
        Some(())
    }
}

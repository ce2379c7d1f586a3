//! The life of a task: given, followed, interrupted, finished.

use specs::hibitset::{BitSetAnd, BitSetLike, BitSetNot, BitSetOr};

use super::movement::Approach;
use crate::components::{Drill, Immediate, Orders, Task};
use crate::state::Step;
use crate::{Doing, Entity, EntityId, Fixed, Vec2};

/// What comes of one tick's work on a task.
pub(super) enum Outcome {
    Continue,
    Done,
    /// The task is over, and this takes its place.
    Then(Task),
    /// The task goes on when this is done.
    First(Task),
}

impl<'a> Step<'a> {
    /// Gives an entity a task, after its others or in place of them.
    pub(crate) fn assign(&mut self, id: EntityId, task: Task, queued: bool) {
        if !queued {
            self.stop(id);
        }
        let mut orders = self.orders.remove(id).unwrap_or_default();
        orders.0.push_back(task);
        self.orders.insert(id, orders);
    }

    /// Puts a task in front of an entity's others.
    pub(super) fn interrupt(&mut self, id: EntityId, task: Task) {
        let mut orders = self.orders.remove(id).unwrap_or_default();
        orders.0.push_front(task);
        self.orders.insert(id, orders);
        self.fall_out(id);
        self.halt(id);
    }

    /// Puts a task in place of an entity's current one.
    pub(super) fn replace_task(&mut self, id: EntityId, task: Task) -> Option<()> {
        *self.orders.get_mut(id)?.0.front_mut()? = task;
        self.halt(id);
        Some(())
    }

    pub(crate) fn stop(&mut self, id: EntityId) {
        self.orders.remove(id);
        self.halt(id);
        self.show(id, Doing::Nothing, Vec2::default());
    }

    /// Ends an entity's current task.
    pub(super) fn finish_task(&mut self, id: EntityId) {
        self.halt(id);
        if self
            .orders
            .get_mut(id)
            .is_some_and(|Orders(tasks)| tasks.pop_front().is_none() || tasks.is_empty())
        {
            self.stop(id);
        }
    }

    pub(super) fn follow_orders(&mut self) {
        let mut turn = std::mem::take(&mut self.caches.turn);
        // A stride or a blow, once begun, is seen through.
        let busy =
            BitSetOr(BitSetAnd(self.strides.mask(), self.journeys.mask()), self.swings.mask());
        let due = BitSetAnd(self.orders.mask(), BitSetNot(busy)).iter();
        turn.extend(due.filter_map(|slot| self.globals.slots.id(slot)));
        for id in turn.drain(..) {
            if self.keep_routine(id).is_none() {
                self.work_on_task(id);
            }
        }
        self.caches.turn = turn;
    }

    pub(super) fn work_on_task(&mut self, id: EntityId) -> Option<()> {
        let entity = &self.get(id)?;
        self.caches.effort.thoughts += 1;
        let outcome = match self.task(id)? {
            Task::Immediate(immediate) => {
                self.finish_task(id);
                self.obey(entity, immediate);
                return None;
            }
            Task::Move(_) | Task::Patrol(_) if self.must_pack(entity) => {
                Some(Outcome::First(Task::Transform(Fixed::ZERO)))
            }
            Task::Patrol(trip) => self.patrol(entity, trip),
            Task::Bombard(at) => self.bombard(entity, at),
            Task::Guard(ward) => self.guard(entity, ward),
            Task::Heal(patient) => self.heal(entity, patient),
            Task::Convert(sermon) => self.convert(entity, sermon),
            Task::Cast(spell) => self.cast(entity, spell),
            Task::Transform(done) => self.transform(entity, done),
            Task::Move(trip) => match self.go(entity, trip) {
                Approach::Underway => Some(Outcome::Continue),
                Approach::Arrived | Approach::Blocked => None,
            },
            Task::Attack(quarry) => self.attack(entity, quarry),
            Task::Gather(harvest) => self.gather(entity, harvest),
            Task::Trade(route) => self.trade(entity, route),
            Task::Enter(holder) => self.enter(entity, holder),
            Task::Fetch(item) => self.fetch(entity, item),
            Task::Follow(leader) => self.follow(entity, leader),
            Task::Deliver(site) => self.deliver(entity, site),
            Task::Build(work) => self.build(entity, work),
            Task::Repair { target, .. } => self.repair(entity, target),
        };
        // Its own work may have been the end of it.
        self.orders.get(self.present(entity)?)?;
        match outcome.unwrap_or(Outcome::Done) {
            Outcome::Continue => {}
            Outcome::Done => self.finish_task(entity.id),
            Outcome::Then(next) => self.replace_task(id, next)?,
            Outcome::First(first) => self.interrupt(entity.id, first),
        }
        Some(())
    }

    pub(crate) fn obey(&mut self, entity: &Entity<'a>, immediate: Immediate) {
        match immediate {
            Immediate::Stop => self.stop(entity.id),
            Immediate::Stance(stance) => self.take_stance(entity, stance),
            Immediate::Formation(formation) => self.drills.insert(entity.id, Drill(formation)),
            Immediate::Lock(locked) => drop(self.lock(entity, locked)),
            Immediate::Unload => self.unload(entity, entity.kind.treasury.is_none()),
            Immediate::Ring => drop(self.ring(entity)),
            Immediate::Cast(ability) => drop(self.cast_at_once(entity, ability)),
            Immediate::Delete => {
                self.refund_site(entity);
                self.kill(entity, None);
            }
        }
    }

    /// The order that waits behind an entity's current task.
    pub(super) fn next_task(&self, id: EntityId) -> Option<Task> {
        self.orders.get(id)?.0.get(1).copied()
    }

    /// Whether an entity has orders waiting behind its current task.
    pub(super) fn has_more_orders(&self, id: EntityId) -> bool {
        self.next_task(id).is_some()
    }
}

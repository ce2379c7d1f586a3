//! The life of a task: given, followed, interrupted, finished.

use super::movement::Approach;
use crate::components::{Orders, Task};
use crate::state::Step;
use crate::{Doing, Entity, EntityId, Vec2};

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
        // Gathering never ends by itself, so an order queued behind it takes its place.
        if let Some(Task::Gather(_)) = orders.0.back() {
            orders.0.pop_back();
        }
        orders.0.push_back(task);
        self.orders.insert(id, orders);
    }

    /// Puts a task in front of an entity's others.
    pub(super) fn interrupt(&mut self, id: EntityId, task: Task) {
        let mut orders = self.orders.remove(id).unwrap_or_default();
        orders.0.push_front(task);
        self.orders.insert(id, orders);
        self.journeys.remove(id);
    }

    pub(crate) fn stop(&mut self, id: EntityId) {
        self.orders.remove(id);
        self.journeys.remove(id);
        self.show(id, Doing::Nothing, Vec2::default());
    }

    pub(super) fn task(&self, id: EntityId) -> Option<Task> {
        self.orders.get(id)?.0.front().copied()
    }

    /// Ends an entity's current task.
    pub(super) fn finish_task(&mut self, id: EntityId) {
        self.journeys.remove(id);
        if self
            .orders
            .get_mut(id)
            .is_some_and(|Orders(tasks)| tasks.pop_front().is_none() || tasks.is_empty())
        {
            self.stop(id);
        }
    }

    pub(super) fn follow_orders(&mut self, entity: &Entity<'a>) -> Option<()> {
        // A blow once begun is seen through.
        let task = self.task(entity.id).filter(|_| !self.swings.has(entity.id))?;
        let outcome = match task {
            Task::Move(to) | Task::Advance(to) => match self.go_to(entity, to) {
                Approach::Underway => Some(Outcome::Continue),
                Approach::Arrived | Approach::Blocked => None,
            },
            Task::Attack { target, post } => self.attack(entity, target, post),
            Task::Gather(harvest) => self.gather(entity, harvest),
            Task::Deliver(site) => self.deliver(entity, site),
            Task::Build { site, at } => self.build(entity, site, at),
        };
        match outcome.unwrap_or(Outcome::Done) {
            Outcome::Continue => {}
            Outcome::Done => self.finish_task(entity.id),
            Outcome::Then(next) => {
                *self.orders.get_mut(entity.id)?.0.front_mut()? = next;
                self.journeys.remove(entity.id);
            }
            Outcome::First(first) => self.interrupt(entity.id, first),
        }
        Some(())
    }

    /// Whether an entity has orders waiting behind its current task.
    pub(super) fn has_more_orders(&self, id: EntityId) -> bool {
        self.orders.get(id).is_some_and(|orders| orders.0.len() > 1)
    }
}

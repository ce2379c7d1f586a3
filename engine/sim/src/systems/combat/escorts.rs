//! Orders that last: following, guarding and patrolling.

use serde::{Deserialize, Serialize};

use crate::components::{Millis, Quarry, Task, Trip};
use crate::state::Step;
use crate::systems::movement::{Approach, Manner};
use crate::systems::orders::Outcome;
use crate::{Doing, Entity, EntityId, Fixed, Vec2};

/// For how many milliseconds after a blow on its ward a guard goes for the attacker.
const MEMORY: Millis = 2000;

/// Who last struck an entity, and when.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Grudge {
    pub(super) against: EntityId,
    pub(super) since: Millis,
}

impl<'a> Step<'a> {
    /// Keeps near a friend for as long as it is there.
    pub(in crate::systems) fn follow(
        &mut self,
        entity: &Entity<'a>,
        leader: EntityId,
    ) -> Option<Outcome> {
        let leader =
            self.believed(entity.owner, leader).filter(|it| it.alive && !self.inside.has(it.id))?;
        // It lets the leader get a little ahead before it sets out, and so does not stutter.
        let slack = if self.journeys.has(entity.id) { Fixed::ONE } else { Fixed::ONE * 2 };
        match self.approach(entity, leader.shape(), slack, Manner::Pushy) {
            Approach::Arrived if self.has_more_orders(entity.id) => return None,
            Approach::Arrived => self.show(entity.id, Doing::Nothing, Vec2::default()),
            Approach::Underway => {}
            Approach::Blocked => return None,
        }
        Some(Outcome::Continue)
    }

    pub(in crate::systems) fn guard(
        &mut self,
        entity: &Entity<'a>,
        ward: EntityId,
    ) -> Option<Outcome> {
        let grudge = self.get(ward).and_then(|ward| self.grudges.get(ward.id));
        let fresh = grudge.filter(|grudge| self.globals.clock < grudge.since + MEMORY);
        let foe = fresh.and_then(|grudge| self.get(grudge.against));
        let foe = foe.filter(|foe| !self.allied(entity.owner, foe.owner));
        match foe.filter(|foe| self.knows(entity.owner, foe) && self.can_get_at(entity, foe)) {
            Some(foe) => {
                let quarry = Quarry { target: foe.id, post: None, last_known: Some(foe.at) };
                Some(Outcome::First(Task::Attack(quarry)))
            }
            None => self.follow(entity, ward),
        }
    }

    /// Adds a point to an entity's round. A new round comes back to where the entity will set out from.
    pub(crate) fn add_to_patrol(
        &mut self,
        entity: &Entity<'a>,
        trip: Trip,
        queued: bool,
    ) -> Option<()> {
        let point = Task::Patrol(trip);
        let tasks = self.orders.get_mut(entity.id).map(|orders| &mut orders.0).filter(|_| queued);
        let start = match tasks {
            Some(tasks) if matches!(tasks.back(), Some(Task::Patrol(_))) => {
                tasks.insert(tasks.len() - 1, point);
                return Some(());
            }
            Some(_) => self.itinerary(entity).last().unwrap_or(entity.at),
            None => entity.at,
        };
        self.assign(entity.id, point, queued);
        self.assign(entity.id, Task::Patrol(Trip { to: start, fights: true, march: None }), true);
        Some(())
    }

    /// Goes to the next point of a round, and then puts it last.
    pub(in crate::systems) fn patrol(
        &mut self,
        entity: &Entity<'a>,
        trip: Trip,
    ) -> Option<Outcome> {
        match self.go(entity, trip) {
            Approach::Underway => return Some(Outcome::Continue),
            _ if !matches!(self.next_task(entity.id), Some(Task::Patrol(_))) => {}
            // Each keeps the place that it has in the formation.
            _ => self.assign(
                entity.id,
                Task::Patrol(Trip { to: entity.at, march: None, ..trip }),
                true,
            ),
        }
        None
    }
}

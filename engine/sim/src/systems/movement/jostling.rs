//! Those who stand: making way for walkers, and edging out of each other.

use serde::{Deserialize, Serialize};

use super::Walker;
use super::crowd::Role;
use crate::state::Step;
use crate::{Doing, Entity, EntityId, Fixed, Shape, Vec2, fixed};

/// How many strides a bump is good for. Whoever is bumped in turn gets fewer, so even a crowd with
/// too little room comes to rest.
const STRIDES: u8 = 16;
/// An overlap that nobody moves for.
const SNUG: Fixed = fixed!("0.03");
/// One who works or fights looks for elbow room once in this many ticks.
pub(crate) const ELBOW_TICKS: u16 = 24;

/// Marks an idle entity that may be in someone's way, with the strides that it has left.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Jostled(u8);

impl<'a> Step<'a> {
    pub(super) fn jostle(&mut self, id: EntityId) {
        self.jostled.insert(id, Jostled(STRIDES));
    }

    /// Whether what is in a slot is idle, can walk, and has not been told to hold its ground.
    pub(super) fn makes_way(&self, slot: u32) -> bool {
        let holds = |entity: &Entity<'a>| self.fighters.has(entity.id) && self.pursuit(entity) == 0;
        !self.orders.has_slot(slot)
            && self
                .in_slot(slot)
                .is_some_and(|it| it.kind.movement.is_some() && it.area().is_none() && !holds(&it))
    }

    pub(in crate::systems) fn make_way(&mut self, entity: &Entity<'a>) -> Option<()> {
        let id = entity.id;
        if self.strides.has(id) && !self.orders.has(id) {
            return None;
        }
        let Jostled(left) = self.jostled.remove(id).filter(|_| !self.orders.has(id))?;
        let walker = self.walker(entity).filter(|_| left > 0 && entity.area().is_none());
        let ticks = walker.map_or(1, |walker| self.ticks_to_turn(id, self.stride_period(&walker)));
        let Some((walker, to)) =
            walker.and_then(|it| Some((it, self.elbow(&it, ticks, left - 1, None)?)))
        else {
            self.show(id, Doing::Nothing, Vec2::default());
            return None;
        };
        self.jostled.insert(id, Jostled(left - 1));
        // A mere shuffle is not worth turning round for.
        if (self.stride(&walker, to, ticks) * fixed!("1.1")).length() > self.per_tick(walker.speed)
        {
            self.show(id, Doing::Moving, to - walker.at);
        }
        Some(())
    }

    /// Edges out of a crowd without leaving `room`, so that those at one target spread round it.
    pub(super) fn make_room(&mut self, entity: &Entity<'a>, room: Shape) -> Option<()> {
        (self.ticks_to_turn(entity.id, ELBOW_TICKS) == 1).then_some(())?;
        let walker = self.walker(entity).filter(|_| entity.area().is_none())?;
        let ticks = self.stride_period(&walker);
        // It keeps off a footprint, even one that could be walked on.
        let to = self.elbow(&walker, ticks, 0, Some(room)).filter(|&to| room.nearest(to) != to)?;
        self.stride(&walker, to, ticks);
        Some(())
    }

    /// Where a stride out of its overlaps would take one who stands, if it has any. Idlers that it
    /// overlaps are given `passed_on` strides. With a `room` it stays in that, and heeds no walker.
    fn elbow(
        &mut self,
        walker: &Walker,
        ticks: u16,
        passed_on: u8,
        room: Option<Shape>,
    ) -> Option<Vec2> {
        let most = self.per_tick(walker.speed) * i64::from(ticks);
        let mut near = self.neighbours(walker, most * 2, most);
        let mut push = None;
        for other in &mut near {
            let friend = other.role != Role::Enemy;
            if friend {
                other.role = Role::Passer;
            }
            let Some((towards, gap)) = other.contact.filter(|(_, gap)| *gap < -SNUG) else {
                continue;
            };
            let away = match self.journeys.in_slot(other.slot).filter(|_| friend) {
                Some(_) if room.is_some() => continue,
                // Out of the walker's path, and not along it.
                Some(journey) => {
                    let right = journey.heading.turned();
                    right * if towards.dot(right) < 0 { -gap } else { gap }
                }
                None => towards * (gap / 2),
            };
            push = Some(push.unwrap_or(Vec2::default()) + away);
            let calm = self.jostled.in_slot(other.slot).is_none() && passed_on > 0;
            if let Some(id) = self.globals.slots.id(other.slot).filter(|_| friend && calm)
                && self.makes_way(other.slot)
            {
                self.jostled.insert(id, Jostled(passed_on));
            }
        }
        let to = push.map(|push: Vec2| {
            let to = walker.at + push.at_most(most);
            let step = room.map_or(to, |room| room.entry_from(to)) - walker.at;
            self.restrain(walker, step.at_most(most), Some(walker.radius), ticks, &near)
        });
        self.caches.near = near;
        to.filter(|&to| room.is_none_or(|room| room.gap(Shape::point(to)) < SNUG))
    }
}

//! Walking.
//!
//! A walker thinks once for each short *stride*: it finds the next point on its way
//! (`following`, or `in_step` in a formation), and bends its step to the bodies round it (`crowd`).
//! In between it only glides (`striding`). Routes come from the `planner`, which does a counted
//! amount of work in each tick. Those sent somewhere together are a `march`.

mod crowd;
mod dispatch;
mod following;
mod formation;
mod in_step;
mod jostling;
mod journey;
mod march;
mod planner;
mod posts;
mod striding;

use bartizan_path::Grid;
use bartizan_rules::api::Figure;

pub(crate) use self::crowd::Neighbour;
pub(crate) use self::jostling::{ELBOW_TICKS, Jostled};
pub(crate) use self::journey::{Journey, Rest};
pub(crate) use self::march::{MarchId, Marches};
pub(crate) use self::planner::{Planner, Workshop};
pub(crate) use self::posts::Post;
pub(crate) use self::striding::Stride;
use crate::components::Trip;
use crate::space::{Gait, LayerId, Tier, girth};
use crate::state::Step;
use crate::{Entity, EntityId, Fixed, PlayerId, Shape, Vec2, fixed};

/// Bodies this close count as touching.
pub(super) const TOUCH: Fixed = fixed!("0.1");

/// No modifier makes a walker faster than the rules could.
const FASTEST: Fixed = fixed!("50");

pub(super) enum Approach {
    Arrived,
    Underway,
    /// It is as near as it can get, and that is not near enough.
    Blocked,
}

/// What a walker does about friends that it cannot get round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    /// It squeezes by, so that no errand is ever jammed.
    Pushy,
    /// It waits, so that a battle has fronts and no heaps.
    Patient,
}

/// An entity that can walk, with what that takes at hand.
#[derive(Clone, Copy)]
struct Walker {
    id: EntityId,
    owner: PlayerId,
    at: Vec2,
    radius: Fixed,
    speed: Fixed,
    tier: Option<Tier>,
    gait: Gait,
    layer: LayerId,
}

/// Where a walker is going, and how.
#[derive(Clone, Copy)]
struct Errand {
    /// Where its own middle must get to.
    goal: Shape,
    /// What it has in common with the others of its crowd: the same, or the point that they were
    /// all sent to.
    shared: Shape,
    manner: Manner,
    march: Option<MarchId>,
}

impl<'a> Step<'a> {
    /// Works on an order to go somewhere.
    pub(super) fn go(&mut self, entity: &Entity<'a>, trip: Trip) -> Approach {
        let Some(spot) = self.spot_on(entity, trip) else { return Approach::Underway };
        let approach = match entity.at == spot {
            true => Approach::Arrived,
            false => {
                let manner = if trip.fights { Manner::Patient } else { Manner::Pushy };
                let (goal, shared) = (Shape::point(spot), Shape::point(trip.to));
                self.travel(entity, Errand { goal, shared, manner, march: trip.march })
            }
        };
        if !matches!(approach, Approach::Underway) {
            self.rests.insert(entity.id, Rest(trip.to));
            self.jostle(entity.id);
        }
        approach
    }

    /// Works on having `target` within `range`, edge to edge.
    pub(super) fn approach(
        &mut self,
        entity: &Entity<'a>,
        target: Shape,
        range: Fixed,
        manner: Manner,
    ) -> Approach {
        let goal = standing_room(entity, target, range);
        if entity.shape().is_within(target, range + TOUCH) {
            self.journeys.remove(entity.id);
            self.make_room(entity, goal);
            return Approach::Arrived;
        }
        self.travel(entity, Errand { goal, shared: goal, manner, march: None })
    }

    /// Whether `entity` could get within `range` of `target`.
    pub(super) fn can_reach(&mut self, entity: &Entity<'a>, target: Shape, range: Fixed) -> bool {
        entity.shape().gap(target) <= range + TOUCH
            || entity.kind.movement.is_some() && entity.area().is_some()
            || self.walker(entity).is_some_and(|walker| {
                self.grid_mut(&walker).can_reach(walker.at, standing_room(entity, target, range))
            })
    }

    /// Has one who works on open ground stroll to a point of it, without leaving off work.
    pub(super) fn stroll(&mut self, entity: &Entity<'a>, to: Vec2) -> Option<()> {
        let walker = self.walker(entity)?;
        let ticks = (to - walker.at).length().to_bits() / self.per_tick(walker.speed).to_bits() + 1;
        self.stride(&walker, to, ticks.try_into().ok()?);
        Some(())
    }

    /// Stops an entity where it is.
    pub(crate) fn halt(&mut self, id: EntityId) {
        self.journeys.remove(id);
        self.strides.remove(id);
        self.posts.remove(id);
        self.routines.remove(id);
    }

    /// Stops an entity that can no longer walk. For one that can, the ground is made ready, so that
    /// its first order costs no more than any other.
    pub(crate) fn refit_legs(&mut self, entity: &Entity<'a>) {
        if self.walker(entity).is_none()
            && (self.journeys.has(entity.id) || self.strides.has(entity.id))
        {
            self.halt(entity.id);
        }
    }

    fn walker(&mut self, entity: &Entity<'a>) -> Option<Walker> {
        let Entity { id, kind, owner, at, .. } = *entity;
        let speed = self
            .modified(entity, Figure::MoveSpeed, kind.movement.as_ref()?.speed, None)
            .min(FASTEST);
        let gait = self.gait(owner, kind);
        let layer = self.caches.passage.layer(self.rules, &self.globals.ground, gait);
        let (radius, tier) = (girth(kind), Tier::of(kind));
        (self.per_tick(speed) > 0).then_some(Walker {
            id,
            owner,
            at,
            radius,
            speed,
            tier,
            gait,
            layer,
        })
    }

    fn grid(&self, walker: &Walker) -> &Grid {
        self.caches.passage.grid(walker.layer)
    }

    fn grid_mut(&mut self, walker: &Walker) -> &mut Grid {
        self.caches.passage.grid_mut(walker.layer)
    }
}

/// Where the middle of `walker` must be to have `target` within `range`.
fn standing_room(walker: &Entity<'_>, target: Shape, range: Fixed) -> Shape {
    target.grown(girth(walker.kind) + range + TOUCH / 2)
}

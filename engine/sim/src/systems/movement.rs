//! Walking: along a route, round other bodies, and never onto closed ground.

use bartizan_path::Grid;
use bartizan_rules::api::Move;

use crate::components::{Journey, Millis};
use crate::state::Step;
use crate::{Doing, Entity, Fixed, Shape, Vec2};

/// Bodies this close count as touching.
pub(super) const TOUCH: Fixed = Fixed::lit("0.1");
/// A walker that has come no nearer for this long squeezes through whoever is in its way.
const PATIENCE: Millis = 1200;
/// Such a walker settles for where it is, if that is this close to a point it was sent to.
const NEAR_ENOUGH: Fixed = Fixed::lit("1.5");
/// One that has arrived looks for more elbow room once in this many ticks.
const SHUFFLE_PERIOD: u64 = 4;

pub(super) enum Approach {
    Arrived,
    Underway,
    /// It is as near as it can get, and that is not near enough.
    Blocked,
}

impl<'a> Step<'a> {
    /// Takes one tick's step towards a point.
    pub(super) fn go_to(&mut self, walker: &Entity<'a>, to: Vec2) -> Approach {
        let distance = (to - walker.at).length();
        let jostled = self.journeys.get(walker.id).is_some_and(|journey| self.is_stuck(journey));
        if walker.at == to || jostled && distance < NEAR_ENOUGH {
            return Approach::Arrived;
        }
        self.travel(walker, Shape::point(to))
    }

    /// Takes one tick's step towards having `target` within `range`, edge to edge.
    pub(super) fn approach(
        &mut self,
        walker: &Entity<'a>,
        target: Shape,
        range: Fixed,
    ) -> Approach {
        if walker.shape().gap(target) <= range + TOUCH {
            self.journeys.remove(walker.id);
            self.make_room(walker, standing_room(walker, target, range));
            return Approach::Arrived;
        }
        self.travel(walker, standing_room(walker, target, range))
    }

    /// Edges out of a crowd without leaving `room`, so that those at one target spread round it.
    fn make_room(&mut self, walker: &Entity<'a>, room: Shape) -> Option<()> {
        let due = (self.globals.tick + u64::from(walker.id.index)).is_multiple_of(SHUFFLE_PERIOD);
        let movement = walker.kind.movement.as_ref().filter(|_| due && walker.area().is_none())?;
        let crush = Some(self.crush(walker, walker.at)).filter(|crush| *crush > 0)?;
        let stride = self.per_tick(movement.speed) * SHUFFLE_PERIOD as i64;
        let facing = self.pose(walker)?.facing;
        let ways = std::iter::successors(Some(facing.turned()), |way| Some(way.turned())).take(4);
        let spots = ways.map(|way| room.entry_from(walker.at + way * stride));
        let (eased, at) =
            spots.map(|at| (self.crush(walker, at), at)).min_by_key(|(crush, _)| *crush)?;
        (eased < crush && self.grid(movement).is_clear(walker.at, at))
            .then(|| self.move_to(walker, at))
    }

    /// How badly a walker at `at` would overlap other bodies. Deep overlaps count for most.
    fn crush(&self, walker: &Entity<'a>, at: Vec2) -> Fixed {
        let body = Shape::disc(at, walker.kind.radius());
        let others = self.touching(body, |_| true).filter(|other| is_in_the_way(walker, other));
        let gaps = others.map(|other| other.shape().gap(body));
        gaps.map(|gap| gap * gap).fold(Fixed::ZERO, Fixed::saturating_add)
    }

    /// Whether `walker` could get within `range` of `target`.
    pub(super) fn can_reach(&mut self, walker: &Entity<'a>, target: Shape, range: Fixed) -> bool {
        walker.shape().gap(target) <= range + TOUCH
            || walker.kind.movement.as_ref().is_some_and(|movement| {
                self.grid(movement).can_reach(walker.at, standing_room(walker, target, range))
            })
    }

    fn grid(&mut self, movement: &Move) -> &mut Grid {
        self.caches.space.grid(self.rules, &self.globals.ground, movement.domain)
    }

    fn is_stuck(&self, journey: &Journey) -> bool {
        self.globals.clock > journey.best.1 + PATIENCE
    }

    fn travel(&mut self, walker: &Entity<'a>, goal: Shape) -> Approach {
        let Some(movement) = walker.kind.movement.as_ref().filter(|movement| movement.speed > 0)
        else {
            return Approach::Blocked;
        };
        if walker.kind.footprint.is_some() {
            return Approach::Blocked;
        }
        if !self.grid(movement).is_open(walker.at.tile()) {
            return self.step_aside(walker.id).map_or(Approach::Blocked, |()| Approach::Underway);
        }
        // A route serves until its goal has moved by a fair share of the way left.
        let slack = (goal.middle() - walker.at).length() / 4;
        let kept = self.journeys.remove(walker.id).filter(|journey| {
            let moved = (journey.goal.middle() - goal.middle()).length();
            moved <= slack && !(journey.route.corners.is_empty() && journey.goal != goal)
        });
        let mut journey = kept.unwrap_or_else(|| {
            let caches = &mut *self.caches;
            let grid = caches.space.grid(self.rules, &self.globals.ground, movement.domain);
            let route = caches.router.route(grid, walker.at, walker.kind.radius(), goal);
            Journey { goal, route, best: (Fixed::MAX, self.globals.clock) }
        });
        let Some(&corner) = journey.route.corners.last() else {
            self.show(walker.id, Doing::Nothing, Vec2::default());
            return Approach::Blocked;
        };
        // If the ground has closed, the journey is dropped and the next tick plans another.
        if let Some(at) = self.step_towards(walker, movement, corner, &mut journey) {
            self.show(walker.id, Doing::Moving, corner - walker.at);
            self.move_to(walker, at);
            self.journeys.insert(walker.id, journey);
        }
        Approach::Underway
    }

    fn step_towards(
        &mut self,
        walker: &Entity<'a>,
        movement: &Move,
        corner: Vec2,
        journey: &mut Journey,
    ) -> Option<Vec2> {
        let (stride, distance) = (self.per_tick(movement.speed), (corner - walker.at).length());
        let Some(heading) = (corner - walker.at).unit().filter(|_| distance > stride) else {
            journey.route.corners.pop();
            journey.best = (Fixed::MAX, self.globals.clock);
            return self.grid(movement).is_clear(walker.at, corner).then_some(corner);
        };
        let stuck = self.is_stuck(journey);
        // Once stuck, it must gain a whole body's width before it gives way again.
        let gain = if stuck { walker.kind.radius() * 2 } else { stride / 2 };
        if distance.saturating_add(gain) < journey.best.0 {
            journey.best = (distance, self.globals.clock);
        }
        let swerve = if stuck { None } else { self.swerve(walker, heading, stride) };
        let grid = self.grid(movement);
        let steps =
            swerve.into_iter().chain([heading]).map(|direction| walker.at + direction * stride);
        steps.into_iter().find(|&at| grid.is_clear(walker.at, at))
    }

    /// The way round the nearest body that a step along `heading` would run into.
    fn swerve(&self, walker: &Entity<'a>, heading: Vec2, stride: Fixed) -> Option<Vec2> {
        let body =
            Shape::disc(walker.at + heading * stride, walker.kind.collision.as_ref()?.radius);
        let in_the_way = self.touching(body, |_| true).filter(|other| {
            is_in_the_way(walker, other) && (other.at - walker.at).dot(heading) > 0
        });
        let other =
            in_the_way.min_by_key(|other| ((other.at - walker.at).length_squared(), other.id))?;
        // Head on, both turn the same way round, and so pass each other.
        let side = (other.at - walker.at).unit()?.turned();
        Some(if side.dot(heading) < 0 { side * Fixed::NEG_ONE } else { side })
    }
}

/// Where the middle of `walker` must be to have `target` within `range`.
fn standing_room(walker: &Entity<'_>, target: Shape, range: Fixed) -> Shape {
    target.grown(walker.kind.radius() + range + TOUCH / 2)
}

fn is_in_the_way(walker: &Entity<'_>, other: &Entity<'_>) -> bool {
    let has_body =
        |entity: &Entity<'_>| entity.kind.collision.is_some() && entity.kind.footprint.is_none();
    other.id != walker.id && other.alive && has_body(walker) && has_body(other)
}

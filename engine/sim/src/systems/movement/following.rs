//! Keeping to a way: cutting its corners, and mending it where the ground has closed or a crowd
//! has pushed the walker off it.

use bartizan_path::{CornerId, Route, Traveller};

use super::journey::{Journey, Way};
use super::planner::{Client, RoutesId};
use super::{Tier, Walker};
use crate::components::Millis;
use crate::state::Step;
use crate::{Fixed, Shape, Vec2, fixed};

/// How often a walker looks whether its way is open, and how far ahead.
const LOOK_PERIOD: Millis = 400;
const LOOK_RANGE: Fixed = fixed!("16");
/// Within this range it finds for itself whether it can go straight to something.
const NEARBY: Fixed = fixed!("8");
/// Within this of a corner it tries to cut it at every stride.
const AT_HAND: Fixed = fixed!("2");
const REACHED: Fixed = fixed!("0.05");
/// How much longer than the straight line a mended stretch may be.
const SLACK: Fixed = fixed!("6");
/// The steps that mending may take, and those that finding a way round enemies may.
const MENDING: i64 = 8_000;
const OUTFLANKING: i64 = 40_000;
/// How often on one journey a walker looks for a way round enemies, and how far off it sees them.
const MOST_TRIES: u8 = 6;
const ENEMY_RANGE: Fixed = fixed!("12");

/// The point that a walker makes straight for.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub(super) at: Vec2,
    /// How far there is to go from there.
    pub(super) beyond: Fixed,
    /// The way that its formation goes, against which it takes no step.
    pub(super) forward: Option<Vec2>,
}

impl Step<'_> {
    /// Sets out straight if the goal is near and in the clear, and else asks for a way to `goal`.
    pub(super) fn find_way(&mut self, walker: &Walker, journey: &mut Journey, goal: Shape) {
        let traveller = Traveller { from: walker.at, to: journey.goal.entry_from(walker.at) };
        journey.planned = goal;
        if (traveller.to - walker.at).length_squared() < NEARBY * NEARBY
            && self.grid(walker).fits(walker.at, traveller.to, walker.radius)
        {
            journey.take(Way::Straight);
        } else {
            journey.take(Way::Awaited(self.globals.tick));
            self.request(Client::Walker(walker.id, self.globals.tick), walker, goal, traveller);
        }
    }

    /// `None` while it waits for a way, or if it has none.
    pub(super) fn aim_on_way(&mut self, walker: &Walker, journey: &mut Journey) -> Option<Aim> {
        let looks = self.is_time_to_look(journey);
        if let Way::Routed(routes, corner) = journey.way
            && journey.detour.is_empty()
        {
            journey.way = self.cut_corners(walker, journey, routes, corner, looks);
        }
        if journey.way == Way::Lost {
            self.start_over(walker, journey)?;
        }
        let (aim, stretch) = match journey.way {
            Way::Routed(routes, corner) => {
                let corner = self.globals.planner.routes(routes).and_then(|it| it.corner(corner));
                let Some(corner) = corner else {
                    journey.way = Way::Lost;
                    return None;
                };
                (Aim { at: corner.at, beyond: corner.left, forward: None }, Shape::point(corner.at))
            }
            Way::Straight => {
                let from = journey.detour.first().copied().unwrap_or(walker.at);
                let at = journey.goal.entry_from(from);
                let forward =
                    self.last_heading(journey).filter(|&way| (at - walker.at).dot(way) > 0);
                (Aim { at, beyond: Fixed::ZERO, forward }, journey.goal)
            }
            _ => return None,
        };
        let next = self.by_detour(walker, journey, aim);
        let ahead = || walker.at + (next.at - walker.at).at_most(LOOK_RANGE);
        if !looks {
            return Some(next);
        } else if self.is_closed_further_on(walker, journey.way) {
            // Mending this stretch would only lead up to the dead end.
        } else if self.grid(walker).is_clear(walker.at, ahead()) {
            return Some(next);
        } else if self.mend(walker, journey, stretch).is_some() {
            return Some(self.by_detour(walker, journey, aim));
        }
        let goal = if journey.way == Way::Straight { journey.goal } else { journey.planned };
        self.find_way(walker, journey, goal);
        None
    }

    /// Whether one of the next few legs of a route, after the one that it is on, has been closed.
    fn is_closed_further_on(&self, walker: &Walker, way: Way) -> bool {
        let Way::Routed(routes, first) = way else { return false };
        let routes = self.globals.planner.routes(routes).into_iter();
        let mut corners = routes.flat_map(|routes| routes.from(first)).map(|corner| corner.at);
        let Some(mut from) = corners.next() else { return false };
        corners.take(3).any(|to| {
            let from = std::mem::replace(&mut from, to);
            (from - walker.at).length_squared() < LOOK_RANGE * LOOK_RANGE
                && !self.grid(walker).is_clear(from, from + (to - from).at_most(NEARBY))
        })
    }

    pub(super) fn is_time_to_look(&self, journey: &mut Journey) -> bool {
        let due = self.globals.clock >= journey.next_look;
        if due {
            journey.next_look = self.globals.clock + LOOK_PERIOD;
        }
        due
    }

    /// Asks for another way if there is one: the ground may have opened since the last was found.
    fn start_over(&mut self, walker: &Walker, journey: &mut Journey) -> Option<()> {
        let reachable = self.grid_mut(walker).can_reach(walker.at, journey.goal);
        reachable.then(|| self.find_way(walker, journey, journey.goal))
    }

    /// The way on from `id`, less what the walker can leave out from where it is.
    fn cut_corners(
        &mut self,
        walker: &Walker,
        journey: &mut Journey,
        routes_id: RoutesId,
        mut id: CornerId,
        looks: bool,
    ) -> Way {
        let (grid, routes) = (self.grid(walker), self.globals.planner.routes(routes_id));
        let Some((routes, mut corner)) = routes.and_then(|it| Some((it, it.corner(id)?))) else {
            return Way::Lost;
        };
        let mut distance = (corner.at - walker.at).length();
        while let Some((next_id, next)) = corner.next.and_then(|id| Some((id, routes.corner(id)?)))
            && distance < if looks { NEARBY } else { AT_HAND }
            && (distance < REACHED || grid.fits(walker.at, next.at, walker.radius))
        {
            (id, corner, distance) = (next_id, next, (next.at - walker.at).length());
        }
        let own_way = (journey.goal.middle() - journey.planned.middle()).length();
        let ending = distance + corner.left < own_way + NEARBY;
        if ending && (looks || corner.next.is_none()) {
            let straight = grid.fits(walker.at, journey.goal.entry_from(walker.at), walker.radius);
            let apart = looks && journey.goal != journey.planned;
            if straight || apart && self.mend(walker, journey, journey.goal).is_some() {
                journey.rerouted = true;
                return Way::Straight;
            }
        }
        if corner.next.is_none() && distance < fixed!("0.005") {
            Way::Lost
        } else {
            Way::Routed(routes_id, id)
        }
    }

    /// The next corner of the walker's detour, or with none left, `aim`.
    pub(super) fn by_detour(&self, walker: &Walker, journey: &mut Journey, aim: Aim) -> Aim {
        while let [before @ .., corner] = &journey.detour[..] {
            let after = before.last().copied().unwrap_or(aim.at);
            let distance = (*corner - walker.at).length();
            let grid = self.grid(walker);
            let passed = distance < fixed!("0.7") && grid.is_clear(walker.at, after);
            if !passed && distance >= REACHED {
                let ends = std::iter::once(&aim.at).chain(before);
                let legs = ends.zip(&journey.detour).map(|(end, start)| (*end - *start).length());
                let beyond = legs.fold(aim.beyond, Fixed::saturating_add);
                // Corners are the middles of cells. From beside one, its near edge will do.
                let half = Vec2::new(fixed!("0.25"), fixed!("0.25"));
                let edge = Shape { min: *corner - half, max: *corner + half, radius: Fixed::ZERO };
                let beside = (fixed!("0.55")..fixed!("1.2")).contains(&distance);
                let edge = Some(edge.nearest(walker.at))
                    .filter(|&it| beside && grid.is_clear(walker.at, it));
                let at = edge.unwrap_or(*corner);
                return Aim {
                    at,
                    beyond: beyond + distance - (at - walker.at).length(),
                    forward: None,
                };
            }
            journey.detour.pop();
        }
        aim
    }

    /// Finds a short way round whatever lies between the walker and `stretch`.
    pub(super) fn mend(
        &mut self,
        walker: &Walker,
        journey: &mut Journey,
        stretch: Shape,
    ) -> Option<()> {
        let direct = (stretch.entry_from(walker.at) - walker.at).length();
        let shunned = if journey.detour.is_empty() { &[][..] } else { &journey.shunned };
        let route = self.route_now(walker, stretch, shunned, MENDING)?;
        (route.length < direct + SLACK).then(|| take_detour(journey, route))
    }

    /// Takes another way to the goal, on which no enemy has been seen standing, if there is one.
    pub(super) fn go_round_enemies(
        &mut self,
        walker: &Walker,
        journey: &mut Journey,
    ) -> Option<()> {
        (journey.tries < MOST_TRIES && self.caches.workshop.has_time()).then_some(())?;
        journey.tries += 1;
        let enemies = self.foes(walker.owner);
        let tier = walker.tier.unwrap_or(Tier::Ground);
        self.caches.index.bodies(walker.at, ENEMY_RANGE, tier, |body| {
            if enemies.has(body.owner) && !self.journeys.has_slot(body.slot) {
                journey.shunned.push((walker.at + body.offset).tile().middle());
            }
        });
        journey.shunned.sort_unstable();
        journey.shunned.dedup();
        journey.shunned.retain(|at| at.tile() != journey.goal.middle().tile());
        // It may share a tile with one of them, and must then step back out of it.
        let backs = [0, 1, 2].map(|halves| walker.at - journey.heading * (fixed!("0.5") * halves));
        let at = backs.into_iter().find(|&at| {
            !journey.shunned.contains(&at.tile().middle())
                && self.grid(walker).is_clear(walker.at, at)
        })?;
        let route =
            self.route_now(&Walker { at, ..*walker }, journey.goal, &journey.shunned, OUTFLANKING)?;
        (route.corners.len() > 1).then_some(())?;
        (journey.way, journey.planned, journey.march) = (Way::Straight, journey.goal, None);
        journey.best.1 = self.globals.clock;
        take_detour(journey, route);
        journey.detour.push(at);
        Some(())
    }
}

fn take_detour(journey: &mut Journey, route: Route) {
    journey.detour = route.corners.into_iter().rev().skip(1).collect();
    journey.rerouted = true;
}

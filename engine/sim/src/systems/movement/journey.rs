//! A walk in progress: one thought for each stride, and what to do when it gets no further.

use bartizan_path::CornerId;
use serde::{Deserialize, Serialize};

use super::crowd::{Hindrance, Urge};
use super::following::Aim;
use super::planner::RoutesId;
use super::{Approach, Errand, Manner, MarchId, Walker};
use crate::components::Millis;
use crate::state::Step;
use crate::{Doing, Entity, Fixed, Shape, Vec2, fixed};

// What a walker does once it has come no nearer for so many milliseconds.
/// It stops beside those who have stopped for the same goal.
pub(super) const SETTLE: Millis = 350;
/// It squeezes by friends, or looks for a way round enemies.
const SQUEEZE: Millis = 1000;
/// It takes where it is for a point that is close.
const MAKE_DO: Millis = 2500;
/// It gives up, unless it is only waiting its turn.
const GIVE_UP: Millis = 10_000;

const CLOSE: Fixed = fixed!("1.5");
/// One in a formation need not mind its pace at every stride while it is this near to its place,
/// and has this far still to go.
const IN_PLACE: Fixed = fixed!("0.25");
const DRESSING: Fixed = fixed!("12");
const MOST_SETBACKS: u8 = 32;
/// One that cannot move at all thinks this many times more seldom.
const DOZE: u16 = 3;

/// What its neighbours read comes first, and is kept together.
#[derive(Clone, Serialize, Deserialize)]
#[repr(C, align(64))]
pub(crate) struct Journey {
    /// The direction that it wants to go in, how far in a tick, and the step that it does take.
    pub(super) heading: Vec2,
    pub(super) pace: Fixed,
    pub(super) step: Vec2,
    /// How far it will still have to go after this stride.
    pub(super) left: Fixed,
    pub(super) shared: Shape,
    pub(super) goal: Shape,
    /// What its way was found for.
    pub(super) planned: Shape,
    pub(super) way: Way,
    /// Corners to pass before it goes on with its way, the next one last.
    pub(super) detour: Vec<Vec2>,
    /// When it next looks whether the way is still open.
    pub(super) next_look: Millis,
    /// The march that sets its pace.
    pub(super) march: Option<MarchId>,
    /// The least that it has had left, and when.
    pub(super) best: (Fixed, Millis),
    /// Whether its way has changed since then, and how often that has made it much longer.
    pub(super) rerouted: bool,
    setbacks: u8,
    /// The side that it is going round something on: 1 towards its right, -1, or 0 for neither.
    pub(super) hand: i8,
    /// Where enemies have stood in its way, and how often it has looked for a way round them.
    pub(super) shunned: Vec<Vec2>,
    pub(super) tries: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Way {
    /// The planner was asked for one on this tick.
    Awaited(u64),
    Straight,
    Routed(RoutesId, CornerId),
    /// On this leg of its march's route.
    InStep(usize),
    /// The last way has run out, or none was found.
    Lost,
}

/// The point that an entity was last sent to, until it next sets out.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Rest(pub(super) Vec2);

impl Journey {
    fn new(errand: Errand, clock: Millis) -> Self {
        Self {
            goal: errand.goal,
            shared: errand.shared,
            planned: errand.shared,
            way: Way::Lost,
            detour: Vec::new(),
            next_look: clock,
            march: None,
            heading: Vec2::default(),
            pace: Fixed::ZERO,
            step: Vec2::default(),
            left: Fixed::ZERO,
            best: (Fixed::MAX, clock),
            rerouted: true,
            setbacks: 0,
            hand: 0,
            shunned: Vec::new(),
            tries: 0,
        }
    }

    pub(super) fn take(&mut self, way: Way) {
        self.way = way;
        self.detour.clear();
        self.rerouted = true;
    }

    /// Notes how far there is to go, and says for how long that has not shrunk by `gain`.
    fn stalled_for(&mut self, left: Fixed, gain: Fixed, clock: Millis) -> Millis {
        // Only a much longer way is measured afresh, or wavering between two would pass for headway.
        let longer = std::mem::take(&mut self.rerouted) && left - CLOSE > self.best.0;
        if longer && self.setbacks < MOST_SETBACKS {
            (self.best.0, self.setbacks) = (left, self.setbacks + 1);
        } else if left + gain < self.best.0 {
            self.best = (left, clock);
        }
        clock.saturating_sub(self.best.1)
    }
}

impl<'a> Step<'a> {
    pub(super) fn travel(&mut self, entity: &Entity<'a>, errand: Errand) -> Approach {
        let Some(walker) = &self.walker(entity) else { return Approach::Blocked };
        self.lift(entity);
        if !self.grid(walker).admits(walker.at) {
            return self
                .step_aside(walker.id, None)
                .map_or(Approach::Blocked, |()| Approach::Underway);
        }
        let mut journey = match self.journeys.remove(walker.id) {
            Some(mut journey) => {
                self.track(walker, &mut journey, errand);
                journey
            }
            None => {
                self.rests.remove(walker.id);
                let mut journey = Journey::new(errand, self.globals.clock);
                if self.fall_in(walker, &mut journey, errand.march).is_none() {
                    self.find_way(walker, &mut journey, errand.shared);
                }
                journey
            }
        };
        let approach = self.walk(walker, &mut journey, errand.manner);
        match approach {
            Approach::Underway => self.journeys.insert(walker.id, journey),
            _ => self.show(walker.id, Doing::Nothing, Vec2::default()),
        }
        approach
    }

    /// Keeps up with a goal that moves.
    fn track(&mut self, walker: &Walker, journey: &mut Journey, errand: Errand) {
        if journey.goal == errand.goal {
            return;
        }
        let moved = |from: Shape| (from.middle() - errand.goal.middle()).length();
        journey.best.0 = journey.best.0.saturating_add(moved(journey.goal));
        (journey.goal, journey.shared, journey.setbacks) = (errand.goal, errand.shared, 0);
        // A way serves until its goal has moved by a fair share of what is left.
        let strayed = moved(journey.planned) > (journey.left / 4).max(Fixed::ONE);
        if strayed && !matches!(journey.way, Way::Awaited(_)) {
            self.find_way(walker, journey, errand.goal);
        }
    }

    fn walk(&mut self, walker: &Walker, journey: &mut Journey, manner: Manner) -> Approach {
        let (clock, period) = (self.globals.clock, self.stride_period(walker));
        let ticks = self.ticks_to_turn(walker.id, period);
        let Some(aim) = self.aim(walker, journey) else {
            if journey.way == Way::Lost {
                return Approach::Blocked;
            }
            journey.step = self.stride(walker, walker.at, ticks);
            return Approach::Underway;
        };
        let (heading, distance) =
            (aim.at - walker.at).split().unwrap_or((journey.heading, Fixed::ZERO));
        let (left, fastest) = (distance + aim.beyond, self.per_tick(walker.speed));
        // Once it has begun to squeeze, it must gain a body's width before it gives way again.
        let was_stuck = clock.saturating_sub(journey.best.1) > SQUEEZE;
        let gain = if was_stuck { walker.radius * 2 } else { fastest * i64::from(period) / 2 };
        let stalled = journey.stalled_for(left, gain.min(walker.speed), clock);
        let pace = self.march_pace(journey, left).map_or(fastest, |pace| pace.min(fastest));
        let needed =
            distance.to_bits().unsigned_abs().div_ceil(pace.to_bits().max(1).unsigned_abs());
        let ticks = needed.clamp(1, ticks.into()) as u16;
        let urge = Urge {
            heading,
            distance,
            length: distance.min(pace * i64::from(ticks)),
            most: fastest * i64::from(ticks),
            ticks,
            manner,
            pushy: manner == Manner::Pushy && stalled > SQUEEZE,
            desperate: stalled > MAKE_DO,
        };
        (journey.heading, journey.pace, journey.left) = (heading, pace, left - urge.length);
        let (to, facing, hindrance) = self.steer(walker, journey, &urge, aim);
        if let Some(end) = self.reconsider(walker, journey, manner, stalled, hindrance) {
            return end;
        }
        let crawling = (to - walker.at).length_squared() * 25 < urge.length * urge.length;
        if crawling && stalled > SETTLE {
            // The side that it has been trying may be a wedge between a body and a wall.
            journey.hand = -journey.hand;
            journey.step = self.stride(walker, walker.at, ticks + (DOZE - 1) * period);
            self.show(walker.id, Doing::Nothing, Vec2::default());
        } else {
            // One who has long been milling behind a fight does so at half the pace.
            let mills = manner == Manner::Patient && hindrance.friend && stalled > SQUEEZE;
            let in_step = matches!(journey.way, Way::InStep(_));
            let is_steady =
                || left > DRESSING && self.lag(journey, left).is_some_and(|it| it.abs() < IN_PLACE);
            let flows = hindrance.unhindered && !mills && (!in_step || is_steady());
            let further = flows.then(|| self.twice_as_far(walker, to, &urge, period)).flatten();
            if in_step && further.is_some() {
                // Its march goes by this, which must on average be as far ahead as for one stride.
                journey.left -= pace * i64::from(period) / 2;
            }
            let ticks = if mills || further.is_some() { ticks + period } else { ticks };
            journey.step = self.stride(walker, further.unwrap_or(to), ticks);
            self.show(walker.id, Doing::Moving, facing);
        }
        Approach::Underway
    }

    /// Where a stride ends if it is kept up for another `period`. Alone or amid a crowd that flows,
    /// on open ground and far from any enemy, a second thought would change nothing.
    fn twice_as_far(&self, walker: &Walker, to: Vec2, urge: &Urge, period: u16) -> Option<Vec2> {
        let step = to - walker.at;
        let further = to + step * (Fixed::from_num(period) / i64::from(urge.ticks));
        let (grid, round) = (self.grid(walker), Shape::disc(walker.at, CLOSE));
        let open = urge.distance > CLOSE
            && self.caches.index.near(round, self.foes(walker.owner)).next().is_none()
            && grid.is_clear(walker.at, further)
            && grid.keep_off(further, walker.radius) == further;
        open.then_some(further)
    }

    /// Ends a journey that has stalled, or looks for another way.
    fn reconsider(
        &mut self,
        walker: &Walker,
        journey: &mut Journey,
        manner: Manner,
        stalled: Millis,
        hindrance: Hindrance,
    ) -> Option<Approach> {
        let is_point = journey.goal.radius == 0;
        let patience = match journey.way {
            Way::InStep(_) => Millis::MAX,
            _ if journey.goal == journey.shared => SETTLE,
            _ => MAKE_DO,
        };
        let close = journey.left < CLOSE && (stalled > MAKE_DO || hindrance.goal_taken);
        if is_point && (close || hindrance.settled && stalled > patience) {
            return Some(Approach::Arrived);
        }
        let waits = if hindrance.queue { MAKE_DO } else { SQUEEZE };
        if matches!(journey.way, Way::InStep(_)) && stalled > waits {
            // The ground is too broken for lanes.
            self.find_way(walker, journey, journey.goal);
            journey.best = (Fixed::MAX, self.globals.clock);
            return None;
        }
        if hindrance.enemy && stalled > SQUEEZE * (1 + Millis::from(journey.tries)) {
            self.go_round_enemies(walker, journey);
        }
        let at_the_end =
            stalled > MAKE_DO && journey.left < CLOSE * 4 || stalled > GIVE_UP && !is_point;
        if at_the_end && !self.grid_mut(walker).can_reach(walker.at, journey.goal) {
            return Some(Approach::Blocked);
        }
        if stalled > GIVE_UP {
            let barred = hindrance.enemy && !hindrance.queue && manner == Manner::Pushy;
            if barred || !hindrance.friend {
                return Some(Approach::Blocked);
            }
            journey.best.1 = self.globals.clock - GIVE_UP / 2;
        }
        None
    }

    fn aim(&mut self, walker: &Walker, journey: &mut Journey) -> Option<Aim> {
        match journey.way {
            Way::InStep(leg) => self.aim_in_step(walker, journey, leg),
            _ => self.aim_on_way(walker, journey),
        }
    }
}

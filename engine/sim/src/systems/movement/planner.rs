//! Finds routes, a counted amount of work in each tick. Those who ask for one goal on one tick
//! share a search, and a search that a tick cannot finish goes on in the next.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use bartizan_path::{Plan, Route, Router, Routes, Start, Steps, Traveller};
use serde::{Deserialize, Serialize};

use super::journey::Way;
use super::{MarchId, Walker};
use crate::space::Gait;
use crate::state::Step;
use crate::{EntityId, Fixed, Shape, Vec2};

/// The steps that plans get for each millisecond of game time, and those that walkers get for
/// small searches of their own.
const PLANNING: i64 = 30_000;
const MENDING: i64 = 12_000;
/// A plan that takes more steps than this waits until the quick ones are done.
const QUICK: i64 = 30_000;
/// The steps that any search is charged for setting up.
const OVERHEAD: i64 = 300;
/// The steps that a request has already cost, so that the tick of a great order does little else.
const ASKING: i64 = 100;
/// A larger crowd than this sets out over one stride's ticks, and not all on one.
const HANDFUL: usize = 200;
/// Routes and marches that nobody uses are dropped once in this many ticks.
const SWEEP_PERIOD: u64 = 128;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct RoutesId(u64);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Client {
    /// With the tick on which it asked.
    Walker(EntityId, u64),
    March(MarchId),
}

#[derive(Clone, Serialize, Deserialize)]
struct Job {
    gait: Gait,
    plan: Plan,
    /// One for each of the plan's travellers.
    clients: Vec<Client>,
}

/// The plans in hand, and the routes in use.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Planner {
    fresh: VecDeque<Job>,
    slow: VecDeque<Job>,
    routes: BTreeMap<RoutesId, Routes>,
    made: u64,
}

struct Request {
    client: Client,
    gait: Gait,
    radius: Fixed,
    goal: Shape,
    traveller: Traveller,
}

/// What the planner needs within one tick.
#[derive(Default)]
pub(crate) struct Workshop {
    router: Router,
    requests: Vec<Request>,
    /// Those who have just been given a way.
    released: Vec<EntityId>,
    /// What is left of this tick's steps for walkers' own searches.
    spare: i64,
}

impl Planner {
    pub(super) fn routes(&self, id: RoutesId) -> Option<&Routes> {
        self.routes.get(&id)
    }
}

impl Workshop {
    pub(super) fn has_time(&self) -> bool {
        self.spare > 0
    }
}

impl Step<'_> {
    pub(in crate::systems) fn open_workshop(&mut self) {
        self.caches.workshop.spare = MENDING * i64::from(self.rules.game.tick);
    }

    pub(super) fn request(
        &mut self,
        client: Client,
        walker: &Walker,
        goal: Shape,
        traveller: Traveller,
    ) {
        let Walker { gait, radius, .. } = *walker;
        self.caches.workshop.requests.push(Request { client, gait, radius, goal, traveller });
    }

    /// A route into `goal` that keeps off the tiles at `shunned`, if `most` steps find one.
    pub(super) fn route_now(
        &mut self,
        walker: &Walker,
        goal: Shape,
        shunned: &[Vec2],
        most: i64,
    ) -> Option<Route> {
        let caches = &mut *self.caches;
        let (workshop, mut steps) = (&mut caches.workshop, Steps(most));
        workshop.has_time().then_some(())?;
        let route = caches.passage.grid_mut(walker.layer).without(shunned, |grid| {
            workshop.router.route(grid, walker.at, walker.radius, goal, &mut steps)
        });
        caches.effort.route_steps += (most - steps.0).unsigned_abs();
        workshop.spare -= most - steps.0 + OVERHEAD + 10 * shunned.len() as i64;
        route.filter(|route| route.arrives)
    }

    pub(in crate::systems) fn plan_routes(&mut self) {
        let whole = PLANNING * i64::from(self.rules.game.tick);
        let asking = ASKING * self.caches.workshop.requests.len() as i64;
        let mut left = (whole - asking).max(whole / 8);
        let kept_for_slow = left / 3;
        self.file_requests();
        while left > kept_for_slow
            && let Some(job) = self.globals.planner.fresh.pop_front()
        {
            if let Some(mut unfinished) = self.work_on(job, QUICK, &mut left) {
                // Thousands may be waiting, and half-made plans are large.
                if !self.globals.planner.slow.is_empty() {
                    unfinished.plan.restart();
                }
                self.globals.planner.slow.push_back(unfinished);
            }
        }
        while left > 0
            && let Some(job) = self.globals.planner.slow.pop_front()
        {
            if let Some(unfinished) = self.work_on(job, left, &mut left) {
                self.globals.planner.slow.push_front(unfinished);
            }
        }
        // They set out on this very tick, so that giving an order again costs them nothing.
        for id in std::mem::take(&mut self.caches.workshop.released) {
            if self.globals.slots.holds(id) && !self.strides.has(id) && !self.swings.has(id) {
                self.work_on_task(id);
            }
        }
        self.file_requests();
        if self.globals.tick.is_multiple_of(SWEEP_PERIOD) {
            self.sweep_routes();
            self.sweep_marches();
        }
    }

    /// Makes one job of the requests that have their gait, goal and region in common.
    fn file_requests(&mut self) {
        let (caches, globals) = (&mut *self.caches, &mut *self.globals);
        let keyed = caches.workshop.requests.drain(..).map(|request| {
            let layer = caches.passage.layer(self.rules, &globals.ground, request.gait);
            let region = caches.passage.grid_mut(layer).region(request.traveller.from);
            ((request.gait, request.goal, region), request)
        });
        let mut keyed: Vec<_> = keyed.collect();
        keyed.sort_by_key(|(key, _)| *key);
        for batch in keyed.chunk_by(|a, b| a.0 == b.0) {
            let ((gait, goal, _), requests) =
                (batch[0].0, batch.iter().map(|(_, request)| request));
            let radius = requests.clone().map(|request| request.radius).max().unwrap_or_default();
            let plan = Plan::new(goal, radius, requests.clone().map(|it| it.traveller).collect());
            let clients = requests.map(|request| request.client).collect();
            globals.planner.fresh.push_back(Job { gait, plan, clients });
        }
    }

    /// Spends up to `most` of the steps that are `left`. Gives the job back if it needs more.
    fn work_on(&mut self, mut job: Job, most: i64, left: &mut i64) -> Option<Job> {
        *left -= OVERHEAD;
        job.clients.iter().any(|&client| self.is_waiting(client)).then_some(())?;
        let (caches, mut steps) = (&mut *self.caches, Steps(most));
        let layer = caches.passage.layer(self.rules, &self.globals.ground, job.gait);
        let grid = caches.passage.grid_mut(layer);
        let done = caches.workshop.router.advance(&mut job.plan, grid, &mut steps);
        *left -= most - steps.0;
        caches.effort.route_steps += (most - steps.0).unsigned_abs();
        if !done {
            return Some(job);
        }
        self.hand_out(job);
        None
    }

    fn is_waiting(&self, client: Client) -> bool {
        match client {
            Client::Walker(id, tick) => {
                self.globals.slots.holds(id)
                    && self
                        .journeys
                        .get(id)
                        .is_some_and(|journey| journey.way == Way::Awaited(tick))
            }
            Client::March(id) => self.globals.marches.get(id).is_some(),
        }
    }

    fn hand_out(&mut self, Job { plan, clients, .. }: Job) {
        let (routes, starts) = plan.finish();
        let (id, clock, mut used) =
            (RoutesId(self.globals.planner.made), self.globals.clock, false);
        for (&client, start) in clients.iter().zip(starts) {
            match client {
                _ if !self.is_waiting(client) => {}
                Client::March(march) => {
                    let members =
                        self.draw_up(march, &routes, start).filter(|it| it.len() <= HANDFUL);
                    self.caches.workshop.released.extend(members.into_iter().flatten());
                }
                Client::Walker(walker, asked) => {
                    let Some(journey) = self.journeys.get_mut(walker) else { continue };
                    journey.take(match start {
                        Start::Straight => Way::Straight,
                        Start::For(corner) => Way::Routed(id, corner),
                        Start::Lost => Way::Lost,
                    });
                    // Waiting for a way is not being stuck.
                    let waited =
                        self.globals.tick.saturating_sub(asked) * u64::from(self.rules.game.tick);
                    journey.best.1 = journey.best.1.saturating_add(waited).min(clock);
                    used |= matches!(start, Start::For(_));
                    if clients.len() <= HANDFUL {
                        self.strides.remove(walker);
                        self.caches.workshop.released.push(walker);
                    }
                }
            }
        }
        if used {
            self.globals.planner.routes.insert(id, routes);
            self.globals.planner.made += 1;
        }
    }

    fn sweep_routes(&mut self) {
        if self.globals.planner.routes.is_empty() {
            return;
        }
        let mut used = BTreeSet::new();
        used.extend(self.journeys.iter().filter_map(|(_, journey)| match journey.way {
            Way::Routed(routes, _) => Some(routes),
            _ => None,
        }));
        self.globals.planner.routes.retain(|id, _| used.contains(id));
    }
}

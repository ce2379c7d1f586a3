//! The work of finding routes to one goal, which can stop and go on at any point.

use serde::{Deserialize, Serialize};

use crate::search::{Scratch, Search, VisitId};
use crate::{CornerId, Fixed, Grid, Routes, Shape, Vec2};

/// An allowance of work. A step is about what it takes to look at one tile. Work stops soon after
/// the allowance has run out, which leaves it below zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Steps(pub i64);

impl Steps {
    /// Whether any are left.
    pub(crate) fn remain(self) -> bool {
        self.0 > 0
    }
}

/// Someone who wants a route.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Traveller {
    /// Where it is.
    pub from: Vec2,
    /// Where it goes if nothing is in the way: the plan's goal, or a place of its own near that.
    pub to: Vec2,
}

/// How a traveller sets out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Start {
    /// Nothing is in the way.
    Straight,
    /// For this corner.
    For(CornerId),
    /// No way was found.
    Lost,
}

/// Routes in the making, for travellers of one region. However many they are, one search outward
/// from the goal serves them all.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    goal: Shape,
    /// What stands in for a goal that cannot be reached.
    nearest: Option<Vec2>,
    radius: Fixed,
    travellers: Vec<Traveller>,
    starts: Vec<Start>,
    routes: Routes,
    stage: Stage,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Stage {
    /// Looking for those who can go straight.
    Sighting,
    Searching(Search),
    /// Pulling the search's ways taut. `trail` is what is left of the way to traveller `next`.
    Tracing {
        search: Search,
        next: usize,
        trail: Vec<VisitId>,
    },
    Done,
}

/// One traveller's straight legs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    /// The end of each leg, in order.
    pub corners: Vec<Vec2>,
    /// The length of them all.
    pub length: Fixed,
    /// Whether it ends in the goal, and not just as near as can be.
    pub arrives: bool,
}

/// Scratch space for plans. No result depends on earlier ones.
#[derive(Default)]
pub struct Router(Scratch);

impl Plan {
    /// A plan to bring the middles of bodies of `radius` into `goal`.
    pub fn new(goal: Shape, radius: Fixed, travellers: Vec<Traveller>) -> Self {
        let routes = Routes::default();
        Self {
            goal,
            nearest: None,
            radius,
            travellers,
            starts: Vec::new(),
            routes,
            stage: Stage::Sighting,
        }
    }

    /// The routes, and how each traveller in turn sets out on them.
    pub fn finish(mut self) -> (Routes, Vec<Start>) {
        let firsts = self.starts.iter_mut().filter_map(|start| match start {
            Start::For(first) => Some(first),
            _ => None,
        });
        self.routes.keep_only(firsts.collect());
        (self.routes, self.starts)
    }

    /// Forgets the search so far, which frees its memory.
    pub fn restart(&mut self) {
        (self.starts, self.routes, self.stage) = (Vec::new(), Routes::default(), Stage::Sighting);
    }

    fn sight(&mut self, grid: &mut Grid, steps: &mut Steps) -> Stage {
        while let Some(&Traveller { from, to }) = self.travellers.get(self.starts.len()) {
            if !steps.remain() {
                return Stage::Sighting;
            }
            let clear = grid.fits_counted(from, to, self.radius, steps);
            self.starts.push(if clear { Start::Straight } else { Start::Lost });
        }
        self.begin_search(grid, steps).map_or(Stage::Done, Stage::Searching)
    }

    fn begin_search(&mut self, grid: &mut Grid, steps: &mut Steps) -> Option<Search> {
        let hindered =
            self.travellers.iter().zip(&self.starts).filter(|(_, it)| **it == Start::Lost);
        let hindered: Vec<Vec2> = hindered.map(|(traveller, _)| traveller.from).collect();
        let region = grid.region(*hindered.first()?)?;
        let mut seeds: Vec<_> = grid.entries(region, self.goal).collect();
        steps.0 -= 10 * self.goal.tiles().count() as i64;
        self.routes.arrive = !seeds.is_empty();
        if self.routes.arrive {
            self.nearest = None;
        } else {
            let known = self.nearest.filter(|&at| grid.region(at) == Some(region));
            let nearest = known
                .or_else(|| grid.nearest_counted(hindered[0], self.radius, self.goal, steps))?;
            self.nearest = Some(nearest);
            seeds.push(grid.cell(nearest));
        }
        Search::new(seeds, hindered.into_iter().map(|from| grid.cell(from)).collect(), steps)
    }

    fn trace(
        &mut self,
        grid: &Grid,
        search: &mut Search,
        next: &mut usize,
        trail: &mut Vec<VisitId>,
        steps: &mut Steps,
    ) -> bool {
        while let Some(&Traveller { from, .. }) = self.travellers.get(*next) {
            let lost = self.starts.get(*next) == Some(&Start::Lost);
            if let Some(own) = search.arrival(grid.cell(from)).filter(|_| lost) {
                if trail.is_empty() {
                    trail.extend(search.untraced(own));
                    steps.0 -= 10 + 4 * trail.len() as i64;
                }
                while let Some(visit) = trail.pop_if(|_| steps.remain()) {
                    self.add_corners(grid, search, visit, steps);
                }
                if !steps.remain() {
                    return false;
                }
                if let Some(own) = search.corner(own) {
                    // It need not go by the middle of its own cell, which may be behind it.
                    let second = self.routes.corner(own).and_then(|corner| corner.next);
                    let seen = |next: &CornerId| {
                        self.routes.corner(*next).is_some_and(|next| grid.is_clear(from, next.at))
                    };
                    let corner = second.filter(seen).unwrap_or(own);
                    let first = self.routes.furthest(grid, from, self.radius, corner, steps);
                    self.starts[*next] = Start::For(first);
                }
            }
            *next += 1;
        }
        true
    }

    /// Gives a visit its corner, once the visit that it was reached from has one.
    fn add_corners(&mut self, grid: &Grid, search: &mut Search, id: VisitId, steps: &mut Steps) {
        let Some((mut ahead, turns)) = search.turns(id) else { return };
        for at in turns.map(|cell| grid.middle(cell)) {
            steps.0 -= 30;
            let next = ahead.unwrap_or_else(|| {
                self.routes.add(self.nearest.unwrap_or(self.goal.entry_from(at)), None)
            });
            let next = self.routes.furthest(grid, at, self.radius, next, steps);
            ahead = Some(self.routes.add(at, Some(next)));
        }
        search.set_corner(id, ahead);
    }
}

impl Router {
    /// Works on a plan for as long as `steps` last. Returns whether it is ready to finish.
    ///
    /// The ground may change between calls. A route may then cross closed ground, or be lost.
    pub fn advance(&mut self, plan: &mut Plan, grid: &mut Grid, steps: &mut Steps) -> bool {
        while steps.remain() && !matches!(plan.stage, Stage::Done) {
            plan.stage = match std::mem::replace(&mut plan.stage, Stage::Done) {
                Stage::Sighting => plan.sight(grid, steps),
                Stage::Searching(mut search) => match search.run(&mut self.0, &grid.open, steps) {
                    true => Stage::Tracing { search, next: 0, trail: Vec::new() },
                    false => Stage::Searching(search),
                },
                Stage::Tracing { mut search, mut next, mut trail } => {
                    match plan.trace(grid, &mut search, &mut next, &mut trail, steps) {
                        true => Stage::Done,
                        false => Stage::Tracing { search, next, trail },
                    }
                }
                Stage::Done => Stage::Done,
            };
        }
        matches!(plan.stage, Stage::Done)
    }

    /// One route, for a body of `radius`; `None` if there is none, or `steps` run out first.
    pub fn route(
        &mut self,
        grid: &mut Grid,
        from: Vec2,
        radius: Fixed,
        goal: Shape,
        steps: &mut Steps,
    ) -> Option<Route> {
        let to = goal.entry_from(from);
        let mut plan = Plan::new(goal, radius, vec![Traveller { from, to }]);
        match *self.advance(&mut plan, grid, steps).then_some(plan.starts.first())?? {
            Start::Straight => {
                Some(Route { corners: vec![to], length: (to - from).length(), arrives: true })
            }
            Start::For(first) => {
                let corners = plan.routes.from(first).map(|corner| corner.at).collect();
                let first = plan.routes.corner(first)?;
                let length = (first.at - from).length() + first.left;
                Some(Route { corners, length, arrives: plan.routes.arrive })
            }
            Start::Lost => None,
        }
    }
}

//! Jump point search: A* that passes over open ground a word of cells at a time, and stops only
//! where the way round a corner opens. It needs no preparation, so the ground may change freely.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use crate::bits::{Bits, Heading};
use crate::{CornerId, Steps, Tile, TileRect};

const STRAIGHT: u32 = 100;
const DIAGONAL: u32 = 141;
/// The estimate is this many eighths of the true least cost. The excess makes the search far
/// narrower, and its routes a little longer, which pulling them taut more than wins back.
const GREED: u32 = 9;
/// A diagonal run waits for its turn after this many cells, so that a short search stays near.
const LONGEST_RUN: i32 = 12;
/// The steps that it takes to put a cell on the frontier and take it off again.
const VISIT_STEPS: i64 = 30;

/// A search outward from some seeds, until it has reached every wanted cell.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Search {
    visits: Vec<Visit>,
    /// The estimated total cost, then the cost so far and the visit, which break ties.
    frontier: BinaryHeap<Reverse<(u32, u32, VisitId)>>,
    /// In order, each with the visit that has reached it.
    wanted: Vec<(Tile, Option<VisitId>)>,
    /// What the estimate aims at: a rectangle round the wanted cells.
    target: TileRect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct VisitId(u32);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Visit {
    cell: Tile,
    cost: u32,
    /// Where it was reached from: by a diagonal run and then a straight one, either maybe empty.
    /// A seed is its own parent.
    parent: VisitId,
    corner: Option<CornerId>,
}

/// What a search needs at hand while it runs.
#[derive(Default)]
pub(crate) struct Scratch {
    /// The wanted cells that have not been reached. All clear between runs.
    wanted: Bits,
    /// By cell: its visit. An entry counts only if that visit agrees, so none is ever cleared.
    visits: Vec<u32>,
}

/// A search while it runs.
struct Run<'a> {
    search: &'a mut Search,
    scratch: &'a mut Scratch,
    open: &'a Bits,
    steps: &'a mut Steps,
}

impl Search {
    pub(crate) fn new(seeds: Vec<Tile>, mut wanted: Vec<Tile>, steps: &mut Steps) -> Option<Self> {
        wanted.sort_unstable();
        wanted.dedup();
        steps.0 -= VISIT_STEPS * (seeds.len() + wanted.len()) as i64;
        let target = wanted.iter().map(|&cell| TileRect::of(cell)).reduce(TileRect::joined)?;
        let ids = (0..).map(VisitId).zip(seeds);
        let visits: Vec<_> =
            ids.map(|(parent, cell)| Visit { cell, cost: 0, parent, corner: None }).collect();
        let entry = |seed: &Visit| Reverse((estimate(seed.cell, target), 0, seed.parent));
        let wanted = wanted.into_iter().map(|cell| (cell, None)).collect();
        Some(Self { frontier: visits.iter().map(entry).collect(), visits, wanted, target })
    }

    /// Searches for as long as `steps` last. Returns whether it is over.
    pub(crate) fn run(&mut self, scratch: &mut Scratch, open: &Bits, steps: &mut Steps) -> bool {
        let side = open.side();
        if scratch.wanted.side() != side {
            *scratch = Scratch { wanted: Bits::new(side), visits: vec![0; (side * side) as usize] };
        }
        for (id, visit) in (0..).zip(&self.visits) {
            let Some(index) = visit.cell.index(side) else { return true };
            scratch.visits[index] = id;
        }
        // Taking up a long search is work too, but must leave time to get on with it.
        steps.0 -= (self.visits.len() as i64).min(steps.0 / 2);
        let mut missing = 0;
        for (cell, _) in self.wanted.iter().filter(|(_, arrival)| arrival.is_none()) {
            scratch.wanted.set(*cell, true);
            missing += 1;
        }
        let over = Run { search: self, scratch, open, steps }.run(missing);
        self.wanted.iter().for_each(|(cell, _)| scratch.wanted.set(*cell, false));
        if over {
            self.frontier = BinaryHeap::new();
        }
        over
    }

    fn visit(&self, id: VisitId) -> Option<Visit> {
        self.visits.get(id.0 as usize).copied()
    }

    /// The visit that reached a wanted cell.
    pub(crate) fn arrival(&self, cell: Tile) -> Option<VisitId> {
        self.wanted[self.wanted.binary_search_by_key(&cell, |(cell, _)| *cell).ok()?].1
    }

    /// The visits from `last` back towards its seed that have no corner yet.
    pub(crate) fn untraced(&self, last: VisitId) -> impl Iterator<Item = VisitId> {
        let back = std::iter::successors(Some(last), |&id| {
            let visit = self.visit(id)?;
            (self.visit(visit.parent)?.cost < visit.cost).then_some(visit.parent)
        });
        back.take_while(|&id| self.corner(id).is_none())
    }

    /// The corner of a visit's parent, and the cells at which the way from there turns or ends.
    pub(crate) fn turns(
        &self,
        id: VisitId,
    ) -> Option<(Option<CornerId>, impl Iterator<Item = Tile> + use<>)> {
        let visit = self.visit(id)?;
        let parent = self.visit(visit.parent)?;
        let bend = Some(bend(parent.cell, visit.cell));
        let bend = bend.filter(|bend| ![parent.cell, visit.cell].contains(bend));
        Some((parent.corner, bend.into_iter().chain([visit.cell])))
    }

    pub(crate) fn corner(&self, id: VisitId) -> Option<CornerId> {
        self.visit(id)?.corner
    }

    pub(crate) fn set_corner(&mut self, id: VisitId, corner: Option<CornerId>) {
        if let Some(visit) = self.visits.get_mut(id.0 as usize) {
            visit.corner = corner;
        }
    }
}

/// The least cost of going `x` and `y` cells over open ground.
fn octile(x: i32, y: i32) -> u32 {
    let (x, y) = (x.unsigned_abs(), y.unsigned_abs());
    STRAIGHT * x.max(y) + (DIAGONAL - STRAIGHT) * x.min(y)
}

fn estimate(cell: Tile, TileRect { first, last }: TileRect) -> u32 {
    let beyond = |along: i32, first: i32, last: i32| (first - along).max(along - last).max(0);
    octile(beyond(cell.x, first.x, last.x), beyond(cell.y, first.y, last.y)) * GREED / 8
}

/// Where the diagonal run from `from` towards `to` gives way to the straight one.
fn bend(from: Tile, to: Tile) -> Tile {
    let (x, y) = (to.x - from.x, to.y - from.y);
    let run = x.abs().min(y.abs());
    from.offset(run * x.signum(), run * y.signum())
}

/// The visit being expanded.
#[derive(Clone, Copy)]
struct Origin {
    id: VisitId,
    cell: Tile,
    cost: u32,
}

impl Run<'_> {
    fn run(&mut self, mut missing: usize) -> bool {
        while missing > 0 {
            if !self.steps.remain() {
                return false;
            }
            let Some(Reverse((_, cost, id))) = self.search.frontier.pop() else { break };
            let Some(Visit { cell, parent, .. }) =
                self.search.visit(id).filter(|it| it.cost == cost)
            else {
                continue;
            };
            if self.scratch.wanted.get(cell)
                && let Ok(place) = self.search.wanted.binary_search_by_key(&cell, |it| it.0)
            {
                self.scratch.wanted.set(cell, false);
                self.search.wanted[place].1 = Some(id);
                missing -= 1;
            }
            if let Some(parent) = self.search.visit(parent).filter(|_| missing > 0) {
                self.expand(Origin { id, cell, cost }, parent.cell);
            }
        }
        true
    }

    /// Jumps in each direction that no cheaper way past the origin covers.
    fn expand(&mut self, origin: Origin, parent: Tile) {
        let cell = origin.cell;
        let turn = Some(bend(parent, cell)).filter(|&turn| turn != cell).unwrap_or(parent);
        let (x, y) = ((cell.x - turn.x).signum(), (cell.y - turn.y).signum());
        if (x, y) == (0, 0) {
            for (x, y) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
                self.jump(origin, cell, x, y);
                self.jump_diagonally(origin, x - y, x + y);
            }
        } else if x != 0 && y != 0 {
            self.jump(origin, cell, x, 0);
            self.jump(origin, cell, 0, y);
            self.jump_diagonally(origin, x, y);
        } else {
            self.jump(origin, cell, x, y);
            for (aside_x, aside_y) in [(y, x), (-y, -x)] {
                let aside = cell.offset(aside_x, aside_y);
                if self.open.get(aside) && !self.open.get(aside.offset(-x, -y)) {
                    self.jump(origin, cell, aside_x, aside_y);
                    self.jump_diagonally(origin, x + aside_x, y + aside_y);
                }
            }
        }
    }

    fn jump_diagonally(&mut self, origin: Origin, x: i32, y: i32) {
        let mut cell = origin.cell;
        for run in 1..=LONGEST_RUN {
            if ![(x, y), (x, 0), (0, y)].iter().all(|&(x, y)| self.open.get(cell.offset(x, y))) {
                return;
            }
            cell = cell.offset(x, y);
            if run == LONGEST_RUN || self.scratch.wanted.get(cell) {
                return self.reach(origin, cell);
            }
            self.jump(origin, cell, x, 0);
            self.jump(origin, cell, 0, y);
        }
    }

    /// Runs straight on from `from` to a wanted cell, or to where a wall at its side ends.
    fn jump(&mut self, origin: Origin, from: Tile, x: i32, y: i32) {
        let heading = Heading::of(x, y);
        let (line, start) = self.open.locate(from, heading);
        // Each window begins on a cell that is known to lead on, so 63 are new.
        for along in (start..).step_by(63) {
            self.steps.0 -= 4;
            let window = |line| self.open.window(heading, line, along);
            let (left, middle, right) = (window(line - 1), window(line), window(line + 1));
            let opening = left & !(left << 1) | right & !(right << 1);
            let stops = (opening | self.scratch.wanted.window(heading, line, along)) & !1;
            let (stop, wall) = (stops.trailing_zeros(), middle.trailing_ones());
            if stop < wall {
                let run = (along - start) as i32 + stop as i32;
                return self.reach(origin, from.offset(x * run, y * run));
            } else if wall < 64 {
                return;
            }
        }
    }

    /// Puts `cell` on the frontier, unless it has been reached as cheaply.
    fn reach(&mut self, origin: Origin, cell: Tile) {
        let run = octile(cell.x - origin.cell.x, cell.y - origin.cell.y);
        let visit =
            Visit { cell, cost: origin.cost.saturating_add(run), parent: origin.id, corner: None };
        let id = &mut self.scratch.visits[(cell.y * self.open.side() + cell.x) as usize];
        let Search { visits, frontier, target, .. } = &mut *self.search;
        match visits.get_mut(*id as usize).filter(|known| known.cell == cell) {
            Some(known) if known.cost <= visit.cost => return,
            Some(known) => *known = visit,
            None => {
                *id = visits.len() as u32;
                visits.push(visit);
            }
        }
        self.steps.0 -= VISIT_STEPS;
        let total = visit.cost.saturating_add(estimate(cell, *target));
        frontier.push(Reverse((total, visit.cost, VisitId(*id))));
    }
}

//! Jump point search: A* that passes over open ground a word of tiles at a time, and stops only
//! where the way round a corner opens. It needs no preparation, so the ground may change freely.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::bits::{Bits, Heading};
use crate::{Tile, TileRect};

const STRAIGHT: u32 = 100;
const DIAGONAL: u32 = 141;
/// The estimate is this many eighths of the true least cost. The excess makes the search far
/// narrower, and its routes a little longer, which pulling them taut more than wins back.
const GREED: u32 = 9;

/// Scratch space. No result depends on earlier searches.
#[derive(Default)]
pub(crate) struct Search {
    /// Set only during a search.
    goals: Bits,
    visits: Vec<Visit>,
    number: u32,
    /// The estimated total cost, then the cost so far and the tile, which break ties.
    frontier: BinaryHeap<Reverse<(u32, u32, u32)>>,
}

#[derive(Clone, Copy, Default)]
struct Visit {
    search: u32,
    cost: u32,
    /// Where it was reached from: by a diagonal run and then a straight one, either maybe empty.
    parent: u32,
}

/// One search in progress.
struct Run<'a> {
    scratch: &'a mut Search,
    open: &'a Bits,
    /// What the estimate aims at.
    target: TileRect,
}

impl Search {
    /// The tiles at which a way from `start` to one of `goals` turns, from its end back to
    /// `start`. The goals lie in or round `target`. Empty if there is no way.
    pub(crate) fn find(
        &mut self,
        open: &Bits,
        start: Tile,
        target: TileRect,
        goals: &[Tile],
    ) -> Vec<Tile> {
        let side = open.side();
        self.number = self.number.wrapping_add(1);
        if self.number == 0 || self.goals.side() != side {
            let visits = vec![Visit::default(); (side * side) as usize];
            *self = Self { goals: Bits::new(side), visits, number: 1, frontier: BinaryHeap::new() };
        }
        self.frontier.clear();
        goals.iter().for_each(|&goal| self.goals.set(goal, true));
        let turns = Run { scratch: self, open, target }.run(start);
        goals.iter().for_each(|&goal| self.goals.set(goal, false));
        turns
    }
}

/// The least cost of going `x` and `y` tiles over open ground.
fn octile(x: i32, y: i32) -> u32 {
    let (x, y) = (x.unsigned_abs(), y.unsigned_abs());
    STRAIGHT * x.max(y) + (DIAGONAL - STRAIGHT) * x.min(y)
}

/// Where the diagonal run from `from` towards `to` gives way to the straight one.
fn bend(from: Tile, to: Tile) -> Tile {
    let (x, y) = (to.x - from.x, to.y - from.y);
    let run = x.abs().min(y.abs());
    from.offset(run * x.signum(), run * y.signum())
}

impl Run<'_> {
    fn index(&self, tile: Tile) -> u32 {
        (tile.y * self.open.side() + tile.x) as u32
    }

    fn tile(&self, index: u32) -> Tile {
        Tile { x: index as i32 % self.open.side(), y: index as i32 / self.open.side() }
    }

    fn run(&mut self, start: Tile) -> Vec<Tile> {
        self.reach(start, 0, start);
        while let Some(Reverse((_, cost, index))) = self.scratch.frontier.pop() {
            let (visit, tile) = (self.scratch.visits[index as usize], self.tile(index));
            if self.scratch.goals.get(tile) {
                return self.trace(tile, start);
            } else if cost == visit.cost {
                self.expand(tile, cost, self.tile(visit.parent));
            }
        }
        Vec::new()
    }

    /// Jumps in each direction that no cheaper way past `tile` covers.
    fn expand(&mut self, tile: Tile, cost: u32, parent: Tile) {
        let last_turn = bend(parent, tile);
        let (x, y) = ((tile.x - last_turn.x).signum(), (tile.y - last_turn.y).signum());
        // Only the start and a goal are reached other than by a straight run.
        if (x, y) == (0, 0) {
            for (x, y) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
                self.jump(tile, cost, tile, x, y);
                self.jump_diagonally(tile, cost, x - y, x + y);
            }
            return;
        }
        self.jump(tile, cost, tile, x, y);
        for (aside_x, aside_y) in [(y, x), (-y, -x)] {
            let aside = tile.offset(aside_x, aside_y);
            if self.open.get(aside) && !self.open.get(aside.offset(-x, -y)) {
                self.jump(tile, cost, tile, aside_x, aside_y);
                self.jump_diagonally(tile, cost, x + aside_x, y + aside_y);
            }
        }
    }

    fn jump_diagonally(&mut self, origin: Tile, cost: u32, x: i32, y: i32) {
        let mut tile = origin;
        while [(x, y), (x, 0), (0, y)].iter().all(|&(x, y)| self.open.get(tile.offset(x, y))) {
            tile = tile.offset(x, y);
            if self.scratch.goals.get(tile) {
                return self.reach(origin, cost, tile);
            }
            self.jump(origin, cost, tile, x, 0);
            self.jump(origin, cost, tile, 0, y);
        }
    }

    /// Runs straight on from `from` to a goal, or to where a wall at its side ends.
    fn jump(&mut self, origin: Tile, cost: u32, from: Tile, x: i32, y: i32) {
        let heading = Heading::of(x, y);
        let (line, start) = self.open.locate(from, heading);
        // Each window begins on a tile that is known to lead on, so 63 are new.
        for along in (start..).step_by(63) {
            let window = |line| self.open.window(heading, line, along);
            let (left, middle, right) = (window(line - 1), window(line), window(line + 1));
            let opening = left & !(left << 1) | right & !(right << 1);
            let stops = (opening | self.scratch.goals.window(heading, line, along)) & !1;
            let (stop, wall) = (stops.trailing_zeros(), middle.trailing_ones());
            if stop < wall {
                let run = (along - start) as i32 + stop as i32;
                return self.reach(origin, cost, from.offset(x * run, y * run));
            } else if wall < 64 {
                return;
            }
        }
    }

    /// Puts `tile` on the frontier, unless it has been reached as cheaply.
    fn reach(&mut self, origin: Tile, cost: u32, tile: Tile) {
        let cost = cost + octile(tile.x - origin.x, tile.y - origin.y);
        let (index, parent, search) = (self.index(tile), self.index(origin), self.scratch.number);
        let visit = &mut self.scratch.visits[index as usize];
        if visit.search != search || cost < visit.cost {
            *visit = Visit { search, cost, parent };
            let TileRect { first, last } = self.target;
            let left = octile(
                tile.x - tile.x.clamp(first.x, last.x),
                tile.y - tile.y.clamp(first.y, last.y),
            );
            self.scratch.frontier.push(Reverse((cost + left * GREED / 8, cost, index)));
        }
    }

    fn trace(&self, end: Tile, start: Tile) -> Vec<Tile> {
        let mut turns = vec![end];
        while let Some(&tile) = turns.last().filter(|&&tile| tile != start) {
            let parent = self.tile(self.scratch.visits[self.index(tile) as usize].parent);
            turns.extend([bend(parent, tile), parent]);
        }
        turns.dedup();
        turns
    }
}

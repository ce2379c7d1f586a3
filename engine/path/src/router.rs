//! Finds a way to a goal, or to the nearest point to it that can be reached.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use crate::grid::AROUND;
use crate::{Fixed, Grid, Shape, Tile, Vec2};

const STRAIGHT: u32 = 100;
const DIAGONAL: u32 = 141;

/// Straight legs that cross only open tiles.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Route {
    /// The end of each leg, the first leg's last, so that a walker can pop them.
    pub corners: Vec<Vec2>,
    /// Whether it ends in the goal, and not just as near as can be.
    pub arrives: bool,
}

/// Scratch space for searches. No result depends on earlier ones.
#[derive(Default)]
pub struct Router {
    visits: Vec<Visit>,
    search: u32,
    /// Estimated total cost, estimated cost to go, and tile: the last two break ties.
    frontier: BinaryHeap<Reverse<(u32, u32, Tile)>>,
}

#[derive(Clone, Copy, Default)]
struct Visit {
    search: u32,
    cost: u32,
    /// The index in `AROUND` of the step that led here.
    step: u8,
}

impl Router {
    /// A route for a body of `radius` that brings its middle from `from` into `goal`.
    pub fn route(&mut self, grid: &mut Grid, from: Vec2, radius: Fixed, goal: Shape) -> Route {
        let entry = goal.entry_from(from);
        if grid.fits(from, entry, radius) {
            return Route { corners: vec![entry], arrives: true };
        }
        let (side, arrives) = (grid.side(), grid.can_reach(from, goal));
        let goal = if arrives {
            goal
        } else if let Some(tile) = nearest_tile(side, goal, from, grid.reachable_from(from.tile()))
        {
            Shape::point(inner(tile, radius).nearest(goal.nearest(tile.middle())))
        } else {
            return Route::default();
        };
        let points = self.search(grid, from.tile(), goal);
        Route { corners: straighten(grid, from, radius, points), arrives }
    }

    /// A* from `start`. The result runs from a point in the goal back to the start's middle.
    fn search(&mut self, grid: &Grid, start: Tile, goal: Shape) -> Vec<Vec2> {
        let side = grid.side();
        self.search = self.search.wrapping_add(1);
        if self.search == 0 || self.visits.len() != (side * side) as usize {
            (self.visits, self.search) = (vec![Visit::default(); (side * side) as usize], 1);
        }
        let index = |tile: Tile| (tile.y * side + tile.x) as usize;
        let (first, last) = (goal.min.tile(), goal.max.tile());
        let estimate = |tile: Tile| {
            let x = (first.x - tile.x).max(tile.x - last.x).max(0) as u32;
            let y = (first.y - tile.y).max(tile.y - last.y).max(0) as u32;
            STRAIGHT * x.max(y) + (DIAGONAL - STRAIGHT) * x.min(y)
        };
        let near = goal.tiles();
        self.frontier.clear();
        self.frontier.push(Reverse((estimate(start), estimate(start), start)));
        self.visits[index(start)] = Visit { search: self.search, cost: 0, step: 0 };
        while let Some(Reverse((total, to_go, mut tile))) = self.frontier.pop() {
            let cost = self.visits[index(tile)].cost;
            if total > cost + to_go {
                continue;
            }
            let close = near.overlaps(crate::TileRect { first: tile, last: tile });
            if let Some(spot) = close.then(|| spot_in(tile, goal)).flatten() {
                let mut points = vec![spot, tile.middle()];
                while tile != start {
                    let (x, y) = AROUND[usize::from(self.visits[index(tile)].step)];
                    tile = tile.offset(-x, -y);
                    points.push(tile.middle());
                }
                return points;
            }
            for (step, &(x, y)) in AROUND.iter().enumerate() {
                let next = tile.offset(x, y);
                if !grid.can_step(tile, next) {
                    continue;
                }
                let cost = cost + if step % 2 == 0 { STRAIGHT } else { DIAGONAL };
                let visit = &mut self.visits[index(next)];
                if visit.search != self.search || cost < visit.cost {
                    *visit = Visit { search: self.search, cost, step: step as u8 };
                    self.frontier.push(Reverse((cost + estimate(next), estimate(next), next)));
                }
            }
        }
        Vec::new()
    }
}

impl Grid {
    /// Whether some route leads from `from` into `goal`. It takes no search.
    pub fn can_reach(&mut self, from: Vec2, goal: Shape) -> bool {
        let reachable = self.reachable_from(from.tile());
        goal.tiles().tiles().any(|tile| reachable(tile) && spot_in(tile, goal).is_some())
    }
}

/// A point of `tile` that is in `goal`, as near the tile's middle as can be.
fn spot_in(tile: Tile, goal: Shape) -> Option<Vec2> {
    Some(goal.entry_from(tile.middle())).filter(|spot| spot.tile() == tile)
}

/// The part of `tile` where a body of `radius` keeps clear of its edges.
fn inner(tile: Tile, radius: Fixed) -> Shape {
    let half = Fixed::lit("0.5") - radius.clamp(Fixed::lit("0.05"), Fixed::lit("0.5"));
    let half = Vec2::new(half, half);
    Shape { min: tile.middle() - half, max: tile.middle() + half, radius: Fixed::ZERO }
}

/// The tile that passes `wanted` and is nearest to `goal`, and of those, to `from`.
fn nearest_tile(side: i32, goal: Shape, from: Vec2, wanted: impl Fn(Tile) -> bool) -> Option<Tile> {
    let centre = goal.middle().tile();
    let extent: i32 = (goal.max - goal.min).length().ceil().to_num();
    let mut best: Option<(Fixed, Fixed, Tile)> = None;
    for radius in 0..=2 * side {
        if best.is_some_and(|(distance, ..)| distance < radius - extent - 1) {
            break;
        }
        let scored = centre.ring(radius).filter(|&tile| wanted(tile)).map(|tile| {
            let middle = tile.middle();
            ((middle - goal.nearest(middle)).length(), (middle - from).length_squared(), tile)
        });
        best = scored.chain(best).min();
    }
    best.map(|(.., tile)| tile)
}

/// Drops every point that the body can pass by in a straight line.
fn straighten(grid: &Grid, mut from: Vec2, radius: Fixed, mut points: Vec<Vec2>) -> Vec<Vec2> {
    let mut corners = Vec::new();
    while let Some(point) = points.pop() {
        if !points.last().is_some_and(|&next| grid.fits(from, next, radius)) {
            corners.push(point);
            from = point;
        }
    }
    corners.reverse();
    corners
}

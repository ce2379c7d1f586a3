//! Finds a way to a goal, or to the nearest point to it that can be reached.

use serde::{Deserialize, Serialize};

use crate::search::Search;
use crate::{Fixed, Grid, Shape, Tile, TileRect, Vec2};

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
    search: Search,
    goals: Vec<Tile>,
}

impl Router {
    /// A route for a body of `radius` that brings its middle from `from` into `goal`.
    pub fn route(&mut self, grid: &mut Grid, from: Vec2, radius: Fixed, goal: Shape) -> Route {
        let entry = goal.entry_from(from);
        if grid.fits(from, entry, radius) {
            return Route { corners: vec![entry], arrives: true };
        }
        let (side, arrives) = (grid.open.side(), grid.can_reach(from, goal));
        let goal = if arrives {
            goal
        } else if let Some(tile) = nearest_tile(side, goal, from, grid.reachable_from(from.tile()))
        {
            Shape::point(inner(tile, radius).nearest(goal.nearest(tile.middle())))
        } else {
            return Route::default();
        };
        self.goals.clear();
        self.goals.extend(
            goal.tiles()
                .tiles()
                .filter(|&tile| grid.is_open(tile) && spot_in(tile, goal).is_some()),
        );
        let target = TileRect { first: goal.min.tile(), last: goal.max.tile() };
        let turns = self.search.find(&grid.open, from.tile(), target, &self.goals);
        let end = turns.first().and_then(|&tile| spot_in(tile, goal));
        let points = end.into_iter().chain(turns.into_iter().map(Tile::middle)).collect();
        Route { corners: straighten(grid, from, radius, points), arrives }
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

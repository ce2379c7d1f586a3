//! Routes on a grid of open and closed tiles, in fixed point. It knows no rules and no entities.
//!
//! A [`Grid`] is the ground as bodies of one size find it. A [`Plan`] finds the way to one goal
//! for any number of them, a counted share of the work at a time.

mod bits;
mod geometry;
mod grid;
mod patch;
mod plan;
mod regions;
mod root;
mod routes;
mod search;
#[cfg(test)]
mod tests;

pub use geometry::{Fixed, Shape, Tile, TileRect, Vec2};
pub use grid::Grid;
pub use patch::Patch;
pub use plan::{Plan, Route, Router, Start, Steps, Traveller};
pub use regions::Region;
pub use routes::{Corner, CornerId, Routes};

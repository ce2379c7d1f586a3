//! Routes on a grid of open and closed tiles, in fixed point. It knows no rules and no entities.

mod bits;
mod geometry;
mod grid;
mod regions;
mod router;
mod search;
#[cfg(test)]
mod tests;

pub use geometry::{Fixed, Shape, Tile, TileRect, Vec2};
pub use grid::Grid;
pub use router::{Route, Router};

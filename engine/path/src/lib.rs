//! Routes on a grid.

//! The isometric projection.

use glam::{Vec2, Vec3};

/// Half a tile's diamond, in pixels at zoom 1.
pub(crate) const HALF_TILE: Vec2 = Vec2::new(48.0, 24.0);
/// Pixels at zoom 1 for one tile of height: a 2:1 diamond is a square seen from 30 degrees.
pub(crate) const RISE: f32 = 58.788;

/// What part of the map fills the picture.
///
/// The map's origin is the diamond's left corner; x runs up-right and y down-right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The map position in the middle of the picture, in tiles.
    pub centre: Vec2,
    /// At 1 a tile is 96 x 48 pixels.
    pub zoom: f32,
    /// The picture's size in pixels.
    pub viewport: Vec2,
}

impl Camera {
    /// The pixel that shows a map position; z is height in tiles.
    #[inline]
    pub fn to_screen(&self, position: Vec3) -> Vec2 {
        let Vec2 { x, y } = position.truncate() - self.centre;
        let flat = Vec2::new(x + y, y - x) * HALF_TILE;
        (flat - Vec2::Y * position.z * RISE) * self.zoom + self.viewport / 2.0
    }

    /// The map position that a pixel shows, where the ground is at height zero.
    pub fn to_ground(&self, pixel: Vec2) -> Vec2 {
        let Vec2 { x, y } = (pixel - self.viewport / 2.0) / (HALF_TILE * self.zoom);
        self.centre + Vec2::new(x - y, x + y) / 2.0
    }
}

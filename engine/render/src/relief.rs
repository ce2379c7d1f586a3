//! The height of the ground.

use glam::{IVec2, Vec2};

use crate::Camera;

/// The height of one level, in tiles.
pub(crate) const LEVEL: f32 = 0.34;
/// Higher ground is drawn at this level.
const HIGHEST: u8 = 63;
/// Steps for each level in the search for what a pixel shows.
const STEPS: u8 = 8;

/// A smooth surface over tiles that each have a level.
#[derive(Clone, Debug, Default)]
pub struct Relief {
    /// Corners along each side.
    pub(crate) size: IVec2,
    /// Row by row, the sum of the levels of the four tiles round each corner.
    pub(crate) corners: Vec<u8>,
    highest: u8,
}

impl Relief {
    /// The surface of a map whose tile at x, y has the level `level(x, y)`.
    pub fn new(width: u32, height: u32, level: impl Fn(u32, u32) -> u8) -> Self {
        let corner = |index: u32| -> u8 {
            let near = |at: u32, side: u32| [at.saturating_sub(1), at.min(side.saturating_sub(1))];
            let (xs, ys) = (near(index % (width + 1), width), near(index / (width + 1), height));
            ys.iter().flat_map(|&y| xs.map(|x| level(x, y).min(HIGHEST))).sum()
        };
        let corners: Vec<u8> = (0..(width + 1) * (height + 1)).map(corner).collect();
        let highest = corners.iter().max().map_or(0, |sum| sum.div_ceil(4));
        Self { size: IVec2::new(width as i32, height as i32) + 1, corners, highest }
    }

    /// The height of its highest point, in tiles.
    pub fn peak(&self) -> f32 {
        f32::from(self.highest) * LEVEL
    }

    /// The height at a place, in tiles. Beyond the map it is that of the edge.
    #[inline]
    pub fn height(&self, at: Vec2) -> f32 {
        if self.highest == 0 {
            return 0.0;
        }
        let at = at.max(Vec2::ZERO);
        let (first, along) = (at.as_ivec2(), at - at.as_ivec2().as_vec2());
        let corner = |x: i32, y: i32| {
            let at = first.saturating_add(IVec2::new(x, y)).min(self.size - 1);
            f32::from(self.corners[(at.y * self.size.x + at.x) as usize])
        };
        let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * along.x;
        (row(0) + (row(1) - row(0)) * along.y) * LEVEL / 4.0
    }

    /// The place on the ground that a pixel shows.
    pub fn pick(&self, camera: &Camera, pixel: Vec2) -> Vec2 {
        let below = camera.to_screen(camera.centre.extend(0.0))
            - camera.to_screen(camera.centre.extend(1.0));
        let at_height = |height: f32| camera.to_ground(pixel + below * height);
        let clearance = |height: f32| height - self.height(at_height(height));
        let step = LEVEL / f32::from(STEPS);
        // The line of sight comes down until it is under the ground.
        let mut heights =
            (0..=u16::from(self.highest) * u16::from(STEPS)).rev().map(|it| f32::from(it) * step);
        let under = heights.find(|&height| clearance(height) <= 0.0).unwrap_or(0.0);
        let (low, high) = (clearance(under), clearance(under + step));
        at_height(under - step * low / (high - low).max(1e-6))
    }
}

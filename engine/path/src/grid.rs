//! Which tiles are open, and which of them are connected.

use crate::bits::Bits;
use crate::regions::Regions;
use crate::{Fixed, Tile, Vec2};

/// A square map as one kind of traveller finds it. Tiles that touch only at a corner are not
/// connected.
#[derive(Clone, Debug)]
pub struct Grid {
    pub(crate) open: Bits,
    regions: Regions,
}

impl Grid {
    /// A grid of `side` by `side` tiles.
    pub fn new(side: i32, is_open: impl Fn(Tile) -> bool) -> Self {
        let mut open = Bits::new(side);
        let tiles = (0..side).flat_map(|y| (0..side).map(move |x| Tile { x, y }));
        tiles.filter(|&tile| is_open(tile)).for_each(|tile| open.set(tile, true));
        Self { open, regions: Regions::new(side) }
    }

    /// Whether `tile` is on the map and open.
    pub fn is_open(&self, tile: Tile) -> bool {
        self.open.get(tile)
    }

    /// Opens or closes a tile. What is connected is worked out when it is next asked.
    pub fn set(&mut self, tile: Tile, open: bool) {
        if open != self.is_open(tile) && tile.index(self.open.side()).is_some() {
            self.open.set(tile, open);
            self.regions.touch(tile);
        }
    }

    /// A test for the tiles that can be walked to from `from`.
    pub(crate) fn reachable_from(&mut self, from: Tile) -> impl Fn(Tile) -> bool {
        self.regions.refresh(&self.open);
        let region = self.regions.of(from);
        move |tile| region.is_some() && self.regions.of(tile) == region
    }

    /// Whether the straight line between two points crosses only open tiles, and cuts no corner.
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let (mut tile, last, line) = (from.tile(), to.tile(), to - from);
        let (step_x, step_y) = ((last.x - tile.x).signum(), (last.y - tile.y).signum());
        // Which side of the line the tile's far corner is on says which edge it leaves by.
        let corner = tile.offset(step_x.max(0), step_y.max(0)).corner() - from;
        let mut side = (corner.x * line.y).abs() - (corner.y * line.x).abs();
        while tile != last {
            let along_x = tile.x != last.x && (tile.y == last.y || side <= Fixed::ZERO);
            let along_y = tile.y != last.y && (tile.x == last.x || side >= Fixed::ZERO);
            if along_x && along_y && !self.is_open(tile.offset(0, step_y)) {
                return false;
            }
            (tile, side) = match along_x {
                true => (tile.offset(step_x, 0), side + line.y.abs()),
                false => (tile.offset(0, step_y), side - line.x.abs()),
            };
            if !self.is_open(tile) {
                return false;
            }
        }
        true
    }

    /// Whether a body of `radius` fits along a line. Near its ends, where a walker may have to
    /// stand against a wall, only the middle of the body must.
    pub(crate) fn fits(&self, from: Vec2, to: Vec2, radius: Fixed) -> bool {
        if !self.is_clear(from, to) {
            return false;
        }
        let Some(along) = (to - from).unit().filter(|_| (to - from).length() > 1) else {
            return true;
        };
        let (inward, aside) =
            (along * Fixed::lit("0.5"), along.turned() * radius.min(Fixed::lit("0.4")));
        self.is_clear(from + inward + aside, to - inward + aside)
            && self.is_clear(from + inward - aside, to - inward - aside)
    }
}

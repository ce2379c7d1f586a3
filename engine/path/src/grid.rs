//! Which tiles are open, and which of them are connected.

use crate::{Fixed, Tile, Vec2};

const CLOSED: u32 = 0;
/// A tile's neighbours in turn round it, starting with a straight one.
pub(crate) const AROUND: [(i32, i32); 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

/// A square map as one kind of traveller finds it. Tiles that touch only at a corner are not
/// connected.
#[derive(Clone, Debug)]
pub struct Grid {
    side: i32,
    /// Connected tiles share a number. The numbers depend on the grid's history, so only their
    /// equality may ever be used.
    regions: Vec<u32>,
    stale: bool,
}

impl Grid {
    /// A grid of `side` by `side` tiles.
    pub fn new(side: i32, is_open: impl Fn(Tile) -> bool) -> Self {
        let tiles = (0..side).flat_map(|y| (0..side).map(move |x| Tile { x, y }));
        Self { side, regions: tiles.map(|tile| u32::from(is_open(tile))).collect(), stale: true }
    }

    pub(crate) fn side(&self) -> i32 {
        self.side
    }

    fn region(&self, tile: Tile) -> u32 {
        tile.index(self.side).map_or(CLOSED, |index| self.regions[index])
    }

    /// Whether `tile` is on the map and open.
    pub fn is_open(&self, tile: Tile) -> bool {
        self.region(tile) != CLOSED
    }

    /// Opens or closes a tile. Regions are worked out again only if it may join or part two.
    pub fn set(&mut self, tile: Tile, open: bool) {
        let Some(index) = tile.index(self.side).filter(|_| open != self.is_open(tile)) else {
            return;
        };
        let around = AROUND.map(|(x, y)| self.region(tile.offset(x, y)));
        let mut sides = around.iter().step_by(2).copied().filter(|&region| region != CLOSED);
        if open {
            let first = sides.next();
            self.stale |= first.is_none() || sides.any(|region| Some(region) != first);
            self.regions[index] = first.unwrap_or(1);
        } else {
            let joined =
                |side: usize| [0, 1, 2].iter().all(|step| around[(2 * side + step) % 8] != CLOSED);
            self.stale |= sides.count() > (0..4).filter(|&side| joined(side)).count() + 1;
            self.regions[index] = CLOSED;
        }
    }

    /// A test for the tiles that can be walked to from `from`.
    pub(crate) fn reachable_from(&mut self, from: Tile) -> impl Fn(Tile) -> bool {
        if std::mem::take(&mut self.stale) {
            self.number_regions();
        }
        let region = self.region(from);
        move |tile| region != CLOSED && self.region(tile) == region
    }

    fn number_regions(&mut self) {
        const UNNUMBERED: u32 = u32::MAX;
        self.regions
            .iter_mut()
            .filter(|region| **region != CLOSED)
            .for_each(|region| *region = UNNUMBERED);
        let mut pending = Vec::new();
        for start in 0..self.regions.len() {
            pending.push(Tile { x: start as i32 % self.side, y: start as i32 / self.side });
            while let Some(tile) = pending.pop() {
                if let Some(index) =
                    tile.index(self.side).filter(|&i| self.regions[i] == UNNUMBERED)
                {
                    self.regions[index] = start as u32 + 1;
                    pending.extend(AROUND.iter().step_by(2).map(|&(x, y)| tile.offset(x, y)));
                }
            }
        }
    }

    /// Whether one may step from a tile to a neighbour, or stay on it, cutting no corner.
    pub(crate) fn can_step(&self, from: Tile, to: Tile) -> bool {
        self.is_open(to)
            && (from.x == to.x
                || from.y == to.y
                || self.is_open(Tile { x: from.x, y: to.y })
                    && self.is_open(Tile { x: to.x, y: from.y }))
    }

    /// Whether the straight line between two points crosses only open tiles.
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let (mut tile, last, line) = (from.tile(), to.tile(), to - from);
        let (step_x, step_y) = ((last.x - tile.x).signum(), (last.y - tile.y).signum());
        while tile != last {
            // Which side of the line the tile's far corner is on says which edge it leaves by.
            let corner = tile.offset(step_x.max(0), step_y.max(0)).corner() - from;
            let order = (corner.x * line.y).abs().cmp(&(corner.y * line.x).abs());
            let along_x = tile.x != last.x && (tile.y == last.y || order.is_le());
            let along_y = tile.y != last.y && (tile.x == last.x || order.is_ge());
            let next = tile.offset(step_x * i32::from(along_x), step_y * i32::from(along_y));
            if !self.can_step(tile, next) {
                return false;
            }
            tile = next;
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

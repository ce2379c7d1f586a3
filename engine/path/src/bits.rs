//! A square of flags that can be searched along a line 64 tiles at a time.

use crate::Tile;

/// One flag for each tile of a map, kept four times over: once for each straight direction, so
/// that a search in any of them reads words forwards and looks for the lowest bit.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bits {
    side: i32,
    /// The words in one line, with a spare one at the end.
    stride: usize,
    /// By direction. A line of clear flags lies before the first line and after the last.
    views: [Vec<u64>; 4],
}

/// One of the four straight directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Heading(usize);

impl Heading {
    /// The heading of a step of one tile along one axis.
    pub(crate) fn of(x: i32, y: i32) -> Self {
        Self(2 * usize::from(x == 0) + usize::from(x + y < 0))
    }
}

impl Bits {
    pub(crate) fn new(side: i32) -> Self {
        let stride = side as usize / 64 + 2;
        Self { side, stride, views: std::array::from_fn(|_| vec![0; stride * (side as usize + 2)]) }
    }

    pub(crate) fn side(&self) -> i32 {
        self.side
    }

    /// The line that a tile of the map is on, and how far along it, for someone with `heading`.
    pub(crate) fn locate(&self, tile: Tile, Heading(heading): Heading) -> (usize, usize) {
        let (line, along) = if heading < 2 { (tile.y, tile.x) } else { (tile.x, tile.y) };
        (line as usize + 1, if heading % 2 == 0 { along } else { self.side - 1 - along } as usize)
    }

    /// The 64 flags of `line` from `along` on, which must be at most the side.
    pub(crate) fn window(&self, Heading(heading): Heading, line: usize, along: usize) -> u64 {
        let words = &self.views[heading][line * self.stride + along / 64..][..2];
        ((u128::from(words[1]) << 64 | u128::from(words[0])) >> (along % 64)) as u64
    }

    /// The 64 flags along x from a tile of the map on.
    pub(crate) fn row(&self, first: Tile) -> u64 {
        self.window(Heading(0), first.y as usize + 1, first.x as usize)
    }

    /// A tile off the map is never set.
    #[inline]
    pub(crate) fn get(&self, tile: Tile) -> bool {
        let (x, y) = (tile.x as usize, tile.y as usize);
        x < self.side as usize
            && y < self.side as usize
            && self.views[0][(y + 1) * self.stride + x / 64] >> (x % 64) & 1 == 1
    }

    pub(crate) fn set(&mut self, tile: Tile, flag: bool) {
        for heading in (0..4).filter(|_| tile.index(self.side).is_some()) {
            let (line, along) = self.locate(tile, Heading(heading));
            let word = &mut self.views[heading][line * self.stride + along / 64];
            *word = *word & !(1 << (along % 64)) | u64::from(flag) << (along % 64);
        }
    }
}

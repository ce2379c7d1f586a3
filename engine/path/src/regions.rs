//! Which open tiles are connected. Tiles are labelled within small blocks and the blocks' labels
//! are then joined, so a change costs one block and a pass over the joins, never the whole map.

use crate::bits::Bits;
use crate::{Fixed, Shape, Steps, Tile, TileRect, Vec2};

/// The side of a block, in tiles.
const BLOCK: i32 = 32;
const CLOSED: u16 = u16::MAX;

/// What connected places share, until the ground next changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Region(u32);

#[derive(Clone, Debug)]
pub(crate) struct Regions {
    side: i32,
    blocks_per_side: i32,
    /// By tile: which part of its block it is in.
    parts: Vec<u16>,
    blocks: Vec<Block>,
    /// The blocks that have changed since they were labelled, as tiles of the grid of blocks.
    stale: Vec<Tile>,
    /// By part, counted through all the blocks: the part that stands for its region.
    leaders: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
struct Block {
    parts: u16,
    /// Where its parts begin among those of all blocks.
    first: u32,
    /// Its parts that touch parts of the next block along x, and along y.
    joins: [Vec<(u16, u16)>; 2],
    stale: bool,
}

impl Regions {
    pub(crate) fn new(side: i32) -> Self {
        let blocks_per_side = (side + BLOCK - 1) / BLOCK;
        let last = Tile { x: blocks_per_side - 1, y: blocks_per_side - 1 };
        let stale: Vec<_> = TileRect { first: Tile { x: 0, y: 0 }, last }.tiles().collect();
        Self {
            side,
            blocks_per_side,
            parts: vec![CLOSED; (side * side) as usize],
            blocks: vec![Block { stale: true, ..Block::default() }; stale.len()],
            stale,
            leaders: Vec::new(),
        }
    }

    /// Notes that a tile of the map has opened or closed.
    pub(crate) fn touch(&mut self, tile: Tile) {
        let block = Tile { x: tile.x / BLOCK, y: tile.y / BLOCK };
        let Some(index) = block.index(self.blocks_per_side) else { return };
        if !std::mem::replace(&mut self.blocks[index].stale, true) {
            self.stale.push(block);
        }
    }

    /// The region of an open tile, as of the last [`Regions::refresh`].
    pub(crate) fn of(&self, tile: Tile) -> Option<Region> {
        let part = self.part(tile)?;
        let block = &self.blocks[(tile.y / BLOCK * self.blocks_per_side + tile.x / BLOCK) as usize];
        Some(Region(self.leaders[(block.first + u32::from(part)) as usize]))
    }

    /// The tile of `region` that is nearest to `goal`, and of those, to `from`.
    pub(crate) fn nearest(
        &self,
        region: Region,
        goal: Shape,
        from: Vec2,
        steps: &mut Steps,
    ) -> Option<Tile> {
        let goal = Shape { radius: Fixed::ZERO, ..goal };
        let holding = (0..).zip(&self.blocks).filter(|(_, block)| {
            self.leaders[block.first as usize..][..block.parts.into()].contains(&region.0)
        });
        let per_side = self.blocks_per_side;
        let areas =
            holding.map(|(index, _)| tiles_of(Tile { x: index % per_side, y: index / per_side }));
        let mut areas: Vec<_> = areas.map(|area| (area.shape().gap(goal), area)).collect();
        areas.sort_unstable_by_key(|(gap, area)| (*gap, area.first));
        steps.0 -= (self.blocks.len() + 20 * areas.len()) as i64;
        let mut best: Option<(Fixed, Fixed, Tile)> = None;
        for (gap, area) in areas {
            if best.is_some_and(|(squared, ..)| squared < gap * gap) {
                break;
            }
            steps.0 -= 2 * area.count() as i64;
            let scored = area.tiles().filter(|&tile| self.of(tile) == Some(region)).map(|tile| {
                let middle = tile.middle();
                let away = middle - goal.nearest(middle);
                (away.length_squared(), (middle - from).length_squared(), tile)
            });
            best = scored.chain(best).min();
        }
        best.map(|(.., tile)| tile)
    }

    fn part(&self, tile: Tile) -> Option<u16> {
        Some(self.parts[tile.index(self.side)?]).filter(|&part| part != CLOSED)
    }

    pub(crate) fn refresh(&mut self, open: &Bits) {
        if self.stale.is_empty() {
            return;
        }
        let stale = std::mem::take(&mut self.stale);
        stale.iter().for_each(|&block| self.label(open, block));
        for &block in &stale {
            for (block, axis) in
                [(block, 0), (block, 1), (block.offset(-1, 0), 0), (block.offset(0, -1), 1)]
            {
                self.find_joins(block, axis);
            }
        }
        self.join();
    }

    /// Floods each part of a block a row of tiles at a time.
    fn label(&mut self, open: &Bits, block: Tile) {
        let TileRect { first, last } = tiles_of(block).within(self.side);
        let (rows, width) = ((last.y - first.y + 1) as usize, (last.x - first.x + 1) as usize);
        let start_of =
            |row: usize| (first.y as usize + row) * self.side as usize + first.x as usize;
        let mut unlabelled = [0; BLOCK as usize];
        for (row, flags) in unlabelled[..rows].iter_mut().enumerate() {
            *flags = open.row(first.offset(0, row as i32)) as u32;
            self.parts[start_of(row)..][..width].fill(CLOSED);
        }
        let (mut count, mut pending) = (0, Vec::new());
        while let Some(row) = unlabelled.iter().position(|&flags| flags != 0) {
            pending.push((row, 1 << unlabelled[row].trailing_zeros()));
            while let Some((row, touched)) = pending.pop() {
                while unlabelled[row] & touched != 0 {
                    let (flags, seed) =
                        (unlabelled[row], (unlabelled[row] & touched).trailing_zeros());
                    let low = seed + 1 - (flags << (31 - seed)).leading_ones();
                    let length = (flags >> low).trailing_ones();
                    let run = u32::MAX >> (32 - length) << low;
                    unlabelled[row] &= !run;
                    self.parts[start_of(row) + low as usize..][..length as usize].fill(count);
                    let beside =
                        [row.wrapping_sub(1), row + 1].into_iter().filter(|&row| row < rows);
                    pending.extend(beside.map(|row| (row, run)));
                }
            }
            count += 1;
        }
        let block = &mut self.blocks[(block.y * self.blocks_per_side + block.x) as usize];
        (block.parts, block.stale) = (count, false);
    }

    /// Pairs the parts on either side of a block's far edge on `axis`.
    fn find_joins(&mut self, block: Tile, axis: usize) {
        let Some(index) = block.index(self.blocks_per_side) else { return };
        let (x, y) = [(1, 0), (0, 1)][axis];
        let corner =
            Tile { x: block.x * BLOCK + x * (BLOCK - 1), y: block.y * BLOCK + y * (BLOCK - 1) };
        let edge = (0..BLOCK).map(|along| corner.offset(y * along, x * along));
        let mut joins: Vec<_> =
            edge.filter_map(|tile| self.part(tile).zip(self.part(tile.offset(x, y)))).collect();
        joins.dedup();
        self.blocks[index].joins[axis] = joins;
    }

    /// Union-find over every part.
    fn join(&mut self) {
        let mut count = 0;
        for block in &mut self.blocks {
            block.first = count;
            count += u32::from(block.parts);
        }
        self.leaders.clear();
        self.leaders.extend(0..count);
        for (index, block) in self.blocks.iter().enumerate() {
            for (joins, step) in block.joins.iter().zip([1, self.blocks_per_side as usize]) {
                for &(own, other) in joins {
                    let own = leader(&mut self.leaders, block.first + u32::from(own));
                    let other = leader(
                        &mut self.leaders,
                        self.blocks[index + step].first + u32::from(other),
                    );
                    self.leaders[own.max(other) as usize] = own.min(other);
                }
            }
        }
        // A leader comes before its followers, so one pass in order flattens every chain.
        for part in 0..count as usize {
            self.leaders[part] = self.leaders[self.leaders[part] as usize];
        }
    }
}

fn tiles_of(block: Tile) -> TileRect {
    let first = Tile { x: block.x * BLOCK, y: block.y * BLOCK };
    TileRect { first, last: first.offset(BLOCK - 1, BLOCK - 1) }
}

fn leader(leaders: &mut [u32], mut part: u32) -> u32 {
    while leaders[part as usize] != part {
        leaders[part as usize] = leaders[leaders[part as usize] as usize];
        part = leaders[part as usize];
    }
    part
}

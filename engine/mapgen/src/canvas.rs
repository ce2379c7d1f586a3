//! A map while its features are being laid.

use bartizan_rules::{Kind, TerrainId};
use bartizan_sim::{Fixed, Ground, MAX_ENTITIES, Placement, PlayerId, Tile, TileRect, Vec2};

use crate::recipe::{Recipe, Terrains};
use crate::siting::Site;
use crate::starts::Starts;
use crate::{Flaw, Layout};

/// The rest are left to the match.
pub(crate) const MOST_ENTITIES: usize = MAX_ENTITIES / 10 * 9;
/// How far round a start the ground stays flat, in tiles.
const FLAT: i32 = 9;
/// How many looks at a tile one layout may take: so many for each of its own, and so many more.
const WORK_PER_TILE: u64 = 200;
const WORK: u64 = 100_000_000;

/// What a tile has been given to. It only ever moves down this list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Use {
    Free,
    /// Nothing solid may be laid on it.
    Kept,
    /// Something is on it that does not stop its owner's walkers.
    Taken,
    Solid,
}

/// A stretch of tiles that are joined by their sides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Region(u32);

impl Region {
    /// That of every closed tile.
    pub(crate) const NONE: Self = Self(0);
}

#[derive(Clone, Copy)]
pub(crate) struct Cell {
    pub(crate) terrain: TerrainId,
    pub(crate) height: u8,
    pub(crate) used: Use,
    /// Whether it is still the map's own ground.
    pub(crate) bare: bool,
    /// The index of the nearest start.
    pub(crate) player: u8,
    /// How far that is.
    pub(crate) near: Fixed,
    /// How much farther the next one is.
    pub(crate) lead: Fixed,
    /// What can be walked to from it, as of the last survey.
    pub(crate) region: Region,
}

pub(crate) struct Canvas<'a> {
    pub(crate) recipe: &'a Recipe<'a>,
    pub(crate) side: i32,
    pub(crate) starts: Starts,
    pub(crate) cells: Vec<Cell>,
    pub(crate) entities: Vec<Placement>,
    /// By feature: its copies so far.
    pub(crate) sites: Vec<Vec<Site>>,
    /// By player: where it sets out from, and the region of that, as of the last survey.
    pub(crate) footings: Vec<(Tile, Region)>,
    work: std::cell::Cell<u64>,
}

/// The distance between two tiles, rounded down to a sixteenth.
pub(crate) fn distance(from: Tile, to: Tile) -> Fixed {
    root(squared(from, to))
}

pub(crate) fn squared(from: Tile, to: Tile) -> u32 {
    ((from.x - to.x).pow(2) + (from.y - to.y).pow(2)) as u32
}

fn root(squared: u32) -> Fixed {
    Fixed::from_bits(i64::from(squared.saturating_mul(256).isqrt()) << (Fixed::FRAC_NBITS - 4))
}

/// The tiles that `kind` takes when it is put on `tile`.
pub(crate) fn tiles_under(kind: &Kind, tile: Tile) -> TileRect {
    bartizan_sim::site_area(kind, tile.middle())
}

/// `area` and the tiles within `gap` of it, with the corners rounded off.
pub(crate) fn within(area: TileRect, gap: i32) -> impl Iterator<Item = Tile> {
    let TileRect { first, last } = area;
    area.grown(gap).tiles().filter(move |&tile| {
        let nearest = Tile { x: tile.x.clamp(first.x, last.x), y: tile.y.clamp(first.y, last.y) };
        squared(tile, nearest) as i32 <= gap * (gap + 1)
    })
}

/// Whether it is only for show: it takes no room, and can be neither used nor fought.
pub(crate) fn is_scenery(kind: &Kind) -> bool {
    kind.footprint.is_none()
        && kind.collision.is_none()
        && kind.health.is_none()
        && kind.harvestable.is_none()
        && kind.item.is_none()
}

fn square(side: i32) -> TileRect {
    TileRect { first: Tile { x: 0, y: 0 }, last: Tile { x: side - 1, y: side - 1 } }
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(recipe: &'a Recipe<'a>, side: i32, starts: Starts) -> Self {
        let cells = square(side).tiles().map(|tile| {
            let (mut player, mut nearest, mut next) = (0, u32::MAX, u32::MAX);
            for (index, &start) in starts.tiles.iter().enumerate() {
                let squared = squared(start, tile);
                next = next.min(squared.max(nearest));
                if squared < nearest {
                    (player, nearest) = (index as u8, squared);
                }
            }
            let near = root(nearest);
            Cell {
                terrain: recipe.ground,
                height: 0,
                used: Use::Free,
                bare: true,
                player,
                near,
                lead: root(next) - near,
                region: Region::NONE,
            }
        });
        Self {
            recipe,
            side,
            cells: cells.collect(),
            entities: Vec::new(),
            sites: vec![Vec::new(); recipe.map.features.len()],
            footings: starts.tiles.iter().map(|&tile| (tile, Region::NONE)).collect(),
            starts,
            work: 0.into(),
        }
    }

    /// Every tile, in the order of the cells.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        square(self.side).tiles()
    }

    pub(crate) fn middle(&self) -> Vec2 {
        square(self.side).shape().middle()
    }

    pub(crate) fn home(&self) -> Fixed {
        Fixed::from_num(self.recipe.map.home)
    }

    #[inline]
    pub(crate) fn cell(&self, tile: Tile) -> Option<&Cell> {
        self.work.set(self.work.get() + 1);
        self.cells.get(tile.index(self.side)?)
    }

    pub(crate) fn cell_mut(&mut self, tile: Tile) -> Option<&mut Cell> {
        self.spend(1);
        self.cells.get_mut(tile.index(self.side)?)
    }

    /// Counts work that looks at no cell.
    pub(crate) fn spend(&self, work: usize) {
        self.work.set(self.work.get() + work as u64);
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.work.get() > WORK + WORK_PER_TILE * self.cells.len() as u64
    }

    pub(crate) fn paint(&mut self, tile: Tile, terrain: TerrainId) {
        if let Some(cell) = self.cell_mut(tile) {
            (cell.terrain, cell.bare) = (terrain, false);
        }
    }

    pub(crate) fn mark(&mut self, tiles: impl IntoIterator<Item = Tile>, used: Use) {
        for tile in tiles {
            if let Some(cell) = self.cell_mut(tile) {
                cell.used = cell.used.max(used);
            }
        }
    }

    /// Whether nothing solid is within `gap` of `area`.
    pub(crate) fn has_gap(&self, area: TileRect, gap: i32) -> bool {
        within(area, gap).all(|tile| self.cell(tile).is_none_or(|it| it.used != Use::Solid))
    }

    pub(crate) fn put(&mut self, kind: &Kind, owner: PlayerId, tile: Tile) {
        let used =
            if kind.closes_ground() && kind.gate.is_none() { Use::Solid } else { Use::Taken };
        self.mark(tiles_under(kind, tile).tiles(), used);
        self.entities.push(Placement { kind: kind.id, owner, at: tile.middle() });
    }

    pub(crate) fn cover_bare_ground(&mut self) {
        let Some(cover) = self.recipe.map.cover.and_then(|id| self.recipe.kind(id)) else { return };
        let home = self.home();
        for tile in self.tiles() {
            let is_wild = |cell: &Cell| cell.bare && cell.near >= home && cell.used < Use::Taken;
            if tiles_under(cover, tile).tiles().all(|tile| self.cell(tile).is_some_and(is_wild)) {
                self.put(cover, PlayerId::NATURE, tile);
            }
        }
    }

    /// By tile: its region, among those tiles of `terrains` that nothing solid is on.
    pub(crate) fn regions(&self, terrains: &Terrains) -> Vec<Region> {
        let mut regions = vec![Region::NONE; self.cells.len()];
        let (mut count, mut pending) = (0, Vec::new());
        for first in self.tiles() {
            let (region, mut next) = (Region(count + 1), Some(first));
            while let Some(tile) = next {
                if let Some(index) = tile.index(self.side)
                    && regions[index] == Region::NONE
                    && self.cells[index].used != Use::Solid
                    && terrains.has(self.cells[index].terrain)
                {
                    (regions[index], count) = (region, region.0);
                    pending.extend(tile.sides());
                }
                next = pending.pop();
            }
        }
        regions
    }

    /// Works out anew who can walk where.
    pub(crate) fn survey(&mut self) {
        let regions = self.regions(&self.recipe.walkable);
        self.cells.iter_mut().zip(regions).for_each(|(cell, region)| cell.region = region);
        let footings = self.starts.tiles.iter().zip(&self.starts.seats).map(|(&start, &seat)| {
            let is_walker =
                |it: &&Placement| (it.owner, Some(it.kind)) == (seat, self.recipe.walker);
            let from = self.entities.iter().find(is_walker).map_or(start, |it| it.at.tile());
            let around = (0..FLAT).flat_map(|radius| from.ring(radius));
            let mut around = around.filter_map(|tile| Some((tile, self.cell(tile)?.region)));
            around.find(|&(_, region)| region != Region::NONE).unwrap_or((from, Region::NONE))
        });
        self.footings = footings.collect();
    }

    /// Lowers each value until it exceeds no neighbour's by more than the step to it: `straight`
    /// across a side, `diagonal` across a corner.
    pub(crate) fn relax(&self, values: &mut [u16], straight: u16, diagonal: u16) {
        let before = [(-1, 0, straight), (0, -1, straight), (-1, -1, diagonal), (1, -1, diagonal)];
        let (side, area) = (self.side, values.len() as i32);
        for way in [1, -1] {
            for step in 0..area {
                let index = if way > 0 { step } else { area - 1 - step };
                let tile = Tile { x: index % side, y: index / side };
                for (x, y, cost) in before {
                    if let Some(other) = tile.offset(x * way, y * way).index(side) {
                        let reached = values[other].saturating_add(cost);
                        values[index as usize] = values[index as usize].min(reached);
                    }
                }
            }
        }
    }

    /// By tile: its height, with starts and shores flat and no step of more than one.
    fn heights(&self) -> Vec<u16> {
        let mut heights: Vec<_> = self.cells.iter().map(|cell| u16::from(cell.height)).collect();
        if self.recipe.chart.is_none() {
            let is_wet = |tile: Tile| {
                tile.index(self.side)
                    .is_some_and(|it| self.recipe.liquid.has(self.cells[it].terrain))
            };
            for ((tile, cell), height) in self.tiles().zip(&self.cells).zip(&mut heights) {
                if *height > 0
                    && (cell.near < FLAT || TileRect::of(tile).grown(2).tiles().any(is_wet))
                {
                    *height = 0;
                }
            }
        }
        self.relax(&mut heights, 1, 1);
        heights
    }

    pub(crate) fn finish(self) -> Result<Layout, Flaw> {
        if self.entities.len() > MOST_ENTITIES {
            return Err(Flaw::Crowded);
        }
        let mut ground = Ground::new(self.side as u32, self.recipe.ground)
            .expect("the side is checked before any attempt");
        for ((tile, cell), height) in self.tiles().zip(&self.cells).zip(self.heights()) {
            ground.shape(tile, Some(cell.terrain), Some(height as u8));
        }
        Ok(Layout { ground, starts: self.starts.by_seat(), entities: self.entities })
    }
}

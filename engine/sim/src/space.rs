//! What is where: an index of entities by place, and the ground that footprints hold.

use bartizan_path::Grid;
use bartizan_rules::{DomainId, Rules};

use crate::{EntityId, Ground, PlayerId, Tile, TileRect};

/// The side of an index cell is two to this power, in tiles.
const CELL_SHIFT: i32 = 1;

pub(crate) struct Space {
    cells_per_side: i32,
    /// Each is sorted, so that what a query finds first never depends on history.
    cells: Vec<Vec<Entry>>,
    /// How many footprints, and how many solid ones, are on each tile.
    held: Vec<(u32, u32)>,
    /// One for each domain that has been travelled in.
    grids: Vec<(Option<DomainId>, Grid)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    id: EntityId,
    owner: PlayerId,
    /// The first of the cells that it lies in.
    first: Tile,
}

/// The index cells that `area` touches.
pub(crate) fn cells_of(area: TileRect) -> TileRect {
    let cell = |tile: Tile| Tile { x: tile.x >> CELL_SHIFT, y: tile.y >> CELL_SHIFT };
    TileRect { first: cell(area.first), last: cell(area.last) }
}

impl Space {
    pub(crate) fn new(ground: &Ground) -> Self {
        let cells_per_side = (ground.side() >> CELL_SHIFT) + 1;
        Self {
            cells_per_side,
            cells: vec![Vec::new(); (cells_per_side * cells_per_side) as usize],
            held: vec![(0, 0); ground.area()],
            grids: Vec::new(),
        }
    }

    /// Enters an entity in `cells`, or takes it out of them.
    pub(crate) fn index(&mut self, cells: TileRect, id: EntityId, owner: PlayerId, present: bool) {
        let entry = Entry { id, owner, first: cells.first };
        for index in cells.tiles().filter_map(|cell| cell.index(self.cells_per_side)) {
            let cell = &mut self.cells[index];
            match cell.binary_search(&entry) {
                Err(place) if present => cell.insert(place, entry),
                Ok(place) if !present => drop(cell.remove(place)),
                _ => {}
            }
        }
    }

    /// The entities in or near `area`, each once.
    pub(crate) fn near(&self, area: TileRect) -> impl Iterator<Item = (EntityId, PlayerId)> {
        let mut cells = cells_of(area);
        cells.first = Tile { x: cells.first.x.max(0), y: cells.first.y.max(0) };
        let on_map =
            cells.tiles().filter_map(|cell| Some((cell, cell.index(self.cells_per_side)?)));
        on_map.flat_map(move |(cell, index)| {
            // One that lies in several cells is found in the first that the query shares with it.
            let here = self.cells[index].iter().filter(move |entry| {
                cell == Tile {
                    x: entry.first.x.max(cells.first.x),
                    y: entry.first.y.max(cells.first.y),
                }
            });
            here.map(|entry| (entry.id, entry.owner))
        })
    }

    /// Takes or frees the ground under a footprint.
    pub(crate) fn hold(
        &mut self,
        rules: &Rules,
        ground: &Ground,
        area: TileRect,
        solid: bool,
        change: i32,
    ) {
        for tile in area.tiles() {
            let Some(index) = tile.index(ground.side()) else { continue };
            let (any, solids) = &mut self.held[index];
            *any = any.wrapping_add_signed(change);
            *solids = solids.wrapping_add_signed(change * i32::from(solid));
            for (domain, grid) in &mut self.grids {
                grid.set(tile, is_open(&self.held, rules, ground, *domain, tile));
            }
        }
    }

    pub(crate) fn is_held(&self, ground: &Ground, tile: Tile) -> bool {
        tile.index(ground.side()).is_some_and(|index| self.held[index].0 > 0)
    }

    pub(crate) fn is_open(
        &self,
        rules: &Rules,
        ground: &Ground,
        domain: Option<DomainId>,
        tile: Tile,
    ) -> bool {
        is_open(&self.held, rules, ground, domain, tile)
    }

    /// The ground as a traveller in `domain` finds it.
    pub(crate) fn grid(
        &mut self,
        rules: &Rules,
        ground: &Ground,
        domain: Option<DomainId>,
    ) -> &mut Grid {
        let index =
            self.grids.iter().position(|(known, _)| *known == domain).unwrap_or_else(|| {
                let grid = Grid::new(ground.side(), |tile| {
                    is_open(&self.held, rules, ground, domain, tile)
                });
                self.grids.push((domain, grid));
                self.grids.len() - 1
            });
        &mut self.grids[index].1
    }
}

fn is_open(
    held: &[(u32, u32)],
    rules: &Rules,
    ground: &Ground,
    domain: Option<DomainId>,
    tile: Tile,
) -> bool {
    tile.index(ground.side()).is_some_and(|index| held[index].1 == 0)
        && ground.terrain(tile).is_some_and(|terrain| rules.allows(domain, terrain))
}

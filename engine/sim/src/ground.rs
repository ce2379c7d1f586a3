//! The map's tiles.

use std::ops::RangeInclusive;

use bartizan_rules::TerrainId;
use serde::{Deserialize, Serialize};

use crate::{Fixed, SetupError, Tile, Vec2};

/// The sides, in tiles, that a map may have.
pub const MAP_SIDES: RangeInclusive<u32> = 8..=1024;

/// A square of tiles, each with a terrain and a height.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ground {
    side: i32,
    tiles: Vec<(TerrainId, u8)>,
}

impl Ground {
    /// A flat map of one terrain.
    pub fn new(side: u32, terrain: TerrainId) -> Result<Self, SetupError> {
        if !MAP_SIDES.contains(&side) {
            return Err(SetupError::MapSide(side));
        }
        Ok(Self { side: side as i32, tiles: vec![(terrain, 0); (side * side) as usize] })
    }

    /// Its side in tiles.
    pub fn side(&self) -> i32 {
        self.side
    }

    /// The terrain of a tile on the map.
    pub fn terrain(&self, tile: Tile) -> Option<TerrainId> {
        self.tiles.get(tile.index(self.side)?).map(|(terrain, _)| *terrain)
    }

    /// Changes a tile's terrain, its height or both. A tile off the map is passed over.
    pub fn shape(&mut self, tile: Tile, terrain: Option<TerrainId>, height: Option<u8>) {
        if let Some(slot) = tile.index(self.side).and_then(|index| self.tiles.get_mut(index)) {
            *slot = (terrain.unwrap_or(slot.0), height.unwrap_or(slot.1));
        }
    }

    /// The point on the map that is nearest to `point`.
    pub fn clamp(&self, point: Vec2) -> Vec2 {
        let most = Fixed::from_num(self.side) - Fixed::lit("0.01");
        Vec2::new(point.x.clamp(Fixed::ZERO, most), point.y.clamp(Fixed::ZERO, most))
    }

    pub(crate) fn area(&self) -> usize {
        self.tiles.len()
    }

    /// Whether it could have come from [`Ground::new`].
    pub(crate) fn is_sound(&self) -> bool {
        MAP_SIDES.contains(&(self.side as u32)) && self.area() == (self.side * self.side) as usize
    }
}

//! The map's tiles.

use std::ops::RangeInclusive;

use bartizan_rules::TerrainId;
use serde::{Deserialize, Serialize};

use crate::{Fixed, SetupError, Tile, TileRect, Vec2, fixed};

/// The sides, in tiles, that a map may have.
pub const MAP_SIDES: RangeInclusive<u32> = 8..=1024;

/// A square of tiles, each with a terrain and a height.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ground {
    side: i32,
    #[serde(with = "as_bytes")]
    tiles: Vec<(TerrainId, u8)>,
}

/// One string of bytes is read many times faster than a pair of numbers for each tile.
mod as_bytes {
    use bartizan_rules::{Id, TerrainId};
    use serde::{Deserializer, Serializer};

    type Tiles = Vec<(TerrainId, u8)>;

    pub(super) fn serialize<S: Serializer>(tiles: &Tiles, to: S) -> Result<S::Ok, S::Error> {
        let bytes = tiles.iter().map(|&(terrain, height)| {
            let [a, b, c, d] = (terrain.index() as u32).to_le_bytes();
            [a, b, c, d, height]
        });
        to.serialize_bytes(bytes.collect::<Vec<_>>().as_flattened())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Tiles, D::Error> {
        let bytes: Vec<u8> = serde_bytes::deserialize(from)?;
        let tiles = bytes.as_chunks().0.iter().map(|&[a, b, c, d, height]| {
            (TerrainId::from_index(u32::from_le_bytes([a, b, c, d]) as usize), height)
        });
        Ok(tiles.collect())
    }
}

impl Ground {
    /// A flat map of one terrain.
    #[doc(hidden)]
    pub fn new(side: u32, terrain: TerrainId) -> Result<Self, SetupError> {
        if !MAP_SIDES.contains(&side) {
            return Err(SetupError::MapSide(side));
        }
        Ok(Self { side: side as i32, tiles: vec![(terrain, 0); (side * side) as usize] })
    }

    /// Its side in tiles.
    #[inline]
    pub fn side(&self) -> i32 {
        self.side
    }

    /// Every tile, row by row.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        let last = Tile { x: self.side - 1, y: self.side - 1 };
        TileRect { first: Tile { x: 0, y: 0 }, last }.tiles()
    }

    /// The terrain of a tile on the map.
    #[inline]
    pub fn terrain(&self, tile: Tile) -> Option<TerrainId> {
        self.tiles.get(tile.index(self.side)?).map(|(terrain, _)| *terrain)
    }

    /// The height of a tile on the map.
    pub fn height(&self, tile: Tile) -> Option<u8> {
        self.tiles.get(tile.index(self.side)?).map(|(_, height)| *height)
    }

    /// Changes a tile's terrain, its height or both. A tile off the map is passed over.
    #[doc(hidden)]
    pub fn shape(&mut self, tile: Tile, terrain: Option<TerrainId>, height: Option<u8>) {
        if let Some(slot) = tile.index(self.side).and_then(|index| self.tiles.get_mut(index)) {
            *slot = (terrain.unwrap_or(slot.0), height.unwrap_or(slot.1));
        }
    }

    /// The point on the map that is nearest to `point`.
    pub fn clamp(&self, point: Vec2) -> Vec2 {
        let most = Fixed::from_num(self.side) - fixed!("0.01");
        Vec2::new(point.x.clamp(Fixed::ZERO, most), point.y.clamp(Fixed::ZERO, most))
    }

    /// The terrain of every tile, row by row.
    pub(crate) fn terrains(&self) -> impl Iterator<Item = TerrainId> {
        self.tiles.iter().map(|(terrain, _)| *terrain)
    }

    pub(crate) fn area(&self) -> usize {
        self.tiles.len()
    }

    /// Whether it could have come from [`Ground::new`].
    pub(crate) fn is_sound(&self) -> bool {
        MAP_SIDES.contains(&(self.side as u32)) && self.area() == (self.side * self.side) as usize
    }
}

/// Some of a map's tiles, by their index.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TileSet(Vec<u64>);

impl TileSet {
    /// All of `area` tiles, or none.
    pub(crate) fn new(area: usize, all: bool) -> Self {
        Self(vec![if all { u64::MAX } else { 0 }; area.div_ceil(64)])
    }

    /// Those of `area` tiles that it `has`.
    pub(crate) fn of(area: usize, has: impl Fn(usize) -> bool) -> Self {
        let word = |first: usize| {
            (first..area.min(first + 64)).fold(0, |word, it| word | u64::from(has(it)) << (it % 64))
        };
        Self((0..area).step_by(64).map(word).collect())
    }

    pub(crate) fn fits(&self, area: usize) -> bool {
        self.0.len() == area.div_ceil(64)
    }

    /// How many tiles it has; or, if it began with all, perhaps a few more.
    pub(crate) fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub(crate) fn has(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    #[inline]
    pub(crate) fn add(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    pub(crate) fn add_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }
}

//! The explored ground that one sort of traveller can cross, divided into its connected regions.

use bartizan_sim::{Tile, TileRect, Vec2};
use serde::{Deserialize, Serialize};

/// The frontier has one tile for each square of this side.
const FRONTIER_SPACING: i32 = 4;

/// A connected piece of known ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Region(u16);

impl Region {
    const NONE: Self = Self(0);
    /// The one that the atlas was drawn outward from.
    pub(crate) const HOME: Self = Self(1);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Footing {
    Unknown,
    Closed,
    Open,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Atlas {
    side: i32,
    #[serde(with = "as_bytes")]
    regions: Vec<Region>,
    /// How far each tile is from where its region was begun, in steps along the axes.
    #[serde(with = "serde_bytes")]
    steps: Vec<u8>,
    /// By region: how many tiles it has.
    sizes: Vec<u32>,
    /// Unexplored tiles, each with the region that it borders.
    pub(crate) frontier: Vec<(Tile, Region)>,
}

/// One string of bytes is read many times faster than a number for each tile.
mod as_bytes {
    use serde::{Deserializer, Serializer};

    use super::Region;

    pub(super) fn serialize<S: Serializer>(regions: &[Region], to: S) -> Result<S::Ok, S::Error> {
        let pairs: Vec<_> = regions.iter().map(|region| region.0.to_le_bytes()).collect();
        to.serialize_bytes(pairs.as_flattened())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Region>, D::Error> {
        let bytes: Vec<u8> = serde_bytes::deserialize(from)?;
        Ok(bytes.as_chunks().0.iter().map(|&pair| Region(u16::from_le_bytes(pair))).collect())
    }
}

impl Atlas {
    /// Whether it is blank, or else of a map with this side.
    pub(crate) fn fits(&self, side: i32) -> bool {
        [0, side].contains(&self.side)
            && [self.regions.len(), self.steps.len()] == [(self.side * self.side) as usize; 2]
            && self
                .regions
                .iter()
                .map(|it| it.0)
                .max()
                .is_none_or(|it| usize::from(it) < self.sizes.len())
    }

    /// `footing` has every tile, row by row. The open ones of `home` begin the first region.
    pub(crate) fn draw(side: i32, footing: &[Footing], home: impl Iterator<Item = Tile>) -> Self {
        let (regions, steps) = (vec![Region::NONE; footing.len()], vec![0; footing.len()]);
        let mut atlas = Self { side, regions, steps, sizes: vec![0], frontier: Vec::new() };
        let is_open = |tile: &Tile| tile.index(side).is_some_and(|it| footing[it] == Footing::Open);
        let mut queue: Vec<_> = home.filter(is_open).collect();
        atlas.flood(footing, &mut queue);
        for (index, tile) in
            (0..side).flat_map(|y| (0..side).map(move |x| Tile { x, y })).enumerate()
        {
            let is_new = footing[index] == Footing::Open && atlas.regions[index] == Region::NONE;
            if is_new && atlas.sizes.len() < usize::from(u16::MAX) {
                queue.push(tile);
                atlas.flood(footing, &mut queue);
            }
        }
        let cell =
            |&(Tile { x, y }, region): &_| (region, y / FRONTIER_SPACING, x / FRONTIER_SPACING);
        atlas.frontier.sort_by_key(cell);
        atlas.frontier.dedup_by_key(|it| cell(it));
        atlas
    }

    fn flood(&mut self, footing: &[Footing], queue: &mut Vec<Tile>) {
        let (region, side) = (Region(self.sizes.len() as u16), self.side);
        queue.iter().filter_map(|tile| tile.index(side)).for_each(|it| self.regions[it] = region);
        let mut done = 0;
        while let Some(&tile) = queue.get(done) {
            let steps = self.steps[(tile.y * side + tile.x) as usize].saturating_add(1);
            for (next, index) in
                tile.sides().into_iter().filter_map(|it| Some((it, it.index(side)?)))
            {
                match footing[index] {
                    Footing::Unknown => self.frontier.push((next, region)),
                    Footing::Open if self.regions[index] == Region::NONE => {
                        (self.regions[index], self.steps[index]) = (region, steps);
                        queue.push(next);
                    }
                    _ => {}
                }
            }
            done += 1;
        }
        self.sizes.push(done as u32);
        queue.clear();
    }

    pub(crate) fn region(&self, tile: Tile) -> Option<Region> {
        self.regions.get(tile.index(self.side)?).copied().filter(|&it| it != Region::NONE)
    }

    /// The region at a point, or failing that, the largest of the nearest.
    pub(crate) fn region_near(&self, at: Vec2) -> Option<Region> {
        (0..5).find_map(|ring| {
            at.tile()
                .ring(ring)
                .filter_map(|tile| self.region(tile))
                .max_by_key(|&it| self.size(it))
        })
    }

    pub(crate) fn size(&self, region: Region) -> u32 {
        self.sizes.get(usize::from(region.0)).copied().unwrap_or(0)
    }

    /// How far a tile is from home, if it can be reached from there.
    pub(crate) fn steps(&self, tile: Tile) -> Option<i64> {
        (self.region(tile)? == Region::HOME).then_some(())?;
        Some(i64::from(*self.steps.get(tile.index(self.side)?)?))
    }

    /// The same, for the nearest tile that is in `area` or shares a side with it.
    pub(crate) fn steps_to(&self, area: TileRect) -> Option<i64> {
        let (TileRect { first, last }, mut least) = (area, None);
        for y in first.y - 1..=last.y + 1 {
            let wider = i32::from((first.y..=last.y).contains(&y));
            for x in first.x - wider..=last.x + wider {
                least = self.steps(Tile { x, y }).into_iter().chain(least).min();
            }
        }
        least
    }

    pub(crate) fn frontier_of(&self, region: Region) -> impl Iterator<Item = Tile> {
        self.frontier.iter().filter(move |(_, of)| *of == region).map(|(tile, _)| *tile)
    }
}

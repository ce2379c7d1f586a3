//! A map while its features are being laid.

use std::collections::BTreeSet;

use bartizan_path::Grid;
use bartizan_rules::api::{Area, Feature, Group};
use bartizan_rules::{Kind, Rules};
use bartizan_sim::{Fixed, Ground, Placement, PlayerId, Random, Shape, Tile, TileRect, Vec2};

use crate::{Layout, MapError};

/// How many places are tried for one feature.
const TRIES: u32 = 48;
/// How many tiles are kept free between a new feature's middle and older features.
const ELBOW_ROOM: i32 = 2;
/// How far from its middle a group may spread.
const SPREAD: i32 = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Free,
    /// Left open, as a way round or to something.
    Kept,
    Solid,
}

pub(crate) struct Canvas<'a> {
    rules: &'a Rules,
    random: &'a mut Random,
    starts: Vec<Vec2>,
    uses: Vec<Use>,
    layout: Layout,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(
        rules: &'a Rules,
        ground: Ground,
        starts: Vec<Vec2>,
        random: &'a mut Random,
    ) -> Self {
        let uses = vec![Use::Free; (ground.side() * ground.side()) as usize];
        Self { rules, random, starts, uses, layout: Layout { ground, entities: Vec::new() } }
    }

    fn side(&self) -> i32 {
        self.layout.ground.side()
    }

    fn use_of(&self, tile: Tile) -> Option<Use> {
        tile.index(self.side()).map(|index| self.uses[index])
    }

    fn is_free(&self, tile: Tile) -> bool {
        self.use_of(tile) == Some(Use::Free)
    }

    /// Marks tiles as used. What is solid stays so.
    fn mark(&mut self, tiles: impl IntoIterator<Item = Tile>, mark: Use) {
        let side = self.side();
        for index in tiles.into_iter().filter_map(|tile| tile.index(side)) {
            if self.uses[index] != Use::Solid {
                self.uses[index] = mark;
            }
        }
    }

    /// For each copy of a feature, the index of the start that it belongs to, if any.
    fn copies(&self, feature: &Feature) -> Vec<Option<usize>> {
        if feature.per_player {
            (0..feature.copies).flat_map(|_| (0..self.starts.len()).map(Some)).collect()
        } else {
            vec![None; (feature.copies as usize * self.uses.len()).div_ceil(10_000)]
        }
    }

    /// A place for the middle of one copy of a feature. Standards fall as tries run out.
    fn find_place(
        &mut self,
        feature: &Feature,
        start: Option<usize>,
        suits: impl Fn(&Self, Tile) -> bool,
    ) -> Option<Tile> {
        (0..TRIES).find_map(|tried| {
            let side = self.side() as u32;
            let point = match start {
                Some(start) => {
                    let stray = Fixed::from_num(tried / 12);
                    self.starts[start] + self.random.direction() * (feature.distance + stray)
                }
                None => {
                    Tile { x: self.random.below(side) as i32, y: self.random.below(side) as i32 }
                        .middle()
                }
            };
            let mut others =
                self.starts.iter().enumerate().filter(|(index, _)| Some(*index) != start);
            let room = if tried < TRIES / 2 && feature.distance > 4 { ELBOW_ROOM } else { 0 };
            let around = TileRect::around(point, 1, 1).grown(room);
            let fits = others.all(|(_, other)| (point - *other).length() >= feature.distance)
                && around
                    .tiles()
                    .all(|tile| self.use_of(tile).is_some_and(|used| used != Use::Solid))
                && suits(self, point.tile());
            fits.then(|| point.tile())
        })
    }

    pub(crate) fn lay_area(&mut self, area: &Area) {
        let cover = area.cover.and_then(|cover| self.rules.roster().kind(cover));
        for start in self.copies(&area.feature) {
            let Some(middle) = self.find_place(&area.feature, start, Self::is_free) else {
                continue;
            };
            let clearing = area.feature.distance * 2 / 3;
            let tiles = self.grow(middle, area.tiles as usize, |canvas, tile| {
                canvas.is_free(tile)
                    && canvas
                        .starts
                        .iter()
                        .all(|start| (tile.middle() - *start).length() >= clearing)
            });
            for &tile in &tiles {
                self.layout.ground.shape(tile, Some(area.terrain), None);
                if let Some(cover) = cover {
                    self.put(cover, PlayerId::NATURE, tile);
                }
            }
            self.raise(tiles.into_iter().collect(), area.height);
        }
    }

    /// Makes a hill of a patch, each level of which lies a tile inside the last.
    fn raise(&mut self, mut patch: BTreeSet<Tile>, height: u8) {
        for level in 1..=height {
            let is_inner = |tile: &&Tile| tile.ring(1).all(|next| patch.contains(&next));
            patch = patch.iter().filter(is_inner).copied().collect();
            for &tile in &patch {
                let old = self.layout.ground.height(tile).unwrap_or_default();
                self.layout.ground.shape(tile, None, Some(old.max(level)));
            }
        }
    }

    /// A rounded, ragged patch of up to `count` tiles.
    fn grow(
        &mut self,
        middle: Tile,
        count: usize,
        allowed: impl Fn(&Self, Tile) -> bool,
    ) -> Vec<Tile> {
        let (mut patch, mut edge, mut seen) = (Vec::new(), vec![middle], BTreeSet::from([middle]));
        while patch.len() < count && !edge.is_empty() {
            // Favouring the oldest of the edge leaves no holes.
            let length = edge.len() as u32;
            let tile =
                edge.remove(self.random.below(length).min(self.random.below(length)) as usize);
            if allowed(self, tile) {
                patch.push(tile);
                let next = [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(x, y)| tile.offset(x, y));
                edge.extend(next.into_iter().filter(|&next| seen.insert(next)));
            }
        }
        patch
    }

    pub(crate) fn lay_group(&mut self, group: &Group) -> Result<(), MapError> {
        let Some(kind) = self.rules.roster().kind(group.what) else { return Ok(()) };
        for start in self.copies(&group.feature) {
            let owner = start
                .filter(|_| group.owned)
                .map_or(PlayerId::NATURE, |start| PlayerId(start as u8 + 1));
            let middle =
                self.find_place(&group.feature, start, |canvas, tile| canvas.suits(kind, tile));
            let mut laid = Vec::new();
            for tile in middle
                .into_iter()
                .flat_map(|middle| (0..SPREAD).flat_map(move |ring| middle.ring(ring)))
            {
                if laid.len() == group.count as usize {
                    break;
                }
                if self.suits(kind, tile) && !laid.contains(&tile) {
                    self.put(kind, owner, tile);
                    laid.push(tile);
                }
            }
            if owner != PlayerId::NATURE && laid.len() < group.count as usize {
                return Err(MapError::NoPlace { side: self.side(), what: kind.name.clone() });
            }
            let margin = if kind.footprint.is_some() { ELBOW_ROOM } else { 0 };
            self.mark(
                laid.iter().flat_map(|&tile| tiles_under(kind, tile).grown(margin).tiles()),
                Use::Kept,
            );
        }
        Ok(())
    }

    fn suits(&self, kind: &Kind, tile: Tile) -> bool {
        let footing = kind.footprint.as_ref().map(|footprint| footprint.domain);
        let domain = footing.or(kind.movement.as_ref().map(|movement| movement.domain)).flatten();
        tiles_under(kind, tile).tiles().all(|tile| {
            let open =
                self.is_free(tile) || footing.is_none() && self.use_of(tile) == Some(Use::Kept);
            open && self
                .layout
                .ground
                .terrain(tile)
                .is_some_and(|terrain| self.rules.allows(domain, terrain))
        })
    }

    fn put(&mut self, kind: &Kind, owner: PlayerId, tile: Tile) {
        if let Some(footprint) = &kind.footprint {
            self.mark(
                tiles_under(kind, tile).tiles(),
                if footprint.solid { Use::Solid } else { Use::Kept },
            );
        }
        self.layout.entities.push(Placement { kind: kind.id, owner, at: tile.middle() });
    }

    /// The map, and whether every player's first walker can reach every other's.
    pub(crate) fn finish(self) -> (Layout, bool) {
        let walkers = (1..=self.starts.len() as u8).filter_map(|seat| {
            let mut owned =
                self.layout.entities.iter().filter(|entity| entity.owner == PlayerId(seat));
            owned.find_map(|entity| {
                Some((entity.at, self.rules.roster().kind(entity.kind)?.movement.as_ref()?.domain))
            })
        });
        let walkers: Vec<_> = walkers.collect();
        let connected = walkers.first().is_none_or(|&(from, domain)| {
            let mut grid = Grid::new(self.side(), 1, |tile| {
                let terrain = self.layout.ground.terrain(tile);
                self.use_of(tile) != Some(Use::Solid)
                    && terrain.is_some_and(|t| self.rules.allows(domain, t))
            });
            walkers.iter().all(|&(to, _)| grid.can_reach(from, Shape::point(to)))
        });
        (self.layout, connected)
    }
}

fn tiles_under(kind: &Kind, tile: Tile) -> TileRect {
    let (width, depth) =
        kind.footprint.as_ref().map_or((1, 1), |footprint| (footprint.width, footprint.depth));
    TileRect::around(tile.middle(), width, depth)
}

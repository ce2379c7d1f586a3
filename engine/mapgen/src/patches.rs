//! The features that grow from a middle: landmasses, areas and groups.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use bartizan_rules::api::{Area, Group, Landmass};
use bartizan_rules::{Kind, TerrainId};
use bartizan_sim::{Fixed, PlayerId, Random, Tile, TileRect, fixed};

use crate::Flaw;
use crate::canvas::{Canvas, Cell, Region, Use, distance, is_scenery, tiles_under, within};
use crate::noise::{Noise, shuffle};
use crate::recipe::Terrains;
use crate::siting::{Site, Wish, Zone};

/// How much the noise hastens or holds back a patch's growth: all of it, or that beyond a core.
const RAGGEDNESS: Fixed = fixed!("0.6");
const RIM_RAGGEDNESS: Fixed = fixed!("0.95");
/// How many tiles a coast may fall back from the line between two players, or from the edge.
const INLETS: i64 = 4;
/// The most tiles of bare ground that are filled in when land cuts them off.
const POCKET: u32 = 60;
/// How many tiles a loose group spreads over, for each of its members.
const LOOSENESS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Growth {
    Unseen,
    Waiting,
    Taken,
    Refused,
}

/// The radius of a disc of so many tiles.
fn radius_of(tiles: usize) -> i32 {
    (tiles * 7 / 22).isqrt() as i32
}

impl Canvas<'_> {
    /// An irregular patch of up to `count` tiles, from its middle outward. What is allowed within
    /// `core` tiles of the middle comes first.
    fn grow(
        &self,
        middle: Tile,
        (count, core): (usize, i32),
        random: &mut Random,
        allowed: impl Fn(Tile, &Cell) -> bool,
    ) -> Vec<Tile> {
        let allowed = |tile| self.cell(tile).is_some_and(|cell| allowed(tile, cell));
        if count == 0 || !allowed(middle) {
            return Vec::new();
        }
        // Beyond this a patch that is hemmed in would become a string.
        let reach = (radius_of(count) * 8 / 5 + 2).min(self.side);
        let slot =
            |tile: Tile| tile.offset(reach - middle.x, reach - middle.y).index(2 * reach + 1);
        let mut growth = vec![Growth::Unseen; (2 * reach as usize + 1).pow(2)];
        self.spend(growth.len() / 16);
        let noise = Noise::new(random, radius_of(count).clamp(3, 10));
        let raggedness = if core > 0 { RIM_RAGGEDNESS } else { RAGGEDNESS };
        let core = Fixed::from_num(core);
        let (mut patch, mut edge) =
            (Vec::new(), BinaryHeap::from([Reverse((Fixed::ZERO, middle))]));
        while let Some(Reverse((_, tile))) =
            edge.pop().filter(|_| patch.len() < count && !self.is_spent())
        {
            let Some(own) = slot(tile).filter(|&it| growth[it] != Growth::Taken) else { continue };
            growth[own] = Growth::Taken;
            patch.push(tile);
            self.spend(32);
            for next in tile.sides() {
                let Some(index) = slot(next) else { continue };
                let is_taken = |it: &Tile| slot(*it).is_some_and(|it| growth[it] == Growth::Taken);
                match growth[index] {
                    Growth::Unseen => {
                        let far = distance(middle, next);
                        let fits = far <= reach && allowed(next);
                        growth[index] = if fits { Growth::Waiting } else { Growth::Refused };
                        if fits {
                            let pace = Fixed::ONE + noise.at(next) * raggedness;
                            edge.push(Reverse(((far - core) * pace, next)));
                        }
                    }
                    // A nook is filled at once, so that it never becomes a hole.
                    Growth::Waiting
                        if next.sides().iter().filter(|it| is_taken(it)).count() > 2 =>
                    {
                        edge.push(Reverse((Fixed::MIN, next)));
                    }
                    _ => {}
                }
            }
        }
        patch
    }

    pub(crate) fn lay_landmass(
        &mut self,
        index: usize,
        landmass: &Landmass,
        random: &mut Random,
    ) -> Result<(), Flaw> {
        let (placed, count) = (&landmass.placed, landmass.tiles as usize);
        let wish = Wish { index, placed, radius: radius_of(count), matters: true };
        if placed.per_player && placed.by.is_none() && placed.distance == 0 {
            self.lay_homelands(wish, landmass, random)?;
        } else {
            self.lay_islands(wish, landmass, random)?;
        }
        self.fill_pockets(landmass.terrain);
        Ok(())
    }

    fn lay_islands(
        &mut self,
        wish: Wish<'_>,
        landmass: &Landmass,
        random: &mut Random,
    ) -> Result<(), Flaw> {
        let (placed, count) = (&landmass.placed, landmass.tiles as usize);
        self.site(wish, random, |canvas: &mut Self, zone: Zone, middle, random: &mut Random| {
            let tiles = canvas.grow(middle, (count, 0), random, |tile, cell| {
                let is_inland = canvas.inset(tile) >= placed.gap / 2;
                cell.bare && cell.used == Use::Free && is_inland && zone.holds(cell)
            });
            (tiles.len() == count).then(|| {
                canvas.raise_land(&tiles, landmass);
                Vec::new()
            })
        })
    }

    /// Lays a land round each start, as large as the smallest can be.
    fn lay_homelands(
        &mut self,
        wish: Wish<'_>,
        landmass: &Landmass,
        random: &mut Random,
    ) -> Result<(), Flaw> {
        let (map, gap) = (self.recipe.map, Fixed::from_num(landmass.placed.gap));
        // No cover is laid in a home, so a clearing takes all of that in.
        let core = if map.cover.is_some() { map.home as i32 } else { wish.radius * 2 / 3 };
        let coast = Noise::new(random, 9);
        let lands = self.starts.tiles.iter().enumerate().map(|(player, &start)| {
            self.grow(start, (landmass.tiles as usize, core), random, |tile, cell| {
                let inlet = (coast.at(tile) + fixed!("0.5")).max(Fixed::ZERO) * INLETS;
                let room = cell.lead.min(Fixed::from_num(2 * self.inset(tile)));
                let is_cleared = map.cover.is_some() && cell.near < core;
                usize::from(cell.player) == player && (is_cleared || room >= gap + 2 * inlet)
            })
        });
        let lands: Vec<_> = lands.collect();
        let least = lands.iter().map(Vec::len).min().filter(|&least| least > 0);
        let least = least.ok_or(wish.no_room())?;
        for (player, land) in lands.iter().enumerate() {
            self.raise_land(&land[..least], landmass);
            let (zone, middle) = (self.own_zone(wish, player, true), self.starts.tiles[player]);
            self.sites[wish.index].push(Site { zone, middle, tiles: Vec::new() });
        }
        Ok(())
    }

    /// Paints the scraps of bare ground that a landmass has grown round. On an island they would be
    /// ponds that pass for the sea.
    fn fill_pockets(&mut self, terrain: TerrainId) {
        let ground = self.recipe.ground;
        let regions = self.regions(&Terrains::of(self.recipe.rules, |it| it == ground));
        let mut sizes = BTreeMap::new();
        regions.iter().for_each(|&region| *sizes.entry(region).or_insert(0) += 1);
        for (tile, region) in self.tiles().zip(regions) {
            if region != Region::NONE && sizes[&region] <= POCKET {
                self.paint(tile, terrain);
            }
        }
    }

    /// How many tiles lie between `tile` and the nearest edge.
    fn inset(&self, tile: Tile) -> i32 {
        tile.x.min(tile.y).min(self.side - 1 - tile.x.max(tile.y))
    }

    /// Paints a landmass, and keeps later ones off the bare ground round it.
    fn raise_land(&mut self, tiles: &[Tile], landmass: &Landmass) {
        tiles.iter().for_each(|&tile| self.paint(tile, landmass.terrain));
        let is_bare = |canvas: &Self, tile| canvas.cell(tile).is_some_and(|cell| cell.bare);
        let gap = landmass.placed.gap;
        for &tile in tiles {
            if tile.sides().into_iter().any(|next| is_bare(self, next)) {
                for near in within(TileRect::of(tile), gap) {
                    if is_bare(self, near) {
                        self.mark([near], Use::Kept);
                    }
                }
            }
        }
    }

    pub(crate) fn lay_area(
        &mut self,
        index: usize,
        area: &Area,
        random: &mut Random,
    ) -> Result<(), Flaw> {
        let (recipe, placed, count) = (self.recipe, &area.placed, area.tiles as usize);
        let cover = area.cover.and_then(|cover| recipe.kind(cover));
        let matters = cover.is_some() || area.terrain.is_some_and(|it| !recipe.firm.has(it));
        let wish = Wish { index, placed, radius: radius_of(count), matters };
        let (on, footing) = (recipe.listed(&placed.on), cover.map(|kind| self.footing(kind)));
        let bears = |terrain: TerrainId| {
            footing.as_ref().is_none_or(|it| it.has(area.terrain.unwrap_or(terrain)))
        };
        self.site(wish, random, |canvas: &mut Self, mut zone: Zone, middle, random: &mut Random| {
            if zone.player.is_some() && placed.by.is_none() && matters {
                // However it is hemmed in, it leaves the town its room.
                zone.least = zone.least.max(placed.distance * 2 / 3);
            }
            let must_reach = cover.is_some() && zone.player.is_some() && placed.by.is_none();
            let tiles = canvas.grow(middle, (count, 0), random, |tile, cell| {
                let most = if matters { Use::Free } else { Use::Kept };
                zone.holds(cell)
                    && cell.used <= most
                    && on.has(cell.terrain)
                    && bears(cell.terrain)
                    && (!must_reach || canvas.is_reached(zone, cell))
                    && (cover.is_none() || canvas.has_gap(TileRect::of(tile), placed.gap))
            });
            let is_exact = zone.player.is_some() || placed.per_map;
            let enough = if is_exact { count } else { (count * 2).div_ceil(3) };
            (tiles.len() >= enough).then(|| canvas.fill(area, cover, &tiles))
        })
    }

    /// Makes an area of `tiles`, and gives those of its entities.
    fn fill(&mut self, area: &Area, cover: Option<&Kind>, tiles: &[Tile]) -> Vec<Tile> {
        let height = usize::from(area.height);
        for level in 1..=height {
            // Terraces of equal width, on a patch that is listed from its middle outward.
            let count = tiles.len() * (height + 1 - level).pow(2) / height.pow(2);
            for &tile in &tiles[..count] {
                if let Some(cell) = self.cell_mut(tile) {
                    cell.height = cell.height.max(level as u8);
                }
            }
        }
        if let Some(terrain) = area.terrain {
            tiles.iter().for_each(|&tile| self.paint(tile, terrain));
        }
        let covered = cover.map_or_else(Vec::new, |cover| {
            let spots = spaced(cover, tiles, tiles.len());
            self.put_all(cover, PlayerId::NATURE, &spots, area.placed.gap)
        });
        if area.clear {
            self.mark(tiles.iter().copied(), Use::Kept);
        }
        covered
    }

    pub(crate) fn lay_group(
        &mut self,
        index: usize,
        group: &Group,
        random: &mut Random,
    ) -> Result<(), Flaw> {
        let (recipe, placed, count) = (self.recipe, &group.placed, group.count as usize);
        let Some(kind) = recipe.kind(group.what).filter(|_| count > 0) else { return Ok(()) };
        let room = match &kind.footprint {
            _ if count == 1 => 1,
            Some(it) if (it.width, it.depth) == (1, 1) => count,
            Some(it) => count * 2 * (it.width * it.depth) as usize,
            None => count * LOOSENESS,
        };
        let wish = Wish { index, placed, radius: radius_of(room), matters: !is_scenery(kind) };
        let (on, footing) = (recipe.listed(&placed.on), self.footing(kind));
        let stands = kind.closes_ground();
        self.site(wish, random, |canvas: &mut Self, zone: Zone, middle, random: &mut Random| {
            let owner = zone.player.filter(|_| group.owned).map(|it| canvas.starts.seats[it]);
            // A player's own buildings go on the ground that was kept clear for them.
            let most = if stands && owner.is_none() { Use::Free } else { Use::Kept };
            let suits = |cell: &Cell| {
                cell.used <= most
                    && on.has(cell.terrain)
                    && footing.has(cell.terrain)
                    && (placed.by.is_some() || canvas.is_reached(zone, cell))
            };
            let is_beside =
                |tile| canvas.cell(tile).is_some_and(|it| group.beside.contains(&it.terrain));
            let mut tiles = canvas.grow(middle, (room, 0), random, |tile, cell| {
                let under = tiles_under(kind, tile);
                zone.holds(cell)
                    && under.tiles().all(|tile| canvas.cell(tile).is_some_and(suits))
                    && (group.beside.is_empty()
                        || under.tiles().flat_map(Tile::sides).any(is_beside))
                    && (!stands || canvas.has_gap(under, placed.gap) && canvas.inset(tile) > 0)
            });
            if kind.footprint.is_none() {
                shuffle(tiles.get_mut(1..)?, random);
            }
            let spots = spaced(kind, &tiles, count);
            let owner = owner.unwrap_or(PlayerId::NATURE);
            (spots.len() == count).then(|| canvas.put_all(kind, owner, &spots, placed.gap))
        })
    }

    /// The terrains that `kind` can stand on.
    pub(crate) fn footing(&self, kind: &Kind) -> Terrains {
        let standing = kind.footprint.as_ref().map(|footprint| footprint.domain);
        let domain = standing.or(kind.movement.as_ref().map(|movement| movement.domain)).flatten();
        Terrains::in_domain(self.recipe.rules, domain)
    }

    /// Whether the zone's player, or else anyone, can walk to `cell`, if that is for walking on.
    fn is_reached(&self, zone: Zone, cell: &Cell) -> bool {
        let footings = zone.player.map_or(&self.footings[..], |it| &self.footings[it..=it]);
        !self.recipe.walkable.has(cell.terrain) || footings.iter().any(|it| it.1 == cell.region)
    }

    /// Puts a `kind` on each of `spots`, and gives all the tiles under them.
    fn put_all(&mut self, kind: &Kind, owner: PlayerId, spots: &[Tile], gap: i32) -> Vec<Tile> {
        for &spot in spots {
            self.put(kind, owner, spot);
            if !is_scenery(kind) {
                self.mark(within(tiles_under(kind, spot), gap), Use::Kept);
            }
        }
        spots.iter().flat_map(|&spot| tiles_under(kind, spot).tiles()).collect()
    }
}

/// Up to `count` of `tiles`, in order, on which `kind`s do not overlap.
fn spaced(kind: &Kind, tiles: &[Tile], count: usize) -> Vec<Tile> {
    let (mut spots, mut taken) = (Vec::new(), BTreeSet::new());
    for &tile in tiles {
        let under = tiles_under(kind, tile).tiles();
        if spots.len() < count && under.clone().all(|it| !taken.contains(&it)) {
            taken.extend(under);
            spots.push(tile);
        }
    }
    spots
}

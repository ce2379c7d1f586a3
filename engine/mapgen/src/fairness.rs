//! What a finished layout must be like to be played on.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use bartizan_rules::Kind;
use bartizan_sim::{PlayerId, Tile, TileRect};

use crate::Flaw;
use crate::canvas::{Canvas, Region, Use, is_scenery, tiles_under};
use crate::recipe::Terrains;
use crate::siting::Site;

/// How many more steps than over open ground a player may need to reach what is laid for it: so
/// many, or half as many again if that is more.
const DETOUR: i32 = 14;
const UNREACHED: u16 = u16::MAX;

/// The waters of the map's `sea`, and the lands that they wash.
#[derive(Default)]
struct Seas {
    /// By tile. Empty if the map has no sea.
    regions: Vec<Region>,
    /// Each land with each sea that it touches.
    coasts: BTreeSet<(Region, Region)>,
}

impl Seas {
    fn washing(&self, land: Region) -> impl Iterator<Item = Region> {
        let coasts = self.coasts.range((land, Region::NONE)..);
        coasts.take_while(move |(it, _)| *it == land).map(|&(_, sea)| sea)
    }

    fn washes(&self, sea: Region, land: Region) -> bool {
        self.coasts.contains(&(land, sea))
    }

    fn join(&self, one: Region, other: Region) -> bool {
        self.washing(one).any(|sea| self.washes(sea, other))
    }
}

impl Canvas<'_> {
    /// Checks a layout that has just been surveyed. What a chart says is its maker's business.
    pub(crate) fn verify(&self) -> Result<(), Flaw> {
        let is_generated = self.recipe.chart.is_none();
        if is_generated {
            self.compare_homes()?;
        }
        if self.recipe.walker.is_none() {
            return Ok(());
        }
        let seas = self.seas();
        for (player, &(_, land)) in self.footings.iter().enumerate() {
            self.walk_to_own(player, &seas)?;
            let others = self.footings.iter().map(|&(_, other)| other);
            let abroad: Vec<_> = others.filter(|&other| other != land).collect();
            if !is_generated {
                continue;
            } else if land == Region::NONE || abroad.iter().any(|&other| !seas.join(land, other)) {
                return Err(Flaw::CutOff);
            }
            if let Some(dock) = self.recipe.map.dock.and_then(|dock| self.recipe.kind(dock))
                && !self.has_shore(player, dock, &seas, &abroad)
            {
                return Err(Flaw::NoShore(dock.name.clone()));
            }
        }
        Ok(())
    }

    fn compare_homes(&self) -> Result<(), Flaw> {
        let mut counts = BTreeMap::new();
        for entity in self.entities.iter().filter(|entity| entity.owner == PlayerId::NATURE) {
            if let Some(cell) = self.cell(entity.at.tile()).filter(|cell| cell.near < self.home()) {
                let counts = counts.entry(entity.kind).or_insert(vec![0; self.starts.count()]);
                counts[usize::from(cell.player)] += 1;
            }
        }
        let uneven = counts.into_iter().filter(|(_, all)| all.iter().any(|&it| it != all[0]));
        let kind = uneven.filter_map(|(kind, _)| self.recipe.kind(kind)).find(|it| !is_scenery(it));
        kind.map_or(Ok(()), |kind| Err(Flaw::Unequal(kind.name.clone())))
    }

    fn seas(&self) -> Seas {
        let Some(domain) = self.recipe.map.sea else { return Seas::default() };
        let regions = self.regions(&Terrains::in_domain(self.recipe.rules, Some(domain)));
        let mut coasts = BTreeSet::new();
        for (tile, &sea) in self.tiles().zip(&regions).filter(|(_, sea)| **sea != Region::NONE) {
            let lands = tile.sides().into_iter().filter_map(|it| Some(self.cell(it)?.region));
            coasts.extend(lands.filter(|&land| land != Region::NONE).map(|land| (land, sea)));
        }
        Seas { regions, coasts }
    }

    /// Checks that a player has a short way to each thing that was laid for it.
    fn walk_to_own(&self, player: usize, seas: &Seas) -> Result<(), Flaw> {
        let (from, land) = self.footings[player];
        let features = self.recipe.map.features.iter().zip(&self.sites);
        let sites = features.flat_map(|(feature, sites)| sites.iter().map(move |it| (feature, it)));
        let own =
            sites.filter(|(_, site)| site.zone.player == Some(player) && !site.tiles.is_empty());
        let limit = |site: &Site| {
            let direct = (site.middle.x - from.x).abs() + (site.middle.y - from.y).abs();
            (direct + DETOUR.max(direct / 2)) as u16
        };
        let steps = self.steps(from, own.clone().map(|(_, site)| limit(site)).max().unwrap_or(0));
        for (feature, site) in own {
            let is_near = |index: usize| steps[index] <= limit(site);
            let is_overseas = |index: usize| {
                let (region, sea) = (self.cells[index].region, seas.regions.get(index));
                region != land
                    && (sea.is_some_and(|&sea| seas.washes(sea, land)) || seas.join(land, region))
            };
            let is_reached = |tile: &Tile| {
                let mut beside = tile.sides().into_iter().filter_map(|it| it.index(self.side));
                beside.any(|index| is_near(index) || is_overseas(index))
            };
            // A wood or a mine is worked from its edge inward.
            let is_solid = self.cell(site.tiles[0]).is_some_and(|cell| cell.used == Use::Solid);
            let mut tiles = site.tiles.iter();
            if !(if is_solid { tiles.any(is_reached) } else { tiles.all(is_reached) }) {
                let name = feature.placed().map_or("", |placed| placed.name.short());
                return Err(Flaw::OutOfReach(name.to_owned()));
            }
        }
        Ok(())
    }

    /// By tile: how many steps along the axes lead to it, as far as `most`.
    fn steps(&self, from: Tile, most: u16) -> Vec<u16> {
        let mut steps = vec![UNREACHED; self.cells.len()];
        let mut pending = VecDeque::from([(from, 0)]);
        while let Some((tile, count)) = pending.pop_front() {
            if let Some(index) = tile.index(self.side)
                && count <= most
                && steps[index] == UNREACHED
                && self.cells[index].region != Region::NONE
            {
                steps[index] = count;
                pending.extend(tile.sides().map(|next| (next, count + 1)));
            }
        }
        steps
    }

    /// Whether a player's part of the map has a site for a `dock` that its builders can walk up
    /// to, and from which its ships can sail to each land `abroad`.
    fn has_shore(&self, player: usize, dock: &Kind, seas: &Seas, abroad: &[Region]) -> bool {
        let (land, footing) = (self.footings[player].1, self.footing(dock));
        let (under, beside) =
            dock.siting.as_ref().map_or((&[][..], &[][..]), |it| (&it.under, &it.beside));
        let is_of =
            |tile, terrains: &[_]| self.cell(tile).is_some_and(|it| terrains.contains(&it.terrain));
        let tiles = self.tiles().zip(&self.cells);
        let mut tiles =
            tiles.filter(|(_, it)| usize::from(it.player) == player && footing.has(it.terrain));
        tiles.any(|(tile, _)| {
            let area = tiles_under(dock, tile);
            let middle = area.shape().middle().tile();
            let inner = if under.is_empty() { area } else { TileRect::of(middle) };
            let round = || area.tiles().flat_map(Tile::sides).filter(|&it| !area.contains(it));
            let is_clear = |tile| {
                self.cell(tile).is_some_and(|it| it.used < Use::Taken && footing.has(it.terrain))
            };
            let sails = |tile: Tile| {
                let sea = tile.index(self.side).and_then(|index| seas.regions.get(index));
                sea.is_some_and(|&sea| {
                    sea != Region::NONE && abroad.iter().all(|&land| seas.washes(sea, land))
                })
            };
            let mut touching =
                inner.tiles().flat_map(Tile::sides).filter(|&it| !inner.contains(it));
            (under.is_empty() || is_of(middle, under))
                && (beside.is_empty() || touching.any(|tile| is_of(tile, beside)))
                && area.tiles().all(is_clear)
                && round().any(|tile| self.cell(tile).is_some_and(|cell| cell.region == land))
                && (seas.regions.is_empty() || round().any(sails))
        })
    }
}

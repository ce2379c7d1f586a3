//! What to go for, and how to get there.

use bartizan_sim::{EntityId, Fixed, Tile, Vec2};

use super::defence::FIGHT;
use crate::atlas::Region;
use crate::survey::Sighting;
use crate::turn::{Turn, tiles};

/// How a place is got to from some region.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Approach {
    /// By walking to this point, which is the place or the unknown ground nearest to it.
    Walk(Vec2),
    Ferry(Vec2),
}

impl Turn<'_, '_> {
    /// The enemies that are thought to be where they were seen, and whose fall would count.
    fn quarry(&self) -> impl Iterator<Item = (EntityId, &Sighting)> {
        let there = self
            .memory
            .sightings
            .iter()
            .filter(|(id, it)| it.there && !self.memory.shunned.contains_key(id));
        there.map(|(id, it)| (*id, it)).filter(|(_, sighting)| {
            self.view.kind(sighting.owner, sighting.kind).is_some_and(|kind| {
                let vital = self.view.rules().game.vital.admits(&kind.labels);
                vital
                    && (sighting.fixed
                        || kind
                            .movement
                            .as_ref()
                            .is_some_and(|_| self.memory.land.region(sighting.at.tile()).is_some()))
            })
        })
    }

    /// What a party at `from` should go for next, and which entity that is, if any.
    pub(super) fn target(&self, from: Vec2, has_siege: bool) -> Option<(Vec2, Option<EntityId>)> {
        let (view, land) = (self.view, &self.memory.land);
        let countdowns = view.countdowns().iter().filter(|it| self.is_enemy(it.owner));
        if let Some(countdown) = countdowns.min_by_key(|it| it.ends) {
            return Some((countdown.at, countdown.entity));
        }
        let region = land.region_near(from);
        let crown =
            view.contest().mode.and_then(|it| view.rules().modes.get(it)).map(|it| &it.crown);
        let costs = self.quarry().filter_map(|(id, it)| {
            let kind = view.kind(it.owner, it.kind)?;
            let worth = match kind {
                _ if crown.is_some_and(|crown| crown.selects(&kind.labels)) => 40,
                _ if kind.countdown.is_some()
                    || kind.constructable().is_some_and(|it| it.announced) =>
                {
                    60
                }
                _ if kind.create.is_some() && kind.drop_site.is_some() && kind.room.is_some() => 16,
                _ if kind.create.is_some() => 8,
                _ if !it.fixed => 4 - (self.clock - it.clock).min(60_000) as i64 / 2000,
                _ => 0,
            };
            let apart = if land.region_near(it.at) == region { 0 } else { 200 };
            let fortified = if has_siege || !it.fixed { 0 } else { it.might.min(600) / 20 };
            Some((tiles(from, it.at) - worth + apart + fortified, id, it.at))
        });
        costs
            .min_by_key(|(cost, id, _)| (*cost, *id))
            .map(|(_, id, at)| (at, Some(id)))
            .or_else(|| Some((self.guess(from)?, None)))
    }

    /// Where an enemy that has not been found may be.
    fn guess(&self, from: Vec2) -> Option<Vec2> {
        let (view, land) = (self.view, &self.memory.land);
        let region = land.region_near(from);
        let unknown = land.frontier.iter().filter(|(tile, _)| !view.has_explored(self.seat, *tile));
        let has_met = view.player(self.seat).is_some_and(|it| it.tally.razed > 0);
        let towards = if has_met { from } else { self.far_side() };
        let best =
            unknown.min_by_key(|(tile, of)| (Some(*of) != region, tiles(tile.middle(), towards)));
        best.map(|(tile, _)| tile.middle())
    }

    /// The place across the map from home.
    pub(super) fn far_side(&self) -> Vec2 {
        let side = Fixed::from_num(self.view.ground().side());
        Vec2::new(side, side) - self.home
    }

    /// An enemy's outlying drop site that little is known to guard.
    pub(super) fn soft_spot(&self, from: Vec2, might: i64) -> Option<Vec2> {
        let stores = self.memory.sightings.values().filter(|it| {
            let is_store =
                self.view.kind(it.owner, it.kind).is_some_and(|it| it.drop_site.is_some());
            is_store && it.there && self.memory.land.region_near(it.at) == Some(Region::HOME)
        });
        let soft = stores
            .filter(|it| tiles(from, it.at) > 6 && self.might_near(it.at, FIGHT - 2) < might / 2);
        soft.min_by_key(|it| (it.clock, tiles(from, it.at))).map(|it| it.at)
    }

    pub(super) fn approach(&self, from: Vec2, to: Vec2) -> Approach {
        let land = &self.memory.land;
        let Some(region) = land.region_near(from).filter(|&it| Some(it) != land.region_near(to))
        else {
            return Approach::Walk(to);
        };
        let unknown = land.frontier_of(region).filter(|&it| !self.view.has_explored(self.seat, it));
        match unknown.map(Tile::middle).min_by_key(|&at| 2 * tiles(at, to) + tiles(at, from)) {
            Some(at) => Approach::Walk(at),
            // It has been seen since the atlas was drawn.
            None if land.frontier_of(region).next().is_some() => Approach::Walk(to),
            None => Approach::Ferry(to),
        }
    }

    /// A point of a region that is out of sight, picked by chance.
    pub(super) fn somewhere_unseen(&mut self, region: Option<Region>) -> Option<Vec2> {
        let (view, side) = (self.view, self.view.ground().side().unsigned_abs());
        let (random, land) = (&mut self.memory.random, &self.memory.land);
        let mut picks =
            (0..64).map(|_| Tile { x: random.below(side) as i32, y: random.below(side) as i32 });
        picks
            .find(|&it| land.region(it) == region && !view.sees_tile(self.seat, it))
            .map(Tile::middle)
    }
}

//! What each player sees, has explored and remembers.

mod light;
mod memory;

use serde::{Deserialize, Serialize};

pub(crate) use self::light::{Disc, Light};
pub use self::memory::Recollection;
pub(crate) use self::memory::{Marks, Memory, Sighting, as_remembered};
use crate::components::{Millis, millis};
use crate::ground::TileSet;
use crate::player::Seats;
use crate::state::{Access, Caches, State, Step};
use crate::{Entity, Fixed, Player, PlayerId, Tile, TileRect};

/// How much of the map the players start out with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reveal {
    /// What they and their team see.
    #[default]
    Nothing,
    /// All the ground, and what nature has standing on it.
    Ground,
    /// Everything, for the whole match.
    Everything,
}

/// Marks what some players see for a while, wherever it is.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Exposure {
    to: Seats,
    until: Millis,
}

impl<'a, A: Access> State<'a, A> {
    /// Whether a player has ever seen a tile.
    pub fn has_explored(&self, seat: PlayerId, tile: Tile) -> bool {
        let (player, index) = (self.player(seat), tile.index(self.ground().side()));
        player.zip(index).is_some_and(|(player, index)| player.knows_tile(index))
    }

    /// Whether a player sees a tile now.
    pub fn sees_tile(&self, seat: PlayerId, tile: Tile) -> bool {
        self.player(seat).is_some_and(|player| self.is_in_sight(player, tile))
    }

    #[inline]
    fn is_in_sight(&self, player: &Player, tile: Tile) -> bool {
        tile.index(self.ground().side()).is_some_and(|index| {
            self.globals.fogless
                || self.caches.light.seers(index).meets(player.eyes)
                || player.privileges.no_fog && player.knows_tile(index)
        })
    }

    /// Whether a player sees an entity now.
    pub fn sees(&self, seat: PlayerId, entity: &Entity<'_>) -> bool {
        if entity.owner == seat && entity.alive && !self.flights.has(entity.id) {
            return true;
        } else if self.inside.has(entity.id) {
            return false;
        } else if self.is_plan(entity.id) {
            return self.allied(entity.owner, seat);
        }
        let is_lit = match entity.area() {
            Some(area) => self.sees_any(seat, area),
            None => self.sees_tile(seat, entity.at.tile()),
        };
        let is_exposed = |it: &Exposure| it.to.has(seat) && self.globals.clock < it.until;
        is_lit || self.exposures.get(entity.id).is_some_and(is_exposed)
    }

    /// All that a player sees of what some other players have, bar missiles, in the order of their ids.
    #[doc(hidden)]
    pub fn seen_of(&self, seat: PlayerId, owners: &[PlayerId]) -> Vec<Entity<'a>> {
        // Most are small and out of sight, which their tile alone tells.
        let may_show = |slot, tile: Option<Tile>| {
            tile.is_none_or(|tile| self.sees_tile(seat, tile))
                || self.exposures.has_slot(slot)
                || self.sites.has_slot(slot)
        };
        let slots = self.caches.index.all_of(owners.iter().copied().collect(), may_show);
        let all = slots.into_iter().filter_map(|slot| self.in_slot(slot));
        all.filter(|it| self.sees(seat, it)).collect()
    }

    fn sees_any(&self, seat: PlayerId, TileRect { first, last }: TileRect) -> bool {
        self.player(seat).is_some_and(|player| {
            (first.y..last.y + 1)
                .any(|y| (first.x..last.x + 1).any(|x| self.is_in_sight(player, Tile { x, y })))
        })
    }

    pub(crate) fn has_explored_any(&self, seat: PlayerId, area: TileRect) -> bool {
        area.tiles().any(|tile| self.has_explored(seat, tile))
    }
}

impl Step<'_> {
    /// Shows an attacker to its victim's owner for a while.
    pub(crate) fn expose(&mut self, attacker: &Entity<'_>, seat: PlayerId) {
        if seat != PlayerId::NATURE && !self.sees_any(seat, attacker.tiles()) {
            self.expose_for(attacker, seat, self.rules.game.exposure);
        }
    }

    pub(crate) fn expose_for(&mut self, entity: &Entity<'_>, seat: PlayerId, seconds: Fixed) {
        let clock = self.globals.clock;
        let running = self.exposures.get(entity.id).filter(|it| clock < it.until);
        let to = running.map_or(Seats::NONE, |it| it.to) | Seats::of(seat);
        let until = running.map_or(0, |it| it.until).max(clock + millis(seconds));
        self.exposures.insert(entity.id, Exposure { to, until });
    }

    /// Shows every player an entity as it is now, and its ground.
    pub(crate) fn announce(&mut self, entity: &Entity<'_>) {
        let side = self.ground().side();
        for index in entity.tiles().tiles().filter_map(|tile| tile.index(side)) {
            self.globals.players.iter_mut().for_each(|player| player.explored.add(index));
        }
        self.make_known(entity.id, Seats::ALL);
    }

    /// Moves a seer of `owner`'s. With `None` on one side, it comes or goes.
    pub(crate) fn move_seer(&mut self, owner: PlayerId, old: Option<Disc>, new: Option<Disc>) {
        let players = &mut self.globals.players;
        let Caches { light, marks, .. } = &mut *self.caches;
        let mut uncovered = Vec::new();
        light.shift(owner, old, new, |tile, index| {
            let watchers = players.iter_mut().filter(|player| player.eyes.has(owner));
            watchers.for_each(|player| player.explored.add(index));
            uncovered.extend(marks.covers(index).then_some(tile));
        });
        uncovered.into_iter().for_each(|tile| self.refresh_memory(tile));
    }

    /// Has every player explore, and learn of, all that it has a seer over.
    pub(crate) fn look_round(&mut self) {
        let (side, area) = (self.ground().side(), self.ground().area());
        let light = &self.caches.light;
        for player in &mut self.globals.players {
            let eyes = player.eyes;
            player.explored.add_all(&TileSet::of(area, |index| light.seers(index).meets(eyes)));
        }
        let mut marked = self.telling_tiles();
        marked.retain(|tile| tile.index(side).is_some_and(|it| light.seers(it) != Seats::NONE));
        marked.into_iter().for_each(|tile| self.refresh_memory(tile));
    }

    /// Gives each player the sight that its upgrades entitle it to.
    pub(crate) fn share_sight(&mut self) {
        for seat in self.seats() {
            let own = self.progress(seat).and_then(|progress| progress.roster().player());
            let shared = |other: &PlayerId| match self.allied(seat, *other) {
                true => {
                    *other == seat
                        || self.allied(*other, seat) && own.is_some_and(|own| own.sees_allies)
                }
                false => own.is_some_and(|own| own.sees_enemies),
            };
            let eyes: Seats = self.seats().filter(shared).collect();
            let before = std::mem::replace(&mut self.globals.players[seat.index()].eyes, eyes);
            let gained = eyes & !before;
            if gained == Seats::NONE {
                continue;
            }
            for ally in (gained & self.friends(seat)).iter() {
                self.learn_ground(seat, ally);
            }
            for index in 0..self.ground().area() {
                if self.caches.light.seers(index).meets(gained) {
                    self.globals.players[seat.index()].explored.add(index);
                }
            }
            self.refresh_all_memory();
        }
    }

    /// Brings every player up to date with all that it sees.
    pub(crate) fn refresh_all_memory(&mut self) {
        let marked: Vec<_> = self.caches.marks.tiles().chain(self.globals.memory.tiles()).collect();
        marked.into_iter().for_each(|tile| self.refresh_memory(tile));
    }

    /// Tells a player of the ground that an ally has explored, as the ally knows it.
    pub(crate) fn learn_ground(&mut self, seat: PlayerId, ally: PlayerId) {
        self.learn_memories(seat, ally);
        let explored = self.globals.players[ally.index()].explored.clone();
        self.globals.players[seat.index()].explored.add_all(&explored);
    }
}

//! What players believe stands on ground that they cannot see.
//!
//! A player is taken to know the truth about all that is remembered on explored ground, and only
//! the exceptions are kept. So a forest costs nothing until a tree falls where someone is not
//! looking.

use std::collections::{BTreeMap, BTreeSet};

use bartizan_rules::{KindId, TerrainId};
use serde::{Deserialize, Serialize};

use crate::ground::TileSet;
use crate::player::Seats;
use crate::state::{Access, State, Step};
use crate::{Entity, EntityId, Fixed, PlayerId, Tile, TileRect, Vec2};

/// A site's progress is remembered in this many stages.
const STAGES: i64 = 32;

/// A site's progress, as well as it can be told from afar.
pub(crate) fn as_remembered(progress: Fixed) -> Fixed {
    (progress * STAGES).floor() / STAGES
}

/// All that shows of a remembered entity from afar.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sighting {
    kind: KindId,
    owner: PlayerId,
    at: Vec2,
    area: TileRect,
    alive: bool,
    progress: Option<Fixed>,
}

/// Something that a player last saw otherwise than it is now. It may be gone.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Recollection<'a> {
    /// As it was.
    pub entity: Entity<'a>,
    /// How far it had come, if it was a site.
    pub progress: Option<Fixed>,
}

/// One way in which some players are out of date, until they see a tile of `area`.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Lapse {
    seats: Seats,
    area: TileRect,
    /// What they believe is there. With `None`, they have yet to learn what is.
    believed: Option<Sighting>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    entities: BTreeMap<EntityId, Vec<Lapse>>,
    /// The terrains that some players still believe a tile to have.
    terrains: BTreeMap<Tile, Vec<(Seats, TerrainId)>>,
}

impl Memory {
    /// Whether all that it holds lies on or beside a map with this side.
    pub(crate) fn fits(&self, side: i32) -> bool {
        let is_near = |area: TileRect| {
            [area.first.x, area.first.y, area.last.x, area.last.y]
                .iter()
                .all(|it| (-64..side + 64).contains(it))
        };
        let mut lapses = self.entities.values().flatten();
        lapses.all(|it| is_near(it.area) && it.believed.is_none_or(|it| is_near(it.area)))
    }

    /// The tiles whose terrain someone is wrong about.
    pub(super) fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.terrains.keys().copied()
    }
}

/// The tiles that have a lapse on them.
pub(crate) struct Marks {
    side: i32,
    any: TileSet,
    of: BTreeSet<(Tile, EntityId)>,
}

fn tiles_of(lapses: &[Lapse], side: i32) -> impl Iterator<Item = Tile> {
    lapses.iter().flat_map(move |lapse| lapse.area.within(side).tiles())
}

impl Marks {
    pub(crate) fn new(side: i32, memory: &Memory) -> Self {
        let lapses = memory.entities.iter();
        let of: BTreeSet<_> = lapses
            .flat_map(|(&id, lapses)| tiles_of(lapses, side).map(move |tile| (tile, id)))
            .collect();
        let mut any = TileSet::new((side * side) as usize, false);
        let tiles = of.iter().map(|(tile, _)| *tile).chain(memory.tiles());
        tiles.filter_map(|tile| tile.index(side)).for_each(|index| any.add(index));
        Self { side, any, of }
    }

    /// It may say so of a tile whose lapses have ended.
    pub(super) fn covers(&self, index: usize) -> bool {
        self.any.has(index)
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.of.iter().map(|(tile, _)| *tile)
    }

    fn set(&mut self, id: EntityId, lapses: &[Lapse], marked: bool) {
        for tile in tiles_of(lapses, self.side) {
            if marked {
                self.any.add((tile.y * self.side + tile.x) as usize);
                self.of.insert((tile, id));
            } else {
                self.of.remove(&(tile, id));
            }
        }
    }
}

impl<'a, A: Access> State<'a, A> {
    /// Whether a player knows an entity as it is: it is in sight, or is remembered and has not
    /// changed since it was.
    pub fn knows(&self, seat: PlayerId, entity: &Entity<'_>) -> bool {
        seat == PlayerId::NATURE
            || self.sees(seat, entity)
            || self.sighting(entity).is_some_and(|it| self.has_explored_any(seat, it.area))
                && !self.unaware_of(entity.id).has(seat)
    }

    /// What a player believes of the entities that have changed or gone behind its back.
    #[doc(hidden)]
    pub fn recollections(&self, seat: PlayerId) -> impl Iterator<Item = Recollection<'a>> {
        self.globals.memory.entities.keys().filter_map(move |&id| self.recollection(seat, id))
    }

    /// One of [`View::recollections`](crate::View::recollections).
    pub(crate) fn recollection(&self, seat: PlayerId, id: EntityId) -> Option<Recollection<'a>> {
        let mut lapses = self.lapses(id).iter().filter(|lapse| lapse.seats.has(seat));
        let Sighting { kind, owner, at, alive, progress, .. } =
            lapses.find_map(|it| it.believed)?;
        let entity = Entity { id, kind: self.kind(owner, kind)?, owner, at, alive };
        let in_sight = self.get(id).is_some_and(|now| self.sees(seat, &now));
        (!in_sight).then_some(Recollection { entity, progress })
    }

    /// An entity as a player believes it to be, if it knows of it at all.
    pub fn believed(&self, seat: PlayerId, id: EntityId) -> Option<Entity<'a>> {
        let known = self.get(id).filter(|entity| self.knows(seat, entity));
        known.or_else(|| Some(self.recollection(seat, id)?.entity))
    }

    /// The terrain that a player last saw on a tile of the map.
    pub fn believed_terrain(&self, seat: PlayerId, tile: Tile) -> Option<TerrainId> {
        let marked = self.caches.marks.covers(tile.index(self.ground().side())?);
        let old = marked.then(|| self.globals.memory.terrains.get(&tile)).flatten();
        let old = old.and_then(|old| old.iter().find(|(seats, _)| seats.has(seat)));
        old.map(|(_, terrain)| *terrain).or(self.ground().terrain(tile))
    }

    /// The same for every tile, row by row, with `None` for those that it has not explored.
    #[doc(hidden)]
    pub fn believed_ground(&self, seat: PlayerId) -> Vec<Option<TerrainId>> {
        let (ground, player) = (self.ground(), self.player(seat));
        let is_known = |index| player.is_some_and(|player| player.knows_tile(index));
        let terrains = ground.terrains().enumerate();
        let mut all: Vec<_> = terrains.map(|(index, it)| is_known(index).then_some(it)).collect();
        for (tile, beliefs) in &self.globals.memory.terrains {
            if let Some((_, old)) = beliefs.iter().find(|(seats, _)| seats.has(seat))
                && let Some(index) = tile.index(ground.side()).filter(|&it| is_known(it))
            {
                all[index] = Some(*old);
            }
        }
        all
    }

    fn lapses(&self, id: EntityId) -> &[Lapse] {
        self.globals.memory.entities.get(&id).map_or(&[], Vec::as_slice)
    }

    fn unaware_of(&self, id: EntityId) -> Seats {
        let unnoticed = self.lapses(id).iter().find(|lapse| lapse.believed.is_none());
        unnoticed.map_or(Seats::NONE, |lapse| lapse.seats)
    }

    /// How an entity would be remembered, if it is of a sort to be.
    pub(crate) fn sighting(&self, entity: &Entity<'_>) -> Option<Sighting> {
        let Entity { id, kind, owner, at, alive } = *entity;
        let lasting = kind.footprint.is_some() || kind.remembered.is_some();
        (lasting && !self.is_plan(id) && !self.flights.has(id) && !self.inside.has(id)).then(|| {
            let progress = self.sites.get(id).map(|site| as_remembered(site.progress));
            // One that moves is remembered by its tile, which is all that the caches follow.
            let still = kind.movement.is_none() || kind.footprint.is_some();
            let at = if still { at } else { at.tile().middle() };
            Sighting { kind: kind.id, owner, at, area: entity.tiles(), alive, progress }
        })
    }

    /// The tiles on which someone may see that it is out of date.
    pub(super) fn telling_tiles(&self) -> Vec<Tile> {
        let telling = self.globals.memory.entities.values().filter(|lapses| {
            let seats = lapses.iter().fold(Seats::NONE, |seats, lapse| seats | lapse.seats);
            seats.iter().any(|seat| lapses.iter().any(|lapse| self.sees_any(seat, lapse.area)))
        });
        let tiles = telling.flat_map(|lapses| tiles_of(lapses, self.ground().side()));
        tiles.chain(self.globals.memory.tiles()).collect()
    }

    /// The players who have explored where something is, but do not see it.
    fn absent_from(&self, sighting: &Sighting) -> Seats {
        let absent = |&seat: &PlayerId| {
            self.has_explored_any(seat, sighting.area) && !self.sees_any(seat, sighting.area)
        };
        self.seats().filter(|&seat| seat != sighting.owner).filter(absent).collect()
    }
}

impl Step<'_> {
    /// Leaves those who do not see a change believing what they did before it.
    pub(crate) fn note_change(
        &mut self,
        id: EntityId,
        old: Option<Sighting>,
        new: Option<Sighting>,
    ) {
        let mut lapses = self.lapses(id).to_vec();
        lapses.retain(|lapse| lapse.believed.is_some());
        if let Some(old) = old {
            let seats = self.absent_from(&old) & !self.unaware_of(id);
            lapses.iter_mut().for_each(|lapse| lapse.seats = lapse.seats & !seats);
            lapses.push(Lapse { seats, area: old.area, believed: Some(old) });
        }
        if let Some(new) = new {
            let seeing =
                self.seats().filter(|&seat| seat == new.owner || self.sees_any(seat, new.area));
            let seeing: Seats = seeing.collect();
            lapses.iter_mut().for_each(|lapse| lapse.seats = lapse.seats & !seeing);
            lapses.push(Lapse { seats: self.absent_from(&new), area: new.area, believed: None });
        }
        self.set_lapses(id, lapses);
    }

    /// Leaves those who do not see a tile believing that it has the terrain that it is losing.
    pub(crate) fn note_terrain(&mut self, tile: Tile, old: TerrainId) -> Option<()> {
        let absent =
            |&seat: &PlayerId| self.has_explored(seat, tile) && !self.sees_tile(seat, tile);
        let seats =
            Some(self.seats().filter(absent).collect::<Seats>()).filter(|it| *it != Seats::NONE)?;
        let index = tile.index(self.ground().side())?;
        self.caches.marks.any.add(index);
        let beliefs = self.globals.memory.terrains.entry(tile).or_default();
        let seats = beliefs.iter().fold(seats, |seats, (earlier, _)| seats & !*earlier);
        (seats != Seats::NONE).then(|| beliefs.push((seats, old)))
    }

    /// Has `seats` know an entity as it is, wherever they have explored.
    pub(crate) fn make_known(&mut self, id: EntityId, seats: Seats) {
        let mut lapses = self.lapses(id).to_vec();
        lapses.iter_mut().for_each(|lapse| lapse.seats = lapse.seats & !seats);
        self.set_lapses(id, lapses);
    }

    /// Brings those who see `tile` up to date with all that is or was on it.
    pub(super) fn refresh_memory(&mut self, tile: Tile) {
        let marked = self.caches.marks.of.range((tile, EntityId::LEAST)..);
        let ids: Vec<_> = marked.take_while(|(at, _)| *at == tile).map(|(_, id)| *id).collect();
        let seeing: Seats = self.seats().filter(|&seat| self.sees_tile(seat, tile)).collect();
        if let Some(mut beliefs) = self.globals.memory.terrains.remove(&tile) {
            beliefs.iter_mut().for_each(|(seats, _)| *seats = *seats & !seeing);
            beliefs.retain(|(seats, _)| *seats != Seats::NONE);
            self.globals.memory.terrains.extend((!beliefs.is_empty()).then_some((tile, beliefs)));
        }
        for id in ids {
            // Most who look here have nothing to learn.
            if self.lapses(id).iter().all(|lapse| !lapse.seats.meets(seeing)) {
                continue;
            }
            let mut lapses = self.lapses(id).to_vec();
            // Whoever sees the thing itself stops believing it to be anywhere else.
            let found = lapses.iter().any(|it| it.believed.is_none() && it.area.contains(tile));
            let ended = lapses.iter_mut().filter(|lapse| found || lapse.area.contains(tile));
            ended.for_each(|lapse| lapse.seats = lapse.seats & !seeing);
            self.set_lapses(id, lapses);
        }
    }

    /// Gives a player all that an ally knows rightly, and its beliefs about the ground that the
    /// player has not explored itself.
    pub(super) fn learn_memories(&mut self, seat: PlayerId, ally: PlayerId) {
        let mut memory = std::mem::take(&mut self.globals.memory);
        let mut outdated = Vec::new();
        for (&id, lapses) in &mut memory.entities {
            let ally_knows =
                |it: &Lapse| !it.seats.has(ally) && self.has_explored_any(ally, it.area);
            outdated.extend(lapses.iter().all(ally_knows).then_some(id));
            for lapse in lapses.iter_mut().filter(|lapse| lapse.seats.has(ally)) {
                if !self.has_explored_any(seat, lapse.area) {
                    lapse.seats.set(seat, true);
                }
            }
        }
        for (_, beliefs) in
            memory.terrains.iter_mut().filter(|(it, _)| !self.has_explored(seat, **it))
        {
            beliefs
                .iter_mut()
                .filter(|(it, _)| it.has(ally))
                .for_each(|(it, _)| it.set(seat, true));
        }
        self.globals.memory = memory;
        outdated.into_iter().for_each(|id| self.make_known(id, Seats::of(seat)));
    }

    fn set_lapses(&mut self, id: EntityId, mut lapses: Vec<Lapse>) {
        lapses.retain(|lapse| lapse.seats != Seats::NONE);
        let old = self.globals.memory.entities.remove(&id).unwrap_or_default();
        if !old.iter().map(|it| it.area).eq(lapses.iter().map(|it| it.area)) {
            self.caches.marks.set(id, &old, false);
            self.caches.marks.set(id, &lapses, true);
        }
        if !lapses.is_empty() {
            self.globals.memory.entities.insert(id, lapses);
        }
    }
}

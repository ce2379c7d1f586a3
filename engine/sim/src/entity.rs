//! Entity ids, and the handle that an id is checked into.

use bartizan_rules::Kind;
use serde::{Deserialize, Serialize};

use crate::{PlayerId, Shape, TileRect, Vec2};

/// The most entities in a match at once. At the limit, nothing more is created.
pub const MAX_ENTITIES: usize = 1_000_000;

/// Names one entity for its whole life, and no other after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EntityId {
    pub(crate) index: u32,
    generation: u32,
}

impl EntityId {
    pub(crate) const LEAST: Self = Self { index: 0, generation: 0 };

    /// A small number that no other entity has at the same time.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }
}

/// Gives out ids. The allocator of `specs` cannot be saved, and the order of its free list
/// decides the order of every later join, so its entities are only ever used as slots.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Slots {
    generations: Vec<u32>,
    free: Vec<u32>,
}

impl Slots {
    pub(crate) fn len(&self) -> usize {
        self.generations.len()
    }

    /// Whether each slot is either free or among those `taken`, once.
    pub(crate) fn agree_with(&self, taken: impl Iterator<Item = u32>) -> bool {
        let mut all: Vec<_> = taken.chain(self.free.iter().copied()).collect();
        all.sort_unstable();
        self.len() <= MAX_ENTITIES && all.into_iter().eq(0..self.len() as u32)
    }

    pub(crate) fn is_full(&self) -> bool {
        self.free.is_empty() && self.len() >= MAX_ENTITIES
    }

    pub(crate) fn take(&mut self) -> Option<EntityId> {
        if self.free.is_empty() && !self.is_full() {
            self.free.push(self.len() as u32);
            self.generations.push(0);
        }
        let index = self.free.pop()?;
        self.id(index)
    }

    pub(crate) fn release(&mut self, id: EntityId) {
        let generation = &mut self.generations[id.index()];
        *generation = generation.wrapping_add(1);
        self.free.push(id.index);
    }

    /// Whether `id` is of the entity that is in its slot now.
    #[inline]
    pub(crate) fn holds(&self, id: EntityId) -> bool {
        self.id(id.index) == Some(id)
    }

    /// The id of whatever is, or will next be, in a slot.
    #[inline]
    pub(crate) fn id(&self, index: u32) -> Option<EntityId> {
        Some(EntityId { index, generation: *self.generations.get(index as usize)? })
    }
}

/// An entity as it is at one moment.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Entity<'a> {
    /// Its id.
    pub id: EntityId,
    /// What it is now, for its owner.
    pub kind: &'a Kind,
    /// Whose it is.
    pub owner: PlayerId,
    /// Where its middle is.
    pub at: Vec2,
    /// False for remains: something killed, torn down or used up.
    pub alive: bool,
}

impl Entity<'_> {
    /// The tiles that it stands on, if it has a footprint.
    #[inline]
    pub fn area(&self) -> Option<TileRect> {
        area_of(self.kind, self.at)
    }

    /// Its footprint's tiles, or else the one under its middle.
    #[inline]
    pub fn tiles(&self) -> TileRect {
        self.area().unwrap_or(TileRect::of(self.at.tile()))
    }

    /// Its footprint, or else its round body.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.area().map_or(Shape::disc(self.at, self.kind.radius()), TileRect::shape)
    }
}

/// The tiles that a `kind` placed at `at` would stand on.
#[inline]
pub(crate) fn area_of(kind: &Kind, at: Vec2) -> Option<TileRect> {
    kind.footprint.as_ref().map(|footprint| TileRect::around(at, footprint.width, footprint.depth))
}

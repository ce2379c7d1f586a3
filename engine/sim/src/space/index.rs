//! The one index of entities by place. Range queries and collisions both use it.
//!
//! An entity is listed where its middle is: a small one on its tile, a large one on its block of
//! tiles. Each list is in slot order, so what a query finds first never depends on history.

use crate::player::Seats;
use crate::{Fixed, MAX_PLAYERS, PlayerId, Shape, Tile, TileRect, Vec2, fixed};

/// The side of a block is two to this power, in tiles.
const BLOCK_SHIFT: i32 = 3;
/// Whatever reaches further than this from its middle is large.
const SMALL: Fixed = fixed!("0.5");
const END: u32 = u32::MAX;

/// Bodies meet only others of their own tier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tier {
    Ground,
    Air,
}

/// What the index needs to know of an entity, besides its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Presence {
    pub(crate) owner: PlayerId,
    /// How far it reaches from its middle along either axis.
    pub(crate) reach: Fixed,
    /// `None` if it has no round body.
    pub(crate) tier: Option<Tier>,
}

/// A round body near some point.
#[derive(Clone, Copy)]
pub(crate) struct Body {
    pub(crate) slot: u32,
    pub(crate) owner: PlayerId,
    /// From that point to its middle.
    pub(crate) offset: Vec2,
    pub(crate) radius: Fixed,
}

/// Lengths have only 16 fractional bits here, so that an army's entries stay in the cache.
#[derive(Clone, Copy)]
struct Entry {
    x: i32,
    y: i32,
    reach: i32,
    next: u32,
    owner: PlayerId,
    tier: Option<Tier>,
    listed: bool,
}

#[derive(Clone)]
struct Block {
    large: u32,
    /// Who owns anything in it, so that a search for enemies can pass it over.
    owners: Seats,
    counts: [u32; MAX_PLAYERS + 1],
}

pub(crate) struct Index {
    side: i32,
    blocks_per_side: i32,
    /// By slot.
    entries: Vec<Entry>,
    tiles: Vec<u32>,
    blocks: Vec<Block>,
    /// The furthest that anything has reached, and any small body and any large one. They only
    /// widen a search, so no result depends on them.
    widest: Fixed,
    widest_bodies: [Fixed; 2],
}

fn short(length: Fixed) -> i32 {
    (length.to_bits() >> 16) as i32
}

fn long(length: i32) -> Fixed {
    Fixed::from_bits(i64::from(length) << 16)
}

fn block_of(tile: Tile) -> Tile {
    Tile { x: tile.x >> BLOCK_SHIFT, y: tile.y >> BLOCK_SHIFT }
}

impl Entry {
    const UNLISTED: Self = Self {
        x: 0,
        y: 0,
        reach: 0,
        next: END,
        owner: PlayerId::NATURE,
        tier: None,
        listed: false,
    };

    fn tile(&self) -> Tile {
        Tile { x: self.x >> 16, y: self.y >> 16 }
    }

    fn is_large(&self) -> bool {
        self.reach > short(SMALL)
    }
}

impl Index {
    pub(crate) fn new(side: i32) -> Self {
        let blocks_per_side = (side >> BLOCK_SHIFT) + 1;
        let block = Block { large: END, owners: Seats::NONE, counts: [0; MAX_PLAYERS + 1] };
        Self {
            side,
            blocks_per_side,
            entries: Vec::new(),
            tiles: vec![END; (side * side) as usize],
            blocks: vec![block; (blocks_per_side * blocks_per_side) as usize],
            widest: SMALL,
            widest_bodies: [Fixed::ZERO; 2],
        }
    }

    /// Lists what is in `slot` at a place, or with `None` no longer.
    pub(crate) fn set(&mut self, slot: u32, listing: Option<(Vec2, Presence)>) {
        if self.entries.len() <= slot as usize {
            self.entries.resize(slot as usize + 1, Entry::UNLISTED);
        }
        self.unlink(slot);
        let Some((at, Presence { owner, reach, tier })) = listing else { return };
        let entry = Entry {
            x: short(at.x),
            y: short(at.y),
            reach: short(reach),
            owner,
            tier,
            ..Entry::UNLISTED
        };
        self.widest = self.widest.max(reach);
        if tier.is_some() {
            let widest = &mut self.widest_bodies[usize::from(entry.is_large())];
            *widest = reach.max(*widest);
        }
        self.entries[slot as usize] = entry;
        self.link(slot);
    }

    /// Notes a move within one tile.
    pub(crate) fn shift(&mut self, slot: u32, at: Vec2) {
        if let Some(entry) = self.entries.get_mut(slot as usize) {
            (entry.x, entry.y) = (short(at.x), short(at.y));
        }
    }

    fn link(&mut self, slot: u32) -> Option<()> {
        let head = *self.head(slot)?;
        let before = self.list(head).take_while(|(other, _)| *other < slot).last();
        let link = match before {
            Some((before, _)) => &mut self.entries[before as usize].next,
            None => self.head(slot)?,
        };
        self.entries[slot as usize].next = std::mem::replace(link, slot);
        self.count(slot, true)
    }

    fn unlink(&mut self, slot: u32) -> Option<()> {
        let Entry { next, .. } = Some(self.entries[slot as usize]).filter(|entry| entry.listed)?;
        let head = *self.head(slot)?;
        let before = self.list(head).find(|(_, entry)| entry.next == slot);
        match before {
            Some((before, _)) => self.entries[before as usize].next = next,
            None => *self.head(slot)? = next,
        }
        self.count(slot, false)
    }

    fn head(&mut self, slot: u32) -> Option<&mut u32> {
        let entry = &self.entries[slot as usize];
        let tile = entry.tile().index(self.side)?;
        Some(match entry.is_large() {
            true => &mut self.blocks[block_of(entry.tile()).index(self.blocks_per_side)?].large,
            false => &mut self.tiles[tile],
        })
    }

    fn count(&mut self, slot: u32, listed: bool) -> Option<()> {
        let entry = &mut self.entries[slot as usize];
        entry.listed = listed;
        let block = &mut self.blocks[block_of(entry.tile()).index(self.blocks_per_side)?];
        let count = block.counts.get_mut(entry.owner.index())?;
        *count = if listed { *count + 1 } else { *count - 1 };
        block.owners.set(entry.owner, *count > 0);
        Some(())
    }

    fn list(&self, head: u32) -> impl Iterator<Item = (u32, &Entry)> {
        let at = |slot: u32| Some((slot, self.entries.get(slot as usize)?));
        std::iter::successors(at(head), move |(_, entry)| at(entry.next))
    }

    fn blocks_of(&self, area: TileRect) -> impl Iterator<Item = (Tile, &Block)> {
        let blocks = TileRect { first: block_of(area.first), last: block_of(area.last) };
        let blocks = blocks.within(self.blocks_per_side).tiles();
        blocks
            .map(|block| (block, &self.blocks[(block.y * self.blocks_per_side + block.x) as usize]))
    }

    /// The slots of the entities of `owners` that may touch `shape`, each once.
    pub(crate) fn near(&self, shape: Shape, owners: Seats) -> impl Iterator<Item = u32> {
        let small = shape.grown(SMALL).tiles().within(self.side);
        let blocks = self.blocks_of(shape.grown(self.widest).tiles());
        let heads = blocks.filter(move |(_, block)| block.owners.meets(owners)).flat_map(
            move |(place, block)| {
                let first = Tile { x: place.x << BLOCK_SHIFT, y: place.y << BLOCK_SHIFT };
                let last = first.offset((1 << BLOCK_SHIFT) - 1, (1 << BLOCK_SHIFT) - 1);
                let tiles = TileRect { first, last }.shared(small).tiles();
                tiles
                    .map(|tile| self.tiles[(tile.y * self.side + tile.x) as usize])
                    .chain([block.large])
            },
        );
        // Two units of slack make up for the bits that entries lack.
        let radius = short(shape.radius) + 2;
        let [low, high] = [shape.min, shape.max].map(|corner| [short(corner.x), short(corner.y)]);
        let wanted = move |entry: &Entry| {
            let reach = entry.reach + radius;
            owners.has(entry.owner)
                && (low[0] - reach..=high[0] + reach).contains(&entry.x)
                && (low[1] - reach..=high[1] + reach).contains(&entry.y)
        };
        heads
            .flat_map(|head| self.list(head))
            .filter(move |(_, it)| wanted(it))
            .map(|(slot, _)| slot)
    }

    /// Calls `found` with each body of `tier` whose edge is within `range` of `at`.
    pub(crate) fn bodies(&self, at: Vec2, range: Fixed, tier: Tier, mut found: impl FnMut(Body)) {
        let (x, y, short_range) = (short(at.x), short(at.y), short(range));
        let mut search = |head| {
            for (slot, entry) in self.list(head) {
                let (x, y, within) = (entry.x - x, entry.y - y, entry.reach + short_range);
                let square = |length: i32| i64::from(length) * i64::from(length);
                if square(x) + square(y) < square(within) && entry.tier == Some(tier) {
                    let offset = Vec2::new(long(x), long(y));
                    found(Body { slot, owner: entry.owner, offset, radius: long(entry.reach) });
                }
            }
        };
        let [small, large] = self.widest_bodies;
        let TileRect { first, last } = Shape::disc(at, range + small).tiles().within(self.side);
        for y in first.y..=last.y {
            (first.x..=last.x).for_each(|x| search(self.tiles[(y * self.side + x) as usize]));
        }
        if large > 0 {
            let blocks = self.blocks_of(Shape::disc(at, range + large).tiles());
            blocks.for_each(|(_, block)| search(block.large));
        }
    }
}

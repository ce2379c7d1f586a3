//! The one index of entities by place. Range queries and collisions both use it.
//!
//! An entity is listed where its middle is: a small one on its tile, a large one on its block of
//! tiles. Each list is in slot order, so what a query finds first never depends on history.

use std::cell::Cell;

use crate::player::Seats;
use crate::{Fixed, MAX_PLAYERS, PlayerId, Shape, Tile, TileRect, Vec2, fixed};

/// The side of a block is two to this power, in tiles.
const BLOCK_SHIFT: i32 = 3;
/// Whatever reaches further than this from its middle is large.
const SMALL: Fixed = fixed!("0.5");
const END: u32 = u32::MAX;
const BATCH: usize = 32;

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
    /// Whether it is a living unit that starts fights, and so is the first to be attacked.
    pub(crate) threatens: bool,
    pub(crate) alive: bool,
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
    threatens: bool,
    alive: bool,
    listed: bool,
}

/// It is small, so that a search passes quickly over those that have nothing for it.
#[derive(Clone)]
struct Block {
    large: u32,
    /// Who owns anything large in it, and whether any of that has a round body.
    large_owners: Seats,
    large_bodies: bool,
    /// Who owns anything small in it.
    owners: Seats,
}

pub(crate) struct Index {
    side: i32,
    blocks_per_side: i32,
    /// By slot.
    entries: Vec<Entry>,
    tiles: Vec<u32>,
    blocks: Vec<Block>,
    /// By block and seat: a bit for each tile on which it has anything small. So a search for enemies
    /// never looks at a tile that has only friends.
    holdings: Vec<[u64; MAX_PLAYERS + 1]>,
    /// The furthest that anything has reached, and any small body and any large one. They only
    /// widen a search, so no result depends on them.
    widest: Fixed,
    widest_bodies: [Fixed; 2],
    queries: Cell<u64>,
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

/// The bits of the tiles of `area` in the block that begins at `first`.
fn bits_of(area: TileRect, first: Tile) -> u64 {
    let TileRect { first: low, last: high } =
        area.shared(TileRect { first, last: first.offset(7, 7) });
    if low.x > high.x || low.y > high.y {
        return 0;
    }
    let row = (0xff >> (7 - (high.x - low.x))) << (low.x - first.x);
    (row * (0x0101_0101_0101_0101_u64 >> (8 * (7 - (high.y - low.y))))) << (8 * (low.y - first.y))
}

impl Entry {
    const UNLISTED: Self = Self {
        x: 0,
        y: 0,
        reach: 0,
        next: END,
        owner: PlayerId::NATURE,
        tier: None,
        threatens: false,
        alive: false,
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
        let block = Block {
            large: END,
            large_owners: Seats::NONE,
            large_bodies: false,
            owners: Seats::NONE,
        };
        let blocks = (blocks_per_side * blocks_per_side) as usize;
        Self {
            side,
            blocks_per_side,
            entries: Vec::new(),
            tiles: vec![END; (side * side) as usize],
            blocks: vec![block; blocks],
            holdings: vec![[0; MAX_PLAYERS + 1]; blocks],
            widest: SMALL,
            widest_bodies: [Fixed::ZERO; 2],
            queries: Cell::new(0),
        }
    }

    /// Lists what is in `slot` at a place, or with `None` no longer.
    pub(crate) fn set(&mut self, slot: u32, listing: Option<(Vec2, Presence)>) {
        if self.entries.len() <= slot as usize {
            self.entries.resize(slot as usize + 1, Entry::UNLISTED);
        }
        self.unlink(slot);
        let Some((at, Presence { owner, reach, tier, threatens, alive })) = listing else { return };
        let entry = Entry {
            x: short(at.x),
            y: short(at.y),
            reach: short(reach),
            owner,
            tier,
            threatens,
            alive,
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
    #[inline]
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
        self.entries[slot as usize].listed = listed;
        let entry = self.entries[slot as usize];
        let (tile, owner) = (entry.tile(), entry.owner);
        let block = block_of(tile).index(self.blocks_per_side)?;
        if entry.is_large() {
            let all = || self.list(self.blocks[block].large).map(|(_, it)| it);
            let summary = (all().map(|it| it.owner).collect(), all().any(|it| it.tier.is_some()));
            (self.blocks[block].large_owners, self.blocks[block].large_bodies) = summary;
            return Some(());
        }
        let held = listed
            || self.list(self.tiles[tile.index(self.side)?]).any(|(_, it)| it.owner == owner);
        let (tiles, bit) =
            (self.holdings[block].get_mut(owner.index())?, 1 << ((tile.y & 7) * 8 + (tile.x & 7)));
        *tiles = if held { *tiles | bit } else { *tiles & !bit };
        self.blocks[block].owners.set(owner, *tiles != 0);
        Some(())
    }

    /// How many searches have been made.
    pub(crate) fn queries(&self) -> u64 {
        self.queries.get()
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

    /// The lists that may hold something of `owners` that touches `shape`, each with its tile if it
    /// is of small things.
    fn heads(&self, shape: Shape, owners: Seats) -> impl Iterator<Item = (u32, Option<Tile>)> {
        self.queries.set(self.queries.get() + 1);
        let small = shape.grown(SMALL).tiles().within(self.side);
        let blocks = self.blocks_of(shape.grown(self.widest).tiles());
        let blocks = blocks.filter(move |(_, it)| (it.owners | it.large_owners).meets(owners));
        blocks.flat_map(move |(place, block)| {
            let holdings = &self.holdings[(place.y * self.blocks_per_side + place.x) as usize];
            let first = Tile { x: place.x << BLOCK_SHIFT, y: place.y << BLOCK_SHIFT };
            let held =
                (block.owners & owners).iter().fold(0, |held, it| held | holdings[it.index()]);
            let mut bits = if held == 0 { 0 } else { held & bits_of(small, first) };
            let tiles = std::iter::from_fn(move || {
                let bit = Some(bits.trailing_zeros() as i32).filter(|_| bits != 0)?;
                bits &= bits - 1;
                let tile = first.offset(bit & 7, bit >> 3);
                Some((self.tiles[(tile.y * self.side + tile.x) as usize], Some(tile)))
            });
            tiles.chain(block.large_owners.meets(owners).then_some((block.large, None)))
        })
    }

    /// The threat of `owners`' whose middle is nearest to `at`, of those whose edge is within `range`.
    /// With none, it says whether they may have anything else there.
    pub(crate) fn nearest_threat(
        &self,
        at: Vec2,
        range: Fixed,
        owners: Seats,
    ) -> Result<u32, bool> {
        let (x, y, short_range) = (short(at.x), short(at.y), short(range));
        let square = |length: i32| i64::from(length) * i64::from(length);
        let (mut best, mut others) = ((i64::MAX, END), false);
        let mut furthest = square(short_range + short(SMALL));
        self.heads(Shape::disc(at, range), owners).for_each(|(head, tile)| {
            let beyond = |own: i32, first: i32| {
                square(((first << 16) - own).max(own - ((first + 1) << 16)).max(0))
            };
            if tile.is_some_and(|tile| beyond(x, tile.x) + beyond(y, tile.y) > furthest) {
                return;
            }
            for (slot, entry) in self.list(head).filter(|(_, entry)| owners.has(entry.owner)) {
                let distance = square(entry.x - x) + square(entry.y - y);
                if !entry.threatens {
                    others |= entry.alive;
                } else if distance <= square(short_range + entry.reach) {
                    best = best.min((distance, slot));
                    furthest = furthest.min(distance);
                }
            }
        });
        if best.1 == END { Err(others) } else { Ok(best.1) }
    }

    /// The slots of the entities of `owners` that may touch `shape`, each once.
    pub(crate) fn near(&self, shape: Shape, owners: Seats) -> impl Iterator<Item = u32> {
        let heads = self.heads(shape, owners).map(|(head, _)| head);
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

    /// The slots of all that `owners` have listed and that is `wanted`, in order. One that is small
    /// is offered with its tile.
    pub(crate) fn all_of(
        &self,
        owners: Seats,
        wanted: impl Fn(u32, Option<Tile>) -> bool,
    ) -> Vec<u32> {
        let whole = TileRect::of(Tile { x: 0, y: 0 }).grown(self.side).shape();
        let mut slots = Vec::new();
        self.heads(whole, owners).for_each(|(head, tile)| {
            let theirs = self.list(head).filter(|(_, entry)| owners.has(entry.owner));
            slots.extend(theirs.map(|(slot, _)| slot).filter(|&slot| wanted(slot, tile)));
        });
        slots.sort_unstable();
        slots
    }

    /// Calls `found` with each body of `tier` whose edge is within `range` of `at`.
    pub(crate) fn bodies(&self, at: Vec2, range: Fixed, tier: Tier, mut found: impl FnMut(Body)) {
        self.queries.set(self.queries.get() + 1);
        let (x, y, short_range) = (short(at.x), short(at.y), short(range));
        let square = |length: i32| i64::from(length) * i64::from(length);
        let mut report = |slots: &[u32]| {
            for (&slot, entry) in slots.iter().map(|slot| (slot, &self.entries[*slot as usize])) {
                let offset = Vec2::new(long(entry.x - x), long(entry.y - y));
                found(Body { slot, owner: entry.owner, offset, radius: long(entry.reach) });
            }
        };
        // Whether one is near is anyone's guess, so they are gathered with no branch on that.
        let (mut batch, mut count) = ([END; BATCH], 0);
        let mut search = |mut slot: u32| {
            while let Some(entry) = self.entries.get(slot as usize) {
                let near =
                    square(entry.x - x) + square(entry.y - y) < square(entry.reach + short_range);
                batch[count % BATCH] = slot;
                count += usize::from(near & (entry.tier == Some(tier)));
                if count == BATCH {
                    report(&batch);
                    count = 0;
                }
                slot = entry.next;
            }
        };
        let [small, large] = self.widest_bodies;
        let TileRect { first, last } = Shape::disc(at, range + small).tiles().within(self.side);
        for y in first.y..=last.y {
            (first.x..=last.x).for_each(|x| search(self.tiles[(y * self.side + x) as usize]));
        }
        if large > 0 {
            let blocks = self.blocks_of(Shape::disc(at, range + large).tiles());
            blocks.filter(|(_, it)| it.large_bodies).for_each(|(_, block)| search(block.large));
        }
        report(&batch[..count]);
    }
}

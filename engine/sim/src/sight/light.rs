//! Who has a seer over each tile, kept as counts that change only where a disc's rim has moved.

use std::ops::Range;

use crate::player::Seats;
use crate::{PlayerId, Tile, TileRect};

/// The whole square roots that any usual range of sight needs.
const ROOTS: [u8; 1024] = {
    let (mut roots, mut square) = ([0; 1024], 0);
    while square < roots.len() {
        roots[square] = square.isqrt() as u8;
        square += 1;
    }
    roots
};

/// The tiles within `radius` of a tile of `core`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Disc {
    pub(crate) core: TileRect,
    pub(crate) radius: i32,
}

impl Disc {
    /// Its columns in one row of a map.
    fn row(self, y: i32, side: i32) -> Range<i32> {
        let Self { core: TileRect { first, last }, radius } = self;
        let beyond = (first.y - y).max(y - last.y).max(0);
        let square = radius * radius - beyond * beyond;
        match ROOTS.get(square as usize).map(|&it| it.into()).or_else(|| square.checked_isqrt()) {
            Some(half) => (first.x - half).max(0)..(last.x + half + 1).min(side),
            None => 0..0,
        }
    }
}

pub(crate) struct Light {
    side: i32,
    /// By seat and tile. They take no room until the seat has a seer.
    counts: Vec<Vec<u32>>,
    /// By tile: the seats whose count is above zero.
    seers: Vec<Seats>,
}

impl Light {
    pub(crate) fn new(side: i32, seats: usize) -> Self {
        let seers = vec![Seats::NONE; (side * side) as usize];
        Self { side, counts: vec![Vec::new(); seats], seers }
    }

    #[inline]
    pub(crate) fn seers(&self, index: usize) -> Seats {
        self.seers[index]
    }

    /// Moves one seer, and calls `lit` with each tile that its owner did not see before.
    pub(crate) fn shift(
        &mut self,
        owner: PlayerId,
        old: Option<Disc>,
        new: Option<Disc>,
        mut lit: impl FnMut(Tile, usize),
    ) {
        let (side, counts) = (self.side, &mut self.counts[owner.index()]);
        let bounds = old.into_iter().chain(new).map(|disc| disc.core.grown(disc.radius));
        let Some(bounds) = bounds.reduce(TileRect::joined).map(|it| it.within(side)) else {
            return;
        };
        if counts.is_empty() {
            *counts = vec![0; self.seers.len()];
        }
        let outside = |own: &Range<i32>, other: &Range<i32>| {
            (own.start..own.end.min(other.start)).chain(own.start.max(other.end)..own.end)
        };
        for y in bounds.first.y..=bounds.last.y {
            let [old, new] = [old, new].map(|disc| {
                disc.map(|disc| disc.row(y, side)).filter(|row| !row.is_empty()).unwrap_or(0..0)
            });
            for x in outside(&new, &old) {
                let index = (y * side + x) as usize;
                counts[index] += 1;
                if counts[index] == 1 {
                    self.seers[index].set(owner, true);
                    lit(Tile { x, y }, index);
                }
            }
            for x in outside(&old, &new) {
                let index = (y * side + x) as usize;
                counts[index] -= 1;
                if counts[index] == 0 {
                    self.seers[index].set(owner, false);
                }
            }
        }
    }
}

//! Smooth chance, which makes coasts and woods irregular.

use bartizan_sim::{Fixed, Random, Tile};

/// The bits of a value, and of a weight between two.
const BITS: u32 = 10;
const ONE: i32 = 1 << BITS;

/// A rolling surface over the tiles, between -1 and 1 and mostly within half that.
#[derive(Clone, Copy)]
pub(crate) struct Noise {
    seed: u32,
    /// The tiles from one broad crest or trough to the next.
    span: i32,
}

impl Noise {
    pub(crate) fn new(random: &mut Random, span: i32) -> Self {
        Self { seed: random.below(u32::MAX), span: span.max(2) }
    }

    pub(crate) fn at(self, tile: Tile) -> Fixed {
        let (broad, fine) = (self.octave(tile, self.span), self.octave(tile, self.span / 3 + 1));
        Fixed::from_bits(i64::from(3 * broad + fine) << (Fixed::FRAC_NBITS - BITS - 2))
    }

    fn octave(self, tile: Tile, span: i32) -> i32 {
        // Shifted, so that no two surfaces have their crests on the same lattice.
        let (x, y) = (tile.x + (self.seed & 0xff) as i32, tile.y + (self.seed >> 24) as i32);
        let (column, row) = (x.div_euclid(span), y.div_euclid(span));
        let corner = |right: i32, down: i32| {
            let key = ((column + right) as u32).wrapping_mul(0x9e37_79b1)
                ^ ((row + down) as u32).wrapping_mul(0x85eb_ca77);
            let mixed = (key ^ self.seed.wrapping_add(span as u32)).wrapping_mul(0x7feb_352d);
            let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x846c_a68b);
            (mixed >> (31 - BITS)) as i32 - ONE
        };
        let eased = |along: i32| {
            let share = along.rem_euclid(span) * ONE / span;
            share * share / ONE * (3 * ONE - 2 * share) / ONE
        };
        let mix = |from: i32, to: i32, weight: i32| from + (to - from) * weight / ONE;
        let (across, down) = (eased(x), eased(y));
        mix(mix(corner(0, 0), corner(1, 0), across), mix(corner(0, 1), corner(1, 1), across), down)
    }
}

/// Puts `items` in a random order.
pub(crate) fn shuffle<T>(items: &mut [T], random: &mut Random) {
    for last in (1..items.len()).rev() {
        items.swap(last, random.below(last as u32 + 1) as usize);
    }
}

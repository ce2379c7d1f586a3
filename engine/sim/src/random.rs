//! Seeded random numbers.

use serde::{Deserialize, Serialize};

use crate::{Fixed, Vec2};

/// SplitMix64. It is written out because its sequence is part of every saved match, and a
/// library may change its own between versions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Random(u64);

impl Random {
    /// A generator for one concern, so that drawing more for one disturbs no other.
    pub fn new(seed: u64, concern: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64_with_seed(concern.as_bytes(), seed))
    }

    fn next(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) >> 32) as u32
    }

    /// A number from zero up to `limit`, not included; zero if `limit` is.
    pub fn below(&mut self, limit: u32) -> u32 {
        ((u64::from(self.next()) * u64::from(limit)) >> 32) as u32
    }

    /// A number from zero up to one, not included.
    pub fn fraction(&mut self) -> Fixed {
        Fixed::from_bits(i64::from(self.next()))
    }

    /// A vector of length one.
    pub fn direction(&mut self) -> Vec2 {
        loop {
            let point =
                Vec2::new(self.fraction() * 2 - Fixed::ONE, self.fraction() * 2 - Fixed::ONE);
            if let Some(direction) = point.unit().filter(|_| point.length_squared() <= 1) {
                return direction;
            }
        }
    }
}

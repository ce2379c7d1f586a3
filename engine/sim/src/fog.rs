//! What each player sees now, kept as a count of seers on each tile.

use crate::{Player, Tile};

/// The tiles within `radius` of `centre`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Disc {
    pub(crate) centre: Tile,
    pub(crate) radius: i32,
}

/// One player's counts. They take no room until the player has a seer.
#[derive(Clone, Default)]
pub(crate) struct Seers(Vec<u32>);

impl Seers {
    pub(crate) fn see(&self, index: usize) -> bool {
        self.0.get(index).is_some_and(|&count| count > 0)
    }

    /// Adds or takes away a seer. Whatever one has seen stays explored.
    pub(crate) fn count(&mut self, player: &mut Player, side: i32, disc: Disc, change: i32) {
        self.0.resize((side * side) as usize, 0);
        let Disc { centre, radius } = disc;
        for y in (centre.y - radius).max(0)..=(centre.y + radius).min(side - 1) {
            let half = (radius * radius - (y - centre.y).pow(2)).isqrt();
            for x in (centre.x - half).max(0)..=(centre.x + half).min(side - 1) {
                let index = (y * side + x) as usize;
                if self.0[index] == 0 {
                    player.explored[index / 64] |= 1 << (index % 64);
                }
                self.0[index] = self.0[index].wrapping_add_signed(change);
            }
        }
    }
}

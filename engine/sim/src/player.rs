//! Players.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{BitAnd, BitOr, Not};

use bartizan_rules::api::Amounts;
use bartizan_rules::{CivId, ResourceId};
use serde::{Deserialize, Serialize};

use crate::ground::TileSet;
use crate::systems::cheats::Privileges;
use crate::{Fixed, Tally};

/// The most seats in a match, not counting nature.
pub const MAX_PLAYERS: usize = 16;

/// A seat, counted from 1. Seat 0 is nature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub u8);

impl PlayerId {
    /// The owner of trees, mines and wild animals.
    pub const NATURE: Self = Self(0);

    #[inline]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0)
    }
}

impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "player {}", self.0)
    }
}

/// A set of seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Seats(u32);

impl Seats {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(u32::MAX);

    #[inline]
    pub(crate) fn of(seat: PlayerId) -> Self {
        Self(1_u32.unbounded_shl(seat.0.into()))
    }

    #[inline]
    pub(crate) fn has(self, seat: PlayerId) -> bool {
        self.meets(Self::of(seat))
    }

    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub(crate) fn set(&mut self, seat: PlayerId, included: bool) {
        *self = if included { *self | Self::of(seat) } else { *self & !Self::of(seat) };
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = PlayerId> {
        let mut bits = self.0 & ((2 << MAX_PLAYERS) - 1);
        std::iter::from_fn(move || {
            let seat = Some(bits.trailing_zeros()).filter(|_| bits != 0)?;
            bits &= bits - 1;
            Some(PlayerId(seat as u8))
        })
    }
}

impl FromIterator<PlayerId> for Seats {
    fn from_iter<T: IntoIterator<Item = PlayerId>>(seats: T) -> Self {
        seats.into_iter().map(Self::of).fold(Self::NONE, Self::bitor)
    }
}

impl BitOr for Seats {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Seats {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Seats {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// What belongs to a seat and to no entity.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Player {
    /// Its people, if the rules have any.
    pub civ: Option<CivId>,
    /// Players on one team start as allies.
    pub team: Option<u32>,
    /// Whether it is out of the match.
    pub defeated: bool,
    /// Whether it is content to win together with its allies.
    pub shares_victory: bool,
    /// What it has done so far.
    pub tally: Tally,
    pub(crate) stock: BTreeMap<ResourceId, Fixed>,
    pub(crate) explored: TileSet,
    /// Whose seers it sees through.
    pub(crate) eyes: Seats,
    pub(crate) allies: Seats,
    pub(crate) enemies: Seats,
    /// The room that it has been given for good.
    pub(crate) kept_room: u32,
    pub(crate) privileges: Privileges,
}

impl Player {
    /// Its stockpile of one resource.
    pub fn stock(&self, resource: ResourceId) -> Fixed {
        self.stock.get(&resource).copied().unwrap_or_default()
    }

    /// The first resource of `cost` that it has too little of.
    pub fn lacks(&self, cost: &Amounts) -> Option<ResourceId> {
        self.lacks_for(cost, 1)
    }

    /// The same, for paying `cost` so many times.
    pub(crate) fn lacks_for(&self, cost: &Amounts, times: i64) -> Option<ResourceId> {
        let short = cost.iter().find(|(it, amount)| self.stock(**it) < i64::from(**amount) * times);
        short.map(|(resource, _)| *resource)
    }

    /// How many times over it could pay `cost`.
    pub(crate) fn can_pay(&self, cost: &Amounts) -> u32 {
        let paid = cost.iter().filter(|(_, amount)| **amount > 0);
        let times = paid.map(|(resource, amount)| self.stock(*resource).to_num::<i32>() / amount);
        times.min().map_or(u32::MAX, i32::unsigned_abs)
    }

    #[inline]
    pub(crate) fn knows_tile(&self, index: usize) -> bool {
        self.explored.has(index) || self.privileges.whole_map
    }

    pub(crate) fn add(&mut self, resource: ResourceId, amount: Fixed) {
        let stock = self.stock.entry(resource).or_default();
        *stock = stock.saturating_add(amount).max(Fixed::ZERO);
    }

    /// Adds `share` of each of `amounts`.
    pub(crate) fn receive(&mut self, amounts: &Amounts, share: Fixed) {
        for (&resource, &amount) in amounts {
            self.add(resource, share.saturating_mul_int(amount.into()));
        }
    }

    pub(crate) fn pay(&mut self, cost: &Amounts) {
        self.receive(cost, Fixed::NEG_ONE);
    }
}

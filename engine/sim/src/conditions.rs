//! The conditions that are about the map, and so are beyond a player's `Progress`.

use bartizan_rules::api::{Condition, Selector};
use serde::{Deserialize, Serialize};

use crate::state::{Access, State};
use crate::{Entity, Fixed, PlayerId, Shape, Tile};

/// Marks what has `Cliff`, so that a map with none is not searched for them.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Brink;

/// The eight ways down, from x towards y.
const WAYS: [(i32, i32); 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

impl<'a, A: Access> State<'a, A> {
    /// Whether all of `conditions` hold for a player, and for an entity in its dealing with another.
    pub(crate) fn all_hold(
        &self,
        conditions: &[Condition],
        seat: PlayerId,
        entity: Option<&Entity<'a>>,
        other: Option<&Entity<'a>>,
    ) -> bool {
        let height = |it: &Entity<'_>| self.ground().height(it.at.tile());
        let facts = |condition: &Condition| {
            Some(match (condition, entity, other) {
                (Condition::Owns(owns), ..) => self.count_owned(seat, &owns.what) >= owns.count,
                (Condition::Below(below), Some(entity), _) => (self.level(entity, below.attribute))
                    .is_some_and(|(now, most)| now <= below.share * most),
                (Condition::Higher, Some(entity), Some(other)) => height(entity) > height(other),
                (Condition::Lower, Some(entity), Some(other)) => height(entity) < height(other),
                (Condition::DownCliff, Some(entity), Some(other)) => {
                    self.is_down_cliff(entity, other)
                }
                _ => false,
            })
        };
        let Some(progress) = self.progress(seat) else { return false };
        conditions.iter().all(|condition| progress.weigh(condition, &facts) == Some(true))
    }

    /// Whether a condition holds for a player.
    #[doc(hidden)]
    pub fn holds(&self, seat: PlayerId, condition: &Condition) -> bool {
        self.all_hold(std::slice::from_ref(condition), seat, None, None)
    }

    /// How many of a player's living entities `what` selects, sites apart.
    pub(crate) fn count_owned(&self, seat: PlayerId, what: &Selector) -> u32 {
        let selected = self.census(seat).filter(|(kind, _)| what.selects(&kind.labels));
        selected.filter(|(kind, _)| !self.is_site_form(seat, kind)).map(|(_, count)| count).sum()
    }

    fn is_down_cliff(&self, from: &Entity<'a>, to: &Entity<'a>) -> bool {
        let Some((heading, length)) = (to.at - from.at).split().filter(|_| !self.brinks.is_empty())
        else {
            return false;
        };
        let between = Shape::disc(from.at + heading * (length / 2), length / 2);
        self.touching(between, |_| true).any(|other| {
            let Some(cliff) = &other.kind.cliff else { return false };
            let (x, y) = WAYS[(cliff.angle as usize + 22) / 45 % WAYS.len()];
            let along = (other.at - from.at).dot(heading).clamp(Fixed::ZERO, length);
            Tile { x, y }.corner().dot(heading) > 0
                && other.shape().gap(Shape::point(from.at + heading * along)) <= 0
        })
    }
}

//! Strides: a few ticks of gliding in a straight line, with no thought.

use serde::{Deserialize, Serialize};

use super::Walker;
use crate::state::{Access, State, Step};
use crate::{Entity, EntityId, Fixed, Vec2, fixed};

/// How far a walker goes between two thoughts, unless one tick takes it further.
const LENGTH: Fixed = fixed!("0.13");
/// The longest that it goes without one, in milliseconds.
const LONGEST: u32 = 128;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Stride {
    /// What each tick but the last adds.
    step: Vec2,
    to: Vec2,
    pub(in crate::systems) ticks: u16,
}

impl<A: Access> State<'_, A> {
    /// How fast an entity is walking, in tiles a second.
    pub fn velocity(&self, entity: &Entity<'_>) -> Vec2 {
        let Some(id) = self.present(entity) else { return Vec2::default() };
        let stride = self.strides.get(id).map(|stride| stride.step);
        let step = stride.or(self.journeys.get(id).map(|journey| journey.step));
        step.unwrap_or_default() * (Fixed::from_num(1000) / i64::from(self.rules.game.tick))
    }
}

impl Step<'_> {
    /// The ticks in one of a walker's full strides.
    pub(super) fn stride_period(&self, walker: &Walker) -> u16 {
        let fitting = LENGTH.to_bits() / self.per_tick(walker.speed).to_bits();
        fitting.min(i64::from(LONGEST / self.rules.game.tick)).max(1) as u16
    }

    /// The ticks until a walker's next turn to think, so that a crowd's turns are spread evenly.
    pub(in crate::systems) fn ticks_to_turn(&self, id: EntityId, period: u16) -> u16 {
        period - ((self.globals.tick as u32).wrapping_add(id.index) % u32::from(period)) as u16
    }

    /// Begins a stride, and gives the step of each tick.
    pub(super) fn stride(&mut self, walker: &Walker, to: Vec2, ticks: u16) -> Vec2 {
        let (way, parts) = (to - walker.at, i64::from(ticks));
        let step = Vec2::new(way.x / parts, way.y / parts);
        self.strides.insert(walker.id, Stride { step, to, ticks });
        step
    }

    /// Moves everything that is in mid-stride.
    pub(in crate::systems) fn glide(&mut self) {
        let mut turn = std::mem::take(&mut self.caches.turn);
        let (index, slots) = (&mut self.caches.index, &self.globals.slots);
        // Most only move on within their half of a tile. The rest are left for later.
        self.strides.pair_with(&mut self.identities, |slot, stride, identity| {
            let to = identity.at + stride.step;
            if stride.ticks > 1 && half_tile(identity.at) == half_tile(to) {
                (stride.ticks, identity.at) = (stride.ticks - 1, to);
                index.shift(slot, to);
            } else {
                turn.extend(slots.id(slot));
            }
        });
        for id in turn.drain(..) {
            if self.glide_one(id).is_none() {
                self.strides.remove(id);
            }
        }
        self.caches.turn = turn;
    }

    /// `None` once the stride is over.
    fn glide_one(&mut self, id: EntityId) -> Option<()> {
        let (stride, identity) = (self.strides.get_mut(id)?, self.identities.get_mut(id)?);
        stride.ticks = stride.ticks.saturating_sub(1);
        let goes_on = (stride.ticks > 0).then_some(());
        let (from, to) = (identity.at, goes_on.map_or(stride.to, |()| identity.at + stride.step));
        if half_tile(from) == half_tile(to) {
            identity.at = to;
            self.caches.index.shift(id.index, to);
        } else {
            // The ground may have closed since the stride began.
            let entity = self.get(id)?;
            let walker = self.walker(&entity)?;
            self.grid(&walker).is_clear(from, to).then(|| self.move_to(&entity, to))?;
        }
        goes_on
    }
}

/// Tiles and the cells of wide bodies both change only where this does.
fn half_tile(at: Vec2) -> (i64, i64) {
    (at.x.to_bits() >> 31, at.y.to_bits() >> 31)
}

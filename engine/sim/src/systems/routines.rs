//! Ticks that need no thought: waiting for a weapon to be ready, or steady work at a source.

use serde::{Deserialize, Serialize};

use super::movement::ELBOW_TICKS;
use crate::components::Stock;
use crate::state::Step;
use crate::{EntityId, Fixed};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Routine {
    ticks: u16,
    /// What each tick moves from a source into the load.
    toil: Option<(EntityId, Fixed)>,
}

impl Step<'_> {
    /// Spares an entity up to `ticks` thoughts, though not its next look for elbow room.
    pub(super) fn begin_routine(
        &mut self,
        id: EntityId,
        ticks: u64,
        toil: Option<(EntityId, Fixed)>,
    ) {
        let to_elbow = (self.ticks_to_turn(id, ELBOW_TICKS) + ELBOW_TICKS - 2) % ELBOW_TICKS;
        let ticks = ticks.min(to_elbow.into()) as u16;
        if ticks > 0 && !self.strides.has(id) {
            self.routines.insert(id, Routine { ticks, toil });
        }
    }

    /// Plays a tick of an entity's routine. `None` if it has none, and must think.
    #[inline]
    pub(super) fn keep_routine(&mut self, id: EntityId) -> Option<()> {
        let routine = self.routines.get_mut(id)?;
        let (left, toil) = (routine.ticks.checked_sub(1), routine.toil);
        routine.ticks = left.unwrap_or_default();
        let kept =
            left.and_then(|_| toil.map_or(Some(()), |(source, step)| self.toil(id, source, step)));
        kept.or_else(|| self.routines.remove(id).and(None))
    }

    fn toil(&mut self, id: EntityId, source: EntityId, step: Fixed) -> Option<()> {
        let there = self.globals.slots.holds(source);
        let Stock(left) = self.stocks.get_mut(source).filter(|stock| there && stock.0 > step)?;
        self.loads.get_mut(id)?.amount += step;
        *left -= step;
        Some(())
    }

    /// Has everyone think again, since the figures that routines go by may have changed.
    pub(crate) fn end_routines(&mut self) {
        self.routines.clear();
    }
}

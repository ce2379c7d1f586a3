//! Ticks that need no thought: waiting for a weapon to be ready, or steady work at a source or a site.

use serde::{Deserialize, Serialize};

use super::movement::ELBOW_TICKS;
use crate::components::Stock;
use crate::state::Step;
use crate::{EntityId, Fixed};

/// A worker that has looked for elbow room, and needed none, thinks only once in this many ticks.
pub(super) const STEADY_TICKS: u16 = 3 * ELBOW_TICKS;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Routine {
    ticks: u16,
    toil: Toil,
}

/// What each tick of a routine does.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Toil {
    Waiting,
    /// It moves so much from a source into the load.
    Gathering(EntityId, Fixed),
    /// It works on a site at this speed.
    Building(EntityId, Fixed),
}

impl Step<'_> {
    /// Spares an entity up to `ticks` thoughts, though not its next look for elbow room.
    pub(super) fn begin_routine(&mut self, id: EntityId, ticks: u64, toil: Toil) {
        let spared = |period| (self.ticks_to_turn(id, period) + period - 2) % period;
        let (to_elbow, has_looked) =
            (spared(ELBOW_TICKS), self.ticks_to_turn(id, ELBOW_TICKS) == 1);
        let most = match (self.strides.get(id), toil) {
            (None, Toil::Gathering(..)) if has_looked => spared(STEADY_TICKS),
            (None, _) => to_elbow,
            // It works on as it strolls or edges aside, and turns to its source when it stops.
            (Some(stride), Toil::Gathering(..)) => to_elbow.min(stride.ticks.saturating_sub(1)),
            (Some(_), _) => 0,
        };
        let ticks = ticks.min(most.into()) as u16;
        if ticks > 0 {
            self.routines.insert(id, Routine { ticks, toil });
        }
    }

    /// Plays a tick of an entity's routine. `None` if it has none, and must think.
    #[inline]
    pub(super) fn keep_routine(&mut self, id: EntityId) -> Option<()> {
        let toil = self.routines.change(id, |routine| {
            routine.ticks = routine.ticks.checked_sub(1)?;
            Some(routine.toil)
        })?;
        let kept = toil.and_then(|toil| self.toil(id, toil));
        kept.or_else(|| self.routines.remove(id).and(None))
    }

    fn toil(&mut self, id: EntityId, toil: Toil) -> Option<()> {
        match toil {
            Toil::Waiting => {}
            Toil::Gathering(source, step) => {
                (self.globals.slots.holds(source) && self.loads.has(id)).then_some(())?;
                self.stocks
                    .change(source, |Stock(left)| (*left > step).then(|| *left -= step))??;
                self.loads.change(id, |load| load.amount += step);
            }
            Toil::Building(site, speed) => {
                (self.globals.slots.holds(site) && self.sites.has(site)).then_some(())?;
                self.caches.efforts.push((site, speed));
            }
        }
        Some(())
    }

    /// Has everyone think again, since the figures that routines go by may have changed.
    pub(crate) fn end_routines(&mut self) {
        self.routines.clear();
    }
}

//! Gates: locking, and the portcullis. Whom they let through is a matter of the ground that they
//! hold, and does not wait on the picture.

use serde::{Deserialize, Serialize};

use crate::command::is_in_the_way;
use crate::state::{Access, State, Step};
use crate::{Entity, Event};

/// A gate looks round once in this many ticks.
const PERIOD: u64 = 4;

/// Marks a finished gate.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Portal {
    locked: bool,
}

impl<A: Access> State<'_, A> {
    /// Whether a gate is locked; `None` for anything else.
    pub fn is_locked(&self, entity: &Entity<'_>) -> Option<bool> {
        self.portals.get(self.present(entity)?).map(|portal| portal.locked)
    }
}

impl<'a> Step<'a> {
    pub(crate) fn lock(&mut self, gate: &Entity<'a>, locked: bool) -> Option<()> {
        let portal = self.portals.get_mut(gate.id).filter(|portal| portal.locked != locked)?;
        portal.locked = locked;
        self.caches.events.push(Event::Locked { owner: gate.owner, entity: gate.id, locked });
        self.refit(gate.id).map(drop)
    }

    pub(in crate::systems) fn work_portcullis(&mut self, entity: &Entity<'a>) -> Option<()> {
        (self.globals.tick + u64::from(entity.id.index)).is_multiple_of(PERIOD).then_some(())?;
        let (gate, plain) = (entity.kind.gate.as_ref()?, entity.kind.forms.plain);
        let open = entity
            .kind
            .in_state(gate.open)
            .filter(|open| [plain, *open].contains(&entity.kind.id))?;
        let wanted = !self.is_locked(entity)? && {
            let admitted = |owner| self.allied(entity.owner, owner);
            let mut near = self.touching(entity.shape().grown(gate.range), admitted);
            near.any(|other| other.kind.movement.is_some() && is_in_the_way(&other))
        };
        self.change_form(entity.id, if wanted { open } else { plain }).map(drop)
    }

    /// Puts out of every gate those whom it no longer lets through.
    pub(crate) fn clear_gates(&mut self) {
        let gates = self.portals.iter().filter_map(|(slot, _)| self.in_slot(slot)?.area());
        gates.collect::<Vec<_>>().into_iter().for_each(|area| self.clear_ground(area));
    }
}

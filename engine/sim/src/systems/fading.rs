//! What time alone does: stocks rot and remains decay.

use crate::Entity;
use crate::components::{Fading, Millis, millis};
use crate::state::Step;

/// When an entity that began to fade `since` is gone, if ever.
fn end_of(entity: &Entity<'_>, since: Millis) -> Option<Millis> {
    // Remains lie for as long as there is something to take from them.
    let holds_stock = !entity.alive && entity.kind.harvestable.is_some();
    let decay = entity.kind.decay.as_ref().filter(|_| !holds_stock)?;
    Some(since.saturating_add(millis(decay.time)))
}

impl<'a> Step<'a> {
    pub(crate) fn refit_fading(&mut self, entity: &Entity<'a>) {
        let since = self.fadings.remove(entity.id).map_or(self.globals.clock, |it| it.since);
        let rots = entity.kind.harvestable.as_ref().is_some_and(|it| it.rot > 0);
        if rots || entity.kind.decay.is_some() {
            let due = if rots { since } else { end_of(entity, since).unwrap_or(Millis::MAX) };
            self.fadings.insert(entity.id, Fading { since, due });
        }
    }

    pub(super) fn fade(&mut self, entity: &Entity<'a>) -> Option<()> {
        let since = self.fadings.get(entity.id)?.since;
        if end_of(entity, since).is_some_and(|end| self.globals.clock >= end) {
            self.end(entity, None);
            return None;
        }
        self.drain(entity, self.per_tick(entity.kind.harvestable.as_ref()?.rot))
    }
}

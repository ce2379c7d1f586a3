//! What time alone does: stocks rot and remains decay.

use crate::Entity;
use crate::components::{Fading, millis};
use crate::state::Step;

impl<'a> Step<'a> {
    pub(super) fn fade(&mut self, entity: &Entity<'a>) -> Option<()> {
        let Fading(since) = *self.fadings.get(entity.id)?;
        // Remains lie for as long as there is something to take from them.
        let holds_stock = !entity.alive && entity.kind.harvestable.is_some();
        let decay = entity.kind.decay.as_ref().filter(|_| !holds_stock);
        if decay.is_some_and(|decay| self.globals.clock >= since + millis(decay.time)) {
            self.end(entity, None);
            return None;
        }
        self.drain(entity, self.per_tick(entity.kind.harvestable.as_ref()?.rot))
    }
}

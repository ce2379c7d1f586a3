//! Buildings that walk: they lift off their ground to travel, and set down when they are idle.

use serde::{Deserialize, Serialize};

use crate::command::site_area;
use crate::components::Task;
use crate::state::Step;
use crate::{Entity, Fixed};

/// How far a building looks for a site to set down on, in tiles, and how many it tries.
const SEARCH: i32 = 8;
const TRIES: u8 = 4;

/// Marks a building that is off its ground, with how many more sites it will try.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Lifted(u8);

impl<'a> Step<'a> {
    /// Lifts an entity that is about to walk, if it is a building.
    pub(in crate::systems) fn lift(&mut self, entity: &Entity<'a>) {
        if entity.kind.footprint.is_some() && !self.lifted.has(entity.id) {
            self.lifted.insert(entity.id, Lifted(TRIES));
            self.restamp(entity.id, Some(entity));
        }
    }

    pub(in crate::systems) fn set_building_down(&mut self, building: &Entity<'a>) -> Option<()> {
        let Entity { id, kind, owner, at, .. } = *building;
        let idle = !self.orders.has(id) && !self.strides.has(id);
        let Lifted(tries) = *self.lifted.get(id).filter(|_| idle)?;
        // With no tries left it stays aloft, and looks only at where it is.
        let rings = (0..=if tries > 0 { SEARCH } else { 0 }).flat_map(|it| at.tile().ring(it));
        let areas = rings.map(|tile| site_area(kind, at + (tile.corner() - at.tile().corner())));
        let mut clear = areas.filter(|&area| {
            self.check_ground(kind, area).is_ok()
                && self.check_free(owner, kind, area).is_ok()
                && !self.standing_on(area).any(|it| self.is_plan(it.id) && self.sees(owner, &it))
        });
        let Some(middle) = clear.next().map(|area| area.shape().middle()) else {
            self.lifted.insert(id, Lifted(0));
            return None;
        };
        drop(clear);
        if (middle - at).length() < Fixed::ONE {
            self.identities.get_mut(id)?.at = middle;
            self.lifted.remove(id);
            let building = self.refit(id)?;
            self.clear_site(&building);
            self.withdraw_plans(&building, building.tiles());
            return self.stand_finished(&building);
        }
        self.lifted.insert(id, Lifted(tries.saturating_sub(1)));
        self.assign(id, Task::walk(middle), false);
        Some(())
    }
}

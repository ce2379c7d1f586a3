//! Watches for units that are stuck for good.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use bartizan_sim::{Doing, Entity, EntityId, Vec2, View};

/// One that gets nowhere for this many milliseconds is stuck.
const PATIENCE: u64 = 300_000;
/// The squares of how far it must get, and of how near to its goal counts as there, in tiles.
const PROGRESS: i32 = 1;
const NEAR: i32 = 25;

/// For each unit that is trying to get somewhere: where it was when it last had, and when.
#[derive(Default)]
pub(super) struct Vigil(BTreeMap<EntityId, (Vec2, u64)>);

fn goal(view: &View<'_>, unit: &Entity<'_>) -> Option<Vec2> {
    let walks = unit.kind.movement.as_ref().is_some_and(|legs| legs.speed > 0);
    let is_free = walks && unit.alive && view.container(unit).is_none();
    let pose = view.pose(unit).filter(|_| is_free)?;
    let is_at_work = pose.used + PATIENCE / 5 > view.clock();
    (matches!(pose.doing, Doing::Nothing | Doing::Moving) && !is_at_work).then_some(())?;
    view.itinerary(unit).next().filter(|&goal| (goal - unit.at).length_squared() > NEAR)
}

impl Vigil {
    pub(super) fn keep(&mut self, view: &View<'_>) -> Result<()> {
        let (earlier, clock) = (std::mem::take(&mut self.0), view.clock());
        for unit in view.entities() {
            let Some(goal) = goal(view, &unit) else { continue };
            let stayed =
                earlier.get(&unit.id).filter(|it| (it.0 - unit.at).length_squared() < PROGRESS);
            let (at, since) = stayed.copied().unwrap_or((unit.at, clock));
            if clock - since >= PATIENCE {
                let (name, owner, target) = (&unit.kind.name, unit.owner, view.target(&unit));
                let target =
                    target.and_then(|id| view.get(id)).map_or("a point", |it| &it.kind.name);
                bail!(
                    "{owner}'s {name} has stood at {at:?} since {since} ms, bound for {target} at {goal:?}"
                );
            }
            self.0.insert(unit.id, (at, since));
        }
        Ok(())
    }
}

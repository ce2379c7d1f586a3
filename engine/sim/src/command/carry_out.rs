//! Carries out a plan, which by now cannot fail.

use super::plan::Deed;
use crate::components::{Immediate, Task};
use crate::state::Step;
use crate::{Command, EntityId, PlayerId, Refusal};

impl Step<'_> {
    pub(crate) fn command(
        &mut self,
        seat: PlayerId,
        command: &Command,
    ) -> Result<Option<EntityId>, Refusal> {
        let (mut worked_on, mut together, mut common) = (None, Vec::new(), None);
        for (actor, deed) in self.plan(seat, command)? {
            match deed {
                Deed::Do(task) => {
                    if let Task::Build { site, .. } = task {
                        worked_on = Some(site);
                    }
                    self.assign(actor.id, task, command.queued);
                }
                Deed::Found(kind, at) => {
                    worked_on = worked_on.or_else(|| self.lay_site(seat, kind, at));
                    if let Some(site) = worked_on {
                        self.assign(actor.id, Task::Build { site, at }, command.queued);
                    }
                }
                Deed::Immediate(immediate) if command.queued && self.orders.has(actor.id) => {
                    self.assign(actor.id, Task::Immediate(immediate), true);
                }
                Deed::Go(..) | Deed::Immediate(Immediate::Formation(_)) => {
                    together.push(actor);
                    common = Some(deed);
                }
                Deed::Immediate(immediate) => self.obey(&actor, immediate),
                Deed::Enqueue(product) => self.enqueue(&actor, product),
                Deed::Cancel(slot) => self.cancel(&actor, slot),
                Deed::Rally(rally) => self.rallies.insert(actor.id, rally),
            }
        }
        match common {
            Some(Deed::Go(to, fights)) => {
                for (id, trip) in self.dispatch(&together, to, fights) {
                    self.assign(id, Task::Move(trip), command.queued);
                }
            }
            Some(Deed::Immediate(Immediate::Formation(formation))) => {
                self.change_formation(&together, formation);
            }
            _ => {}
        }
        Ok(worked_on)
    }
}

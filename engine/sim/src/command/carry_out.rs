//! Carries out a plan, which by now cannot fail.

use super::plan::Deed;
use crate::components::Task;
use crate::state::Step;
use crate::{Command, EntityId, PlayerId, Refusal};

impl Step<'_> {
    pub(crate) fn command(
        &mut self,
        seat: PlayerId,
        command: &Command,
    ) -> Result<Option<EntityId>, Refusal> {
        let mut worked_on = None;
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
                Deed::Stop => self.stop(actor.id),
                Deed::Stance(stance) => self.take_stance(&actor, stance),
                Deed::Enqueue(product) => self.enqueue(&actor, product),
                Deed::Cancel(slot) => self.cancel(&actor, slot),
                Deed::Rally(rally) => self.rallies.insert(actor.id, rally),
                Deed::Delete => {
                    self.refund_site(&actor);
                    self.kill(&actor);
                }
            }
        }
        Ok(worked_on)
    }
}

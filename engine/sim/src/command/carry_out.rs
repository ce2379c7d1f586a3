//! Carries out a plan, which by now cannot fail.

use super::plan::{Deed, Going};
use crate::components::{Immediate, Task};
use crate::state::Step;
use crate::systems::construction::Line;
use crate::{Action, Command, Entity, EntityId, Event, PlayerId, Refusal, Vec2};

impl<'a> Step<'a> {
    pub(crate) fn command(
        &mut self,
        seat: PlayerId,
        command: &Command,
    ) -> Result<Vec<EntityId>, Refusal> {
        let (mut sites, mut together, mut common) = (Vec::new(), Vec::new(), None);
        let (mut lined_up, mut last_sent) = (false, None);
        for (actor, deed) in self.plan(seat, command)? {
            if matches!(deed, Deed::Do(_) | Deed::Go(..) | Deed::Raise(_)) {
                self.sheltering.remove(actor.id);
            }
            // What an earlier actor did at once may have been the end of this one.
            let Some(actor) = self.get(actor.id).filter(|it| it.alive) else { continue };
            match deed {
                Deed::Do(task) => {
                    if let Task::Build(work) = task {
                        sites = vec![Some(work.site)];
                    }
                    self.assign(actor.id, task, command.queued);
                }
                Deed::Lay(plot) => {
                    sites.push(plot.laid.or_else(|| self.lay_site(seat, plot.kind.id, plot.at)))
                }
                Deed::Raise(index) => {
                    if !std::mem::replace(&mut lined_up, true) {
                        self.line_up(&sites);
                    }
                    // A lone worker who is to begin a whole line does so one after another.
                    let again = last_sent.replace(actor.id) == Some(actor.id);
                    self.send_to_site(actor.id, sites[index], command.queued || again);
                }
                Deed::Immediate(immediate) if command.queued && self.orders.has(actor.id) => {
                    self.assign(actor.id, Task::Immediate(immediate), true);
                }
                Deed::Go(..) | Deed::Immediate(Immediate::Formation(_)) => {
                    together.push(actor);
                    common = Some(deed);
                }
                Deed::Immediate(immediate) => self.obey(&actor, immediate),
                Deed::Deal(deal) => self.close_deal(seat, deal),
                Deed::Tribute(to, resource, amount, cost) => {
                    self.pay_tribute(seat, to, resource, amount, cost)
                }
                Deed::Enqueue(product) => self.enqueue(&actor, product),
                Deed::Cancel(slot) => self.cancel(&actor, slot),
                Deed::Rally(rally) => self.rallies.insert(actor.id, rally),
            }
        }
        match common {
            Some(Deed::Go(to, going)) => self.send(&together, to, going, command.queued),
            Some(Deed::Immediate(Immediate::Formation(formation))) => {
                self.change_formation(&together, formation);
            }
            _ => {}
        }
        match command.action {
            Action::Regard(other, attitude) => self.regard(seat, other, attitude),
            Action::ShareVictory(on) => self.globals.players[seat.index()].shares_victory = on,
            Action::Cheat(cheat) => drop(self.cheat(seat, cheat)),
            Action::Resign => {
                self.caches.events.push(Event::Resigned { player: seat });
                self.forfeit(seat);
                self.judge_victory();
            }
            _ => {}
        }
        Ok(sites.into_iter().flatten().collect())
    }

    fn send(&mut self, party: &[Entity<'a>], to: Vec2, going: Going, queued: bool) {
        let fights = matches!(going, Going::Fighting | Going::Patrolling);
        for (id, trip) in self.dispatch(party, to, fights) {
            match self.get(id).filter(|_| going == Going::Patrolling) {
                Some(entity) => _ = self.add_to_patrol(&entity, trip, queued),
                None => self.assign(id, Task::Move(trip), queued),
            }
            if going == Going::Unloading {
                self.assign(id, Task::Immediate(Immediate::Unload), true);
            }
        }
    }

    /// Makes one line of several sites.
    fn line_up(&mut self, sites: &[Option<EntityId>]) {
        let mut laid = sites.iter().flatten().filter_map(|&id| self.get(id));
        let ends = laid.next().zip(laid.next_back());
        let line = ends.map(|(first, last)| Line { first: first.id, span: last.at - first.at });
        for &id in sites.iter().flatten().filter(|_| line.is_some()) {
            self.sites.get_mut(id).into_iter().for_each(|site| site.line = line);
        }
    }

    fn send_to_site(
        &mut self,
        builder: EntityId,
        site: Option<EntityId>,
        queued: bool,
    ) -> Option<()> {
        let site = self.get(site?)?;
        self.assign(builder, self.task_at(&self.get(builder)?, &site)?, queued);
        if site.kind.constructable()?.crew.is_none() {
            self.rising.get_mut(site.id)?.bearer = Some(builder);
        }
        Some(())
    }
}

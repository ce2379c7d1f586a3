//! Builders: at work on a site, and what they turn to next.

use bartizan_rules::api::{Build, Figure};

use super::sites::Start;
use crate::command::site_area;
use crate::components::{Task, Work, millis};
use crate::state::Step;
use crate::systems::movement::Approach;
use crate::systems::orders::Outcome;
use crate::systems::routines::Toil;
use crate::{Doing, Entity, Event, Fixed, Refusal};

impl<'a> Step<'a> {
    pub(in crate::systems) fn build(
        &mut self,
        builder: &Entity<'a>,
        work: Work,
    ) -> Option<Outcome> {
        let site = self.get(work.site).filter(|site| site.alive);
        let Some(site) = site.filter(|site| self.sites.has(site.id)) else {
            return self.after_building(builder, work, site).map(Outcome::Then);
        };
        let form = self.helper_form(builder, &site)?;
        let builder = &self.change_form(builder.id, form.id)?;
        let (build, constructable) = (builder.kind.build.as_ref()?, site.kind.constructable()?);
        if constructable.crew.is_none() && !self.is_plan(site.id) {
            return self.next_in_line(builder, build, work).map(Outcome::Then);
        }
        let why = match self.take_post(builder, &site, build.range) {
            Approach::Underway => return Some(Outcome::Continue),
            Approach::Blocked => Refusal::NoWay,
            Approach::Arrived if !self.is_plan(site.id) => {
                self.show(
                    builder.id,
                    Doing::Building,
                    site.shape().nearest(builder.at) - builder.at,
                );
                let speed = self.modified(builder, Figure::BuildSpeed, build.speed, Some(&site));
                self.caches.efforts.push((site.id, speed));
                if self.is_unmodified(builder, Figure::BuildSpeed) {
                    self.begin_routine(builder.id, u64::MAX, Toil::Building(site.id, speed));
                }
                return Some(Outcome::Continue);
            }
            Approach::Arrived => match self.begin(&site)? {
                Start::Begun => return Some(Outcome::Continue),
                Start::Taken(refusal) => refusal,
                Start::Crowded if self.wait(builder, &site)? < millis(build.patience) => {
                    return Some(Outcome::Continue);
                }
                Start::Crowded => Refusal::Occupied,
            },
        };
        self.caches.events.push(Event::GaveUp { owner: builder.owner, at: site.at, why });
        // Having waited or walked in vain it stops, or two such sites would keep it for ever.
        let in_vain = why == Refusal::NoWay || work.waited > 0;
        self.next_in_line(builder, build, work).filter(|_| !in_vain).map(Outcome::Then)
    }

    /// Has a builder stand and wait. Gives for how many milliseconds it has on this task.
    fn wait(&mut self, builder: &Entity<'a>, site: &Entity<'a>) -> Option<u64> {
        self.show(builder.id, Doing::Nothing, site.at - builder.at);
        let Task::Build(work) = self.orders.get_mut(builder.id)?.0.front_mut()? else {
            return None;
        };
        work.waited += u64::from(self.rules.game.tick);
        Some(work.waited)
    }

    /// What a builder turns to when its site is `built`, or is gone: harvesting what it built, the
    /// nearest source of what that takes in, or the next site.
    fn after_building(
        &mut self,
        builder: &Entity<'a>,
        work: Work,
        built: Option<Entity<'a>>,
    ) -> Option<Task> {
        let build = self.working_forms(builder).find_map(|form| form.build.as_ref())?;
        let Some(built) = built.filter(|_| !self.has_more_orders(builder.id)) else {
            return self.next_in_line(builder, build, work);
        };
        let own_yield =
            self.gather_task(builder, &built).filter(|_| self.has_place_for(builder.id, &built));
        (own_yield.or_else(|| self.nearest_source(builder, &built)))
            .or_else(|| self.next_in_line(builder, build, work))
            .or_else(|| {
                self.next_site(builder, build, |site| (site.at - work.at).length() <= build.search)
            })
    }

    fn nearest_source(&mut self, builder: &Entity<'a>, store: &Entity<'a>) -> Option<Task> {
        // A store that also gives room is the heart of a town, and is not put up for one source.
        let accepts = &store.kind.drop_site.as_ref().filter(|_| store.kind.room.is_none())?.accepts;
        let skills = self.working_forms(builder).flat_map(|form| &form.gathers);
        let furthest =
            skills.filter(|it| accepts.contains(&it.resource)).map(|it| it.search).max()?;
        let sources = self.touching(store.shape().grown(furthest), |_| true).filter_map(|source| {
            let task @ Task::Gather(harvest) = self.gather_task(builder, &source)? else {
                return None;
            };
            let gather = self.kind(builder.owner, harvest.form)?.gathers.get(harvest.skill)?;
            let gap = store.shape().gap(source.shape());
            let wanted = source.kind.harvestable.is_some()
                && accepts.contains(&gather.resource)
                && gather.drop_at.admits(&store.kind.labels)
                && gap <= gather.search;
            wanted.then_some((gap, source, gather.range, task))
        });
        let mut sources: Vec<_> = sources.collect();
        sources.sort_by_key(|(gap, source, ..)| (*gap, source.id));
        let open = sources.into_iter().find(|(_, source, range, _)| {
            self.has_place_for(builder.id, source)
                && self.can_reach(builder, source.shape(), *range)
        });
        open.map(|(.., task)| task)
    }

    /// The nearest other site of the dragged line that a builder has been working on.
    fn next_in_line(&mut self, builder: &Entity<'a>, build: &Build, work: Work) -> Option<Task> {
        let line = Some(work.line?);
        let sites =
            self.sites.iter().filter(|(slot, site)| site.line == line && *slot != work.site.index);
        let slots: Vec<u32> = sites.map(|(slot, _)| slot).collect();
        self.next_site(builder, build, |site| slots.binary_search(&site.id.index).is_ok())
    }

    /// The nearest of its owner's sites that passes `wanted`, and that a builder could work on now.
    fn next_site(
        &mut self,
        builder: &Entity<'a>,
        build: &Build,
        wanted: impl Fn(&Entity<'a>) -> bool,
    ) -> Option<Task> {
        let sites = self.sites.iter().filter_map(|(slot, _)| self.in_slot(slot));
        let mut sites: Vec<_> =
            sites.filter(|site| site.owner == builder.owner && wanted(site)).collect();
        sites.sort_by_key(|site| (site.shape().gap(builder.shape()).max(Fixed::ZERO), site.id));
        sites.into_iter().find_map(|site| {
            let area = site_area(site.kind, site.at);
            let free =
                !self.is_plan(site.id) || self.check_free(site.owner, site.kind, area).is_ok();
            let task = self.build_task(builder, &site).filter(|_| free)?;
            self.can_reach(builder, site.shape(), build.range).then_some(task)
        })
    }
}

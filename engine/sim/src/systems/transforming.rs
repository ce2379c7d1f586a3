//! Changes of state that take time.

use bartizan_rules::Kind;

use super::orders::Outcome;
use crate::components::Task;
use crate::entity::area_of;
use crate::state::{Access, State, Step};
use crate::{Doing, Entity, Event, Fixed, Refusal, Vec2};

impl<'a, A: Access> State<'a, A> {
    /// What an entity would be once it had transformed.
    pub(crate) fn other_form(&self, entity: &Entity<'a>) -> Option<&'a Kind> {
        let (kind, transform) = (entity.kind, entity.kind.transform.as_ref()?);
        let form = transform.to.map_or(Some(kind.forms.plain), |state| kind.in_state(state));
        self.kind(entity.owner, form.filter(|&form| form != kind.id)?)
    }

    /// Whether there is ground for a form that would stand fast where its entity holds none.
    fn check_landing(&self, entity: &Entity<'a>, form: &Kind) -> Result<(), Refusal> {
        match area_of(form, entity.at).filter(|_| !self.holds_ground(entity)) {
            Some(area) if form.movement.is_none() => {
                self.check_ground(form, area).and(self.check_free(entity.owner, form, area))
            }
            _ => Ok(()),
        }
    }

    /// Whether an entity cannot walk, but could in its other form.
    pub(crate) fn must_pack(&self, entity: &Entity<'a>) -> bool {
        entity.kind.movement.is_none()
            && self.other_form(entity).is_some_and(|it| it.movement.is_some())
    }
}

impl<'a> Step<'a> {
    /// `done` is in seconds of work.
    pub(super) fn transform(&mut self, entity: &Entity<'a>, done: Fixed) -> Option<Outcome> {
        let (form, transform) = (self.other_form(entity)?, entity.kind.transform.as_ref()?);
        let done = done + self.per_tick(transform.speed);
        if done >= transform.time {
            if let Err(why) = self.check_landing(entity, form) {
                self.caches.events.push(Event::GaveUp { owner: entity.owner, at: entity.at, why });
                return None;
            }
            self.change_form(entity.id, form.id);
            self.show(entity.id, Doing::Nothing, Vec2::default());
            return None;
        }
        self.show(entity.id, Doing::Transforming, Vec2::default());
        *self.orders.get_mut(entity.id)?.0.front_mut()? = Task::Transform(done);
        Some(Outcome::Continue)
    }
}

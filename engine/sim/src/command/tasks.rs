//! The task that suits an entity and a target, which is also what a right-click means.

use bartizan_rules::Kind;

use crate::components::{Harvest, Quarry, Task, Work};
use crate::state::{Access, State};
use crate::{Action, Entity, PlayerId};

impl<'a, A: Access> State<'a, A> {
    /// The nearest action to what a right-click on `target` would have `actor` do, if that is more
    /// than to go there.
    #[doc(hidden)]
    pub fn intent(&self, actor: &Entity<'a>, target: &Entity<'a>) -> Option<Action> {
        let renews = self.is_renewable(actor.owner, target)
            && self.builder_form(actor, target.kind).is_some();
        let action = match self.suited_task(actor, target) {
            _ if renews => Action::Join,
            Some(Task::Build(_)) => Action::Join,
            Some(Task::Gather(_) | Task::Deliver(_) | Task::Fetch(_)) => Action::Gather,
            Some(Task::Enter(_)) => Action::Enter,
            Some(Task::Trade(_)) => Action::Trade,
            Some(Task::Repair { .. }) => Action::Repair,
            Some(Task::Convert(_)) => Action::Convert,
            Some(Task::Heal(_)) => Action::Heal,
            Some(_) => Action::Attack,
            None => return None,
        };
        Some(action(target.id))
    }

    /// What a right-click on `target` asks of `actor`, if it is more than to go there.
    pub(crate) fn suited_task(&self, actor: &Entity<'a>, target: &Entity<'a>) -> Option<Task> {
        let deliver = || self.takes_load(actor, target).then_some(Task::Deliver(target.id));
        (self.build_task(actor, target))
            .or_else(|| self.gather_task(actor, target))
            .or_else(deliver)
            .or_else(|| self.item_for(actor, target).map(|_| Task::Enter(target.id)))
            .or_else(|| self.may_fetch(actor, target).then_some(Task::Fetch(target.id)))
            .or_else(|| self.trade_task(actor, target))
            .or_else(|| {
                self.repair_task(actor, target).filter(|_| target.owner != PlayerId::NATURE)
            })
            .or_else(|| self.convert_task(actor, target))
            .or_else(|| self.remedy(actor, target).map(|_| Task::Heal(target.id)))
            .or_else(|| self.attack_task(actor, target))
            .or_else(|| {
                (target.area().is_none() && self.may_enter(actor, target))
                    .then_some(Task::Enter(target.id))
            })
    }

    /// Whether an entity is the remains of something of a player's that can be laid there again.
    #[doc(hidden)]
    pub fn is_renewable(&self, seat: PlayerId, remains: &Entity<'_>) -> bool {
        let whole = self.kind(seat, remains.kind.forms.plain).and_then(|kind| kind.constructable());
        !remains.alive && remains.owner == seat && whole.is_some_and(|whole| whole.renewable)
    }

    pub(super) fn repair_task(&self, actor: &Entity<'a>, target: &Entity<'a>) -> Option<Task> {
        self.mender_form(actor, target).map(|_| Task::repair(target.id))
    }

    pub(super) fn attack_task(&self, actor: &Entity<'a>, target: &Entity<'a>) -> Option<Task> {
        let forms = self.working_forms(actor).chain(self.other_form(actor));
        let mut weapons = forms.filter_map(|form| self.weapon_against(actor.owner, form, target));
        let last_known = self.believed(actor.owner, target.id).map(|believed| believed.at);
        (actor.id != target.id && weapons.any(|attack| self.shots(actor, attack) > 0))
            .then_some(Task::Attack(Quarry { target: target.id, post: None, last_known }))
    }

    pub(crate) fn gather_task(&self, actor: &Entity<'a>, source: &Entity<'a>) -> Option<Task> {
        self.working_forms(actor).find_map(|form| {
            let skill = form
                .gathers
                .iter()
                .position(|gather| self.can_take(actor.owner, form, gather, source))?;
            Some(Task::Gather(Harvest {
                source: source.id,
                at: source.at,
                form: form.id,
                skill,
                admitted: false,
                felling: 0,
            }))
        })
    }

    pub(crate) fn build_task(&self, actor: &Entity<'a>, site: &Entity<'a>) -> Option<Task> {
        let crewed = site.kind.constructable()?.crew.is_some();
        self.helper_form(actor, site).filter(|_| crewed && site.id != actor.id)?;
        self.task_at(actor, site)
    }

    pub(super) fn task_at(&self, builder: &Entity<'a>, site: &Entity<'a>) -> Option<Task> {
        let line = self.site(site)?.line;
        let side = match self.task(builder.id) {
            Some(Task::Build(work)) if work.line == line => work.side,
            _ => line.map(|it| it.side_of(self.get(it.first).unwrap_or(*site).at, builder.at)),
        };
        Some(Task::Build(Work { site: site.id, at: site.at, line, side, waited: 0 }))
    }

    /// The form in which `actor` may work on a site.
    pub(crate) fn helper_form(&self, actor: &Entity<'a>, site: &Entity<'a>) -> Option<&'a Kind> {
        let (form, own, other) = (self.builder_form(actor, site.kind)?, actor.owner, site.owner);
        let willing =
            self.permits(&form.build.as_ref()?.traits, own, other, self.allied(own, other));
        (willing && self.permits(&site.kind.constructable()?.traits, other, own, true))
            .then_some(form)
    }

    /// The form in which `actor` can raise a `building`.
    pub(crate) fn builder_form(&self, actor: &Entity<'a>, building: &Kind) -> Option<&'a Kind> {
        let entity = self.kind(actor.owner, building.forms.entity)?;
        let makers = &self.site_form(actor.owner, entity).constructable()?.creatable.at;
        self.working_forms(actor).find(|form| form.build.is_some() && makers.selects(&form.labels))
    }
}

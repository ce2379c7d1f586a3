//! Winning entities over, and their change of hands.

use bartizan_rules::KindId;
use bartizan_rules::api::{Convert, Convertible};
use serde::{Deserialize, Serialize};

use super::movement::{Approach, Manner};
use super::orders::Outcome;
use crate::components::{Millis, Task, millis};
use crate::state::{Access, State, Step};
use crate::{Doing, Entity, EntityId, Event, Fixed, PlayerId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sermon {
    pub(crate) target: EntityId,
    /// How many rounds have been played, and how much of the next.
    rounds: i32,
    spent: Millis,
}

impl<'a, A: Access> State<'a, A> {
    fn terms_of_conversion(
        &self,
        converter: &Entity<'a>,
        target: &Entity<'a>,
    ) -> Option<(&'a Convert, &'a Convertible)> {
        let (convert, mind) = (converter.kind.convert.as_ref()?, target.kind.convertible.as_ref()?);
        let (own, other) = (converter.owner, target.owner);
        let usual = other != PlayerId::NATURE && !self.allied(own, other);
        let open = own != other
            && convert.targets.selects(&target.kind.labels)
            && self.is_exposed_to(target, own)
            && self.permits(&convert.traits, own, other, usual)
            && self.permits(&mind.traits, other, own, true);
        open.then_some((convert, mind))
    }

    pub(crate) fn convert_task(&self, converter: &Entity<'a>, target: &Entity<'a>) -> Option<Task> {
        self.terms_of_conversion(converter, target)?;
        Some(Task::Convert(Sermon { target: target.id, rounds: 0, spent: 0 }))
    }
}

impl<'a> Step<'a> {
    pub(super) fn convert(
        &mut self,
        converter: &Entity<'a>,
        mut sermon: Sermon,
    ) -> Option<Outcome> {
        let target = self.believed(converter.owner, sermon.target)?;
        let (convert, mind) = self.terms_of_conversion(converter, &target)?;
        let towards = target.at - converter.at;
        match self.approach(
            converter,
            target.shape(),
            mind.range.unwrap_or(convert.range),
            Manner::Pushy,
        ) {
            Approach::Blocked => return None,
            Approach::Underway => return Some(Outcome::Continue),
            Approach::Arrived if self.lacks(converter, &convert.drain).is_some() => {
                self.show(converter.id, Doing::Nothing, towards);
                return Some(Outcome::Continue);
            }
            Approach::Arrived => self.show(converter.id, Doing::Converting, towards),
        }
        sermon.spent += u64::from(self.rules.game.tick);
        if let Some(over) = sermon.spent.checked_sub(millis(convert.reload)) {
            (sermon.rounds, sermon.spent) = (sermon.rounds.saturating_add(1), over);
            self.present(&target)?;
            self.expose(converter, target.owner);
            self.answer(&target, converter);
            if sermon.rounds == 1 {
                let Entity { owner, id: entity, at, .. } = target;
                self.caches.events.push(Event::Tempted { owner, entity, at, by: converter.owner });
            }
            let chance = Fixed::from_num(mind.percent.unwrap_or(convert.percent))
                / mind.resistance.max(Fixed::ONE);
            let won = sermon.rounds >= convert.most_rounds + mind.most_rounds
                || sermon.rounds >= convert.least_rounds + mind.least_rounds
                    && self.globals.random.fraction() * 100 < chance;
            // Of two who succeed on one tick, the second keeps what it would have paid.
            if won && self.caches.captures.iter().all(|(taken, _)| *taken != target.id) {
                self.pay_costs(converter, &convert.drain);
                self.caches.captures.push((target.id, converter.owner));
                return None;
            }
        }
        *self.orders.get_mut(converter.id)?.0.front_mut()? = Task::Convert(sermon);
        Some(Outcome::Continue)
    }

    /// Makes an entity `owner`'s, as a `kind`. It drops its orders, its queue and those inside it.
    pub(crate) fn change_hands(
        &mut self,
        id: EntityId,
        owner: PlayerId,
        kind: KindId,
    ) -> Option<()> {
        let entity = self.get(id)?;
        self.stop(id);
        self.unload(&entity, false);
        self.abandon_queue(&entity);
        self.contribute(&entity, false);
        self.swings.remove(id);
        self.rallies.remove(id);
        self.sheltering.remove(id);
        let identity = self.identities.get_mut(id)?;
        (identity.owner, identity.kind) = (owner, kind);
        self.refit(id).map(drop)
    }
}

//! Abilities that are used on command.

use std::collections::BTreeMap;

use bartizan_rules::ActiveId;
use bartizan_rules::api::{Aim, AnyEffect, Cast, Party};
use serde::{Deserialize, Serialize};

use super::{Occasion, Source};
use crate::components::{Immediate, Millis, Task, millis};
use crate::state::{Access, State, Step};
use crate::systems::movement::{Approach, Manner};
use crate::systems::orders::Outcome;
use crate::{Doing, Entity, EntityId, Fixed, Mark, Refusal, Shape};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Timed {
    Cast(ActiveId),
    Reaction(usize),
}

/// When each of an entity's abilities can next be used.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Cooldowns(BTreeMap<Timed, Millis>);

/// One use of a `Cast`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Spell {
    ability: ActiveId,
    pub(crate) mark: Mark,
    /// When it was paid for.
    begun: Option<Millis>,
    applied: bool,
}

fn find<'a>(entity: &Entity<'a>, ability: ActiveId) -> Option<(usize, &'a Cast)> {
    entity.kind.casts.iter().enumerate().find(|(_, cast)| cast.active.id == ability)
}

impl<'a, A: Access> State<'a, A> {
    /// The milliseconds until an entity can use an ability again.
    pub fn cooldown(&self, entity: &Entity<'_>, ability: ActiveId) -> u64 {
        self.time_left(entity, Timed::Cast(ability))
    }

    pub(super) fn time_left(&self, entity: &Entity<'_>, timed: Timed) -> Millis {
        let ready = self.present(entity).and_then(|id| self.cooldowns.get(id)?.0.get(&timed));
        ready.map_or(0, |ready| ready.saturating_sub(self.globals.clock))
    }

    /// The task of using one of an entity's active abilities. One that is `queued` need not be ready.
    pub(crate) fn use_task(
        &self,
        user: &Entity<'a>,
        ability: ActiveId,
        mark: Mark,
        queued: bool,
    ) -> Result<Task, Refusal> {
        if user.kind.transform.as_ref().is_some_and(|it| it.active.id == ability) {
            return self
                .other_form(user)
                .map(|_| Task::Transform(Fixed::ZERO))
                .ok_or(Refusal::Unable);
        } else if user.kind.bell.as_ref().is_some_and(|it| it.active.id == ability) {
            return Ok(Task::Immediate(Immediate::Ring));
        }
        let (_, cast) = find(user, ability).ok_or(Refusal::Unable)?;
        let mark = match (cast.aim, mark) {
            (Aim::AtNothing, _) => Mark::Nothing,
            (Aim::AtPoint, Mark::Point(at)) => Mark::Point(self.ground().clamp(at)),
            (Aim::AtPoint, Mark::Entity(id)) => {
                Mark::Point(self.believed(user.owner, id).ok_or(Refusal::NoTarget)?.at)
            }
            (Aim::AtEntity, Mark::Entity(id)) => {
                let target = self.believed(user.owner, id).ok_or(Refusal::NoTarget)?;
                self.suits(cast, user, &target).then_some(mark).ok_or(Refusal::Unable)?
            }
            _ => return Err(Refusal::NoTarget),
        };
        if !queued {
            self.can_cast(user, cast)?;
        }
        Ok(match mark == Mark::Nothing && cast.windup == 0 && cast.channel == 0 {
            true => Task::Immediate(Immediate::Cast(ability)),
            false => Task::Cast(Spell { ability, mark, begun: None, applied: false }),
        })
    }

    fn suits(&self, cast: &Cast, user: &Entity<'a>, target: &Entity<'a>) -> bool {
        let acts = |any: &AnyEffect| {
            let effect = any.common();
            let anywhere = effect.radius > 0
                || matches!(any, AnyEffect::Spawn(_) | AnyEffect::Grant(_) | AnyEffect::Expose(_))
                    && effect.r#type.is_none();
            effect.on == Party::Target
                && (anywhere
                    || target.id == user.id
                    || self.guard_against(effect, user.owner, target).is_some())
        };
        self.is_exposed_to(target, user.owner)
            && self.permits(&cast.active.traits, user.owner, target.owner, true)
            && match cast.targets.is_empty() {
                true => cast.effects.iter().any(acts),
                false => cast.targets.selects(&target.kind.labels),
            }
    }

    fn can_cast(&self, user: &Entity<'a>, cast: &Cast) -> Result<(), Refusal> {
        let player = self.player(user.owner).ok_or(Refusal::NotPlaying)?;
        self.check_requirements(&cast.requires, user.owner, Some(user))?;
        if self.cooldown(user, cast.active.id) > 0 {
            return Err(Refusal::NotReady);
        }
        let lacking = self.lacks(user, &cast.drain).map(Refusal::Lacks);
        lacking.or(player.lacks(&cast.cost).map(Refusal::TooPoor)).map_or(Ok(()), Err)
    }
}

impl<'a> Step<'a> {
    /// Keeps an ability from being used for so many seconds.
    pub(super) fn cool(&mut self, id: EntityId, timed: Timed, seconds: Fixed) {
        let (clock, mut cooldowns) =
            (self.globals.clock, self.cooldowns.remove(id).unwrap_or_default());
        let ready = cooldowns.0.entry(timed).or_insert(clock);
        // Timing from when it became ready keeps the pace exact, whatever the tick.
        let prompt = clock.saturating_sub(*ready) < u64::from(self.rules.game.tick);
        *ready = if prompt { clock.min(*ready) } else { clock } + millis(seconds);
        self.cooldowns.insert(id, cooldowns);
    }

    fn pay_for(&mut self, user: &Entity<'a>, cast: &Cast) -> Option<()> {
        self.can_cast(user, cast).ok()?;
        self.pay_costs(user, &cast.drain);
        self.globals.players[user.owner.index()].pay(&cast.cost);
        self.cool(user.id, Timed::Cast(cast.active.id), cast.cooldown);
        Some(())
    }

    pub(in crate::systems) fn cast_at_once(
        &mut self,
        user: &Entity<'a>,
        ability: ActiveId,
    ) -> Option<()> {
        let (index, cast) = find(user, ability)?;
        self.pay_for(user, cast)?;
        self.note_use(user.id, Doing::Casting(index));
        let occasion =
            Occasion { user: user.into(), other: Some(user.id), at: user.at, damage: Fixed::ZERO };
        cast.effects.iter().for_each(|effect| _ = self.apply(effect, occasion));
        Some(())
    }

    pub(in crate::systems) fn cast(
        &mut self,
        user: &Entity<'a>,
        mut spell: Spell,
    ) -> Option<Outcome> {
        let ((index, cast), clock) = (find(user, spell.ability)?, self.globals.clock);
        let (other, shape) = match spell.mark {
            Mark::Nothing => (Some(user.id), user.shape()),
            Mark::Point(at) => (None, Shape::point(at)),
            Mark::Entity(id) => {
                let target =
                    self.believed(user.owner, id).filter(|it| self.suits(cast, user, it))?;
                (Some(id), target.shape())
            }
        };
        if spell.begun.is_none() {
            match self.approach(user, shape, cast.range, Manner::Pushy) {
                Approach::Arrived if self.cooldown(user, spell.ability) == 0 => {
                    self.pay_for(user, cast)?
                }
                Approach::Blocked => return None,
                _ => return Some(Outcome::Continue),
            }
        }
        let (at, due) = (shape.middle(), *spell.begun.get_or_insert(clock) + millis(cast.windup));
        self.show(user.id, Doing::Casting(index), at - user.at);
        let (first, goes_on) = (!spell.applied, clock < due + millis(cast.channel));
        let in_reach = user.shape().gap(shape) <= cast.range + Fixed::ONE;
        spell.applied = clock >= due;
        *self.orders.get_mut(user.id)?.0.front_mut()? = Task::Cast(spell);
        let occasion = Occasion { user: Source::from(user), other, at, damage: Fixed::ZERO };
        for effect in cast.effects.iter().filter(|_| spell.applied) {
            let continuous = matches!(effect, AnyEffect::Flow(_) | AnyEffect::Influence(_));
            if first || continuous && goes_on && in_reach {
                self.apply(effect, occasion);
            }
        }
        // One of its own effects may have given it other orders.
        let interrupted = self.task(user.id) != Some(Task::Cast(spell));
        (interrupted || goes_on && (in_reach || !spell.applied)).then_some(Outcome::Continue)
    }
}

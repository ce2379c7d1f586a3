//! Effects, the attributes that they act on, and the reactions and casts that apply them.

mod attributes;
mod casting;
mod lasting;
mod reactions;

use bartizan_rules::api::{AnyEffect, Effect, Party, Trigger};
use bartizan_rules::{DamageTypeId, KindId};
use serde::{Deserialize, Serialize};

pub(crate) use self::attributes::{Levels, Regrowing};
pub(crate) use self::casting::{Cooldowns, Spell};
pub(crate) use self::lasting::Afflictions;
pub(crate) use self::reactions::{Chain, Ticking};
use crate::components::Task;
use crate::state::{Access, State, Step};
use crate::{Entity, EntityId, Event, Fixed, Placement, PlayerId, Shape, Vec2};

/// How many bodies out from a crowd of its own size a spawn looks for free ground.
const SPAWNING_REACH: i32 = 8;

/// The user of an ability as it was then. It may be gone.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Source {
    pub(crate) id: EntityId,
    pub(crate) owner: PlayerId,
    pub(crate) kind: KindId,
    pub(crate) at: Vec2,
}

impl From<&Entity<'_>> for Source {
    fn from(entity: &Entity<'_>) -> Self {
        Self { id: entity.id, owner: entity.owner, kind: entity.kind.id, at: entity.at }
    }
}

/// One use of an ability that has effects.
#[derive(Clone, Copy)]
pub(crate) struct Occasion {
    pub(crate) user: Source,
    /// The target, and where it is or was.
    pub(crate) other: Option<EntityId>,
    pub(crate) at: Vec2,
    /// The hit points that the blow behind it took.
    pub(crate) damage: Fixed,
}

/// All that an entity has against one type.
#[derive(Clone, Copy)]
pub(crate) struct Guard {
    pub(crate) block: Fixed,
    pub(crate) factor: Fixed,
    chance: Fixed,
}

impl Guard {
    const NONE: Self = Self { block: Fixed::ZERO, factor: Fixed::ONE, chance: Fixed::ZERO };

    fn soften(self, amount: Fixed) -> Fixed {
        let size = amount.saturating_abs().saturating_sub(self.block).max(Fixed::ZERO);
        size.saturating_mul(self.factor) * amount.signum()
    }
}

impl<'a, A: Access> State<'a, A> {
    /// An entity's armour and resistances against a type, from one of `owner`'s; `None` if it has none.
    #[inline]
    pub(crate) fn resistance(
        &self,
        entity: &Entity<'_>,
        sort: DamageTypeId,
        owner: PlayerId,
    ) -> Option<Guard> {
        let armour = entity.kind.health.as_ref().and_then(|health| health.armour.get(&sort));
        let armour = armour.map(|&block| Guard { block: Fixed::from_num(block), ..Guard::NONE });
        let own = entity.kind.resistances.iter().filter(|it| it.to == sort);
        own.filter(|it| self.permits(&it.traits, entity.owner, owner, true)).fold(
            armour,
            |sum, it| {
                let Guard { block, factor, chance } = sum.unwrap_or(Guard::NONE);
                let (block, factor) =
                    (block.saturating_add(it.block), (factor * it.factor).min(100.into()));
                Some(Guard { block, factor, chance: chance.max(it.chance) })
            },
        )
    }

    /// What an effect of one of `owner`'s meets in another entity, if it acts on that at all.
    pub(crate) fn guard_against(
        &self,
        effect: &Effect,
        owner: PlayerId,
        entity: &Entity<'_>,
    ) -> Option<Guard> {
        let fits = effect.to.admits(&entity.kind.labels)
            && effect.stances.contains(&self.standing(owner, entity.owner))
            && self.is_exposed_to(entity, owner);
        self.resistance(entity, effect.r#type.filter(|_| fits)?, owner)
    }
}

impl<'a> Step<'a> {
    pub(crate) fn apply(&mut self, any: &'a AnyEffect, occasion: Occasion) -> Option<()> {
        let (effect, user) = (any.common(), occasion.user);
        self.happens(effect.chance).then_some(())?;
        let (party, at) = match effect.on {
            Party::User => (self.get(user.id), user.at),
            Party::Target => (occasion.other.and_then(|other| self.get(other)), occasion.at),
        };
        if let AnyEffect::Expose(expose) = any {
            let fits = |it: &Entity<'a>| {
                let standing = self.standing(user.owner, it.owner);
                it.alive && effect.to.admits(&it.kind.labels) && effect.stances.contains(&standing)
            };
            let shown = self.entities().filter(fits).map(|it| self.container(&it).unwrap_or(it));
            for entity in shown.collect::<Vec<_>>() {
                let spied = Event::Spied { owner: entity.owner, by: user.owner };
                if !self.sees(user.owner, &entity) && !self.caches.events.contains(&spied) {
                    self.caches.events.push(spied);
                }
                self.expose_for(&entity, user.owner, expose.duration);
            }
            return Some(());
        }
        let needs_nobody = matches!(any, AnyEffect::Spawn(_) | AnyEffect::Grant(_));
        if needs_nobody && effect.r#type.is_none() {
            party.is_none_or(|party| effect.to.admits(&party.kind.labels)).then_some(())?;
            self.bring_forth(any, user.owner, at)
        } else if effect.radius > 0 {
            let near: Vec<_> = self.touching(Shape::disc(at, effect.radius), |_| true).collect();
            near.iter().for_each(|entity| _ = self.meet(any, occasion, entity.id));
            Some(())
        } else if party?.id == user.id {
            let party = party.filter(|it| it.alive && effect.to.admits(&it.kind.labels))?;
            self.act_on(any, occasion, &party, Guard::NONE)
        } else {
            self.meet(any, occasion, party?.id)
        }
    }

    /// Draws on the generator only if the outcome is in doubt.
    fn happens(&mut self, chance: Fixed) -> bool {
        chance >= 1 || chance > 0 && self.globals.random.fraction() < chance
    }

    fn meet(&mut self, effect: &'a AnyEffect, occasion: Occasion, id: EntityId) -> Option<()> {
        let entity = self.get(id)?;
        let guard = self.guard_against(effect.common(), occasion.user.owner, &entity)?;
        (!self.happens(guard.chance)).then(|| self.act_on(effect, occasion, &entity, guard))?
    }

    fn act_on(
        &mut self,
        effect: &'a AnyEffect,
        occasion: Occasion,
        entity: &Entity<'a>,
        guard: Guard,
    ) -> Option<()> {
        let user = occasion.user;
        match effect {
            AnyEffect::Change(change) => {
                let amount =
                    change.per_damage.saturating_mul(occasion.damage).saturating_add(change.amount);
                let lost = self.adjust(entity, change.attribute, guard.soften(amount), user);
                if lost > 0 && user.id != entity.id {
                    self.react(entity, Trigger::Hurt, self.get(user.id).as_ref(), lost);
                }
            }
            AnyEffect::Spawn(_) | AnyEffect::Grant(_) => {
                self.bring_forth(effect, user.owner, entity.at)?
            }
            AnyEffect::Capture(_) => self.caches.captures.push((entity.id, user.owner)),
            AnyEffect::Shift(shift) => {
                let plain = Some(entity.kind.forms.plain);
                let form = shift.state.map_or(plain, |state| entity.kind.in_state(state));
                self.change_form(entity.id, form.filter(|_| !self.sites.has(entity.id))?);
            }
            AnyEffect::Lure(_) => {
                entity.kind.movement.as_ref()?;
                self.assign(entity.id, Task::walk(user.at), false);
            }
            AnyEffect::Expose(_) => {}
            AnyEffect::Flow(flow) => self.start_flow(entity, flow, guard.soften(flow.rate), user),
            AnyEffect::Influence(influence) => {
                self.start_influence(entity, influence, guard.factor, user)
            }
        }
        Some(())
    }

    fn bring_forth(&mut self, effect: &AnyEffect, owner: PlayerId, at: Vec2) -> Option<()> {
        match effect {
            AnyEffect::Spawn(spawn) => {
                let (kind, count) = (self.kind(owner, spawn.what)?, spawn.count as usize);
                let rings = SPAWNING_REACH + count.isqrt() as i32;
                self.caches.chain.spend((rings * rings) as u32 / 8);
                for at in
                    self.free_spots_within(owner, kind, at, rings).take(count).collect::<Vec<_>>()
                {
                    self.place(Placement { kind: spawn.what, owner, at });
                }
            }
            AnyEffect::Grant(grant) => {
                self.globals.players[owner.index()].receive(&grant.amounts, Fixed::ONE);
                self.caches.researched.extend(grant.tech.map(|tech| (owner, tech)));
            }
            _ => {}
        }
        Some(())
    }
}

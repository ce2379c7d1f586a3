//! What a weapon can be used on, and how many missiles it shoots.

use std::collections::BTreeMap;

use bartizan_rules::api::{Attack, Container, Party};
use bartizan_rules::{DamageTypeId, Kind};

use crate::state::{Access, State};
use crate::{Entity, EntityId, Fixed, PlayerId, Vec2, fixed};

impl<'a, A: Access> State<'a, A> {
    /// What is left of `damage` from one of `owner`'s after `target`'s armour; `None` if that meets
    /// none of its types.
    pub(super) fn through_armour(
        &self,
        damage: &BTreeMap<DamageTypeId, i32>,
        owner: PlayerId,
        target: &Entity<'_>,
    ) -> Option<Fixed> {
        let health = target.kind.health.as_ref()?;
        let met = damage.iter().filter_map(|(&sort, &amount)| {
            let amount = Fixed::from_num(amount);
            match self.resistance(target, sort, owner) {
                Some(guard) => Some((amount - guard.block).max(Fixed::ZERO) * guard.factor),
                None => Some((amount - Fixed::from_num(health.base_armour?)).max(Fixed::ZERO)),
            }
        });
        met.reduce(Fixed::saturating_add)
    }

    /// What one blow of `owner`'s would take from some player's kind, before any modifier; `None` if
    /// the weapon is no use on it.
    #[doc(hidden)]
    pub fn blow(
        &self,
        owner: PlayerId,
        attack: &Attack,
        (whose, kind): (PlayerId, &Kind),
    ) -> Option<Fixed> {
        let target =
            Entity { id: EntityId::LEAST, kind, owner: whose, at: Vec2::default(), alive: true };
        let damage = self.through_armour(&attack.damage, owner, &target)?;
        attack.targets.admits(&kind.labels).then(|| damage.max(self.rules.game.damage_floor))
    }

    /// Whether an entity is there to be struck or affected by one of `owner`'s.
    pub(crate) fn is_exposed_to(&self, target: &Entity<'_>, owner: PlayerId) -> bool {
        let health = target.kind.health.as_ref();
        target.alive
            && !self.is_plan(target.id)
            && !self.inside.has(target.id)
            && health.is_none_or(|it| self.permits(&it.traits, target.owner, owner, true))
    }

    /// The first of a kind's weapons with which one of `owner`'s can do anything to `target`.
    pub(crate) fn weapon(
        &self,
        owner: PlayerId,
        kind: &'a Kind,
        target: &Entity<'_>,
    ) -> Option<(usize, &'a Attack)> {
        let weapons = self.is_exposed_to(target, owner).then_some(&kind.attacks)?;
        weapons.iter().enumerate().find(|(_, attack)| {
            let mut effects = attack.effects.iter().map(|effect| effect.common());
            attack.targets.admits(&target.kind.labels)
                && self.permits(&attack.traits, owner, target.owner, true)
                && (self.through_armour(&attack.damage, owner, target).is_some()
                    || effects.any(|it| {
                        it.on == Party::Target && self.guard_against(it, owner, target).is_some()
                    }))
        })
    }

    /// The same, if the usual rule or the weapon's own lets it be turned on `target`'s owner.
    pub(crate) fn weapon_against(
        &self,
        owner: PlayerId,
        kind: &'a Kind,
        target: &Entity<'_>,
    ) -> Option<&'a Attack> {
        let (_, attack) = self.weapon(owner, kind, target)?;
        (attack.traits.diplomacy.is_some() || !self.allied(owner, target.owner)).then_some(attack)
    }

    /// How many missiles a fighter shoots at once, with those inside it.
    pub(crate) fn shots(&self, fighter: &Entity<'a>, attack: &Attack) -> u32 {
        let hold = fighter.kind.container.as_ref().filter(|_| self.occupants.has(fighter.id));
        let extra = hold.and_then(|hold| {
            let own = pace(&attack.damage, attack, hold)?;
            let shares = self.occupants(fighter).filter_map(|it| self.help_from(&it, hold));
            // A little over, so that shares which add up to a whole are not a hair short of it.
            let total = shares.fold(fixed!("0.00001"), Fixed::saturating_add);
            Some(total.checked_div(own)?.to_num::<u32>().saturating_sub(hold.overhead))
        });
        attack.shots.saturating_add(extra.unwrap_or(0)).min(attack.most_shots).max(attack.shots)
    }

    fn help_from(&self, occupant: &Entity<'a>, hold: &Container) -> Option<Fixed> {
        if !hold.shooters.selects(&occupant.kind.labels) {
            return occupant.kind.labels.iter().find_map(|label| hold.helpers.get(label)).copied();
        }
        let attack = occupant.kind.attacks.first()?;
        let extra =
            attack.extra_missile.and_then(|it| self.kind(occupant.owner, it)?.missile.as_ref());
        pace(extra.map_or(&attack.damage, |missile| &missile.damage), attack, hold)
    }
}

/// The damage per second by which a container measures a weapon.
fn pace(damage: &BTreeMap<DamageTypeId, i32>, attack: &Attack, hold: &Container) -> Option<Fixed> {
    Fixed::from_num(*damage.get(&hold.measure?).filter(|it| **it > 0)?).checked_div(attack.reload)
}

/// The first of a kind's weapons that can be aimed at the ground.
pub(crate) fn ground_weapon(kind: &Kind) -> Option<(usize, &Attack)> {
    kind.attacks
        .iter()
        .enumerate()
        .find(|(_, attack)| attack.splash > 0 && attack.missile.is_some())
}

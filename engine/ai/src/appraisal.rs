//! How well one kind fights another.

use bartizan_rules::Kind;
use bartizan_rules::api::{AnyAttribute, AnyEffect, Attack, Party};
use bartizan_sim::{Entity, Fixed, PlayerId, fixed};

use crate::catalogue::postures;
use crate::turn::{Turn, part};

/// No pace of harm is taken to be higher, so that what is done with it cannot overflow.
const MOST_HARM: i64 = 1 << 30;

/// A kind as one player has it.
pub(crate) type Fighter<'a> = (PlayerId, &'a Kind);

/// Hit points, and whatever absorbs harm before them.
pub(crate) fn toughness(kind: &Kind) -> i64 {
    let shields = kind.gauges.iter().filter(|it| it.absorbs).map(|it| it.max.to_num::<i64>());
    kind.health.as_ref().map_or(1, |health| i64::from(health.max)) + shields.sum::<i64>()
}

/// Whether a kind's first blow is its last.
pub(crate) fn is_suicidal(kind: &Kind) -> bool {
    kind.attacks.iter().flat_map(|attack| &attack.effects).any(|effect| match effect {
        AnyEffect::Change(it) => {
            let on_itself = it.effect.on == Party::User && it.attribute == AnyAttribute::HitPoints;
            on_itself && -it.amount >= toughness(kind)
        }
        _ => false,
    })
}

/// What a weapon's reach, aim and splash multiply its worth by, in hundredths.
fn handiness(attack: &Attack) -> i64 {
    let aim =
        if attack.missile.is_some() { 50 + i64::from(attack.accuracy.min(100)) / 2 } else { 100 };
    let splash = if attack.friendly_fire { 0 } else { part(50, attack.splash.min(fixed!("2"))) };
    let reach =
        part(12, attack.range.min(fixed!("10"))) - part(15, attack.min_range.min(fixed!("4")));
    aim * (100 + splash + reach) / 100
}

impl<'a> Turn<'_, 'a> {
    /// The harm that one does to another, in thousandths of a hit point each second. With
    /// `unbidden`, only by weapons that it turns on such a target by itself.
    pub(crate) fn harm(
        &self,
        (owner, kind): Fighter<'a>,
        target: Fighter<'a>,
        unbidden: bool,
    ) -> i64 {
        let Some(roster) = self.view.progress(owner).map(|it| it.roster()) else { return 0 };
        let labels = &target.1.labels;
        let weapons = postures(roster, kind).take(if unbidden { 1 } else { 2 });
        let paces = weapons.flat_map(|form| &form.attacks).filter_map(|attack| {
            (!unbidden || attack.seeks && attack.sought.admits(labels)).then_some(())?;
            let blow =
                self.view.blow(owner, attack, target)?.min(Fixed::from_num(toughness(target.1)));
            let volley = part(1000, blow) * i64::from(attack.shots.clamp(1, 20) + 1) / 2;
            Some(volley * 10 * handiness(attack) / part(1000, attack.reload).max(100))
        });
        paces.max().unwrap_or(0).min(MOST_HARM)
    }

    /// What a kind counts for in a fight. The mights of a group add up.
    pub(crate) fn might(&self, owner: PlayerId, kind: &'a Kind) -> i64 {
        let starts_fights = kind.attacks.iter().any(|attack| attack.seeks);
        let Some(worker) = self.worker_kind().or(Some(kind)).filter(|_| starts_fights) else {
            return 0;
        };
        let might =
            (toughness(kind) * self.harm((owner, kind), (self.seat, worker), true) / 10).isqrt();
        // A building need not be brought down to be got past.
        if kind.movement.is_none() { might / 3 } else { might }
    }

    /// The same for some of its own, as hurt as they are.
    pub(crate) fn might_of(&self, group: &[Entity<'a>]) -> i64 {
        let mights = group
            .iter()
            .map(|it| part(self.might(it.owner, it.kind), (self.health(it) + Fixed::ONE) / 2));
        mights.sum()
    }

    /// The share of its hit points that an entity has.
    pub(crate) fn health(&self, entity: &Entity<'a>) -> Fixed {
        let level = self.view.level(entity, AnyAttribute::HitPoints);
        level.and_then(|(now, most)| now.checked_div(most)).unwrap_or(Fixed::ONE)
    }

    /// How many times over one of `kind` would beat one of `enemies`, which are weighed by their
    /// numbers, in thousandths.
    pub(crate) fn edge(&self, kind: &'a Kind, enemies: &[(Fighter<'a>, i64)]) -> i64 {
        let own = (self.seat, kind);
        let (mut dealt, mut taken) = (0_i128, 1_i128);
        for &(enemy, number) in enemies {
            let share = |harm: i64, of| {
                i128::from(harm) * i128::from(number) * 1000 / i128::from(toughness(of))
            };
            dealt += share(self.harm(own, enemy, true), enemy.1);
            // What nothing seen so far can hurt is not safe for ever.
            taken += share(self.harm(enemy, own, true).max(500), kind);
        }
        (dealt * 1000 / taken).min(1 << 24) as i64
    }
}

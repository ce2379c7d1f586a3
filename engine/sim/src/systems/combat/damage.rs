//! What blows do. All those of a tick are worked out before any is dealt, so two fighters can kill
//! each other and neither seat strikes first.

use bartizan_rules::KindId;
use bartizan_rules::api::{Attack, Figure, Party, Trigger};

use super::Grudge;
use crate::components::Blow;
use crate::state::Step;
use crate::systems::effects::{Occasion, Source};
use crate::{Entity, EntityId, Event, Fixed, Shape, Vec2};

/// A blow that has arrived.
#[derive(Clone, Copy)]
pub(crate) struct Impact {
    pub(super) blow: Blow,
    pub(super) at: Vec2,
    /// What it has struck squarely.
    pub(super) victim: Option<EntityId>,
    pub(super) missile: Option<KindId>,
    /// Whether that does its own damage, and not the weapon's.
    pub(super) extra: bool,
}

/// What one impact, by its place in the tick's list, does to one entity.
#[derive(Clone, Copy)]
pub(crate) struct Hit {
    impact: usize,
    victim: EntityId,
    /// `None` for one that only the weapon's effects may act on.
    damage: Option<Fixed>,
}

impl<'a> Step<'a> {
    pub(in crate::systems) fn land_blows(&mut self) {
        let (mut impacts, mut hits) =
            (std::mem::take(&mut self.caches.impacts), std::mem::take(&mut self.caches.hits));
        for (index, impact) in impacts.iter().enumerate() {
            self.work_out(index, impact, &mut hits);
        }
        hits.iter_mut()
            .for_each(|hit| hit.damage = self.deal_damage(*hit, impacts[hit.impact].blow));
        let mut rest = &hits[..];
        for (index, impact) in impacts.drain(..).enumerate() {
            let own;
            (own, rest) = rest.split_at(rest.iter().take_while(|hit| hit.impact == index).count());
            self.follow_through(impact, own);
        }
        hits.clear();
        (self.caches.impacts, self.caches.hits) = (impacts, hits);
    }

    fn weapon_of(&self, blow: Blow) -> Option<&'a Attack> {
        self.kind(blow.owner, blow.kind)?.attacks.get(blow.weapon)
    }

    fn work_out(&self, index: usize, impact: &Impact, hits: &mut Vec<Hit>) -> Option<()> {
        let Impact { blow, at, victim, extra, .. } = *impact;
        let (attack, attacker) =
            (self.weapon_of(blow)?, self.get(blow.attacker).filter(|it| it.alive));
        let missile = impact.missile.and_then(|it| self.kind(blow.owner, it)?.missile.as_ref());
        let table = missile.filter(|_| extra).map_or(&attack.damage, |missile| &missile.damage);
        let splashes = attack.splash > 0 && !extra;
        let mut hit = |target: &Entity<'a>, share: Fixed| {
            let damage = self.through_armour(table, blow.owner, target).map(|raw| {
                let dealt = attacker
                    .map_or(raw, |it| self.modified(&it, Figure::DamageDealt, raw, Some(target)));
                let dealt = dealt.max(self.rules.game.damage_floor);
                self.modified(target, Figure::DamageTaken, dealt, attacker.as_ref())
                    .saturating_mul(share)
            });
            hits.push(Hit { impact: index, victim: target.id, damage });
        };
        let is_fair = |it: &Entity<'a>| {
            self.is_exposed_to(it, blow.owner) && attack.targets.admits(&it.kind.labels)
        };
        if let Some(victim) = victim.and_then(|victim| self.get(victim)).filter(is_fair) {
            let stray = missile.filter(|_| blow.target != Some(victim.id) && !splashes);
            hit(&victim, stray.map_or(Fixed::ONE, |missile| missile.stray));
        }
        let spared = |owner| !attack.friendly_fire && self.allied(blow.owner, owner);
        let near =
            splashes.then(|| self.touching(Shape::disc(at, attack.splash), |it| !spared(it)))?;
        for other in near.filter(|it| ![victim, Some(blow.attacker)].contains(&Some(it.id))) {
            if attack.splash_hits.admits(&other.kind.labels) && is_fair(&other) {
                hit(&other, Fixed::ONE);
            }
        }
        Some(())
    }

    /// Gives the hit points that the victim has lost, if the blow could hurt it.
    fn deal_damage(&mut self, hit: Hit, blow: Blow) -> Option<Fixed> {
        let (victim, damage) = (self.get(hit.victim).filter(|it| it.alive)?, hit.damage?);
        let Entity { id: entity, owner, at, .. } = victim;
        let (by, attacker) = (blow.owner, blow.kind);
        self.caches.events.push(Event::Struck { owner, entity, at, by, attacker });
        let attacker = self.get(blow.attacker);
        if let Some(attacker) = attacker {
            self.expose(&attacker, owner);
            self.grudges.insert(entity, Grudge { against: attacker.id, since: self.globals.clock });
        }
        let lost = self.wound(&victim, damage, self.source_of(blow, at));
        self.react(&victim, Trigger::Hurt, attacker.as_ref(), lost);
        attacker.inspect(|attacker| self.react(attacker, Trigger::Hit, Some(&victim), lost));
        Some(lost)
    }

    fn source_of(&self, Blow { attacker: id, owner, kind, .. }: Blow, otherwise: Vec2) -> Source {
        Source { id, owner, kind, at: self.get(id).map_or(otherwise, |attacker| attacker.at) }
    }

    /// Applies a weapon's effects, and has those who have survived it answer.
    fn follow_through(&mut self, impact: Impact, hits: &[Hit]) -> Option<()> {
        let (blow, at) = (impact.blow, impact.at);
        let total =
            hits.iter().filter_map(|hit| hit.damage).fold(Fixed::ZERO, Fixed::saturating_add);
        for effect in self.weapon_of(blow)?.effects.iter().filter(|_| !impact.extra) {
            let user = self.source_of(blow, at);
            if effect.common().on == Party::User || effect.common().radius > 0 {
                self.apply(effect, Occasion { user, other: impact.victim, at, damage: total });
                continue;
            }
            for hit in hits {
                let (other, damage) = (Some(hit.victim), hit.damage.unwrap_or_default());
                self.apply(effect, Occasion { user, other, at, damage });
            }
        }
        let attacker = self.get(blow.attacker).filter(|attacker| attacker.alive)?;
        for hit in hits {
            self.get(hit.victim).inspect(|victim| _ = self.answer(victim, &attacker));
        }
        Some(())
    }
}

//! Missiles: aimed at a point, flown there, and landed on whatever is then in the way.

use bartizan_rules::api::{Attack, Figure, Missile};
use serde::{Deserialize, Serialize};

use super::Impact;
use crate::components::Blow;
use crate::state::Step;
use crate::{Doing, Entity, EntityId, Fixed, Flight, Shape, Vec2, fixed};

/// How far apart the missiles of a volley set out, and how many of them lie abreast.
const SPACING: Fixed = fixed!("0.12");
const ABREAST: u32 = 7;

/// What a piercing missile has gone through.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Pierced(Vec<EntityId>);

impl<'a> Step<'a> {
    /// Shoots all the missiles of one blow. `None` if the weapon has none.
    pub(super) fn shoot(
        &mut self,
        fighter: &Entity<'a>,
        attack: &'a Attack,
        blow: Blow,
        at: Vec2,
    ) -> Option<()> {
        let flying = |id| self.kind(blow.owner, id).filter(|kind| kind.missile.is_some());
        let (first, others) = (flying(attack.missile?)?, attack.extra_missile.and_then(flying));
        let target = blow.target.and_then(|target| self.get(target));
        for shot in 0..self.shots(fighter, attack) {
            let extra = others.filter(|_| shot > 0 || attack.shots == 0);
            let kind = extra.unwrap_or(first);
            let missile = kind.missile.as_ref()?;
            let aim = target.map_or(at, |target| self.aim_at(fighter, attack, missile, &target));
            let (heading, distance) = (aim - fighter.at).split().unwrap_or_default();
            let place =
                i64::from((shot % ABREAST).div_ceil(2)) * if shot % 2 == 0 { 1 } else { -1 };
            let from = self.ground().clamp(fighter.at + heading.turned() * (SPACING * place));
            let beyond = attack.range + fighter.kind.radius() - distance;
            let to = if missile.pierces { aim + heading * beyond.max(Fixed::ZERO) } else { aim };
            let Some(id) = self.create(kind, blow.owner, from) else { break };
            let (to, extra) = (self.ground().clamp(to), extra.is_some());
            self.flights.insert(id, Flight { from, to, blow, extra });
            self.show(id, Doing::Moving, to - from);
        }
        Some(())
    }

    fn aim_at(
        &mut self,
        fighter: &Entity<'a>,
        attack: &Attack,
        missile: &Missile,
        target: &Entity<'a>,
    ) -> Vec2 {
        let mut aim = target.at;
        // Each round allows for the longer or shorter flight that the last one found.
        for _ in (0..3).filter(|_| missile.leads) {
            let time = ((aim - fighter.at).length() / missile.speed).min(fixed!("10"));
            aim = target.at + self.velocity(target) * time;
        }
        let accuracy = Fixed::from_num(attack.accuracy);
        let accuracy = self.modified(fighter, Figure::Accuracy, accuracy, Some(target));
        if accuracy < 100 && self.globals.random.fraction() * 100 >= accuracy {
            let error =
                (aim - fighter.at).length() * attack.scatter * self.globals.random.fraction();
            aim = aim + self.globals.random.direction() * error;
        }
        self.ground().clamp(aim)
    }

    pub(in crate::systems) fn fly(&mut self, entity: &Entity<'a>) -> Option<()> {
        let (Flight { to, blow, extra, .. }, missile) =
            (self.flight(entity)?, entity.kind.missile.as_ref());
        let stride = missile.map_or(Fixed::MAX, |missile| self.per_tick(missile.speed));
        let onward = (to - entity.at).split().filter(|(_, left)| *left > stride);
        let at = onward.map_or(to, |(heading, _)| entity.at + heading * stride);
        let impact = Impact { blow, at, victim: None, missile: Some(entity.kind.id), extra };
        if missile.is_some_and(|missile| missile.pierces) {
            self.pierce(entity, impact);
        } else if let Some(missile) = missile.filter(|_| onward.is_none()) {
            let victim = self.under(missile, impact);
            self.caches.impacts.push(Impact { victim, ..impact });
        }
        match onward {
            Some(_) => self.identities.get_mut(entity.id)?.at = at,
            None => self.forget(entity.id),
        }
        Some(())
    }

    /// The target, if the missile has landed on it; or else the nearest other that it has landed on.
    fn under(&self, missile: &Missile, impact: Impact) -> Option<EntityId> {
        let (point, owner) = (Shape::point(impact.at), impact.blow.owner);
        let target = impact.blow.target.and_then(|target| self.get(target));
        let hit = |it: &Entity<'a>| it.alive && it.shape().gap(point) <= missile.leeway;
        let stray = || {
            let there = self.touching(point, |other| !self.allied(owner, other));
            let exposed =
                there.filter(|it| it.kind.movement.is_some() && self.is_exposed_to(it, owner));
            exposed.min_by_key(|it| ((it.at - impact.at).length_squared(), it.id))
        };
        Some(target.filter(hit).or_else(stray)?.id)
    }

    /// Hits what lies along one tick of a missile's flight, and has not been hit by it before.
    fn pierce(&mut self, entity: &Entity<'a>, impact: Impact) {
        let (heading, length) = (impact.at - entity.at).split().unwrap_or_default();
        let leeway = entity.kind.missile.as_ref().map_or(Fixed::ZERO, |missile| missile.leeway);
        let mut pierced = self.pierced.remove(entity.id).unwrap_or_default();
        let (before, blow) = (pierced.0.len(), impact.blow);
        for other in self.touching(Shape::disc(entity.at, length + leeway), |_| true) {
            let along = (other.at - entity.at).dot(heading).clamp(Fixed::ZERO, length);
            let gap = other.shape().gap(Shape::point(entity.at + heading * along));
            let hit = match blow.target == Some(other.id) {
                true => gap <= leeway,
                false => {
                    gap <= 0
                        && other.kind.movement.is_some()
                        && !self.allied(blow.owner, other.owner)
                }
            };
            pierced.0.extend((hit && !pierced.0.contains(&other.id)).then_some(other.id));
        }
        let victims = pierced.0[before..].iter().map(|&id| Impact { victim: Some(id), ..impact });
        self.caches.impacts.extend(victims);
        self.pierced.insert(entity.id, pierced);
    }
}

//! Blows and missiles. All the blows of a tick land together, so two fighters can kill each other.

use bartizan_rules::api::Figure;

use super::movement::{Approach, Manner};
use super::orders::Outcome;
use crate::components::{Blow, Quarry, Swing, Task, Vitality, millis};
use crate::state::Step;
use crate::{Doing, Entity, Event, Fixed, Flight, PlayerId, Shape, Vec2};

impl<'a> Step<'a> {
    pub(super) fn attack(&mut self, fighter: &Entity<'a>, quarry: Quarry) -> Option<Outcome> {
        let post = quarry.post;
        if let Some(Approach::Arrived | Approach::Underway) = self.engage(fighter, quarry) {
            return Some(Outcome::Continue);
        }
        let leashed = self.pursuit(fighter) < Fixed::MAX && !self.has_more_orders(fighter.id);
        post.filter(|post| leashed && *post != fighter.at)
            .map(|post| Outcome::Then(Task::walk(post)))
    }

    fn engage(&mut self, fighter: &Entity<'a>, quarry: Quarry) -> Option<Approach> {
        let Quarry { target, post, last_known } = quarry;
        let real = self.get(target);
        let known = real.filter(|real| self.knows(fighter.owner, real));
        if let Some(known) = known.filter(|known| Some(known.at) != last_known)
            && let Task::Attack(quarry) = self.orders.get_mut(fighter.id)?.0.front_mut()?
        {
            quarry.last_known = Some(known.at);
        }
        if let Some(last_known) = last_known.filter(|_| known.is_none()) {
            return self.search_for(fighter, quarry, last_known);
        }
        let target = real.filter(|it| !self.allied(fighter.owner, it.owner))?;
        // One who only defends itself keeps to its job.
        let own = post.map(|_| fighter.kind).into_iter();
        let form = own
            .chain(self.working_forms(fighter))
            .find(|form| self.weapon(form, &target).is_some())?;
        let fighter = &self.change_form(fighter.id, form.id)?;
        let strayed =
            post.is_some_and(|post| (fighter.at - post).length() >= self.pursuit(fighter));
        if strayed && !self.is_in_reach(fighter, &target) {
            return None;
        }
        self.fight(fighter, &target, Manner::Patient)
    }

    /// Goes to where a target was last known to be, unless it has been seen to be gone.
    fn search_for(
        &mut self,
        fighter: &Entity<'a>,
        quarry: Quarry,
        place: Vec2,
    ) -> Option<Approach> {
        let recalled = self.recollection(fighter.owner, quarry.target).map(|it| it.entity);
        let hidden = || self.get(quarry.target).is_some_and(|it| it.alive && it.area().is_none());
        let worth_it = recalled.map_or_else(hidden, |recalled| recalled.alive);
        (worth_it && (quarry.post.is_none() || self.pursuit(fighter) == Fixed::MAX))
            .then_some(())?;
        let shape = recalled.map_or(Shape::point(place), |recalled| recalled.shape());
        Some(self.approach(fighter, shape, Fixed::ZERO, Manner::Patient))
            .filter(|it| matches!(it, Approach::Underway))
    }

    /// Closes on `target`, and begins a blow when it is in reach and the weapon is ready.
    pub(super) fn fight(
        &mut self,
        fighter: &Entity<'a>,
        target: &Entity<'a>,
        manner: Manner,
    ) -> Option<Approach> {
        let (weapon, attack) = self.weapon(fighter.kind, target)?;
        if attack.min_range > 0 && fighter.shape().gap(target.shape()) < attack.min_range {
            return Some(Approach::Blocked);
        }
        let approach = self.approach(fighter, target.shape(), attack.range, manner);
        let (clock, tick) = (self.globals.clock, u64::from(self.rules.game.tick));
        let Approach::Arrived = approach else { return Some(approach) };
        let due = self.fighters.get(fighter.id)?.ready <= clock;
        let reload = if due {
            self.modified(fighter, Figure::ReloadTime, attack.reload, Some(target))
        } else {
            attack.reload
        };
        let ready = &mut self.fighters.get_mut(fighter.id)?.ready;
        if clock >= *ready {
            // Timing from when it became ready keeps the pace exact, whatever the tick.
            let start = if clock - *ready < tick { *ready } else { clock };
            *ready = start + millis(reload);
            let Entity { id: attacker, owner, kind, .. } = *fighter;
            let blow = Blow { target: target.id, attacker, owner, kind: kind.id, weapon };
            self.swings
                .insert(attacker, Swing { blow, lands: start + millis(attack.windup.min(reload)) });
            self.show(attacker, Doing::Attacking(weapon), target.at - fighter.at);
            self.poses.get_mut(attacker)?.since = clock;
        } else if self.pose(fighter)?.doing == Doing::Moving {
            self.show(fighter.id, Doing::Nothing, target.at - fighter.at);
        }
        Some(approach)
    }

    pub(super) fn swing(&mut self, fighter: &Entity<'a>) -> Option<()> {
        let Swing { blow, .. } =
            *self.swings.get(fighter.id).filter(|swing| swing.lands <= self.globals.clock)?;
        self.swings.remove(fighter.id);
        let attack = self.kind(blow.owner, blow.kind)?.attacks.get(blow.weapon)?;
        match attack
            .missile
            .and_then(|missile| self.kind(blow.owner, missile))
            .filter(|kind| kind.missile.is_some())
        {
            None => self.caches.blows.push(blow),
            Some(missile) => {
                let (from, to) = (fighter.at, self.get(blow.target)?.at);
                let id = self.create(missile, blow.owner, from)?;
                self.flights.insert(id, Flight { from, to, blow });
                self.show(id, Doing::Moving, to - from);
                self.refit(id);
            }
        }
        Some(())
    }

    pub(super) fn fly(&mut self, entity: &Entity<'a>) -> Option<()> {
        let (Flight { to, blow, .. }, missile) =
            (self.flight(entity)?, entity.kind.missile.as_ref());
        let stride = missile.map_or(Fixed::MAX, |missile| self.per_tick(missile.speed));
        if let Some(heading) =
            (to - entity.at).unit().filter(|_| (to - entity.at).length() > stride)
        {
            self.move_to(entity, entity.at + heading * stride);
            return Some(());
        }
        self.remove(entity);
        if self.get(blow.target)?.shape().gap(Shape::point(to)) <= missile?.leeway {
            self.caches.blows.push(blow);
        }
        Some(())
    }

    pub(super) fn land_blows(&mut self) {
        let mut blows = std::mem::take(&mut self.caches.blows);
        for blow in blows.drain(..) {
            self.land(blow);
        }
        self.caches.blows = blows;
    }

    fn land(&mut self, blow: Blow) -> Option<()> {
        let (target, attack) =
            (self.get(blow.target)?, self.kind(blow.owner, blow.kind)?.attacks.get(blow.weapon)?);
        let (attacker, damage) = (self.get(blow.attacker), self.damage(attack, &target)?);
        let dealt = attacker
            .map_or(damage, |it| self.modified(&it, Figure::DamageDealt, damage, Some(&target)));
        let points = self.hit_points(&target)?
            - self.modified(&target, Figure::DamageTaken, dealt, attacker.as_ref());
        self.caches.events.push(Event::Struck {
            owner: target.owner,
            entity: target.id,
            at: target.at,
            by: blow.owner,
        });
        if let Some(attacker) = attacker {
            self.expose(&attacker, target.owner);
        }
        if points > 0 {
            self.vitalities
                .insert(target.id, Vitality { points, of: target.kind.health.as_ref()?.max });
            return self.strike_back(&target, blow.attacker);
        }
        if target.owner != PlayerId::NATURE && target.owner != blow.owner {
            self.globals.players[blow.owner.index()].tally.kills += 1;
        }
        self.kill(&target);
        self.spoil(target.id, self.kind(blow.owner, blow.kind)?, blow.owner)
    }
}

//! A fight: closing on a target, turning to it, and the blow from its start until it lands or leaves.

use bartizan_rules::api::{Attack, Figure};

use super::{Impact, ground_weapon};
use crate::components::{Blow, Quarry, Swing, Task, millis};
use crate::state::Step;
use crate::systems::movement::{Approach, Manner, TOUCH};
use crate::systems::orders::Outcome;
use crate::systems::routines::Toil;
use crate::{Doing, Entity, Fixed, Shape, Vec2, fixed};

/// How far beyond its least range a shooter backs away.
const ELBOW_ROOM: Fixed = fixed!("0.5");

impl<'a> Step<'a> {
    pub(in crate::systems) fn attack(
        &mut self,
        fighter: &Entity<'a>,
        quarry: Quarry,
    ) -> Option<Outcome> {
        self.engage(fighter, quarry).or_else(|| {
            let leashed = self.pursuit(fighter) < Fixed::MAX && !self.has_more_orders(fighter.id);
            let post = quarry.post.filter(|post| leashed && *post != fighter.at);
            post.map(|post| Outcome::Then(Task::walk(post)))
        })
    }

    fn engage(&mut self, fighter: &Entity<'a>, quarry: Quarry) -> Option<Outcome> {
        let (Quarry { target, post, last_known }, owner) = (quarry, fighter.owner);
        let real = self.get(target);
        let known = real.filter(|real| self.knows(owner, real));
        if let Some(known) = known.filter(|known| Some(known.at) != last_known)
            && let Task::Attack(quarry) = self.orders.get_mut(fighter.id)?.0.front_mut()?
        {
            quarry.last_known = Some(known.at);
        }
        if let Some(last_known) = last_known.filter(|_| known.is_none()) {
            return self.search_for(fighter, quarry, last_known).map(|_| Outcome::Continue);
        }
        let target = real?;
        // One who only defends itself keeps to its job.
        let forms = post.map(|_| fighter.kind).into_iter().chain(self.working_forms(fighter));
        let armed = forms
            .filter_map(|form| Some((form, self.weapon_against(owner, form, &target)?)))
            .next();
        let Some((form, attack)) = armed else {
            let other = self.other_form(fighter).filter(|_| post.is_none())?;
            return self.deploy(
                fighter,
                self.weapon_against(owner, other, &target)?,
                target.shape(),
            );
        };
        let fighter = &self.change_form(fighter.id, form.id)?;
        let strayed = post.is_some_and(|post| {
            let pursuit = self.pursuit(fighter);
            pursuit < Fixed::MAX && (fighter.at - post).length() >= pursuit
        });
        if strayed && !self.is_in_reach(fighter, &target) {
            return None;
        }
        match self.fight(fighter, &target, Manner::Patient)? {
            Approach::Blocked => self.reposition(fighter, attack, target.shape(), post.is_none()),
            _ => Some(Outcome::Continue),
        }
    }

    pub(in crate::systems) fn bombard(
        &mut self,
        fighter: &Entity<'a>,
        at: Vec2,
    ) -> Option<Outcome> {
        let Some(weapon) = ground_weapon(fighter.kind) else {
            return self.deploy(
                fighter,
                ground_weapon(self.other_form(fighter)?)?.1,
                Shape::point(at),
            );
        };
        match self.wield(fighter, weapon, (None, Shape::point(at)), Manner::Patient)? {
            Approach::Blocked => self.reposition(fighter, weapon.1, Shape::point(at), true),
            _ => Some(Outcome::Continue),
        }
    }

    /// Brings a target within reach of a weapon that only the fighter's other form has.
    fn deploy(&mut self, fighter: &Entity<'a>, attack: &Attack, target: Shape) -> Option<Outcome> {
        if fighter.shape().gap(target) < attack.min_range {
            return self.reposition(fighter, attack, target, true);
        }
        match self.approach(
            fighter,
            target,
            attack.range - TOUCH.min(attack.range),
            Manner::Patient,
        ) {
            Approach::Arrived => Some(Outcome::First(Task::Transform(Fixed::ZERO))),
            Approach::Underway => Some(Outcome::Continue),
            Approach::Blocked => None,
        }
    }

    /// What a fighter does about a target that it cannot strike from where it is: it packs, or backs off.
    fn reposition(
        &mut self,
        fighter: &Entity<'a>,
        attack: &Attack,
        target: Shape,
        ordered: bool,
    ) -> Option<Outcome> {
        if ordered && self.must_pack(fighter) {
            return Some(Outcome::First(Task::Transform(Fixed::ZERO)));
        }
        let short = attack.min_range - fighter.shape().gap(target);
        let free = fighter.kind.movement.is_some() && (ordered || self.pursuit(fighter) > 0);
        (free && attack.min_range > 0 && short > 0).then_some(())?;
        let away = (fighter.at - target.middle()).unit().unwrap_or(self.pose(fighter)?.facing);
        let ways = [away, (away + away.turned()).unit()?, (away - away.turned()).unit()?];
        let mut spots = ways.into_iter().map(|way| fighter.at + way * (short + ELBOW_ROOM));
        let spot = spots.find(|&spot| self.is_open(fighter.owner, fighter.kind, spot))?;
        // One that chose its target chooses afresh from there, and may find a better.
        Some(if ordered {
            Outcome::First(Task::walk(spot))
        } else {
            Outcome::Then(Task::walk(spot))
        })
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
    pub(in crate::systems) fn fight(
        &mut self,
        fighter: &Entity<'a>,
        target: &Entity<'a>,
        manner: Manner,
    ) -> Option<Approach> {
        let weapon = self.weapon(fighter.owner, fighter.kind, target)?;
        self.wield(fighter, weapon, (Some(target), target.shape()), manner)
    }

    fn wield(
        &mut self,
        fighter: &Entity<'a>,
        (weapon, attack): (usize, &'a Attack),
        (target, shape): (Option<&Entity<'a>>, Shape),
        manner: Manner,
    ) -> Option<Approach> {
        if attack.min_range > 0 && fighter.shape().gap(shape) < attack.min_range {
            return Some(Approach::Blocked);
        }
        let approach = self.approach(fighter, shape, attack.range, manner);
        let Approach::Arrived = approach else { return Some(approach) };
        let (clock, ready) = (self.globals.clock, self.fighters.get(fighter.id)?.ready);
        let (Entity { id, owner, kind, .. }, at) = (*fighter, shape.middle());
        let faces = attack.turn == 0 || self.turn_towards(fighter, attack, at - fighter.at)?;
        if clock < ready || !faces || self.lacks(fighter, &attack.drain).is_some() {
            if self.pose(fighter)?.doing == Doing::Moving {
                self.show(
                    id,
                    Doing::Nothing,
                    if faces { at - fighter.at } else { Vec2::default() },
                );
            }
            // One with a hand weapon keeps an eye on a target that is walking off.
            if faces && (attack.range >= 1 || target.is_none_or(|it| !self.journeys.has(it.id))) {
                let ticks = ready.saturating_sub(clock + 1) / u64::from(self.rules.game.tick);
                self.begin_routine(id, ticks, Toil::Waiting);
            }
            return Some(approach);
        }
        (self.shots(fighter, attack) > 0).then(|| self.pay_costs(fighter, &attack.drain))?;
        let reload = self.modified(fighter, Figure::ReloadTime, attack.reload, target);
        // Timing from when it became ready keeps the pace exact, whatever the tick.
        let start = if clock - ready < u64::from(self.rules.game.tick) { ready } else { clock };
        self.fighters.get_mut(id)?.ready = start + millis(reload);
        let blow =
            Blow { target: target.map(|it| it.id), attacker: id, owner, kind: kind.id, weapon };
        self.swings
            .insert(id, Swing { blow, at, lands: start + millis(attack.windup.min(reload)) });
        self.show(id, Doing::Attacking(weapon), at - fighter.at);
        self.poses.get_mut(id)?.since = clock;
        Some(approach)
    }

    /// Turns a fighter as far as one tick allows. Says whether it then faces along `way`.
    fn turn_towards(&mut self, fighter: &Entity<'a>, attack: &Attack, way: Vec2) -> Option<bool> {
        let whole = (attack.turn * i64::from(attack.turn_steps)).max(fixed!("0.001"));
        let angle = self.per_tick(Fixed::TAU / whole).min(Fixed::ONE);
        let facing = &mut self.poses.get_mut(fighter.id)?.facing;
        let way = way.unit().unwrap_or(*facing);
        let across = way.dot(facing.turned());
        let faces = angle == 1 || across.abs() <= angle && way.dot(*facing) > 0;
        let turned = *facing + facing.turned() * if across < 0 { -angle } else { angle };
        *facing = if faces { way } else { turned.unit()? };
        Some(faces)
    }

    pub(in crate::systems) fn swing(&mut self, fighter: &Entity<'a>) -> Option<()> {
        let Swing { blow, at, .. } =
            *self.swings.get(fighter.id).filter(|swing| swing.lands <= self.globals.clock)?;
        self.swings.remove(fighter.id);
        let attack = self.kind(blow.owner, blow.kind)?.attacks.get(blow.weapon)?;
        if self.shoot(fighter, attack, blow, at).is_none() {
            let target = blow.target.and_then(|target| self.get(target));
            let at = target.map_or(at, |target| target.shape().nearest(fighter.at));
            self.caches.impacts.push(Impact {
                blow,
                at,
                victim: blow.target,
                missile: None,
                extra: false,
            });
        }
        Some(())
    }
}

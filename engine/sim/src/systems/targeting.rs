//! Fights that nobody ordered.

use bartizan_rules::StanceId;
use bartizan_rules::api::Stance;

use super::movement::TOUCH;
use crate::components::{Quarry, Task};
use crate::state::Step;
use crate::{Entity, EntityId, Fixed, PlayerId};

/// Each fighter looks round once in this many milliseconds, and not all on the same tick.
const SCAN_PERIOD: u32 = 512;

impl<'a> Step<'a> {
    pub(crate) fn take_stance(&mut self, entity: &Entity<'a>, stance: StanceId) {
        if let Some(fighter) = self.fighters.get_mut(entity.id) {
            fighter.stance = stance;
        }
        // What it chose under the old stance it chooses again under the new.
        if let Some(Task::Attack(Quarry { post: Some(_), .. })) = self.task(entity.id) {
            self.finish_task(entity.id);
        }
    }

    fn stance_of(&self, fighter: &Entity<'a>) -> Option<&'a Stance> {
        self.rules.stances.get(self.stance(fighter)?)
    }

    /// How far from its post a fighter follows a target of its own choosing.
    pub(super) fn pursuit(&self, fighter: &Entity<'a>) -> Fixed {
        let mobile = self.stance_of(fighter).filter(|_| fighter.kind.movement.is_some());
        mobile.map_or(Fixed::ZERO, |stance| stance.pursuit)
    }

    pub(super) fn is_in_reach(&self, fighter: &Entity<'a>, target: &Entity<'a>) -> bool {
        self.weapon(fighter.kind, target)
            .is_some_and(|(_, attack)| fighter.shape().gap(target.shape()) <= attack.range + TOUCH)
    }

    pub(super) fn seek_targets(&mut self) {
        let period = (SCAN_PERIOD / self.rules.game.tick).max(1);
        let phase = (self.globals.tick % u64::from(period)) as u32;
        let mut turn = std::mem::take(&mut self.caches.turn);
        let due = self.fighters.iter().filter(|(slot, _)| slot % period == phase);
        turn.extend(due.filter_map(|(slot, _)| self.globals.slots.id(slot)));
        for id in turn.drain(..) {
            self.seek_target(id);
        }
        self.caches.turn = turn;
    }

    fn seek_target(&mut self, id: EntityId) -> Option<()> {
        let fighter = &self.get(id).filter(|fighter| self.is_free_to_fight(fighter))?;
        let reach = fighter
            .kind
            .attacks
            .iter()
            .filter(|attack| attack.seeks)
            .map(|attack| attack.range)
            .max()?;
        let sight = fighter.kind.sight.as_ref().map_or(Fixed::ZERO, |sight| sight.range);
        let search =
            fighter.kind.attacks.iter().map(|attack| attack.search.unwrap_or(sight)).max()?;
        let radius = (reach + TOUCH).max(search.min(self.pursuit(fighter)));
        let enemies = self
            .touching(fighter.shape().grown(radius), |owner| self.hostile(fighter.owner, owner));
        let ranked = enemies.filter_map(|enemy| {
            let (_, attack) =
                self.weapon(fighter.kind, &enemy).filter(|(_, attack)| attack.seeks)?;
            let gap = fighter.shape().gap(enemy.shape());
            let fair = (attack.min_range == 0 || gap >= attack.min_range)
                && self.sees(fighter.owner, &enemy);
            fair.then_some((harmlessness(&enemy), gap, enemy.id))
        });
        let mut ranked: Vec<_> = ranked.collect();
        // What it cannot walk to is passed over, but a whole fleet is not gone through.
        for _ in 0..4 {
            let best = (0..ranked.len()).min_by_key(|&index| ranked[index])?;
            let target = self.get(ranked.swap_remove(best).2)?;
            if self.can_get_at(fighter, &target) {
                return self.choose(fighter, &target);
            }
        }
        None
    }

    pub(super) fn can_get_at(&mut self, fighter: &Entity<'a>, target: &Entity<'a>) -> bool {
        let weapon = self.working_forms(fighter).find_map(|form| self.weapon(form, target));
        weapon.is_some_and(|(_, attack)| self.can_reach(fighter, target.shape(), attack.range))
    }

    /// Turns on an attacker, unless the victim has better things to do.
    pub(super) fn strike_back(&mut self, victim: &Entity<'a>, attacker: EntityId) -> Option<()> {
        let attacker =
            self.get(attacker).filter(|attacker| !self.allied(victim.owner, attacker.owner))?;
        if self.flee(victim, &attacker).is_some() {
            return Some(());
        }
        let wild = attacker.owner == PlayerId::NATURE
            && victim.kind.flee.as_ref().is_some_and(|it| it.fights_wild);
        let at_work = match self.task(victim.id) {
            Some(Task::Gather(harvest)) => harvest.source != attacker.id,
            task => matches!(task, Some(Task::Build(_) | Task::Deliver(_) | Task::Repair { .. })),
        };
        let free = self.is_free_to_fight(victim) || wild && at_work && self.may_fight(victim);
        self.working_forms(victim).find_map(|form| self.weapon(form, &attacker))?;
        let able = self.pursuit(victim) > 0 && self.can_get_at(victim, &attacker)
            || self.is_in_reach(victim, &attacker);
        (able && free).then(|| self.choose(victim, &attacker))?
    }

    pub(super) fn may_fight(&self, fighter: &Entity<'a>) -> bool {
        self.stance_of(fighter).is_some_and(|stance| stance.fights) && !self.inside.has(fighter.id)
    }

    /// It is idle or advancing, or has yet to come to grips with a fighter of its own choosing.
    fn is_free_to_fight(&self, fighter: &Entity<'a>) -> bool {
        self.may_fight(fighter)
            && match self.task(fighter.id) {
                None => true,
                Some(Task::Move(trip)) => trip.fights || fighter.owner == PlayerId::NATURE,
                Some(Task::Attack(Quarry { target, post: Some(_), .. })) => {
                    self.get(target).is_none_or(|target| {
                        harmlessness(&target) > 1 || !self.is_in_reach(fighter, &target)
                    })
                }
                Some(_) => false,
            }
    }

    pub(super) fn choose(&mut self, fighter: &Entity<'a>, chosen: &Entity<'a>) -> Option<()> {
        let (target, last_known) = (chosen.id, Some(chosen.at));
        match self.orders.get_mut(fighter.id).and_then(|orders| orders.0.front_mut()) {
            Some(Task::Attack(quarry)) => (quarry.target, quarry.last_known) = (target, last_known),
            _ => {
                let quarry = Quarry { target, post: Some(fighter.at), last_known };
                self.interrupt(fighter.id, Task::Attack(quarry));
            }
        }
        Some(())
    }
}

/// Fighters are attacked first, then other units, and what stands fast last.
fn harmlessness(target: &Entity<'_>) -> u8 {
    match target.kind.movement {
        Some(_) => u8::from(!target.kind.attacks.iter().any(|attack| attack.seeks)),
        None => 2,
    }
}

//! Fights that nobody ordered.

use bartizan_rules::api::Stance;
use bartizan_rules::{Kind, StanceId};

use crate::components::{Quarry, Task};
use crate::player::Seats;
use crate::state::Step;
use crate::systems::movement::TOUCH;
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
    pub(in crate::systems) fn pursuit(&self, fighter: &Entity<'a>) -> Fixed {
        let mobile = self.stance_of(fighter).filter(|_| fighter.kind.movement.is_some());
        mobile.map_or(Fixed::ZERO, |stance| match stance.leash == Fixed::MAX {
            true => stance.pursuit,
            false => stance.pursuit.min(stance.leash.saturating_mul(search_radius(fighter.kind))),
        })
    }

    pub(in crate::systems) fn is_in_reach(
        &self,
        fighter: &Entity<'a>,
        target: &Entity<'a>,
    ) -> bool {
        self.weapon(fighter.owner, fighter.kind, target).is_some_and(|(_, attack)| {
            fighter.shape().is_within(target.shape(), attack.range + TOUCH)
        })
    }

    pub(in crate::systems) fn seek_targets(&mut self) {
        let period = (SCAN_PERIOD / self.rules.game.tick).max(1);
        let phase = (self.globals.tick % u64::from(period)) as u32;
        for slot in (phase..self.globals.slots.len() as u32).step_by(period as usize) {
            if self.fighters.has_slot(slot) {
                self.seek_target(slot);
            }
        }
    }

    fn seek_target(&mut self, slot: u32) -> Option<()> {
        let fighter = &self.in_slot(slot).filter(|fighter| self.is_free_to_fight(fighter))?;
        let weapons =
            || fighter.kind.attacks.iter().filter(|it| it.seeks && self.shots(fighter, it) > 0);
        let (reach, pursuit) = (weapons().map(|attack| attack.range).max()?, self.pursuit(fighter));
        let radius = (reach + TOUCH).max(search_radius(fighter.kind).min(pursuit));
        let (area, mut owners) = (fighter.shape().grown(radius), self.enemies(fighter.owner));
        if fighter.area().is_none() {
            // The nearest fighter nearly always will do, and the index alone can find that.
            match self.caches.index.nearest_threat(fighter.at, area.radius, owners) {
                Ok(slot) => {
                    let nearest = self.in_slot(slot)?;
                    let fair = self.appeal(fighter, &nearest).is_some_and(|(crowded, ..)| !crowded);
                    if fair
                        && (self.is_after(fighter, &nearest) || self.can_get_at(fighter, &nearest))
                    {
                        return self.choose(fighter, &nearest);
                    }
                }
                Err(false) => owners = Seats::NONE,
                Err(true) => {}
            }
        }
        owners.set(PlayerId::NATURE, fighter.kind.attacks.iter().any(|it| !it.wild.is_empty()));
        let near =
            (owners != Seats::NONE).then(|| self.touching(area, |owner| owners.has(owner)))?;
        let mut ranked: Vec<_> = near.filter_map(|enemy| self.appeal(fighter, &enemy)).collect();
        // What it cannot walk to is passed over, but a whole fleet is not gone through.
        for _ in 0..4 {
            let best = (0..ranked.len()).min_by_key(|&index| ranked[index])?;
            let target = self.get(ranked.swap_remove(best).3)?;
            if self.can_get_at(fighter, &target) {
                return self.choose(fighter, &target);
            }
        }
        None
    }

    /// What ranks an enemy among those that a fighter could go for, the least first; `None` if it is
    /// not one of them. One that is inside its least range comes last.
    fn appeal(
        &self,
        fighter: &Entity<'a>,
        enemy: &Entity<'a>,
    ) -> Option<(bool, u8, Fixed, EntityId)> {
        self.sees(fighter.owner, enemy).then_some(())?;
        let (_, attack) = self.weapon(fighter.owner, fighter.kind, enemy)?;
        let sought = match enemy.owner {
            PlayerId::NATURE => attack.wild.selects(&enemy.kind.labels),
            _ => attack.sought.admits(&enemy.kind.labels),
        };
        let gap = fighter.shape().gap(enemy.shape());
        let crowded = attack.min_range > 0 && gap < attack.min_range;
        let fair = attack.seeks && sought && (!crowded || self.pursuit(fighter) > 0);
        fair.then_some((crowded, harmlessness(enemy), gap, enemy.id))
    }

    fn is_after(&self, fighter: &Entity<'a>, enemy: &Entity<'a>) -> bool {
        matches!(self.task(fighter.id), Some(Task::Attack(quarry)) if quarry.target == enemy.id)
    }

    pub(in crate::systems) fn can_get_at(
        &mut self,
        fighter: &Entity<'a>,
        target: &Entity<'a>,
    ) -> bool {
        let weapon =
            self.working_forms(fighter).find_map(|form| self.weapon(fighter.owner, form, target));
        weapon.is_some_and(|(_, attack)| self.can_reach(fighter, target.shape(), attack.range))
    }

    /// Has one who is struck run or strike back, and its side's idle fighters near it join in.
    pub(in crate::systems) fn answer(
        &mut self,
        victim: &Entity<'a>,
        attacker: &Entity<'a>,
    ) -> Option<()> {
        (!self.allied(victim.owner, attacker.owner) && !self.inside.has(attacker.id))
            .then_some(())?;
        if victim.alive && self.flee(victim, attacker).is_none() {
            self.strike_back(victim, attacker);
        }
        let earshot = (victim.owner != PlayerId::NATURE)
            .then(|| victim.shape().grown(self.rules.game.alarm))?;
        let near = self.caches.index.near(earshot, self.hosts(victim.owner));
        let idle = near.filter(|&slot| !self.orders.has_slot(slot) && self.fighters.has_slot(slot));
        for helper in idle.filter_map(|slot| self.in_slot(slot)).collect::<Vec<_>>() {
            let seeks = helper
                .kind
                .attacks
                .iter()
                .any(|it| it.seeks && it.sought.admits(&attacker.kind.labels));
            if seeks
                && helper.shape().gap(earshot) <= 0
                && !self.allied(helper.owner, attacker.owner)
            {
                self.strike_back(&helper, attacker);
            }
        }
        Some(())
    }

    /// Turns on an attacker, unless the victim has better things to do.
    fn strike_back(&mut self, victim: &Entity<'a>, attacker: &Entity<'a>) -> Option<()> {
        let wild = attacker.owner == PlayerId::NATURE
            && victim.kind.flee.as_ref().is_some_and(|it| it.fights_wild);
        let at_work = match self.task(victim.id) {
            Some(Task::Gather(harvest)) => harvest.source != attacker.id,
            task => matches!(task, Some(Task::Build(_) | Task::Deliver(_) | Task::Repair { .. })),
        };
        // One that is already after a unit keeps to it.
        let quarry = match self.task(victim.id) {
            Some(Task::Attack(quarry)) => {
                self.get(quarry.target).filter(|it| it.alive && harmlessness(it) < 2)
            }
            _ => None,
        };
        let engaged =
            quarry.is_some_and(|it| it.id == attacker.id || !self.is_in_reach(victim, attacker));
        let free =
            self.is_free_to_fight(victim) && !engaged || wild && at_work && self.may_fight(victim);
        let mut weapons =
            self.working_forms(victim).filter_map(|it| self.weapon(victim.owner, it, attacker));
        (free && weapons.any(|(_, attack)| self.shots(victim, attack) > 0)).then_some(())?;
        drop(weapons);
        let able = self.is_in_reach(victim, attacker)
            || self.pursuit(victim) > 0 && self.can_get_at(victim, attacker);
        able.then(|| self.choose(victim, attacker))?
    }

    pub(in crate::systems) fn may_fight(&self, fighter: &Entity<'a>) -> bool {
        self.stance_of(fighter).is_some_and(|stance| stance.fights) && !self.inside.has(fighter.id)
    }

    /// It is idle or advancing, or has yet to come to grips with a fighter of its own choosing.
    fn is_free_to_fight(&self, fighter: &Entity<'a>) -> bool {
        self.may_fight(fighter)
            && match self.task(fighter.id) {
                None | Some(Task::Patrol(_) | Task::Guard(_)) => true,
                Some(Task::Move(trip)) => trip.fights || fighter.owner == PlayerId::NATURE,
                Some(Task::Attack(Quarry { target, post: Some(_), .. })) => {
                    self.get(target).is_none_or(|target| {
                        harmlessness(&target) > 1 || !self.is_in_reach(fighter, &target)
                    })
                }
                Some(_) => false,
            }
    }

    pub(in crate::systems) fn choose(
        &mut self,
        fighter: &Entity<'a>,
        chosen: &Entity<'a>,
    ) -> Option<()> {
        let (target, last_known) = (chosen.id, Some(chosen.at));
        match self.orders.get_mut(fighter.id).and_then(|orders| orders.0.front_mut()) {
            Some(Task::Attack(quarry)) => {
                (quarry.target, quarry.last_known) = (target, last_known);
                self.routines.remove(fighter.id);
            }
            _ => {
                let quarry = Quarry { target, post: Some(fighter.at), last_known };
                self.interrupt(fighter.id, Task::Attack(quarry));
            }
        }
        Some(())
    }
}

/// How far a kind looks for enemies.
fn search_radius(kind: &Kind) -> Fixed {
    let sight = kind.sight.as_ref().map_or(Fixed::ZERO, |sight| sight.range);
    kind.attacks.iter().map(|attack| attack.search.unwrap_or(sight)).max().unwrap_or(sight)
}

/// Fighters are attacked first, then other units, and what stands fast last.
pub(crate) fn harmlessness(target: &Entity<'_>) -> u8 {
    match target.kind.movement {
        Some(_) => u8::from(!target.kind.attacks.iter().any(|attack| attack.seeks)),
        None => 2,
    }
}

//! What creatures do unasked: stroll, prey, run from a blow, and change hands.

use bartizan_rules::api::Wander;
use serde::{Deserialize, Serialize};

use crate::components::{Millis, Task, millis};
use crate::state::Step;
use crate::{Entity, EntityId, Event, Fixed, PlayerId, Shape, Vec2};

/// A herd animal looks for company once in this many ticks.
pub(super) const HERDING_PERIOD: u64 = 16;

/// Where a wild thing is at home, and when it next strolls and next looks for prey.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Roaming {
    home: Vec2,
    strolls: Option<Millis>,
    hunts: Millis,
}

/// Marks what changes hands by itself.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Herded;

impl Roaming {
    pub(crate) fn at(home: Vec2) -> Self {
        Self { home, strolls: None, hunts: 0 }
    }
}

impl<'a> Step<'a> {
    pub(super) fn roam(&mut self) {
        let clock = self.globals.clock;
        let due = self
            .roamings
            .iter()
            .filter(|(_, it)| it.strolls.is_none_or(|at| at <= clock) || it.hunts <= clock);
        for id in due.filter_map(|(slot, _)| self.globals.slots.id(slot)).collect::<Vec<_>>() {
            self.roam_one(id);
        }
    }

    fn roam_one(&mut self, id: EntityId) -> Option<()> {
        let (entity, clock, mut roaming) =
            (self.get(id)?, self.globals.clock, *self.roamings.get(id)?);
        let wander = entity.kind.wander.as_ref()?;
        if roaming.hunts <= clock {
            roaming.hunts = if wander.preys {
                self.some_time(wander.least_hunt, wander.most_hunt)
            } else {
                Millis::MAX
            };
            self.prey(&entity, wander);
        }
        if roaming.strolls.is_none_or(|at| at <= clock) {
            if roaming.strolls.is_some() && !self.orders.has(id) {
                let step = self.globals.random.direction() * wander.step;
                // One that has been led away is at home where it is.
                if (entity.at - roaming.home).length() > wander.range + wander.step {
                    roaming.home = entity.at;
                }
                let to = roaming.home + (entity.at + step - roaming.home).at_most(wander.range);
                self.assign(id, Task::walk(self.ground().clamp(to)), false);
            }
            roaming.strolls = Some(self.some_time(wander.least_rest, wander.most_rest));
        }
        self.roamings.insert(id, roaming);
        Some(())
    }

    fn some_time(&mut self, least: Fixed, most: Fixed) -> Millis {
        self.globals.clock + millis(least + (most - least) * self.globals.random.fraction())
    }

    fn prey(&mut self, hunter: &Entity<'a>, wander: &Wander) -> Option<()> {
        let free = wander.preys && !matches!(self.task(hunter.id), Some(Task::Attack(_)));
        let notices =
            wander.notices.or(hunter.kind.sight.as_ref().map(|it| it.range)).filter(|_| free)?;
        let near =
            self.touching(Shape::disc(hunter.at, notices), |owner| owner != PlayerId::NATURE);
        let fair = near.filter(|other| {
            other.kind.movement.is_some()
                && !wander.spares.selects(&other.kind.labels)
                && self.weapon(hunter.owner, hunter.kind, other).is_some()
        });
        let rank = |it: &Entity<'a>| {
            (!wander.prefers.selects(&it.kind.labels), (it.at - hunter.at).length(), it.id)
        };
        let quarry = fair.min_by_key(rank)?;
        self.can_get_at(hunter, &quarry).then(|| self.choose(hunter, &quarry))?
    }

    /// Has one who is struck run, if that is its way. Returns `None` if it stays.
    pub(super) fn flee(&mut self, victim: &Entity<'a>, attacker: &Entity<'a>) -> Option<()> {
        let flees = victim
            .kind
            .flee
            .as_ref()
            .filter(|it| !(it.fights_wild && attacker.owner == PlayerId::NATURE))?;
        let held =
            self.fighters.has(victim.id) && (self.pursuit(victim) == 0 || !self.may_fight(victim));
        let busy = match self.task(victim.id) {
            Some(Task::Attack(_) | Task::Repair { .. }) => true,
            Some(Task::Move(_)) => victim.owner != PlayerId::NATURE,
            _ => false,
        };
        (!held && !busy && victim.kind.movement.is_some()).then_some(())?;
        let away = (victim.at - attacker.at).unit().unwrap_or(Vec2::new(Fixed::ONE, Fixed::ZERO));
        let to = self.ground().clamp(victim.at + away * flees.distance);
        if let Some(roaming) = self.roamings.get_mut(victim.id) {
            roaming.home = to;
            self.stop(victim.id);
        }
        self.interrupt(victim.id, Task::walk(to));
        Some(())
    }

    pub(super) fn herd(&mut self, animal: &Entity<'a>) -> Option<()> {
        let herdable = animal.kind.herdable.as_ref()?;
        let loyal = herdable.loyal && animal.owner != PlayerId::NATURE;
        let range =
            animal.kind.sight.as_ref().filter(|_| !loyal && !self.inside.has(animal.id))?.range;
        let near = self.touching(Shape::disc(animal.at, range), |owner| owner != PlayerId::NATURE);
        let claimants =
            near.filter(|it| it.alive && it.kind.movement.is_some() && it.kind.herdable.is_none());
        let nearest = claimants
            .min_by_key(|it| (it.owner != animal.owner, (it.at - animal.at).length(), it.id))?;
        let free = self.permits(&herdable.traits, animal.owner, nearest.owner, true);
        (free && nearest.owner != animal.owner).then_some(())?;
        self.caches.events.push(Event::Herded {
            owner: nearest.owner,
            from: animal.owner,
            entity: animal.id,
        });
        self.change_hands(animal.id, nearest.owner, animal.kind.id.thawed())
    }
}

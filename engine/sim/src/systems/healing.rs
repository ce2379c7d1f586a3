//! Healing another, and the healing of those in a shelter.

use bartizan_rules::api::{AnyAttribute, Heal};
use serde::{Deserialize, Serialize};

use super::movement::{Approach, Manner};
use super::orders::Outcome;
use crate::components::Task;
use crate::state::{Access, State, Step};
use crate::{Doing, Entity, EntityId, Fixed, PlayerId};

/// A healer that is idle or advancing looks round once in this many ticks.
pub(super) const SCAN_PERIOD: u64 = 32;

/// Marks what has `Heal`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Healer;

impl<'a, A: Access> State<'a, A> {
    /// The ability with which `healer` could heal `patient` now.
    pub(crate) fn remedy(&self, healer: &Entity<'a>, patient: &Entity<'a>) -> Option<&'a Heal> {
        let heal =
            healer.kind.heal.as_ref().filter(|it| it.targets.selects(&patient.kind.labels))?;
        let (points, most) = self.level(patient, AnyAttribute::HitPoints)?;
        let friendly = self.allied(healer.owner, patient.owner);
        let there = patient.alive && !self.inside.has(patient.id) && !self.sites.has(patient.id);
        let wanted = there && points < most && patient.id != healer.id;
        (wanted && self.permits(&heal.traits, healer.owner, patient.owner, friendly))
            .then_some(heal)
    }
}

impl<'a> Step<'a> {
    pub(super) fn heal(&mut self, healer: &Entity<'a>, patient: EntityId) -> Option<Outcome> {
        let patient = self.get(patient)?;
        let heal = self.remedy(healer, &patient)?;
        match self.approach(healer, patient.shape(), heal.range, Manner::Pushy) {
            Approach::Blocked => return None,
            Approach::Underway => {}
            Approach::Arrived => {
                self.show(healer.id, Doing::Healing, patient.at - healer.at);
                self.shift_level(&patient, AnyAttribute::HitPoints, self.per_tick(heal.rate));
            }
        }
        Some(Outcome::Continue)
    }

    pub(super) fn seek_patient(&mut self, healer: &Entity<'a>) -> Option<()> {
        let free = !self.inside.has(healer.id)
            && match self.task(healer.id) {
                None | Some(Task::Patrol(_)) => true,
                Some(Task::Move(trip)) => trip.fights,
                Some(_) => false,
            };
        let heal = healer.kind.heal.as_ref().filter(|_| free)?;
        let wanted = |owner| {
            self.permits(&heal.traits, healer.owner, owner, self.allied(healer.owner, owner))
        };
        let area = healer.shape().grown(heal.search);
        let owners = std::iter::once(PlayerId::NATURE).chain(self.seats()).filter(|&it| wanted(it));
        // Most are whole, which is quickly told.
        let is_hurt =
            |&slot: &u32| self.vitalities.in_slot(slot).is_some_and(|it| it.points < it.of);
        let near = self.caches.index.near(area, owners.collect()).filter(is_hurt);
        let mut hurt: Vec<_> = near.filter_map(|slot| self.in_slot(slot)).collect();
        hurt.retain(|it| {
            it.shape().is_within(area, Fixed::ZERO) && self.remedy(healer, it).is_some()
        });
        hurt.sort_by_key(|other| ((other.at - healer.at).length_squared(), other.id));
        let patient = hurt.into_iter().find(|it| self.can_reach(healer, it.shape(), heal.range))?;
        self.interrupt(healer.id, Task::Heal(patient.id));
        Some(())
    }

    /// One second's healing for those inside `holder`.
    pub(super) fn nurse(&mut self, holder: &Entity<'a>) -> Option<()> {
        let rate = holder.kind.container.as_ref().map(|it| it.heal).filter(|&rate| rate > 0)?;
        for patient in self.occupants(holder).collect::<Vec<_>>() {
            self.shift_level(&patient, AnyAttribute::HitPoints, rate);
        }
        Some(())
    }
}

//! Being inside something: shelters and transports, and items that are carried to a treasury.

use bartizan_rules::api::{AnyAttribute, Carry};
use serde::{Deserialize, Serialize};

use super::movement::{Approach, Manner};
use super::orders::Outcome;
use crate::components::Task;
use crate::state::{Access, State, Step};
use crate::{Doing, Entity, EntityId, Event, Fixed, Vec2, fixed};

/// How far a passenger steps to board something that moves.
const GANGWAY: Fixed = fixed!("0.6");

/// What an entity is in. It has no place on the map, sees nothing, and cannot be reached.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Inside(EntityId);

/// What is in an entity, in the order that it went in.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Occupants(Vec<EntityId>);

/// Whether `held` is in `holder` as an item, and not as a passenger.
fn is_luggage(held: &Entity<'_>, holder: &Entity<'_>) -> bool {
    held.kind.item.as_ref().is_some_and(|item| item.treasure || holder.kind.carry.is_some())
}

impl<'a, A: Access> State<'a, A> {
    /// What an entity is inside.
    pub fn container(&self, entity: &Entity<'_>) -> Option<Entity<'a>> {
        self.get(self.inside.get(self.present(entity)?)?.0)
    }

    /// What is inside an entity.
    pub fn occupants<'s>(
        &'s self,
        entity: &Entity<'_>,
    ) -> impl Iterator<Item = Entity<'a>> + use<'s, 'a, A> {
        let ids = self.present(entity).and_then(|id| self.occupants.get(id));
        ids.into_iter().flat_map(|ids| &ids.0).filter_map(|&id| self.get(id))
    }

    /// How many places a container has left. Items take none.
    pub(crate) fn vacancies(&self, holder: &Entity<'a>) -> usize {
        let taken = self.occupants(holder).filter(|it| !is_luggage(it, holder)).count();
        let hold =
            holder.kind.container.as_ref().filter(|_| holder.alive && !self.is_falling(holder));
        hold.map_or(0, |hold| (hold.capacity as usize).saturating_sub(taken))
    }

    /// Whether a container is too badly damaged to hold anyone.
    fn is_falling(&self, holder: &Entity<'a>) -> bool {
        let limit = holder.kind.container.as_ref().map(|it| it.evicts).filter(|&it| it > 0);
        let health = limit.zip(self.level(holder, AnyAttribute::HitPoints));
        health.is_some_and(|(limit, (points, most))| points <= (limit + Fixed::DELTA) * most)
    }

    /// Whether `entity` could go into `holder` now, or has an item to leave there.
    pub(crate) fn may_enter(&self, entity: &Entity<'a>, holder: &Entity<'a>) -> bool {
        let (host, guest) = (holder.owner, entity.owner);
        let shelters = holder.kind.container.as_ref().is_some_and(|hold| {
            hold.admits.selects(&entity.kind.labels)
                && self.permits(&hold.traits, host, guest, self.allied(host, guest))
                && self.vacancies(holder) > 0
        });
        let walks = entity.kind.movement.is_some() || self.must_pack(entity);
        let free = entity.id != holder.id && walks && !self.inside.has(holder.id);
        free && (shelters || self.item_for(entity, holder).is_some())
    }

    /// The item that `carrier` has, if `holder` is a treasury of its owner's.
    pub(crate) fn item_for(&self, carrier: &Entity<'a>, holder: &Entity<'a>) -> Option<Entity<'a>> {
        let (treasury, own) = (holder.kind.treasury.as_ref()?, holder.owner == carrier.owner);
        self.permits(&treasury.traits, holder.owner, carrier.owner, own).then_some(())?;
        self.occupants(carrier).find(|held| held.kind.is_treasure())
    }

    pub(crate) fn may_fetch(&self, carrier: &Entity<'a>, item: &Entity<'a>) -> bool {
        let free = item.kind.item.is_some()
            && item.id != carrier.id
            && !self.inside.has(item.id)
            && !self.occupants.has(carrier.id);
        let takes = |carry: &Carry| {
            carry.items.selects(&item.kind.labels)
                && self.permits(&carry.traits, carrier.owner, item.owner, true)
        };
        free && carrier.kind.carry.as_ref().is_some_and(takes)
    }
}

impl<'a> Step<'a> {
    pub(super) fn enter(&mut self, entity: &Entity<'a>, holder: EntityId) -> Option<Outcome> {
        let holder = self.get(holder).filter(|holder| self.may_enter(entity, holder))?;
        if self.must_pack(entity) {
            return Some(Outcome::First(Task::Transform(Fixed::ZERO)));
        } else if !self.meet_up(entity, &holder)? {
            return Some(Outcome::Continue);
        } else if let Some(item) = self.item_for(entity, &holder) {
            self.take_out(&item);
            self.put_in(&item, &holder);
            return None;
        }
        if entity.kind.trade.is_some() {
            self.unburden(entity);
        } else if let Some(load) =
            self.load(entity).filter(|_| holder.kind.container.as_ref().is_some_and(|it| it.banks))
        {
            self.bank(entity, load.amount.round());
        }
        self.put_in(entity, &holder);
        self.note_use(holder.id, Doing::Holding);
        None
    }

    /// Works on getting to `holder`. One that is idle and out of reach comes to fetch its passenger.
    fn meet_up(&mut self, entity: &Entity<'a>, holder: &Entity<'a>) -> Option<bool> {
        if holder.kind.movement.is_none() {
            return self.come_to(entity, holder);
        }
        match self.approach(entity, holder.shape(), GANGWAY, Manner::Pushy) {
            Approach::Arrived => return Some(true),
            Approach::Underway => return Some(false),
            Approach::Blocked if self.orders.has(holder.id) => {}
            Approach::Blocked => {
                let comes =
                    holder.owner == entity.owner && self.can_reach(holder, entity.shape(), GANGWAY);
                comes.then(|| self.assign(holder.id, Task::walk(entity.at), false))?;
            }
        }
        Some(false)
    }

    /// Turns out those in a container that has become too badly damaged.
    pub(crate) fn evict_if_falling(&mut self, holder: &Entity<'a>) {
        if self.occupants.has(holder.id) && self.is_falling(holder) {
            self.unload(holder, false);
        }
    }

    pub(super) fn fetch(&mut self, carrier: &Entity<'a>, item: EntityId) -> Option<Outcome> {
        let item = self.get(item).filter(|item| self.may_fetch(carrier, item))?;
        if !self.come_to(carrier, &item)? {
            return Some(Outcome::Continue);
        }
        self.put_in(&item, carrier);
        let (owner, entity) = (carrier.owner, carrier.id);
        self.caches.events.push(Event::PickedUp { owner, entity, item: item.id });
        self.note_use(carrier.id, Doing::Carrying);
        self.change_form(
            carrier.id,
            carrier.kind.in_state(carrier.kind.carry.as_ref()?.carrying?)?,
        );
        None
    }

    /// Works on touching `target`. Says whether it does; `None` if it cannot.
    pub(super) fn come_to(&mut self, entity: &Entity<'a>, target: &Entity<'a>) -> Option<bool> {
        match self.approach(entity, target.shape(), Fixed::ZERO, Manner::Pushy) {
            Approach::Arrived => Some(true),
            Approach::Underway => Some(false),
            Approach::Blocked => None,
        }
    }

    pub(super) fn put_in(&mut self, entity: &Entity<'a>, holder: &Entity<'a>) {
        self.stop(entity.id);
        self.swings.remove(entity.id);
        self.jostled.remove(entity.id);
        self.inside.insert(entity.id, Inside(holder.id));
        let mut occupants = self.occupants.remove(holder.id).unwrap_or_default();
        occupants.0.push(entity.id);
        self.occupants.insert(holder.id, occupants);
        self.identities.get_mut(entity.id).into_iter().for_each(|identity| identity.at = holder.at);
        self.refit(entity.id);
    }

    /// Ends an entity's stay in whatever it is in. It is not whole until it has been refitted.
    pub(crate) fn take_out(&mut self, entity: &Entity<'a>) -> Option<()> {
        let Inside(holder) = self.inside.remove(entity.id)?;
        let holder = self.get(holder)?;
        let occupants = self.occupants.get_mut(holder.id)?;
        occupants.0.retain(|&id| id != entity.id);
        occupants.0.is_empty().then(|| self.occupants.remove(holder.id))?;
        let plain = self.kind(holder.owner, holder.kind.forms.plain)?;
        let laden = plain.in_state(plain.carry.as_ref()?.carrying?) == Some(holder.kind.id);
        laden.then(|| _ = self.change_form(holder.id, plain.id))
    }

    /// Sets down beside `holder` all those in it that there is ground for. With `items`, those too.
    pub(crate) fn unload(&mut self, holder: &Entity<'a>, items: bool) {
        let rally = self.rally(holder).filter(|rally| rally.target != Some(holder.id));
        for entity in
            self.occupants(holder).filter(|it| items || !is_luggage(it, holder)).collect::<Vec<_>>()
        {
            if let Some(at) = self.spot_beside(holder, entity.kind, rally.map(|rally| rally.at)) {
                self.set_free(&entity, at);
                rally.into_iter().for_each(|rally| _ = self.send_to_rally(entity.id, rally));
            }
        }
    }

    pub(super) fn set_free(&mut self, entity: &Entity<'a>, at: Vec2) {
        self.take_out(entity);
        self.identities.get_mut(entity.id).into_iter().for_each(|identity| identity.at = at);
        self.refit(entity.id);
    }

    /// Empties something that is about to end. Those in a building come out unharmed, and items
    /// fall where they are; whoever is aboard something that moves is lost with it.
    pub(crate) fn spill(&mut self, holder: &Entity<'a>) {
        if holder.kind.footprint.is_some() {
            self.unload(holder, true);
        }
        for entity in self.occupants(holder).collect::<Vec<_>>() {
            match holder.kind.footprint.is_some() || is_luggage(&entity, holder) {
                true => self.set_free(&entity, holder.at),
                false => self.end(&entity, None),
            }
        }
    }
}

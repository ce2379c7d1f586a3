//! Entities appear, move, change form and go, and the caches follow.

use bartizan_rules::{Kind, KindId};

use crate::components::{DropSite, Fading, Fighter, Identity, Stock, Vitality};
use crate::entity::area_of;
use crate::fog::Disc;
use crate::space::cells_of;
use crate::state::Step;
use crate::{Doing, Entity, EntityId, Event, Fixed, Placement, PlayerId, Pose, TileRect, Vec2};

/// What one entity has put into the caches, so that exactly that can be taken out again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stamp {
    owner: PlayerId,
    cells: Option<TileRect>,
    /// The ground that it holds, and whether that is solid.
    ground: Option<(TileRect, bool)>,
    sight: Option<Disc>,
    counted: Option<KindId>,
}

/// New entities face the viewer.
const SOUTH: Vec2 = Vec2::new(Fixed::lit("-0.7071"), Fixed::lit("0.7071"));

impl<'a> Step<'a> {
    /// Creates an entity, free and finished.
    pub(crate) fn place(&mut self, placement: Placement) -> Option<Entity<'a>> {
        let kind = self.kind(placement.owner, placement.kind)?;
        let is_site =
            kind.id != kind.forms.plain && self.site_form(placement.owner, kind).id == kind.id;
        let finished = kind
            .constructable()
            .filter(|_| is_site)
            .and(self.kind(placement.owner, kind.forms.plain));
        let kind = self.pick_variant(placement.owner, finished.unwrap_or(kind));
        let id = self.create(kind, placement.owner, placement.at)?;
        self.refit(id)
    }

    /// Gives an entity its identity alone. It is not whole until it has been refitted.
    pub(crate) fn create(&mut self, kind: &Kind, owner: PlayerId, at: Vec2) -> Option<EntityId> {
        let at = self.ground().clamp(at);
        let at = area_of(kind, at).map_or(at, |area| area.shape().middle());
        let id = self.globals.slots.take()?;
        self.identities.insert(id, Identity { kind: kind.id, owner, alive: true, at });
        self.poses
            .insert(id, Pose { facing: SOUTH, doing: Doing::Nothing, since: self.globals.clock });
        Some(id)
    }

    pub(crate) fn pick_variant(&mut self, owner: PlayerId, kind: &'a Kind) -> &'a Kind {
        let variants = if kind.is_entity() { &kind.forms.variants[..] } else { &[] };
        let total = variants.iter().map(|(_, weight)| *weight).fold(0, u32::saturating_add);
        if total == 0 {
            return kind;
        }
        let mut roll = self.globals.random.below(total);
        let picked = variants
            .iter()
            .find(|(_, weight)| roll.checked_sub(*weight).map(|left| roll = left).is_none());
        picked.and_then(|(variant, _)| self.kind(owner, *variant)).unwrap_or(kind)
    }

    /// Brings an entity's components and the caches into line with what its kind is now.
    pub(crate) fn refit(&mut self, id: EntityId) -> Option<Entity<'a>> {
        let entity @ Entity { kind, alive, .. } = self.get(id)?;
        // Hit points outlast a state that has no `Health`, so leaving it does not heal.
        if let Some(health) = kind.health.as_ref().filter(|_| !self.vitalities.has(id)) {
            self.vitalities
                .insert(id, Vitality { points: Fixed::from_num(health.max), of: health.max });
        }
        let harvestable = kind.harvestable.as_ref();
        self.stocks
            .keep(id, harvestable.map(|harvestable| Stock(Fixed::from_num(harvestable.amount))));
        let fades =
            kind.decay.is_some() || harvestable.is_some_and(|harvestable| harvestable.rot > 0);
        self.fadings.keep(id, fades.then_some(Fading(self.globals.clock)));
        self.drop_sites.keep(id, kind.drop_site.as_ref().map(|_| DropSite));
        let weapon =
            self.working_forms(&entity).find_map(|form| form.attacks.first()).filter(|_| alive);
        self.fighters.keep(id, weapon.map(|weapon| Fighter { stance: weapon.stance, ready: 0 }));
        if let Some(unlock) =
            kind.unlock.as_ref().filter(|_| alive && entity.owner != PlayerId::NATURE)
            && !self.progress(entity.owner)?.has(unlock.tech)
        {
            self.caches.researched.push((entity.owner, unlock.tech));
        }
        if kind.create.is_none() || !alive {
            self.abandon_queue(&entity);
        }
        if self.restamp(id, Some(&entity)) {
            self.clear_ground(&entity);
        }
        self.get(id)
    }

    pub(crate) fn change_form(&mut self, id: EntityId, form: KindId) -> Option<Entity<'a>> {
        let entity = self.get(id)?;
        if entity.kind.id == form || self.kind(entity.owner, form).is_none() {
            return Some(entity);
        }
        self.identities.get_mut(id)?.kind = form;
        self.refit(id)
    }

    pub(crate) fn move_to(&mut self, entity: &Entity<'a>, at: Vec2) {
        if let Some(identity) = self.identities.get_mut(entity.id) {
            identity.at = at;
        }
        self.restamp(entity.id, Some(&Entity { at, ..*entity }));
    }

    /// Shows an entity doing something, facing along `direction` if that has a length.
    pub(crate) fn show(&mut self, id: EntityId, doing: Doing, direction: Vec2) {
        let clock = self.globals.clock;
        if let Some(pose) = self.poses.get_mut(id) {
            let since = if pose.doing == doing { pose.since } else { clock };
            *pose = Pose { facing: direction.unit().unwrap_or(pose.facing), doing, since };
        }
    }

    pub(crate) fn kill(&mut self, entity: &Entity<'a>) {
        self.caches.events.push(Event::Died {
            owner: entity.owner,
            entity: entity.id,
            at: entity.at,
        });
        let remains = entity.kind.dead().filter(|_| !self.is_plan(entity.id));
        self.end(entity, remains);
    }

    /// Ends an entity's life, leaving it as `remains` or removing it.
    pub(crate) fn end(&mut self, entity: &Entity<'a>, remains: Option<KindId>) {
        let id = entity.id;
        let Some((remains, identity)) = remains.zip(self.identities.get_mut(id)) else {
            return self.remove(entity);
        };
        (identity.kind, identity.alive) = (remains, false);
        self.orders.remove(id);
        self.journeys.remove(id);
        self.swings.remove(id);
        self.sites.remove(id);
        self.loads.remove(id);
        self.fadings.remove(id);
        self.show(id, Doing::Decaying, Vec2::default());
        self.refit(id);
    }

    pub(crate) fn remove(&mut self, entity: &Entity<'a>) {
        self.abandon_queue(entity);
        self.restamp(entity.id, None);
        self.remove_components(entity.id);
        self.globals.slots.release(entity.id);
    }

    /// Moves every walker off the ground that `holder` has just closed.
    fn clear_ground(&mut self, holder: &Entity<'a>) {
        let walkers =
            self.touching(holder.shape(), |_| true).filter(|other| other.kind.movement.is_some());
        for id in walkers.map(|walker| walker.id).collect::<Vec<_>>() {
            self.step_aside(id);
        }
    }

    /// Puts a walker that stands on closed ground on the nearest open spot.
    pub(crate) fn step_aside(&mut self, id: EntityId) -> Option<()> {
        let walker = self.get(id).filter(|walker| walker.kind.footprint.is_none())?;
        let shut_in = !self.is_open(walker.kind, walker.at);
        let spot = shut_in.then(|| self.free_spots(walker.kind, walker.at).next())??;
        self.journeys.remove(id);
        self.move_to(&walker, spot);
        Some(())
    }

    fn stamp_of(&self, entity: &Entity<'_>) -> Stamp {
        let Entity { id, kind, owner, at, alive } = *entity;
        let (grounded, standing) = (!self.flights.has(id), !self.is_plan(id));
        let sight = match kind.constructable() {
            Some(constructable) if self.sites.has(id) => Some(constructable.sight),
            _ => kind.sight.as_ref().map(|sight| sight.range),
        };
        let sight = sight.filter(|_| alive && standing && owner != PlayerId::NATURE);
        let solid = kind.footprint.as_ref().map(|footprint| footprint.solid);
        Stamp {
            owner,
            cells: grounded.then(|| cells_of(entity.shape().tiles())),
            ground: entity.area().zip(solid).filter(|_| grounded && standing),
            sight: sight.map(|sight| Disc { centre: at.tile(), radius: sight.to_num() }),
            counted: (alive && grounded).then_some(kind.id),
        }
    }

    /// Replaces what `id` has in the caches. Returns whether it has closed any ground.
    pub(crate) fn restamp(&mut self, id: EntityId, entity: Option<&Entity<'_>>) -> bool {
        let new = entity.map(|entity| self.stamp_of(entity));
        let (caches, globals) = (&mut *self.caches, &mut *self.globals);
        caches.stamps.resize(globals.slots.len(), None);
        let old = std::mem::replace(&mut caches.stamps[id.index()], new);
        if old == new {
            return false;
        }
        for (stamp, other, change) in [(old, new, -1), (new, old, 1)] {
            let Some(stamp) = stamp else { continue };
            let (seat, other) =
                (stamp.owner.index(), other.filter(|other| other.owner == stamp.owner));
            if let Some(cells) =
                stamp.cells.filter(|_| other.is_none_or(|o| o.cells != stamp.cells))
            {
                caches.space.index(cells, id, stamp.owner, change > 0);
            }
            if let Some((area, solid)) =
                stamp.ground.filter(|_| other.is_none_or(|o| o.ground != stamp.ground))
            {
                caches.space.hold(self.rules, &globals.ground, area, solid, change);
            }
            if let Some(disc) = stamp.sight.filter(|_| other.is_none_or(|o| o.sight != stamp.sight))
            {
                caches.seers[seat].count(
                    &mut globals.players[seat],
                    globals.ground.side(),
                    disc,
                    change,
                );
            }
            if let Some(kind) =
                stamp.counted.filter(|_| other.is_none_or(|o| o.counted != stamp.counted))
            {
                let count = caches.census[seat].entry(kind).or_default();
                *count = count.wrapping_add_signed(change);
                if *count == 0 {
                    caches.census[seat].remove(&kind);
                }
            }
        }
        let ground = |stamp: Option<Stamp>| stamp.and_then(|stamp| stamp.ground);
        ground(new).is_some_and(|(_, solid)| solid) && ground(new) != ground(old)
    }
}

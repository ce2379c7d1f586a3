//! Entities appear, move, change form and go, and the caches follow.

use bartizan_rules::api::{AnyModifier, Trigger};
use bartizan_rules::{Kind, KindId};

use crate::components::{DropSite, Eyesight, Fighter, Identity, Stock, Vitality};
use crate::conditions::Brink;
use crate::entity::area_of;
use crate::modifiers::Aura;
use crate::player::Seats;
use crate::state::Step;
use crate::systems::animals::{Herded, Roaming};
use crate::systems::construction::{Portal, Rising};
use crate::systems::effects::Regrowing;
use crate::systems::healing::Healer;
use crate::systems::victory::{Counting, Treasure};
use crate::{
    Doing, Entity, EntityId, Event, Fixed, Placement, PlayerId, Pose, TileRect, Vec2, fixed,
};

/// New entities face the viewer.
const SOUTH: Vec2 = Vec2::new(fixed!("-0.7071"), fixed!("0.7071"));
/// How far from home a place is looked for, in tiles.
const HOME_RANGE: i32 = 64;

impl<'a> Step<'a> {
    /// Places an entity as part of the map. What is nature's is known wherever the map is.
    pub(crate) fn set_down(&mut self, placement: Placement) -> Option<EntityId> {
        let id = self.place(placement)?.id;
        if placement.owner == PlayerId::NATURE {
            self.make_known(id, Seats::ALL);
        }
        Some(id)
    }

    /// Adds to or takes from what a player starts with, as its upgrades say.
    pub(crate) fn spawn_extras(&mut self, seat: PlayerId) {
        for (kind, more) in self.progress(seat).into_iter().flat_map(|progress| progress.spawns()) {
            let own = self.entities().filter(|it| it.owner == seat && it.kind.forms.entity == kind);
            let own: Vec<_> = own.collect();
            own.iter()
                .rev()
                .take(more.min(0).unsigned_abs() as usize)
                .for_each(|it| self.remove(it));
            let beside =
                own.first().into_iter().flat_map(|it| self.free_spots(seat, it.kind, it.at));
            for at in beside.take(more.max(0) as usize).collect::<Vec<_>>() {
                self.place(Placement { kind, owner: seat, at });
            }
            for _ in (0..more).filter(|_| own.is_empty()) {
                self.place_at_home(seat, kind);
            }
        }
    }

    /// Creates an entity near a player's first building, or failing that, near anything of its.
    pub(crate) fn place_at_home(&mut self, owner: PlayerId, id: KindId) -> Option<Entity<'a>> {
        let own = self.entities().filter(|it| it.owner == owner && it.alive);
        let home = own.min_by_key(|it| (it.kind.create.is_none(), it.area().is_none()))?;
        let kind = self.kind(owner, id)?;
        let at = match kind.footprint {
            None => self.free_spots(owner, kind, home.at).next()?,
            // With a lane all round it, it shuts nothing in.
            Some(_) => (0..HOME_RANGE).flat_map(|it| home.at.tile().ring(it)).find_map(|tile| {
                let area = area_of(kind, tile.middle())?;
                let clear = self.standing_on(area.grown(2)).all(|it| it.area().is_none());
                (clear && self.check_ground(kind, area).is_ok()).then(|| tile.middle())
            })?,
        };
        self.place(Placement { kind: id, owner, at })
    }

    /// Creates an entity, free and finished.
    pub(crate) fn place(&mut self, placement: Placement) -> Option<Entity<'a>> {
        let kind = self.kind(placement.owner, placement.kind)?;
        let Placement { owner, at, .. } = placement;
        let finished =
            self.kind(owner, kind.forms.plain).filter(|_| self.is_site_form(owner, kind));
        let (kind, at) = match finished.unwrap_or(kind) {
            kind if kind.id == kind.forms.plain && !kind.forms.perspectives.is_empty() => {
                self.turned(owner, kind, self.ground().clamp(at))
            }
            kind => (self.pick_variant(owner, kind), at),
        };
        let id = self.create(kind, owner, at)?;
        let entity = self.refit(id)?;
        if entity.kind.constructable().is_some() {
            self.clear_site(&entity);
        }
        self.stand_finished(&entity);
        self.react(&entity, Trigger::Completion, None, Fixed::ZERO);
        self.get(id)
    }

    /// Gives an entity its identity alone. It is not whole until it has been refitted.
    pub(crate) fn create(&mut self, kind: &Kind, owner: PlayerId, at: Vec2) -> Option<EntityId> {
        let at = self.ground().clamp(at);
        let at = area_of(kind, at).map_or(at, |area| area.shape().middle());
        let id = self.globals.slots.take()?;
        self.identities.insert(id, Identity { kind: kind.id, owner, alive: true, at });
        self.poses.insert(
            id,
            Pose {
                facing: SOUTH,
                doing: Doing::Nothing,
                since: self.globals.clock,
                used: 0,
                last_used: None,
            },
        );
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
        let entity @ Entity { kind, alive, .. } = self.get(id).filter(|_| !self.flights.has(id))?;
        // Hit points outlast a state that has no `Health`, so leaving it does not heal.
        if let Some(health) = kind.health.as_ref().filter(|_| !self.vitalities.has(id)) {
            self.vitalities
                .insert(id, Vitality { points: Fixed::from_num(health.max), of: health.max });
        }
        if let Some(health) = kind.health.as_ref().filter(|_| self.is_plan(id)) {
            self.vitalities.insert(id, Vitality { points: Fixed::ONE, of: health.max });
        }
        let harvestable = kind.harvestable.as_ref();
        self.stocks
            .keep(id, harvestable.map(|harvestable| Stock(Fixed::from_num(harvestable.amount))));
        self.refit_fading(&entity);
        self.drop_sites.keep(id, kind.drop_site.as_ref().map(|_| DropSite));
        let forms = self.working_forms(&entity).chain(self.other_form(&entity));
        let weapon = forms.filter(|_| alive).find_map(|form| form.attacks.first());
        if self.fighters.get(id).is_some_and(|it| self.rules.stances.get(it.stance).is_none()) {
            self.fighters.remove(id);
        }
        self.fighters.keep(id, weapon.map(|weapon| Fighter { stance: weapon.stance, ready: 0 }));
        if let Some(unlock) =
            kind.unlock.as_ref().filter(|_| alive && entity.owner != PlayerId::NATURE)
        {
            self.bring_up_to(entity.owner, unlock.tech, 1);
        }
        if kind.create.is_none() || !alive {
            self.abandon_queue(&entity);
        }
        let alone = kind.constructable().is_none_or(|it| it.own_pace > 0 || it.crew.is_none());
        self.rising.keep(id, (alone && self.sites.has(id)).then_some(Rising { bearer: None }));
        self.portals.keep(id, kind.gate.as_ref().filter(|_| alive).map(|_| Portal::default()));
        if kind.footprint.is_none() {
            self.lifted.remove(id);
        }
        let sight = match kind.constructable() {
            Some(constructable) if self.sites.has(id) => Some(constructable.sight),
            _ => kind.sight.as_ref().map(|sight| sight.range),
        };
        self.eyesights.remove(id);
        self.eyesights.keep(id, sight.map(|range| Eyesight(range.to_num())));
        let scoped = kind.modifiers.iter().any(|it| matches!(it, AnyModifier::ScopedModifier(_)));
        self.auras.keep(id, scoped.then_some(Aura));
        let wild = kind.wander.is_some() && entity.owner == PlayerId::NATURE;
        self.roamings.keep(id, wild.then_some(Roaming::at(entity.at)));
        self.herded.keep(id, kind.herdable.as_ref().map(|_| Herded));
        self.brinks.keep(id, kind.cliff.as_ref().map(|_| Brink));
        let counts = kind.countdown.is_some() && alive && !self.sites.has(id);
        self.counting.keep(id, counts.then_some(Counting(self.globals.clock)));
        self.treasures.keep(id, kind.is_treasure().then_some(Treasure));
        self.healers.keep(id, kind.heal.as_ref().map(|_| Healer));
        self.regrowing.keep(id, kind.regenerate.as_ref().filter(|_| alive).map(|_| Regrowing));
        self.refit_gauges(&entity);
        self.refit_timers(&entity);
        if kind.container.is_none() && kind.treasury.is_none() && self.occupants.has(id) {
            self.unload(&entity, false);
        }
        self.contribute(&entity, true);
        if let Some(closed) = self.restamp(id, Some(&entity)) {
            self.clear_ground(closed);
        }
        self.refit_legs(&entity);
        self.get(id)
    }

    pub(crate) fn change_form(&mut self, id: EntityId, form: KindId) -> Option<Entity<'a>> {
        let entity = self.get(id)?;
        if entity.kind.id == form || self.kind(entity.owner, form).is_none() {
            return Some(entity);
        }
        self.identities.get_mut(id)?.kind = form;
        if entity.kind.forms.jobs.contains(&form) {
            self.change_job(&entity, form);
        }
        self.refit(id)
    }

    pub(crate) fn move_to(&mut self, entity: &Entity<'a>, at: Vec2) {
        if let Some(identity) = self.identities.get_mut(entity.id) {
            identity.at = at;
        }
        if at.tile() == entity.at.tile() && entity.area().is_none() {
            self.caches.index.shift(entity.id.index, at);
        } else {
            self.restamp(entity.id, Some(&Entity { at, ..*entity }));
        }
    }

    /// Shows an entity doing something, facing along `direction` if that has a length.
    pub(crate) fn show(&mut self, id: EntityId, doing: Doing, direction: Vec2) {
        let clock = self.globals.clock;
        self.poses.change(id, |pose| {
            let since = if pose.doing == doing { pose.since } else { clock };
            *pose = Pose { facing: direction.unit().unwrap_or(pose.facing), doing, since, ..*pose };
        });
        if !doing.is_common() {
            self.note_use(id, doing);
        }
    }

    /// Notes that an entity has used an ability, for the sake of its animation overrides.
    pub(crate) fn note_use(&mut self, id: EntityId, doing: Doing) -> Option<()> {
        let pose = self.poses.get_mut(id)?;
        (pose.last_used, pose.used) =
            (Some((self.identities.get(id)?.kind, doing)), self.globals.clock);
        Some(())
    }

    pub(crate) fn kill(&mut self, entity: &Entity<'a>, killer: Option<&Entity<'a>>) {
        self.react(entity, Trigger::Death, killer, Fixed::ZERO);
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
        let held = self.holds_ground(entity);
        let remains = remains.filter(|_| !self.inside.has(entity.id));
        self.spill(entity);
        match remains {
            Some(remains) => self.leave_remains(entity.id, remains),
            None => self.remove(entity),
        }
        self.stand_no_more(entity, held && entity.alive);
    }

    fn leave_remains(&mut self, id: EntityId, remains: KindId) {
        let Some(identity) = self.identities.get_mut(id) else { return };
        (identity.kind, identity.alive) = (remains, false);
        self.orders.remove(id);
        self.halt(id);
        self.jostled.remove(id);
        self.swings.remove(id);
        self.sites.remove(id);
        self.loads.remove(id);
        self.fadings.remove(id);
        self.afflictions.remove(id);
        self.grudges.remove(id);
        self.sheltering.remove(id);
        self.show(id, Doing::Decaying, Vec2::default());
        self.refit(id);
    }

    pub(crate) fn remove(&mut self, entity: &Entity<'a>) {
        self.abandon_queue(entity);
        self.contribute(entity, false);
        self.take_out(entity);
        self.restamp(entity.id, None);
        self.forget(entity.id);
    }

    /// Frees the slot of what has nothing in the caches.
    pub(crate) fn forget(&mut self, id: EntityId) {
        self.remove_components(id);
        self.globals.slots.release(id);
    }

    /// Moves every walker off ground that has just closed.
    pub(crate) fn clear_ground(&mut self, closed: TileRect) {
        let near = self.touching(closed.grown(1).shape(), |_| true);
        let walkers = near.filter(|other| other.kind.movement.is_some());
        for id in walkers.map(|walker| walker.id).collect::<Vec<_>>() {
            self.step_aside(id, Some(closed));
        }
    }

    /// Puts a walker that stands on closed ground beside the area that has `closed`, and so not over
    /// any wall; or failing that, on the nearest open spot.
    pub(crate) fn step_aside(&mut self, id: EntityId, closed: Option<TileRect>) -> Option<()> {
        let walker @ Entity { owner, kind, at, .. } = self.get(id)?;
        let afoot = kind.footprint.is_none() || self.lifted.has(id);
        (afoot && !self.is_open(owner, kind, at)).then_some(())?;
        let beside = closed.and_then(|area| self.way_off(&walker, area));
        let spot = beside.or_else(|| self.free_spots(owner, kind, at).next())?;
        self.halt(id);
        self.move_to(&walker, spot);
        Some(())
    }
}

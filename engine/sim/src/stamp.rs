//! What each entity has put into the caches, so that exactly that can be taken out again.

use bartizan_rules::KindId;

use crate::sight::{Disc, Sighting};
use crate::space::{Cover, Presence, Tier};
use crate::state::Step;
use crate::systems::combat::harmlessness;
use crate::{Entity, EntityId, Fixed, PlayerId, TileRect, Vec2};

#[derive(Clone, Default)]
pub(crate) struct Stamp {
    /// `None` for an empty slot.
    owner: Option<PlayerId>,
    ground: Vec<(TileRect, Cover)>,
    sight: Option<Disc>,
    counted: Option<KindId>,
    sighting: Option<Box<Sighting>>,
}

impl Step<'_> {
    /// Replaces what `id` has in the caches. Gives the ground that it has newly closed.
    pub(crate) fn restamp(
        &mut self,
        id: EntityId,
        entity: Option<&Entity<'_>>,
    ) -> Option<TileRect> {
        let new = entity.map(|entity| self.stamp_of(entity)).unwrap_or_default();
        let old = self.take_stamp(id);
        // This comes first, so that an entity's own eyes witness its end.
        if old.sighting != new.sighting {
            self.note_change(
                id,
                old.sighting.as_deref().copied(),
                new.sighting.as_deref().copied(),
            );
        }
        self.swap_stamps(id, entity, &old, new)
    }

    /// Enters an entity that has been there all along in caches that are new. What it sees is taken
    /// in by [`Step::look_round`], once for all.
    pub(crate) fn stamp_again(&mut self, entity: &Entity<'_>) {
        let (old, mut new) = (self.take_stamp(entity.id), self.stamp_of(entity));
        let sight = new.sight.take();
        self.swap_stamps(entity.id, Some(entity), &old, new);
        self.caches.light.shift(entity.owner, None, sight, |_, _| {});
        self.caches.stamps[entity.id.index()].sight = sight;
    }

    fn take_stamp(&mut self, id: EntityId) -> Stamp {
        let slots = self.globals.slots.len();
        self.caches.stamps.resize_with(slots, Stamp::default);
        std::mem::take(&mut self.caches.stamps[id.index()])
    }

    fn stamp_of(&self, entity: &Entity<'_>) -> Stamp {
        let Entity { id, kind, owner, at, alive } = *entity;
        let standing = !self.is_plan(id) && !self.inside.has(id);
        let core = if self.sites.has(id) { entity.tiles() } else { TileRect::of(at.tile()) };
        let sight = self.eyesights.get(id).map(|eyesight| Disc { core, radius: eyesight.0 });
        let sight = sight.filter(|_| alive && standing && owner != PlayerId::NATURE);
        Stamp {
            owner: Some(owner),
            ground: if self.holds_ground(entity) { self.covers(entity) } else { Vec::new() },
            sight,
            counted: alive.then_some(kind.id),
            sighting: self.sighting(entity).map(Box::new),
        }
    }

    fn swap_stamps(
        &mut self,
        id: EntityId,
        entity: Option<&Entity<'_>>,
        old: &Stamp,
        new: Stamp,
    ) -> Option<TileRect> {
        let listed = entity.filter(|_| !self.inside.has(id));
        let listing = listed.map(|entity| (entity.at, self.presence(entity)));
        self.caches.index.set(id.index, listing);
        let same_owner = old.owner == new.owner;
        let same_ground = same_owner && old.ground == new.ground;
        for (stamp, change) in [(old, -1), (&new, 1)] {
            let Some(owner) = stamp.owner else { continue };
            for &(area, cover) in stamp.ground.iter().filter(|_| !same_ground) {
                self.caches.passage.hold(&self.globals.ground, area, (cover, owner), change);
            }
            if let Some(kind) = stamp.counted.filter(|_| !same_owner || old.counted != new.counted)
            {
                self.caches.housing[owner.index()].take();
                let census = &mut self.caches.census[owner.index()];
                let count = census.entry(kind).or_default();
                *count = count.wrapping_add_signed(change.into());
                if *count == 0 {
                    census.remove(&kind);
                }
            }
        }
        match (old.owner, new.owner) {
            _ if same_owner && old.sight == new.sight => {}
            (_, Some(owner)) if same_owner => self.move_seer(owner, old.sight, new.sight),
            (before, after) => {
                after.into_iter().for_each(|owner| self.move_seer(owner, None, new.sight));
                before.into_iter().for_each(|owner| self.move_seer(owner, old.sight, None));
            }
        }
        let closed = |stamp: &Stamp| {
            stamp
                .ground
                .iter()
                .map(|(area, _)| *area)
                .reduce(TileRect::joined)
                .filter(|_| !same_ground)
        };
        let (opened, closed) = (closed(old), closed(&new));
        for area in opened.into_iter().chain(closed) {
            self.caches.passage.refresh(self.rules, &self.globals.ground, area);
        }
        self.caches.stamps[id.index()] = new;
        closed
    }

    fn presence(&self, entity: &Entity<'_>) -> Presence {
        let side = entity.kind.footprint.as_ref().map(|it| Fixed::from_num(it.width.max(it.depth)));
        let round = entity.alive && (side.is_none() || self.lifted.has(entity.id));
        Presence {
            owner: entity.owner,
            alive: entity.alive,
            threatens: entity.alive && harmlessness(entity) == 0,
            reach: side.map_or(entity.kind.radius(), |side| side / 2),
            tier: Tier::of(entity.kind).filter(|_| round),
        }
    }

    /// The rectangles that a building closes to some or all walkers, once it holds its ground.
    pub(crate) fn closed_by(&self, entity: &Entity<'_>) -> Vec<TileRect> {
        self.covers(entity).into_iter().map(|(area, _)| area).collect()
    }

    fn covers(&self, entity: &Entity<'_>) -> Vec<(TileRect, Cover)> {
        let Some((area, footprint)) = entity.area().zip(entity.kind.footprint.as_ref()) else {
            return Vec::new();
        };
        let unlocked = self.is_locked(entity) == Some(false);
        let cover = |opens: bool| if opens && unlocked { Cover::Gate } else { Cover::Solid };
        let pieces = entity.kind.pieces.iter().filter_map(|piece| {
            let side = Some(piece.solid.round().to_num()).filter(|&side| side > 0)?;
            let middle = entity.at + Vec2::new(piece.x, piece.y);
            Some((TileRect::around(middle, side, side), cover(piece.opens)))
        });
        footprint.solid.then_some((area, cover(true))).into_iter().chain(pieces).collect()
    }
}

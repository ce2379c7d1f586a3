//! What a point or a box on the screen means, and selecting it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bartizan_render::Layer;
use bartizan_rules::KindId;
use bartizan_sim::{Action, Command, Entity, EntityId, View};
use egui::{CursorIcon, Pos2, Rect};

use crate::client::{Client, inspectable};
use crate::convert::{half_footprint, point};

/// Units can be clicked this many points beside their picture.
const MARGIN: f32 = 3.0;

/// Something under the pointer.
struct Hit<'a> {
    entity: Entity<'a>,
    /// Greater for a better claim among hits of one rank.
    claim: f32,
}

impl Client {
    /// A unit is hit near its body; anything fixed only on its picture or its ground.
    fn hits<'a>(&mut self, view: &View<'a>, at: Pos2) -> Vec<Hit<'a>> {
        let (camera, ground, eyes) =
            (self.viewpoint.camera, self.viewpoint.ground(at), self.eyes());
        let hits = self.world.figures.iter().filter_map(|figure| {
            let entity = inspectable(view, eyes, figure.id)?;
            let near = figure.bounds.expand(MARGIN).contains(at);
            let on_picture = near && figure.covers(&mut self.gallery.library, camera, point(at));
            let whole = view.kind(entity.owner, entity.kind.forms.plain).filter(|_| !entity.alive);
            let claim = match half_footprint(whole.unwrap_or(entity.kind)) {
                _ if on_picture && figure.layer == Layer::Upright => 1e5 + figure.nearness(),
                None if near => -figure.bounds.center().distance(at),
                Some(half) if (ground - figure.position.truncate()).abs().cmple(half).all() => -1e5,
                _ => return None,
            };
            Some(Hit { entity, claim })
        });
        hits.collect()
    }

    /// The best hit among those of the highest rank. `rank` may rule one out.
    fn pick<'a>(
        &mut self,
        view: &View<'a>,
        at: Pos2,
        rank: impl Fn(&Entity<'a>) -> Option<u8>,
    ) -> Option<Entity<'a>> {
        let ranked =
            self.hits(view, at).into_iter().filter_map(|hit| Some((rank(&hit.entity)?, hit)));
        ranked
            .max_by(|(a, first), (b, second)| a.cmp(b).then(first.claim.total_cmp(&second.claim)))
            .map(|(_, hit)| hit.entity)
    }

    /// What a click selects: one's own unit, else another's, else the thing in front.
    fn choice_at<'a>(&mut self, view: &View<'a>, at: Pos2) -> Option<Entity<'a>> {
        let seat = self.seat;
        self.pick(view, at, |entity| {
            Some(if entity.kind.footprint.is_some() || !entity.alive {
                0
            } else {
                1 + u8::from(entity.owner == seat)
            })
        })
    }

    /// What an order is aimed at. Friendly units are looked through, as they crowd round targets.
    pub(super) fn target_at<'a>(&mut self, view: &View<'a>, at: Pos2) -> Option<Entity<'a>> {
        let seat = self.seat;
        let menders = self.command(view, Action::Stop, false).by;
        self.pick(view, at, |entity| {
            let mend =
                || view.check(seat, &Command::new(menders.clone(), Action::Repair(entity.id)));
            if entity.kind.footprint.is_some() || view.is_renewable(seat, entity) {
                Some(0)
            } else if view.hostile(seat, entity.owner) {
                Some(2)
            } else {
                (!view.allied(seat, entity.owner)
                    || view.yields(entity).is_some()
                    || mend().is_ok())
                .then_some(1)
            }
        })
    }

    /// Notes what is under the pointer, and has the cursor say what a right-click there would do.
    pub(crate) fn point(&mut self, context: &egui::Context, view: &View<'_>) {
        let free = |at: &Pos2| {
            self.viewpoint.field.contains(*at) && self.aim.is_none() && !self.gestures.is_held()
        };
        let pointer = self.gestures.pointer().filter(free);
        self.hovered = pointer.and_then(|at| self.choice_at(view, at)).map(|entity| entity.id);
        let deed = pointer
            .and_then(|at| self.target_at(view, at))
            .and_then(|target| self.deed(view, &target));
        context.set_cursor_icon(match deed {
            _ if self.aim.is_some() => CursorIcon::Crosshair,
            Some(deed) => deed.cursor(),
            None => CursorIcon::Default,
        });
    }

    pub(super) fn select_at(&mut self, view: &View<'_>, at: Pos2, twice: bool, adding: bool) {
        match self.choice_at(view, at) {
            Some(entity) if twice && self.commands(&entity) => {
                let alike = self
                    .own_in(view, self.viewpoint.field)
                    .filter(|other| other.kind.forms.entity == entity.kind.forms.entity);
                let ids = alike.map(|other| other.id).collect();
                self.select(view, ids, adding);
            }
            Some(entity) if adding && self.commands(&entity) => {
                self.keep_only_own(view);
                self.selection.toggle(entity.id);
            }
            _ if adding => {}
            entity => {
                self.select(view, entity.map(|entity| entity.id).into_iter().collect(), false)
            }
        }
    }

    /// Selects one's own units in a box, the commonest kind first so that the card is theirs.
    /// A small box with none counts as a click.
    pub(super) fn select_in(&mut self, view: &View<'_>, band: Rect, adding: bool) {
        let mut units: Vec<_> =
            self.own_in(view, band).filter(|entity| entity.kind.movement.is_some()).collect();
        // Livestock would otherwise be sent along with those who stand near it.
        if units.iter().any(|unit| view.yields(unit).is_none()) {
            units.retain(|unit| view.yields(unit).is_none());
        }
        if units.is_empty() && band.size().max_elem() < 30.0 {
            return self.select_at(view, band.center(), false, adding);
        }
        let mut counts = BTreeMap::<KindId, usize>::new();
        units.iter().for_each(|unit| *counts.entry(unit.kind.forms.entity).or_default() += 1);
        units
            .sort_by_key(|unit| (Reverse(counts[&unit.kind.forms.entity]), unit.kind.forms.entity));
        self.select(view, units.iter().map(|unit| unit.id).collect(), adding);
    }

    fn own_in<'a>(&self, view: &View<'a>, area: Rect) -> impl Iterator<Item = Entity<'a>> {
        let inside = self
            .world
            .figures
            .iter()
            .filter(move |figure| figure.bounds.shrink(MARGIN).intersects(area));
        inside.filter_map(|figure| view.get(figure.id)).filter(|entity| self.commands(entity))
    }

    pub(crate) fn select(&mut self, view: &View<'_>, ids: Vec<EntityId>, adding: bool) {
        if adding {
            self.keep_only_own(view);
            self.selection.add(ids);
        } else {
            self.selection.set(ids);
        }
        (self.aim, self.hud.page) = (None, 0);
    }

    fn keep_only_own(&mut self, view: &View<'_>) {
        self.selection.narrow(|id| view.get(id).is_some_and(|entity| entity.owner == self.seat));
    }
}

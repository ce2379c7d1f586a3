//! What a point or a box on the screen means, and selecting it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bartizan_render::Layer;
use bartizan_rules::KindId;
use bartizan_sim::{Entity, EntityId, PlayerId, View};
use egui::{Pos2, Rect};

use crate::client::{Aim, Client};
use crate::control::Control;
use crate::convert::{half_footprint, point};
use crate::queries::inspectable;
use crate::world::Figure;

/// Units can be clicked this many points beside their picture.
const MARGIN: f32 = 3.0;
const FINGER_MARGIN: f32 = 8.0;

/// Something under the pointer.
struct Hit<'a> {
    entity: Entity<'a>,
    /// Greater for a better claim among hits of one rank.
    claim: f32,
}

impl Client {
    /// A unit is hit near its body; anything fixed only on its picture or its ground.
    fn hits<'a>(&self, view: &View<'a>, at: Pos2) -> Vec<Hit<'a>> {
        let (camera, ground, eyes) =
            (self.viewpoint.camera, self.viewpoint.ground(at), self.eyes());
        let margin = if self.gestures.by_finger { FINGER_MARGIN } else { MARGIN };
        let within = |figure: &&Figure| {
            figure.bounds.expand(margin).contains(at)
                || ground.distance_squared(figure.position.truncate()) < 16.0
        };
        let hits = self.world.figures.iter().filter(within).filter_map(|figure| {
            let entity = inspectable(view, eyes, figure.id)?;
            let near = figure.bounds.expand(margin).contains(at);
            let on_picture = near && figure.covers(camera, point(at));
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
        &self,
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
    pub(crate) fn choice_at<'a>(&self, view: &View<'a>, at: Pos2) -> Option<Entity<'a>> {
        let seat = self.seat;
        self.pick(view, at, |entity| {
            Some(if entity.kind.footprint.is_some() || !entity.alive {
                0
            } else {
                1 + u8::from(entity.owner == seat)
            })
        })
    }

    /// What an order is aimed at. Friendly units crowd round targets, and so are looked through
    /// unless there is something to do to them.
    pub(super) fn target_at<'a>(&self, view: &View<'a>, at: Pos2) -> Option<Entity<'a>> {
        let seat = self.seat;
        let for_friends = !matches!(self.aim, None | Some(Aim::Order(Control::EnterOrder)));
        self.pick(view, at, |entity| {
            if entity.kind.footprint.is_some() || view.is_renewable(seat, entity) {
                Some(0)
            } else if view.hostile(seat, entity.owner) {
                Some(2)
            } else {
                (!view.allied(seat, entity.owner)
                    || view.yields(entity).is_some()
                    || for_friends
                    || self.deed(view, entity, self.aim.is_some()).is_some())
                .then_some(1)
            }
        })
    }

    /// Notes what is under the pointer, and has the cursor say what a right-click there would do.
    pub(crate) fn point(&mut self, context: &egui::Context, view: &View<'_>) {
        let free = |at: &Pos2| self.open_field(Some(*at)).contains(*at) && !self.gestures.is_held();
        let (pointer, alt) =
            (self.gestures.pointer().filter(free), context.input(|it| it.modifiers.alt));
        self.hovered = pointer
            .filter(|_| self.aim.is_none())
            .and_then(|at| Some(self.choice_at(view, at)?.id));
        self.intent = pointer.map_or(Control::Pointing, |at| self.intent_at(view, at, alt));
        self.show_cursor(context);
    }

    pub(crate) fn show_cursor(&mut self, context: &egui::Context) {
        let scale = context.pixels_per_point();
        if let Some(image) = self.gallery.cursor(&self.rules, self.intent, scale) {
            context.set_cursor_image(Some(image));
        }
    }

    pub(super) fn select_at(&mut self, view: &View<'_>, at: Pos2, twice: bool, adding: bool) {
        match self.choice_at(view, at) {
            Some(entity) if twice && self.commands(view, &entity) => {
                let alike = self
                    .own_in(view, self.viewpoint.field)
                    .filter(|other| other.kind.forms.entity == entity.kind.forms.entity);
                let mut ids: Vec<_> = alike.map(|other| other.id).collect();
                ids.sort_unstable();
                self.select(view, ids, adding);
            }
            Some(entity) if adding && self.commands(view, &entity) => {
                self.keep_only_own(view);
                self.selection.toggle(entity.id);
            }
            _ if adding => {}
            entity => {
                self.select(view, entity.map(|entity| entity.id).into_iter().collect(), false)
            }
        }
    }

    /// Selects one's own units in a box, from top to bottom, the commonest kind first so that the
    /// card is theirs.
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
        units.sort_by_key(|unit| {
            let kind = unit.kind.forms.entity;
            (Reverse(counts[&kind]), kind, unit.at.y - unit.at.x)
        });
        self.select(view, units.iter().map(|unit| unit.id).collect(), adding);
    }

    fn own_in<'a>(&self, view: &View<'a>, area: Rect) -> impl Iterator<Item = Entity<'a>> {
        let inside = self
            .world
            .figures
            .iter()
            .filter(move |figure| figure.bounds.shrink(MARGIN).intersects(area));
        inside.filter_map(|figure| view.get(figure.id)).filter(|entity| self.commands(view, entity))
    }

    pub(crate) fn select(&mut self, view: &View<'_>, ids: Vec<EntityId>, adding: bool) {
        let first = ids.first().and_then(|&id| view.get(id));
        if let Some(first) =
            first.filter(|it| self.commands(view, it) || it.owner == PlayerId::NATURE && it.alive)
        {
            self.noises.answer(view, &first, |it| it.selected.as_ref());
        }
        if adding {
            self.keep_only_own(view);
            self.selection.add(ids);
        } else {
            self.selection.set(ids);
        }
        self.aim = None;
        self.hud.close_page();
    }

    fn keep_only_own(&mut self, view: &View<'_>) {
        self.selection.narrow(|id| {
            view.get(id)
                .is_some_and(|entity| entity.owner == self.seat || view.obeys(self.seat, &entity))
        });
    }
}

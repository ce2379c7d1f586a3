//! The map as one player sees it: who is in view and how they look, and the fog.

mod figure;
mod fog;
mod ghosts;
mod scene;
mod terrain;

use std::collections::HashMap;

use bartizan_sim::{EntityId, Shape, View};
use egui::{Color32, Rect};
use glam::Vec2;

pub(crate) use self::figure::Figure;
use self::fog::Fog;
pub(crate) use self::fog::brightness;
pub(crate) use self::scene::health_share;
use self::terrain::Terrain;
pub(crate) use self::terrain::terrain_for;
use crate::client::Client;
use crate::convert::{exact, half_footprint, loose};

/// How far beyond the window an entity may stand and still reach into it, in points at zoom 1:
/// to the sides and above, and below.
const OVERHANG: [f32; 2] = [100.0, 260.0];

#[derive(Default)]
pub(crate) struct World {
    /// What is in view, in the order of their ids.
    pub(crate) figures: Vec<Figure>,
    pub(crate) flashes: Vec<Flash>,
    /// Where the figures were before the last tick.
    before: HashMap<EntityId, Vec2>,
    fog: Fog,
    terrain: Terrain,
}

/// The brief mark that acknowledges an order.
pub(crate) struct Flash {
    pub(crate) at: Vec2,
    pub(crate) target: Option<EntityId>,
    pub(crate) colour: Color32,
    pub(crate) since: f64,
}

impl World {
    pub(crate) fn rules_changed(&mut self) {
        self.terrain = Terrain::default();
    }

    /// Notes where the figures are before a tick, so that they can glide from there.
    pub(crate) fn remember_places(&mut self, view: &View<'_>) {
        let entities = self.figures.iter().filter_map(|figure| view.get(figure.id));
        self.before.clear();
        self.before.extend(
            entities
                .filter(|entity| entity.kind.footprint.is_none())
                .map(|entity| (entity.id, loose(entity.at))),
        );
    }

    pub(crate) fn figure(&self, id: EntityId) -> Option<&Figure> {
        Some(&self.figures[self.figures.binary_search_by_key(&id, |figure| figure.id).ok()?])
    }
}

impl Client {
    /// Works out what is in view.
    pub(crate) fn look(&mut self, view: &View<'_>, elapsed: f32) {
        let camera = self.viewpoint.camera;
        let mut reach = self.viewpoint.field.expand(OVERHANG[0] * camera.zoom);
        reach.max.y += OVERHANG[1] * camera.zoom;
        let bounds = self.ground_under(reach, view);
        let eyes = self.eyes();
        self.world.fog.update(view, eyes, bounds.tiles(), elapsed);

        let present = view.touching(bounds, |_| true).chain(view.missiles());
        let known = present.filter(|entity| eyes.is_none_or(|seat| view.knows(seat, entity)));
        let recalled = eyes.into_iter().flat_map(|seat| view.recollections(seat));
        let mut entities: Vec<_> = known
            .map(|entity| (entity, None))
            .chain(recalled.map(|it| (it.entity, Some(it))))
            .collect();
        entities.retain(|(entity, _)| {
            let width = half_footprint(entity.kind).map_or(0.0, |half| half.element_sum() * 48.0);
            reach.expand(width * camera.zoom).contains(self.viewpoint.screen(loose(entity.at)))
        });
        entities.sort_unstable_by_key(|(entity, _)| entity.id);
        let figures =
            entities.iter().map(|(entity, recalled)| self.figure_of(view, entity, *recalled));
        self.world.figures = figures.collect();
    }

    /// A rectangle of the map that holds all that a part of the screen shows.
    fn ground_under(&self, rect: Rect, view: &View<'_>) -> Shape {
        let corners = [rect.left_top(), rect.right_top(), rect.left_bottom(), rect.right_bottom()]
            .map(|corner| self.viewpoint.ground(corner));
        let (low, high) = corners
            .into_iter()
            .fold((Vec2::MAX, Vec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let on_map = |at| view.ground().clamp(exact(at));
        Shape { max: on_map(high), ..Shape::point(on_map(low)) }
    }
}

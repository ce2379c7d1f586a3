//! The map as one player sees it: who is in view and how they look, and the fog.

mod acting;
mod figure;
mod fog;
mod ghosts;
mod highlights;
mod outfit;
mod scene;
mod terrain;

use std::sync::Arc;

use bartizan_render::Scene;
use bartizan_rules::Rules;
use bartizan_sim::{Entity, EntityId, Shape, View};
use egui::{Color32, Rect};
use glam::Vec2;

pub(crate) use self::figure::{Figure, health_share};
use self::fog::Fog;
pub(crate) use self::fog::brightness;
use self::outfit::Wardrobe;
use self::terrain::Terrain;
pub(crate) use self::terrain::terrain_for;
use crate::client::Client;
use crate::convert::{exact, half_footprint, loose};

/// How far beyond the window an entity may stand and still reach into it, in points at zoom 1:
/// to the sides and above, and below.
const OVERHANG: [f32; 2] = [100.0, 260.0];

#[derive(Default)]
pub(crate) struct World {
    /// What is in view, in the order of their ids, and then what is only recalled.
    pub(crate) figures: Vec<Figure>,
    pub(crate) flashes: Vec<Flash>,
    pub(crate) terrain: Terrain,
    /// By the index of its id: where a figure was before a tick, and that tick.
    before: Vec<Option<(EntityId, Vec2, u64)>>,
    /// The game time of the last frame and of this one, in seconds.
    times: [f64; 2],
    fog: Fog,
    /// The last one made, whose memory serves the next.
    scene: Option<Scene>,
}

/// The brief mark that acknowledges an order.
pub(crate) struct Flash {
    pub(crate) at: Vec2,
    pub(crate) target: Option<EntityId>,
    pub(crate) colour: Color32,
    pub(crate) since: f64,
}

impl World {
    pub(crate) fn take_up(&mut self, rules: &Arc<Rules>) {
        self.terrain.take_up(rules);
    }

    /// Notes where the figures are before a tick, so that they can glide from there.
    pub(crate) fn remember_places(&mut self, view: &View<'_>) {
        let movers = self.figures.iter().filter(|figure| figure.half.is_none());
        for entity in movers.filter_map(|figure| view.get(figure.id)) {
            let index = entity.id.index();
            self.before.resize(self.before.len().max(index + 1), None);
            self.before[index] = Some((entity.id, loose(entity.at), view.tick()));
        }
    }

    /// Where an entity is shown, `between` of the way from its last place to its present one.
    fn place_of(&self, view: &View<'_>, entity: &Entity<'_>, between: f32) -> Vec2 {
        match self.before.get(entity.id.index()) {
            Some(&Some((id, before, tick))) if id == entity.id && tick + 1 == view.tick() => {
                before.lerp(loose(entity.at), between)
            }
            _ => loose(entity.at),
        }
    }

    pub(crate) fn figure(&self, id: EntityId) -> Option<&Figure> {
        self.figures.iter().find(|figure| figure.id == id)
    }
}

impl Client {
    /// Works out what is in view.
    pub(crate) fn look(&mut self, view: &View<'_>, elapsed: f32) {
        let camera = self.viewpoint.camera;
        let mut reach = self.viewpoint.field.expand(OVERHANG[0] * camera.zoom);
        reach.max.y += OVERHANG[1] * camera.zoom;
        let (bounds, eyes) = (self.ground_under(reach, view), self.eyes());
        self.world.fog.update(view, eyes, bounds.tiles(), elapsed);
        let tick = f64::from(view.rules().game.tick);
        let now = (view.clock() as f64 + f64::from(self.clock.fraction()) * tick) / 1000.0;
        self.world.times = [self.world.times[1].max(now - 0.5), now];

        let (mut figures, mut wardrobe) =
            (std::mem::take(&mut self.world.figures), Wardrobe::default());
        figures.clear();
        let is_near = |client: &Self, entity: &Entity<'_>| {
            let width = half_footprint(entity.kind).map_or(0.0, |half| half.element_sum() * 48.0);
            reach.expand(width * camera.zoom).contains(client.viewpoint.screen(loose(entity.at)))
        };
        for entity in view.around(bounds) {
            let Some(entity) = Some(&entity).filter(|it| is_near(self, it)) else { continue };
            let in_sight = eyes.is_none_or(|seat| view.sees(seat, entity));
            if in_sight || eyes.is_some_and(|seat| view.knows(seat, entity)) {
                let outfit = wardrobe.outfit(&mut self.gallery, view, entity);
                figures.push(self.figure_of(view, entity, outfit, in_sight));
            }
        }
        for recalled in eyes.into_iter().flat_map(|seat| view.recollections(seat)) {
            if is_near(self, &recalled.entity) {
                let outfit = wardrobe.outfit(&mut self.gallery, view, &recalled.entity);
                figures.push(self.figure_recalled(&recalled, outfit));
            }
        }
        self.world.figures = figures;
    }

    /// A rectangle of the map that holds all that a part of the screen shows.
    fn ground_under(&self, mut rect: Rect, view: &View<'_>) -> Shape {
        let camera = self.viewpoint.camera;
        rect.max.y += self.viewpoint.relief.peak() * 60.0 * camera.zoom;
        let corners = [rect.left_top(), rect.right_top(), rect.left_bottom(), rect.right_bottom()]
            .map(|corner| camera.to_ground(crate::convert::point(corner)));
        let (low, high) = corners
            .into_iter()
            .fold((Vec2::MAX, Vec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let on_map = |at| view.ground().clamp(exact(at));
        Shape { max: on_map(high), ..Shape::point(on_map(low)) }
    }
}

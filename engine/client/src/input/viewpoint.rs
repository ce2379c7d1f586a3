//! Moving the camera.

use bartizan_render::{Camera, Relief};
use bartizan_sim::{Ground, Tile};
use egui::{Pos2, Rect};
use glam::Vec2;

use crate::convert::{point, pos};

const ZOOMS: std::ops::RangeInclusive<f32> = 0.35..=2.0;
/// The seconds in which a zoom closes about two thirds of the way to its goal.
const EASING: f32 = 0.07;
/// The pointer scrolls within this many points of the window's edge.
const EDGE: f32 = 5.0;
/// The zoom that a phone begins at.
const FAR: f32 = 0.6;

/// The camera, measured in the interface's points.
#[derive(Clone)]
pub(crate) struct Viewpoint {
    pub(crate) camera: Camera,
    /// The part of the window that the interface leaves to the map.
    pub(crate) field: Rect,
    /// How much of the bottom of that has panels over it.
    covered: f32,
    pub(crate) relief: Relief,
    map: Vec2,
    /// The zoom that it is easing to, and the point that stays still.
    goal: (f32, Pos2),
}

impl Viewpoint {
    pub(crate) fn new(ground: &Ground) -> Self {
        let (side, map) = (ground.side().cast_unsigned(), Vec2::splat(ground.side() as f32));
        let level = |x, y| ground.height(Tile { x: x as i32, y: y as i32 }).unwrap_or_default();
        let camera = Camera { centre: map / 2.0, zoom: 1.0, viewport: Vec2::ZERO };
        Self {
            camera,
            field: Rect::ZERO,
            covered: 0.0,
            relief: Relief::new(side, side, level),
            map,
            goal: (1.0, Pos2::ZERO),
        }
    }

    /// Follows other ground, if that is of the same size. Returns whether it is.
    pub(crate) fn reshape(&mut self, ground: &Ground) -> bool {
        let Self { relief, map, .. } = Self::new(ground);
        (map == self.map).then(|| self.relief = relief).is_some()
    }

    /// Follows the window's size, keeping the same place in the middle of the field.
    pub(crate) fn fit(&mut self, window: Rect, field: Rect) {
        if field != self.field {
            let middle = self.flat(self.field.center());
            (self.camera.viewport, self.field) = (point(window.max), field);
            self.centre_on(middle);
        }
    }

    /// Follows the height of the panels that a phone lays over the field. So little of the map is
    /// left in view that it draws back when they first appear.
    pub(crate) fn cover(&mut self, height: f32) {
        let before = std::mem::replace(&mut self.covered, height);
        if before == 0.0 && height > 0.0 {
            self.set_zoom(self.camera.zoom.min(FAR));
            self.scroll(egui::vec2(0.0, height / 2.0));
        }
    }

    pub(crate) fn ground(&self, at: Pos2) -> Vec2 {
        self.relief.pick(&self.camera, point(at))
    }

    pub(crate) fn screen(&self, ground: Vec2) -> Pos2 {
        pos(self.camera.to_screen(ground.extend(self.relief.height(ground))))
    }

    /// What a point would show with no hills, which scrolling must not bob over.
    pub(crate) fn flat(&self, at: Pos2) -> Vec2 {
        self.camera.to_ground(point(at))
    }

    fn centre_on(&mut self, flat: Vec2) {
        self.camera.centre += flat.clamp(Vec2::ZERO, self.map) - self.flat(self.field.center());
    }

    /// Puts the nearest place on the map in the middle of the field.
    pub(crate) fn look_at(&mut self, place: Vec2) {
        self.centre_on(self.flat(self.screen(place) + egui::vec2(0.0, self.covered / 2.0)));
    }

    pub(crate) fn scroll(&mut self, by: egui::Vec2) {
        self.centre_on(self.flat(self.field.center() + by));
    }

    /// Begins to zoom, keeping what is at a point there.
    pub(crate) fn zoom(&mut self, at: Pos2, factor: f32) {
        self.goal = ((self.goal.0 * factor).clamp(*ZOOMS.start(), *ZOOMS.end()), at);
    }

    /// Zooms at once.
    pub(crate) fn set_zoom(&mut self, zoom: f32) {
        self.zoom(self.field.center(), zoom / self.goal.0);
        self.ease(f32::INFINITY);
    }

    pub(crate) fn ease(&mut self, seconds: f32) {
        let (goal, at) = self.goal;
        if goal != self.camera.zoom {
            let (held, left) =
                (self.flat(at), (self.camera.zoom - goal) * (-seconds / EASING).exp());
            self.camera.zoom = if left.abs() < 0.002 { goal } else { goal + left };
            self.centre_on(self.flat(self.field.center()) + held - self.flat(at));
        }
    }

    /// The way that a pointer at the window's edge scrolls.
    pub(crate) fn edge_push(&self, pointer: Pos2) -> egui::Vec2 {
        let (at, size) = (point(pointer), self.camera.viewport);
        let push = Vec2::from(at.cmpge(size - EDGE)) - Vec2::from(at.cmplt(Vec2::splat(EDGE)));
        // A window that shrinks away from the pointer is not told that it has left.
        if at.cmple(size).all() { pos(push).to_vec2() } else { egui::Vec2::ZERO }
    }
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    fn viewpoint() -> Viewpoint {
        let mut viewpoint =
            Viewpoint::new(&Ground::new(100, bartizan_rules::Id::from_index(0)).unwrap());
        let field = Rect::from_min_max(pos2(0.0, 30.0), pos2(800.0, 450.0));
        viewpoint.fit(Rect::from_min_max(Pos2::ZERO, pos2(800.0, 600.0)), field);
        viewpoint
    }

    #[test]
    fn zooming_is_gradual_and_holds_the_place_under_the_pointer() {
        let (mut viewpoint, at) = (viewpoint(), pos2(100.0, 400.0));
        let held = viewpoint.ground(at);
        viewpoint.zoom(at, 100.0);
        viewpoint.ease(0.016);
        assert!((1.05..1.5).contains(&viewpoint.camera.zoom));
        viewpoint.ease(1.0);
        assert_eq!(viewpoint.camera.zoom, *ZOOMS.end());
        assert!(viewpoint.ground(at).distance(held) < 0.001);
    }

    #[test]
    fn the_edge_scrolls_but_not_what_is_beyond_it() {
        let push = |x| viewpoint().edge_push(pos2(x, 300.0)).x;
        assert_eq!([0.0, 400.0, 799.0, 900.0].map(push), [-1.0, 0.0, 1.0, 0.0]);
    }

    #[test]
    fn scrolling_stops_at_the_map_s_edge() {
        let mut viewpoint = viewpoint();
        assert!(viewpoint.ground(viewpoint.field.center()).distance(Vec2::splat(50.0)) < 0.001);
        viewpoint.scroll(egui::vec2(-1e5, 0.0));
        assert!(viewpoint.ground(viewpoint.field.center()).length() < 0.001);
    }
}

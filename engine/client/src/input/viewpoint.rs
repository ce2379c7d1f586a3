//! Moving the camera.

use bartizan_render::Camera;
use egui::{InputState, Key, Pos2, Rect};
use glam::Vec2;

use crate::convert::{point, pos};

const ZOOMS: std::ops::RangeInclusive<f32> = 0.5..=2.0;
/// In points a second.
const SCROLL_SPEED: f32 = 1100.0;
/// The pointer scrolls within this many points of the window's edge.
const EDGE: f32 = 5.0;

/// The camera, measured in the interface's points.
pub(crate) struct Viewpoint {
    pub(crate) camera: Camera,
    /// The part of the window that the interface leaves to the map.
    pub(crate) field: Rect,
    map: Vec2,
}

impl Viewpoint {
    pub(crate) fn new(map: Vec2) -> Self {
        let camera = Camera { centre: map / 2.0, zoom: 1.0, viewport: Vec2::ZERO };
        Self { camera, field: Rect::ZERO, map }
    }

    /// Follows the window's size, keeping the same place in the middle of the field.
    pub(crate) fn fit(&mut self, window: Rect, field: Rect) {
        if field != self.field {
            let middle = self.middle();
            (self.camera.viewport, self.field) = (point(window.max), field);
            self.look_at(middle);
        }
    }

    pub(crate) fn ground(&self, at: Pos2) -> Vec2 {
        self.camera.to_ground(point(at))
    }

    pub(crate) fn screen(&self, ground: Vec2) -> Pos2 {
        pos(self.camera.to_screen(ground.extend(0.0)))
    }

    fn middle(&self) -> Vec2 {
        self.ground(self.field.center())
    }

    /// Puts the nearest place on the map in the middle of the field.
    pub(crate) fn look_at(&mut self, place: Vec2) {
        self.camera.centre += place.clamp(Vec2::ZERO, self.map) - self.middle();
    }

    pub(crate) fn scroll(&mut self, by: egui::Vec2) {
        self.look_at(self.ground(self.field.center() + by));
    }

    /// Zooms, keeping what is under the pointer there.
    pub(crate) fn zoom(&mut self, at: Pos2, factor: f32) {
        let held = self.ground(at);
        self.camera.zoom = (self.camera.zoom * factor).clamp(*ZOOMS.start(), *ZOOMS.end());
        self.look_at(self.middle() + held - self.ground(at));
    }

    /// Scrolls for the arrow keys, and for a pointer at the window's edge.
    pub(crate) fn steer(&mut self, input: &InputState, pointer: Option<Pos2>, seconds: f32) {
        let far = self.camera.viewport - EDGE;
        // A window that shrinks away from the pointer is not told that it has left.
        let pointer = pointer.filter(|&at| point(at).cmple(self.camera.viewport).all());
        let push = |key, at_edge: &dyn Fn(Pos2) -> bool| {
            f32::from(input.key_down(key) || pointer.is_some_and(at_edge))
        };
        let direction = egui::vec2(
            push(Key::ArrowRight, &|at| at.x >= far.x) - push(Key::ArrowLeft, &|at| at.x < EDGE),
            push(Key::ArrowDown, &|at| at.y >= far.y) - push(Key::ArrowUp, &|at| at.y < EDGE),
        );
        if direction != egui::Vec2::ZERO {
            self.scroll(direction * SCROLL_SPEED * seconds);
        }
    }
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    fn viewpoint() -> Viewpoint {
        let mut viewpoint = Viewpoint::new(Vec2::splat(100.0));
        let field = Rect::from_min_max(pos2(0.0, 30.0), pos2(800.0, 450.0));
        viewpoint.fit(Rect::from_min_max(Pos2::ZERO, pos2(800.0, 600.0)), field);
        viewpoint
    }

    #[test]
    fn zooming_holds_the_place_under_the_pointer() {
        let (mut viewpoint, at) = (viewpoint(), pos2(100.0, 400.0));
        let held = viewpoint.ground(at);
        viewpoint.zoom(at, 100.0);
        assert_eq!(viewpoint.camera.zoom, *ZOOMS.end());
        assert!(viewpoint.ground(at).distance(held) < 0.001);
    }

    #[test]
    fn the_edge_scrolls_but_not_what_is_beyond_it() {
        let scrolls = |x| {
            let mut viewpoint = viewpoint();
            let before = viewpoint.camera;
            viewpoint.steer(&InputState::default(), Some(pos2(x, 300.0)), 0.1);
            viewpoint.camera != before
        };
        assert_eq!([0.0, 400.0, 799.0, 900.0].map(scrolls), [true, false, true, false]);
    }

    #[test]
    fn scrolling_stops_at_the_map_s_edge() {
        let mut viewpoint = viewpoint();
        assert!(viewpoint.middle().distance(Vec2::splat(50.0)) < 0.001);
        viewpoint.scroll(egui::vec2(-1e5, 0.0));
        assert!(viewpoint.middle().length() < 0.001);
    }
}

//! The whole map as a diamond.

use bartizan_sim::View;
use egui::epaint::{Mesh, Vertex};
use egui::{
    Align2, Color32, PointerButton, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, TextureId, pos2,
    vec2,
};
use glam::Vec2;

use super::pen::{Layer, Pen};
use super::survey::Mode;
use super::theme;
use crate::client::{Aim, Client};
use crate::control::Control;
use crate::convert::loose;

const BUTTON: f32 = 28.0;

/// Between the map and the diamond.
#[derive(Clone, Copy)]
pub(crate) struct Projection {
    side: f32,
    left: Pos2,
    /// Points to the right for one tile along either axis.
    step: f32,
}

impl Projection {
    /// For a map of `side` tiles, as large as fits in `rect`.
    pub(crate) fn new(rect: Rect, side: f32) -> Self {
        let width = rect.width().min(rect.height() * 2.0) - 4.0;
        Self { side, left: rect.center() - vec2(width / 2.0, 0.0), step: width / 2.0 / side }
    }

    /// Shows a square picture of the map, in a frame.
    pub(crate) fn paint(self, pen: &Pen<'_>, texture_id: TextureId) {
        let corner = |(x, y)| Vertex {
            pos: self.screen(Vec2::new(x, y) * self.side),
            uv: pos2(x, y),
            color: Color32::WHITE,
        };
        let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(corner);
        for (width, colour) in [(5.0, theme::NIGHT), (2.0, theme::OLD_BRASS)] {
            let outline = corners.map(|it| it.pos).to_vec();
            pen.over(Shape::closed_line(outline, Stroke::new(width, colour)));
        }
        let (indices, vertices) = (vec![0, 1, 2, 0, 2, 3], corners.to_vec());
        pen.put(Layer::Pictures, Mesh { indices, vertices, texture_id });
    }

    pub(crate) fn screen(self, at: Vec2) -> Pos2 {
        self.left + vec2(at.x + at.y, (at.y - at.x) / 2.0) * self.step
    }

    fn ground(self, at: Pos2) -> Vec2 {
        let offset = (at - self.left) / self.step;
        Vec2::new(offset.x / 2.0 - offset.y, offset.x / 2.0 + offset.y)
    }
}

impl Client {
    pub(super) fn show_minimap(&mut self, pen: &Pen<'_>, view: &View<'_>, rect: Rect) {
        let projection = Projection::new(rect, view.ground().side() as f32);
        self.use_minimap(pen, view, rect, projection);
        // Full-sized buttons would lie over a small map's diamond.
        let button =
            egui::Vec2::splat(self.devices.side(BUTTON).min(rect.height() / 3.0).max(BUTTON));
        let flaring = self.aim == Some(Aim::Order(Control::SendFlare));
        self.control_button(
            pen,
            view,
            Align2::LEFT_TOP.align_size_within_rect(button, rect),
            Control::SendFlare,
            flaring,
        );
        let mode = match self.hud.survey.mode {
            Mode::Everything => "",
            Mode::Fighters => "Fighters",
            Mode::Economy => "Economy",
        };
        self.control_button(
            pen,
            view,
            Align2::RIGHT_TOP.align_size_within_rect(button, rect),
            Control::NextMinimap,
            !mode.is_empty(),
        );
        pen.text(
            rect.right_bottom(),
            Align2::RIGHT_BOTTOM,
            self.words.of(mode),
            12.0,
            theme::BRASS,
        );

        let Some(texture) = &self.hud.survey.picture else { return };
        projection.paint(pen, texture.id());

        let Rect { min, max } = self.viewpoint.field;
        let [min, max] = [min, max].map(|corner| projection.screen(self.viewpoint.flat(corner)));
        pen.edge(Layer::Over, Rect { min, max }.intersect(rect), Color32::WHITE);
        if let Some(shown) = self.hud.tutor.as_ref().and_then(|tutor| view.get(tutor.shown?)) {
            pen.diamond(projection.screen(loose(shown.at)), 4.0 + 2.0 * self.pulse(), theme::BRASS);
        }
        for (at, side, colour) in self.hud.notices.pings(self.now) {
            let square = Rect::from_center_size(projection.screen(at), egui::Vec2::splat(side));
            pen.over(Shape::rect_stroke(square, 0.0, Stroke::new(1.5, colour), StrokeKind::Middle));
        }
    }

    fn use_minimap(&mut self, pen: &Pen<'_>, view: &View<'_>, rect: Rect, projection: Projection) {
        let response = self.sense(pen, rect, "minimap", Sense::CLICK | Sense::DRAG);
        let Some(at) = response.interact_pointer_pos().map(|at| projection.ground(at)) else {
            return;
        };
        let (down, held) = pen.ui.input(|input| (input.pointer.primary_down(), input.modifiers));
        if response.secondary_clicked() || response.drag_stopped_by(PointerButton::Secondary) {
            match self.aim {
                Some(_) => self.cancel_aim(),
                None => self.order_smart(view, at, None, held),
            }
        } else if matches!(self.aim, Some(Aim::Order(_) | Aim::Use(_))) {
            if response.clicked() {
                self.confirm_aim(view, (at, at), None, held.shift);
            }
        } else if down || response.clicked() {
            self.viewpoint.look_at(at);
        }
    }
}

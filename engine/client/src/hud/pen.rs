//! Draws the pieces that the interface is made of.
//!
//! Shapes are held back and painted layer by layer. A layer uses one texture, so the whole
//! interface takes a few draw calls however many pictures it has.

use std::cell::RefCell;
use std::sync::Arc;

use egui::epaint::{Mesh, Shadow, Vertex};
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, FontId, Galley, Pos2, Rect, Shape, Stroke, StrokeKind, TextureId, Ui, vec2,
};

use super::theme::{self, BRASS, NIGHT, OLD_BRASS};

#[derive(Clone, Copy)]
pub(crate) enum Layer {
    Shadows,
    Oak,
    Under,
    Pictures,
    Over,
}

pub(crate) struct Pen<'a> {
    pub(crate) ui: &'a Ui,
    pub(crate) clip: Rect,
    layers: RefCell<[Vec<Shape>; 5]>,
}

/// How a button's ground looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Glow {
    Plain,
    Hovered,
    Lit,
}

impl Glow {
    pub(crate) fn of(lit: bool, hovered: bool) -> Self {
        match (lit, hovered) {
            (true, _) => Self::Lit,
            (_, true) => Self::Hovered,
            _ => Self::Plain,
        }
    }
}

fn quad(texture: TextureId, rect: Rect, uv: Rect, [top, bottom]: [Color32; 2]) -> Shape {
    let corners =
        |rect: Rect| [rect.left_top(), rect.right_top(), rect.left_bottom(), rect.right_bottom()];
    let vertices = corners(rect).into_iter().zip(corners(uv)).zip([top, top, bottom, bottom]);
    let vertices = vertices.map(|((pos, uv), color)| Vertex { pos, uv, color }).collect();
    Mesh { indices: vec![0, 1, 2, 1, 2, 3], vertices, texture_id: texture }.into()
}

impl<'a> Pen<'a> {
    /// Lends a pen to `draw`, and then paints what that drew within `clip`.
    pub(crate) fn with(ui: &'a Ui, clip: Rect, draw: impl FnOnce(&Self)) {
        let pen = Self { ui, clip, layers: RefCell::default() };
        draw(&pen);
        ui.painter().with_clip_rect(clip).extend(pen.layers.take().into_iter().flatten());
    }

    pub(crate) fn put(&self, layer: Layer, shape: impl Into<Shape>) {
        self.layers.borrow_mut()[layer as usize].push(shape.into());
    }

    pub(crate) fn over(&self, shape: impl Into<Shape>) {
        self.put(Layer::Over, shape);
    }

    pub(crate) fn gradient(&self, layer: Layer, rect: Rect, colours: [Color32; 2]) {
        self.put(
            layer,
            quad(TextureId::default(), rect, Rect::from_pos(egui::epaint::WHITE_UV), colours),
        );
    }

    pub(crate) fn fill(&self, rect: Rect, colour: Color32) {
        self.gradient(Layer::Over, rect, [colour; 2]);
    }

    pub(crate) fn edge(&self, layer: Layer, rect: Rect, colour: Color32) {
        self.put(
            layer,
            Shape::rect_stroke(rect, 0.0, Stroke::new(1.0, colour), StrokeKind::Inside),
        );
    }

    pub(crate) fn picture(&self, place: Rect, (texture, uv): (TextureId, Rect)) {
        self.put(Layer::Pictures, quad(texture, place, uv, [Color32::WHITE; 2]));
    }

    /// Raised boards in a brass frame with studs.
    pub(crate) fn plate(&self, rect: Rect) {
        let shadow =
            Shadow { offset: [0, 0], blur: 16, spread: 2, color: Color32::from_black_alpha(140) };
        self.put(Layer::Shadows, shadow.as_shape(rect, 0.0));
        let repeat = vec2(theme::OAK[0] as f32, theme::OAK[1] as f32);
        let uv = Rect::from_min_size(egui::pos2(rect.left() / repeat.x, 0.0), rect.size() / repeat);
        self.put(
            Layer::Oak,
            quad(theme::oak(self.ui.ctx()), rect, uv, [Color32::WHITE, Color32::from_gray(160)]),
        );
        let bands = [
            NIGHT,
            BRASS.lerp_to_gamma(OLD_BRASS, 0.35),
            OLD_BRASS,
            Color32::from_black_alpha(170),
            Color32::from_black_alpha(60),
        ];
        (0_u8..).zip(bands).for_each(|(inward, colour)| {
            self.edge(Layer::Under, rect.shrink(inward.into()), colour)
        });
        let inner = rect.shrink(4.0);
        for corner in
            [inner.left_top(), inner.right_top(), inner.left_bottom(), inner.right_bottom()]
        {
            self.put(Layer::Under, Shape::circle_filled(corner, 4.0, NIGHT));
            self.put(Layer::Under, Shape::circle_filled(corner, 3.0, OLD_BRASS));
            self.put(Layer::Under, Shape::circle_filled(corner - vec2(0.6, 0.6), 1.8, BRASS));
        }
    }

    /// A hollow in a plate.
    pub(crate) fn well(&self, rect: Rect) {
        self.gradient(
            Layer::Under,
            rect,
            [Color32::from_black_alpha(185), Color32::from_black_alpha(125)],
        );
        let lip = Rect::from_min_size(rect.left_bottom(), vec2(rect.width(), 1.0));
        self.gradient(Layer::Under, lip, [OLD_BRASS.gamma_multiply(0.6); 2]);
    }

    /// A dark strip behind words that lie on the map.
    pub(crate) fn shade(&self, rect: Rect, alpha: u8) {
        self.put(Layer::Under, Shape::rect_filled(rect, 3.0, Color32::from_black_alpha(alpha)));
    }

    /// The ground behind a picture or a button.
    pub(crate) fn tile(&self, rect: Rect, glow: Glow) {
        let (top, rim) = match glow {
            Glow::Plain => (Color32::from_rgb(112, 102, 78), OLD_BRASS),
            Glow::Hovered => (Color32::from_rgb(146, 132, 98), BRASS),
            Glow::Lit => (Color32::from_rgb(204, 156, 64), theme::INK),
        };
        self.gradient(Layer::Under, rect, [top, top.lerp_to_gamma(NIGHT, 0.66)]);
        self.edge(Layer::Over, rect, rim);
    }

    /// Marks the button that Enter would press.
    pub(crate) fn ring(&self, rect: Rect) {
        let stroke = Stroke::new(1.5, BRASS);
        self.over(Shape::rect_stroke(rect.expand(1.0), 1.0, stroke, StrokeKind::Outside));
    }

    pub(crate) fn diamond(&self, centre: Pos2, radius: f32, colour: Color32) {
        let corners = [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)]
            .map(|(x, y)| centre + vec2(x, y) * radius);
        self.over(Shape::convex_polygon(corners.to_vec(), colour, Stroke::new(1.0, NIGHT)));
    }

    /// A gauge filled to `share`.
    pub(crate) fn gauge(&self, rect: Rect, share: f32, colour: Color32) {
        self.fill(rect, NIGHT);
        let mut full = rect.shrink(1.0);
        full.set_width(full.width() * share.clamp(0.0, 1.0));
        self.gradient(Layer::Over, full, [colour, colour.lerp_to_gamma(NIGHT, 0.35)]);
    }

    /// Text that wraps at `width`, and ends in an ellipsis if it needs more than `rows`.
    pub(crate) fn lay_out(
        &self,
        text: impl ToString,
        font: FontId,
        width: f32,
        rows: usize,
    ) -> Arc<Galley> {
        let mut job = LayoutJob::simple(text.to_string(), font, Color32::PLACEHOLDER, width);
        job.wrap = TextWrapping {
            max_width: width.max(0.0),
            max_rows: rows,
            break_anywhere: rows == 1,
            ..job.wrap
        };
        self.ui.painter().layout_job(job)
    }

    /// Up to so many `rows` of text, each centred, in the middle of `room`.
    pub(crate) fn text_amid(
        &self,
        room: Rect,
        text: &str,
        font: FontId,
        rows: usize,
        colour: Color32,
    ) {
        let mut job = (*self.lay_out(text, font, room.width(), rows).job).clone();
        job.halign = egui::Align::Center;
        let text = self.ui.painter().layout_job(job);
        self.write(room.center(), Align2::LEFT_CENTER, text, colour);
    }

    /// Writes laid-out text with a shadow, and gives the room that it took.
    pub(crate) fn write(
        &self,
        at: Pos2,
        anchor: Align2,
        text: Arc<Galley>,
        colour: Color32,
    ) -> Rect {
        let rect = anchor.anchor_size(at, text.size());
        let shade = NIGHT.gamma_multiply(f32::from(colour.a()) / 255.0);
        self.over(Shape::galley(rect.min + vec2(1.0, 1.0), text.clone(), shade));
        self.over(Shape::galley(rect.min, text, colour));
        rect
    }

    pub(crate) fn text(
        &self,
        at: Pos2,
        anchor: Align2,
        text: impl ToString,
        size: f32,
        colour: Color32,
    ) -> Rect {
        self.write(at, anchor, self.lay_out(text, theme::plain(size), f32::INFINITY, 1), colour)
    }

    /// One line, cut short if need be, at a side or the middle of `room`.
    pub(crate) fn text_in(
        &self,
        room: Rect,
        anchor: Align2,
        text: impl ToString,
        font: FontId,
        colour: Color32,
    ) -> Rect {
        self.write(
            anchor.pos_in_rect(&room),
            anchor,
            self.lay_out(text, font, room.width(), 1),
            colour,
        )
    }
}

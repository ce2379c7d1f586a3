//! The interface's look: dark oak plates, brass edges and parchment lettering.

use egui::epaint::{Mesh, Shadow};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, vec2};

pub(crate) const INK: Color32 = Color32::from_rgb(240, 228, 200);
pub(crate) const FADED: Color32 = Color32::from_rgb(176, 160, 132);
pub(crate) const BRASS: Color32 = Color32::from_rgb(226, 184, 96);
pub(crate) const OLD_BRASS: Color32 = Color32::from_rgb(122, 94, 50);
pub(crate) const GOOD: Color32 = Color32::from_rgb(126, 208, 96);
pub(crate) const BAD: Color32 = Color32::from_rgb(255, 122, 100);
pub(crate) const NIGHT: Color32 = Color32::from_rgb(17, 13, 10);
const OAK: [Color32; 2] = [Color32::from_rgb(62, 46, 33), Color32::from_rgb(33, 24, 18)];

/// Sets up the few stock pieces that the interface uses.
pub(crate) fn install(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| {
        // Plus and minus change the game's speed.
        options.zoom_with_keyboard = false;
        // A frame sends commands, so it must not be run twice.
        options.max_passes = std::num::NonZeroUsize::MIN;
    });
}

pub(crate) fn gradient(painter: &Painter, rect: Rect, [top, bottom]: [Color32; 2]) {
    let mut mesh = Mesh::default();
    mesh.colored_vertex(rect.left_top(), top);
    mesh.colored_vertex(rect.right_top(), top);
    mesh.colored_vertex(rect.left_bottom(), bottom);
    mesh.colored_vertex(rect.right_bottom(), bottom);
    mesh.add_triangle(0, 1, 2);
    mesh.add_triangle(1, 2, 3);
    painter.add(mesh);
}

pub(crate) fn edge(painter: &Painter, rect: Rect, colour: Color32) {
    painter.rect_stroke(rect, 2.0, Stroke::new(1.0, colour), StrokeKind::Inside);
}

/// A raised board with a brass edge and studs.
pub(crate) fn plate(painter: &Painter, rect: Rect) {
    let shadow =
        Shadow { offset: [0, 0], blur: 14, spread: 1, color: Color32::from_black_alpha(130) };
    painter.add(shadow.as_shape(rect, 0.0));
    gradient(painter, rect, OAK);
    edge(painter, rect, NIGHT);
    edge(painter, rect.shrink(1.0), OLD_BRASS);
    edge(painter, rect.shrink(2.0), Color32::from_black_alpha(120));
    let inner = rect.shrink(2.0);
    for corner in [inner.left_top(), inner.right_top(), inner.left_bottom(), inner.right_bottom()] {
        diamond(painter, corner, 3.5, BRASS);
    }
}

/// A hollow in a plate.
pub(crate) fn well(painter: &Painter, rect: Rect) {
    gradient(painter, rect, [Color32::from_black_alpha(150), Color32::from_black_alpha(70)]);
    edge(painter, rect, Color32::from_rgb(66, 51, 35));
}

/// The ground behind a picture or a button.
pub(crate) fn tile(painter: &Painter, rect: Rect, lit: bool) {
    let (top, rim) = if lit {
        (Color32::from_rgb(150, 132, 92), BRASS)
    } else {
        (Color32::from_rgb(104, 98, 76), OLD_BRASS)
    };
    gradient(painter, rect, [top, Color32::from_rgb(50, 46, 35)]);
    edge(painter, rect, rim);
}

pub(crate) fn diamond(painter: &Painter, centre: Pos2, radius: f32, colour: Color32) {
    let corners = [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)];
    let corners = corners.map(|(x, y)| centre + vec2(x, y) * radius);
    painter.add(Shape::convex_polygon(corners.to_vec(), colour, Stroke::new(1.0, NIGHT)));
}

/// A cut gem, which stands for a resource.
pub(crate) fn gem(painter: &Painter, centre: Pos2, radius: f32, colour: Color32) {
    let corner = |index: u8| {
        centre + egui::Vec2::angled((f32::from(index) + 0.5) * std::f32::consts::FRAC_PI_3) * radius
    };
    painter.add(Shape::convex_polygon(
        (0..6).map(corner).collect(),
        colour,
        Stroke::new(1.0, NIGHT),
    ));
    let facet = |from: u8, tint| {
        Shape::convex_polygon(
            vec![centre, corner(from), corner(from + 1), corner(from + 2)],
            tint,
            Stroke::NONE,
        )
    };
    painter.add(facet(3, Color32::from_white_alpha(60)));
    painter.add(facet(5, Color32::from_black_alpha(70)));
}

/// A gauge filled to `share`.
pub(crate) fn gauge(painter: &Painter, rect: Rect, share: f32, colour: Color32) {
    painter.rect_filled(rect, 1.0, NIGHT);
    let mut full = rect.shrink(1.0);
    full.set_width(full.width() * share.clamp(0.0, 1.0));
    gradient(painter, full, [colour, colour.lerp_to_gamma(NIGHT, 0.35)]);
}

/// One line of text with a shadow. Gives the room it took.
pub(crate) fn text(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: impl ToString,
    size: f32,
    colour: Color32,
) -> Rect {
    let galley = painter.layout_no_wrap(text.to_string(), FontId::proportional(size), colour);
    let rect = anchor.anchor_size(at, galley.size());
    painter.galley_with_override_text_color(rect.min + vec2(1.0, 1.0), galley.clone(), NIGHT);
    // The built-in face is thin; twice over, it holds up against the map.
    painter.galley(rect.min, galley.clone(), colour);
    painter.galley(rect.min, galley, colour);
    rect
}

/// Green when whole, through yellow to red.
pub(crate) fn health_colour(share: f32) -> Color32 {
    match share {
        0.5.. => GOOD,
        0.25.. => Color32::from_rgb(236, 200, 70),
        _ => Color32::from_rgb(232, 76, 56),
    }
}

/// A texture that fills a button.
pub(super) fn picture(painter: &Painter, place: Rect, texture: egui::TextureId) {
    let whole = Rect::from_min_size(Pos2::ZERO, vec2(1.0, 1.0));
    painter.image(texture, place.shrink(1.0), whole, Color32::WHITE);
}

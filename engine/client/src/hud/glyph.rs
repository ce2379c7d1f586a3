//! Line drawings for the buttons that have no sprite.

use egui::{Align2, Color32, FontId, Painter, Rect, Shape, Stroke, vec2};

use super::theme;

#[derive(Clone, Copy)]
pub(super) enum Glyph {
    Swords,
    Shield,
    Post,
    Truce,
    Charge,
    Halt,
    More,
    Cross,
    Scroll,
    Locked,
    Unlocked,
    Rows,
    Scatter,
    Square,
    Wings,
    Inward,
    Outward,
    Trail,
    Shuttle,
    Ward,
    Sights,
    Spark,
    Blank,
}

/// Points from -10 to 10, y downwards.
type Path = &'static [[i8; 2]];

impl Glyph {
    /// Its convex filled shapes, its lines and its colour.
    fn drawing(self) -> (&'static [Path], &'static [Path], Color32) {
        const SHIELD: Path = &[[0, -9], [8, -7], [7, 3], [0, 10], [-7, 3], [-8, -7]];
        const CASE: Path = &[[-7, -1], [7, -1], [7, 9], [-7, 9]];
        const DOOR: Path = &[[-1, -8], [8, -8], [8, 8], [-1, 8]];
        const POLE: Path = &[[-5, -9], [-5, 9]];
        match self {
            Self::Swords => (
                &[],
                &[&[[-8, 8], [8, -8]], &[[8, 8], [-8, -8]], &[[-8, 2], [-2, 8]], &[[8, 2], [2, 8]]],
                theme::INK,
            ),
            Self::Shield => (&[SHIELD], &[], theme::INK),
            Self::Post => (
                &[&[[-4, -8], [4, -8], [6, 8], [-6, 8]], &[[-7, -9], [7, -9], [7, -4], [-7, -4]]],
                &[],
                theme::INK,
            ),
            Self::Truce => (&[&[[-5, -9], [9, -4], [-5, 1]]], &[POLE], theme::INK),
            Self::Charge => (
                &[&[[1, -8], [10, 0], [1, 8]]],
                &[&[[-9, -3], [1, -3]], &[[-9, 3], [1, 3]]],
                theme::BRASS,
            ),
            Self::Halt => (
                &[&[[-3, -8], [3, -8], [8, -3], [8, 3], [3, 8], [-3, 8], [-8, 3], [-8, -3]]],
                &[],
                theme::BRASS,
            ),
            Self::More => {
                (&[], &[&[[-7, -7], [0, 0], [-7, 7]], &[[1, -7], [8, 0], [1, 7]]], theme::BRASS)
            }
            Self::Locked => {
                (&[CASE], &[&[[-4, 0], [-4, -6], [0, -9], [4, -6], [4, 0]]], theme::BRASS)
            }
            Self::Unlocked => {
                (&[CASE], &[&[[4, 0], [4, -6], [8, -9], [12, -6], [12, -3]]], theme::BRASS)
            }
            Self::Cross => (&[], &[&[[-6, -6], [6, 6]], &[[6, -6], [-6, 6]]], theme::BAD),
            Self::Inward => {
                (&[&[[-3, -5], [3, 0], [-3, 5]]], &[DOOR, &[[-11, 0], [-3, 0]]], theme::INK)
            }
            Self::Outward => {
                (&[&[[-6, -5], [-6, 5], [-12, 0]]], &[DOOR, &[[-6, 0], [3, 0]]], theme::INK)
            }
            Self::Trail => (
                &[&[[4, -4], [10, 0], [4, 4]]],
                &[&[[-10, 0], [-6, 0]], &[[-3, 0], [1, 0]]],
                theme::INK,
            ),
            Self::Shuttle => (
                &[&[[5, -8], [10, -4], [5, 0]], &[[-5, 0], [-5, 8], [-10, 4]]],
                &[&[[-8, -4], [5, -4]], &[[-5, 4], [8, 4]]],
                theme::BRASS,
            ),
            Self::Ward => (&[SHIELD], &[], theme::BRASS),
            Self::Sights => (
                &[],
                &[
                    &[[0, -7], [7, 0], [0, 7], [-7, 0], [0, -7]],
                    &[[-10, 0], [10, 0]],
                    &[[0, -10], [0, 10]],
                ],
                theme::BRASS,
            ),
            Self::Spark => (
                &[&[[0, -10], [3, 0], [0, 10], [-3, 0]], &[[-10, 0], [0, -3], [10, 0], [0, 3]]],
                &[],
                theme::BRASS,
            ),
            Self::Blank | Self::Rows | Self::Scatter | Self::Square | Self::Wings => {
                (&[], &[], theme::INK)
            }
            Self::Scroll => (
                &[
                    &[[-7, -7], [7, -7], [7, 7], [-7, 7]],
                    &[[-9, -10], [9, -10], [9, -6], [-9, -6]],
                    &[[-9, 6], [9, 6], [9, 10], [-9, 10]],
                    &[[0, -4], [4, 0], [0, 4], [-4, 0]],
                ],
                &[],
                Color32::from_rgb(226, 204, 150),
            ),
        }
    }

    /// The soldiers of a formation.
    #[rustfmt::skip]
    fn dots(self) -> Path {
        match self {
            Self::Rows => &[[-9, -3], [-3, -3], [3, -3], [9, -3], [-9, 3], [-3, 3], [3, 3], [9, 3]],
            Self::Scatter => &[[-10, -6], [0, -6], [10, -6], [-5, 5], [5, 5]],
            Self::Square => &[[-7, -7], [0, -7], [7, -7], [-7, 0], [7, 0], [-7, 7], [0, 7], [7, 7]],
            Self::Wings => &[[-12, -3], [-7, -3], [7, -3], [12, -3], [-12, 3], [-7, 3], [7, 3], [12, 3]],
            _ => &[],
        }
    }
}

/// Fills a square with a glyph over as much of `caption` as fits.
pub(super) fn paint(painter: &Painter, place: Rect, glyph: Glyph, caption: &str) {
    let (shapes, lines, colour) = glyph.drawing();
    let (centre, unit) = (place.center() - vec2(0.0, place.height() * 0.08), place.width() / 46.0);
    let points = |path: Path| {
        path.iter().map(|&[x, y]| centre + vec2(x.into(), y.into()) * unit).collect::<Vec<_>>()
    };
    for &line in lines {
        painter.line(points(line), Stroke::new(4.5 * unit, theme::NIGHT));
        painter.line(points(line), Stroke::new(2.5 * unit, colour));
    }
    for &shape in shapes {
        painter.add(Shape::convex_polygon(points(shape), colour, Stroke::new(1.0, theme::NIGHT)));
    }
    for dot in points(glyph.dots()) {
        painter.circle(dot, 2.3 * unit, colour, Stroke::new(1.0, theme::NIGHT));
    }
    const SIZE: f32 = 9.0;
    let room = place.shrink(1.5);
    let spare = |text: &str| {
        room.width()
            - painter
                .layout_no_wrap(text.to_owned(), FontId::proportional(SIZE), theme::INK)
                .size()
                .x
    };
    let first_word = caption.split(' ').next().unwrap_or_default();
    let caption = if spare(caption) < 0.0 { first_word } else { caption };
    let start = vec2((spare(caption) / 2.0).max(0.0), -1.0);
    theme::text(
        &painter.with_clip_rect(room),
        room.left_bottom() + start,
        Align2::LEFT_BOTTOM,
        caption,
        SIZE,
        theme::INK,
    );
}

//! Flags on the places that the selection's queued orders and rally points lead to.

use bartizan_sim::View;
use egui::{Color32, Pos2, Shape, Stroke, vec2};

use super::pen::Pen;
use super::theme;
use crate::client::Client;
use crate::convert::loose;

/// The most routes shown, the most flags on each, and how many of the selection are asked for one.
const ROUTES: usize = 12;
const FLAGS: usize = 10;
const ASKED: usize = 200;

impl Client {
    pub(super) fn show_waypoints(&self, pen: &Pen<'_>, view: &View<'_>) {
        let mut shown = Vec::new();
        for entity in self.commanded(view).take(ASKED) {
            let mut places: Vec<_> = view.itinerary(&entity).take(FLAGS).collect();
            places.truncate(if places.len() > 1 { FLAGS } else { 0 });
            places.extend(view.rally(&entity).map(|rally| {
                rally
                    .target
                    .and_then(|target| view.believed(self.seat, target))
                    .map_or(rally.at, |it| it.at)
            }));
            // Those who share their last place are one party, and show one route.
            let Some(&last) =
                places.last().filter(|last| !shown.contains(*last) && shown.len() < ROUTES)
            else {
                continue;
            };
            shown.push(last);
            let points = Vec::from_iter(
                [entity.at].into_iter().chain(places).map(|at| self.viewpoint.screen(loose(at))),
            );
            let start = usize::from(entity.kind.movement.is_none());
            for dash in Shape::dashed_line(
                &points[start..],
                Stroke::new(1.5, Color32::from_white_alpha(150)),
                6.0,
                6.0,
            ) {
                pen.over(dash);
            }
            points[1..].iter().for_each(|&foot| self.show_flag(pen, foot));
        }
    }

    /// A pennant in the player's colour, which flutters.
    fn show_flag(&self, pen: &Pen<'_>, foot: Pos2) {
        let (colour, size) =
            (self.settings.palette().player(self.seat), self.viewpoint.camera.zoom.sqrt());
        let top = foot - vec2(0.0, 38.0 * size);
        pen.over(Shape::ellipse_filled(
            foot + vec2(3.0, 0.0),
            vec2(7.0, 3.0) * size,
            Color32::from_black_alpha(90),
        ));
        pen.over(Shape::line_segment([foot, top], Stroke::new(3.5, theme::NIGHT)));
        pen.over(Shape::line_segment([foot, top], Stroke::new(1.5, theme::OLD_BRASS)));
        let wave = |step: u8| (((self.now % 3600.0) as f32) * 6.0 - f32::from(step) * 1.1).sin();
        let edge = |step: u8, down: f32| {
            let along = f32::from(step) / 6.0;
            top + vec2(
                1.0 + 24.0 * along,
                8.0 + down * (7.0 - 5.5 * along) + 2.5 * along * wave(step),
            ) * size
        };
        for step in 0..6 {
            let shade = colour.lerp_to_gamma(theme::NIGHT, 0.15 + 0.15 * wave(step + 2));
            let strip =
                vec![edge(step, -1.0), edge(step + 1, -1.0), edge(step + 1, 1.0), edge(step, 1.0)];
            pen.over(Shape::convex_polygon(strip, shade, Stroke::new(0.6, shade)));
        }
        pen.over(Shape::circle_filled(top, 2.5, theme::BRASS));
    }
}

//! Flags on the places that the selection's queued orders lead to.

use bartizan_sim::View;
use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, vec2};

use super::theme;
use crate::client::Client;
use crate::convert::{loose, player_colour};

/// The most routes shown, and the most flags on each.
const ROUTES: usize = 12;
const FLAGS: usize = 10;

impl Client {
    pub(super) fn show_waypoints(&self, painter: &Painter, view: &View<'_>, field: Rect) {
        let painter = painter.with_clip_rect(field);
        let mut shown = Vec::new();
        for entity in self.commanded(view) {
            let places: Vec<_> = view.itinerary(&entity).take(FLAGS).collect();
            // Those who share their last place are one party, and show one route.
            let Some(&last) = places.last().filter(|_| places.len() > 1) else { continue };
            if shown.contains(&last) || shown.len() == ROUTES {
                continue;
            }
            shown.push(last);
            let on_screen = |at| self.viewpoint.screen(loose(at));
            let points: Vec<Pos2> = [entity.at].into_iter().chain(places).map(on_screen).collect();
            let line = Stroke::new(1.5, Color32::from_white_alpha(150));
            painter.extend(Shape::dashed_line(&points, line, 6.0, 6.0));
            points[1..].iter().for_each(|&foot| flag(&painter, foot, player_colour(self.seat)));
        }
    }
}

fn flag(painter: &Painter, foot: Pos2, colour: Color32) {
    let top = foot - vec2(0.0, 26.0);
    painter.circle_filled(foot, 3.0, theme::NIGHT);
    painter.line_segment([foot, top], Stroke::new(2.0, theme::NIGHT));
    let cloth = vec![top, top + vec2(16.0, 5.5), top + vec2(0.0, 11.0)];
    painter.add(Shape::convex_polygon(cloth, colour, Stroke::new(1.0, theme::NIGHT)));
}

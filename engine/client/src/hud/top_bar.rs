//! Stockpiles, population, idle workers and the clock.

use bartizan_sim::View;
use egui::{Align2, Color32, Painter, Pos2, Rect, Sense, Ui, pos2, vec2};

use super::theme;
use crate::client::Client;
use crate::convert::{colour32, player_colour};
use crate::input::Idler;

/// Room at the right for the clock and the speed.
const CLOCK_WIDTH: f32 = 130.0;

/// A well with a caption at the left, after room for a sign, and a figure at the right.
fn counter(painter: &Painter, rect: Rect, caption: &str, figure: String, colour: Color32) -> Pos2 {
    theme::well(painter, rect);
    let figure = theme::text(
        painter,
        rect.right_center() - vec2(7.0, 0.0),
        Align2::RIGHT_CENTER,
        figure,
        16.0,
        colour,
    );
    let spare = painter.with_clip_rect(rect.with_max_x(figure.left() - 4.0));
    theme::text(
        &spare,
        rect.left_center() + vec2(25.0, 0.0),
        Align2::LEFT_CENTER,
        caption,
        12.0,
        theme::FADED,
    );
    rect.left_center() + vec2(13.0, 0.0)
}

fn person(painter: &Painter, centre: Pos2, colour: Color32) {
    painter.rect_filled(
        Rect::from_center_size(centre + vec2(0.0, 4.0), vec2(12.0, 8.0)),
        egui::CornerRadius { nw: 5, ne: 5, sw: 1, se: 1 },
        colour,
    );
    painter.circle_filled(centre - vec2(0.0, 4.0), 3.5, theme::INK);
}

impl Client {
    pub(super) fn show_top_bar(&mut self, ui: &Ui, view: &View<'_>, bar: Rect) {
        let (painter, rules) = (ui.painter(), view.rules());
        let count = rules.resources.iter().count() + 2;
        let pitch = ((bar.width() - CLOCK_WIDTH) / count as f32).min(128.0);
        let cell = |index: usize| {
            Rect::from_min_size(
                bar.min + vec2(10.0 + index as f32 * pitch, 6.0),
                vec2(pitch - 6.0, bar.height() - 12.0),
            )
        };
        for (index, (id, resource)) in rules.resources.iter().enumerate() {
            let stock = view.player(self.seat).map_or(0, |player| player.stock(id).to_num::<i64>());
            let sign = counter(painter, cell(index), &resource.name, stock.to_string(), theme::INK);
            theme::gem(painter, sign, 8.0, colour32(resource.colour));
        }

        let (population, room) = (view.population(self.seat), view.room(self.seat));
        let colour = if population >= room { theme::BAD } else { theme::INK };
        let sign =
            counter(painter, cell(count - 2), "Units", format!("{population}/{room}"), colour);
        person(painter, sign, player_colour(self.seat));

        let (idle, place) = (self.idlers(view, Idler::Worker).len(), cell(count - 1));
        let colour = if idle > 0 { theme::BRASS } else { theme::FADED };
        person(painter, counter(painter, place, "Idle", idle.to_string(), colour), colour);
        let response = ui.interact(place, egui::Id::unique("idle"), Sense::CLICK);
        if response.hovered() || idle > 0 {
            theme::edge(
                painter,
                place,
                if response.hovered() { theme::BRASS } else { theme::OLD_BRASS },
            );
        }
        if response.clicked() {
            self.next_idler(view, Idler::Worker);
        }

        let seconds = view.clock() / 1000;
        let time = format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
        let (mut right, y) = (bar.right() - 72.0, bar.center().y);
        theme::text(painter, pos2(right, y), Align2::LEFT_CENTER, time, 16.0, theme::INK);
        if self.clock.speed != 1.0 {
            right = theme::text(
                painter,
                pos2(right - 12.0, y),
                Align2::RIGHT_CENTER,
                format!("×{}", self.clock.speed),
                15.0,
                theme::GOOD,
            )
            .left();
        }
        let spare = painter.with_clip_rect(bar.with_min_x(place.right() + 8.0));
        theme::text(
            &spare,
            pos2(right - 20.0, y),
            Align2::RIGHT_CENTER,
            &rules.game.name,
            16.0,
            theme::BRASS,
        );
    }
}

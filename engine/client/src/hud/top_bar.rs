//! Stockpiles, population, idle workers, the age, the clock and the menus.

use bartizan_sim::View;
use egui::{Align2, Color32, Rect, Sense, vec2};

use super::glyph::{self, Glyph};
use super::pen::{Layer, Pen};
use super::{Layout, Tip, theme};
use crate::client::Client;
use crate::control::Control;

pub(super) const MENUS: [Control; 5] = [
    Control::ShowMenu,
    Control::OpenChat,
    Control::ShowDiplomacy,
    Control::ShowScores,
    Control::ShowTechTree,
];
const BUTTON: f32 = 28.0;
/// Room at the right for the age, the speed and the clock.
const RIGHT_WIDTH: f32 = 230.0;

/// How many of [`MENUS`] the bar has. On a phone the rest are with the buttons for fingers.
pub(super) fn menus_on(layout: &Layout) -> usize {
    if layout.is_snug { 1 } else { MENUS.len() }
}

/// A well with a figure at the right. Gives the place for its sign.
fn counter(pen: &Pen<'_>, rect: Rect, figure: String, colour: Color32) -> Rect {
    pen.well(rect);
    pen.text_in(
        rect.shrink2(vec2(7.0, 0.0)).with_min_x(rect.left() + 22.0),
        Align2::RIGHT_CENTER,
        figure,
        theme::heading(15.0),
        colour,
    );
    Rect::from_center_size(rect.left_center() + vec2(16.0, 0.0), vec2(BUTTON, BUTTON))
}

impl Client {
    pub(super) fn show_top_bar(&mut self, pen: &Pen<'_>, view: &View<'_>, layout: &Layout) {
        let (bar, menus) = (layout.top_bar, &MENUS[..menus_on(layout)]);
        let (button, rim) = (self.devices.side(BUTTON), if layout.is_snug { 4.0 } else { 6.0 });
        let right = RIGHT_WIDTH + menus.len() as f32 * (button + 4.0);
        let (rules, words) = (view.rules(), self.words.clone());
        let count = rules.resources.iter().count() + 2;
        let pitch = ((bar.width() - right) / count as f32).min(116.0);
        let cell = |index: usize| {
            Rect::from_min_size(
                bar.min + vec2(13.0 + index as f32 * pitch, rim + 1.0),
                vec2(pitch - 6.0, bar.height() - 2.0 * (rim + 1.0)),
            )
        };
        for (index, (id, resource)) in rules.resources.iter().enumerate() {
            let stock = view.player(self.seat).map_or(0, |player| player.stock(id).to_num::<i64>());
            let (sign, workers) = (
                counter(pen, cell(index), stock.to_string(), theme::INK),
                self.hud.survey.counts.at_work(id),
            );
            self.show_resource(pen, view, sign, id);
            if workers > 0 {
                pen.text(
                    sign.right_bottom() + vec2(1.0, -1.0),
                    Align2::LEFT_BOTTOM,
                    workers,
                    11.0,
                    theme::BRASS,
                );
            }
            if self.sense(pen, cell(index), &format!("stock{index}"), Sense::hover()).hovered() {
                let lines =
                    vec![(words.fill("Workers gathering it: {1}", &[&workers]), theme::INK)];
                self.hud.tip = Some(Tip { lines, ..self.tip(cell(index), &resource.name, "") });
            }
        }
        self.show_population(pen, view, cell(count - 2));
        self.show_idlers(pen, view, cell(count - 1));

        let mut room = bar.shrink2(vec2(13.0, rim)).with_min_x(cell(count - 1).right() + 10.0);
        for &control in menus {
            let place = room.with_min_x(room.right() - button);
            self.control_button(
                pen,
                view,
                place,
                control,
                control == Control::ShowScores && self.settings.scores,
            );
            room.max.x -= button + 4.0;
        }
        room.max.x -= 8.0;
        if self.settings.clock {
            let seconds = view.clock() / 1000;
            let time = format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
            room.max.x = pen
                .text_in(room, Align2::RIGHT_CENTER, time, theme::plain(15.0), theme::INK)
                .left()
                - 10.0;
        }
        if self.clock.speed != 1.0 {
            room.max.x = pen
                .text_in(
                    room,
                    Align2::RIGHT_CENTER,
                    format!("×{}", self.clock.speed),
                    theme::plain(15.0),
                    theme::GOOD,
                )
                .left();
        }
        let progress = view.progress(self.seat);
        let age = rules.game.ages.iter().rfind(|&&age| progress.is_some_and(|it| it.has(age)));
        let title =
            age.and_then(|&age| rules.roster().tech(age)).map_or(&rules.game.name, |age| &age.name);
        pen.text_in(
            room,
            Align2::CENTER_CENTER,
            words.of(title),
            theme::heading(17.0),
            theme::BRASS,
        );
    }

    fn show_population(&mut self, pen: &Pen<'_>, view: &View<'_>, place: Rect) {
        let (population, room) = (view.population(self.seat), view.room(self.seat));
        let colour = if population >= room { theme::BAD } else { theme::INK };
        glyph::paint(
            pen,
            counter(pen, place, format!("{population}/{room}"), colour),
            Glyph::Person,
        );
        if self.sense(pen, place, "population", Sense::hover()).hovered() {
            let mut tip = self.tip(place, "Population", "");
            let givers = view
                .census(self.seat)
                .filter_map(|(kind, count)| Some((kind, count, kind.room.as_ref()?.places)));
            for (kind, count, places) in givers.filter(|(_, count, _)| *count > 0) {
                let line = self.words.fill(
                    "{1} × {2}: room for {3} each",
                    &[&count, &self.words.of(&kind.name), &places],
                );
                tip.lines.push((line, theme::INK));
            }
            tip.lines.push((
                self.words.fill("The limit is {1}.", &[&view.population_limit()]),
                theme::FADED,
            ));
            self.hud.tip = Some(tip);
        }
    }

    fn show_idlers(&mut self, pen: &Pen<'_>, view: &View<'_>, place: Rect) {
        let (idle, control) = (self.hud.survey.counts.idle, Control::NextIdleWorker);
        let colour = if idle > 0 { theme::BRASS } else { theme::FADED };
        counter(pen, place, idle.to_string(), colour);
        pen.text_in(
            place.shrink2(vec2(8.0, 0.0)).with_max_x(place.right() - 30.0),
            Align2::LEFT_CENTER,
            self.words.of("Idle"),
            theme::plain(13.0),
            colour,
        );
        self.beckon_to(pen, view, place, control);
        let response = self.sense(pen, place, control.name(), Sense::CLICK);
        if response.hovered() || idle > 0 {
            pen.edge(
                Layer::Over,
                place,
                if response.hovered() { theme::INK } else { theme::BRASS },
            );
        }
        if response.hovered() {
            self.hud.tip =
                Some(Tip { key: self.key_label(control), ..self.tip(place, control.title(), "") });
        }
        if response.clicked() {
            self.work(view, control);
        }
    }
}

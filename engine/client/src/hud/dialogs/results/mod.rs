//! The end screen.

mod chart;
mod report;

use bartizan_sim::View;
use egui::{Align2, Color32, Rect, vec2};

use self::chart::Series;
pub(crate) use self::report::Report;
use self::report::{Column, Unit};
use super::rows;
use crate::client::{Client, Parting};
use crate::hud::outcome::emblazon;
use crate::hud::pen::{Layer, Pen};
use crate::hud::theme;
use crate::words::clock_time;

/// The width of the players' names in a table.
const NAMES: f32 = 280.0;

/// Which part of the results is on show.
#[derive(Clone, Copy, Default)]
pub(super) struct Sheet {
    /// One of the tables; or after the last, the graphs.
    tab: usize,
    series: Series,
}

/// `count` cells side by side in `row`.
fn cells(row: Rect, count: usize, gap: f32) -> impl Iterator<Item = Rect> {
    let pitch = (row.width() + gap) / count as f32;
    (0..count).map(move |index| {
        let corner = row.min + vec2((pitch * index as f32).round(), 0.0);
        Rect::from_min_size(corner, vec2((pitch - gap).round(), row.height()))
    })
}

impl Client {
    /// Returns whether the player would go back to the map.
    pub(super) fn show_results(
        &mut self,
        pen: &Pen<'_>,
        view: &View<'_>,
        board: Rect,
        sheet: &mut Sheet,
    ) -> bool {
        let report = self.hud.outcome.report.clone().unwrap_or_else(|| Report::of(view));
        let room = board.shrink2(vec2(20.0, 16.0));
        let (head, rest) = room.split_top_bottom_at_y(room.top() + 58.0);
        let (tabs, rest) =
            rest.with_min_y(rest.top() + 10.0).split_top_bottom_at_y(rest.top() + 40.0);
        let (body, foot) = rest.split_top_bottom_at_y(rest.bottom() - 36.0);
        emblazon(pen, head, 32.0, self.verdict(view));
        let length = self.words.fill("Game time: {1}", &[&clock_time(report.clock)]);
        pen.text_in(head, Align2::LEFT_BOTTOM, length, theme::plain(14.0), theme::FADED);

        let is_final = self.hud.outcome.is_final();
        self.hud.focus.begin_board(if is_final { "Main menu" } else { "Watch on" });
        let names = report.tables.iter().map(|(name, _)| *name).chain(["Graphs"]);
        for (index, (name, place)) in
            names.zip(cells(tabs, report.tables.len() + 1, 4.0)).enumerate()
        {
            if self.tab(pen, place, name, name, sheet.tab == index).clicked {
                sheet.tab = index;
            }
        }
        let body = body.shrink2(vec2(0.0, 8.0));
        pen.well(body);
        match report.tables.get(sheet.tab) {
            Some((_, columns)) => self.show_table(pen, view, body.shrink(8.0), &report, columns),
            None => self.show_chart(pen, view, body.shrink(10.0), &report, &mut sheet.series),
        }

        let back = if is_final { "Back to the map" } else { "Watch on" };
        let ways = [
            (back, None),
            ("Play again", Some(Parting::Again)),
            ("Main menu", Some(Parting::ToMenu)),
        ];
        let places = cells(foot.shrink2(vec2((foot.width() - 640.0).max(0.0) / 2.0, 0.0)), 3, 14.0);
        let mut closing = false;
        for ((caption, parting), place) in ways.into_iter().zip(places) {
            let is_open = parting != Some(Parting::Again) || !self.circumstances.is_one_off;
            if is_open && self.text_button(pen, place, caption) {
                (self.parting, closing) = (parting, true);
            }
        }
        closing
    }

    fn show_table(
        &self,
        pen: &Pen<'_>,
        view: &View<'_>,
        room: Rect,
        report: &Report,
        columns: &[Column],
    ) {
        let (head, list) = room.split_top_bottom_at_y(room.top() + 36.0);
        let places = |row: Rect| cells(row.with_min_x(row.left() + NAMES), columns.len(), 8.0);
        for (column, place) in columns.iter().zip(places(head)) {
            pen.text_amid(place, &column.heading(&self.words), theme::plain(14.0), 2, theme::FADED);
        }
        let pitch = (list.height() / report.entries.len() as f32).min(40.0).floor();
        let font = theme::plain((pitch * 0.66).min(16.0));
        for (index, (entry, row)) in
            report.entries.iter().zip(rows(list, pitch - 2.0, 2.0)).enumerate()
        {
            let colour = self.settings.palette().player(entry.seat);
            let ground = Color32::from_white_alpha(if self.sits_in(entry.seat) { 16 } else { 5 });
            pen.gradient(Layer::Under, row, [ground; 2]);
            pen.diamond(row.left_center() + vec2(14.0, 0.0), 7.0, colour);
            let name = row.with_min_x(row.left() + 28.0).with_max_x(row.left() + NAMES - 10.0);
            let (fate, ink) = match (entry.won, entry.defeated) {
                (true, _) => ("Winner", theme::BRASS),
                (_, true) => ("Defeated", theme::FADED),
                _ => ("", theme::INK),
            };
            let fate = pen.text_in(
                name,
                Align2::RIGHT_CENTER,
                self.words.of(fate),
                theme::plain(12.0),
                ink,
            );
            let title = self.owner_title(view, entry.seat);
            pen.text_in(
                name.with_max_x(fate.left() - 4.0),
                Align2::LEFT_CENTER,
                title,
                font.clone(),
                theme::INK,
            );
            for (column, place) in columns.iter().zip(places(row)) {
                let (value, most) = (column.values[index], column.values.iter().flatten().max());
                if let Some((value, &most)) = value.zip(most).filter(|_| column.unit != Unit::Time)
                {
                    let mut bar = place.shrink2(vec2(0.0, (pitch * 0.12).floor()));
                    bar.set_width(bar.width() * value as f32 / most.max(1) as f32);
                    pen.gradient(
                        Layer::Under,
                        bar,
                        [0.5, 0.25].map(|it| colour.gamma_multiply(it)),
                    );
                }
                let is_best = value.is_some() && value == column.best();
                let (font, ink) = if is_best {
                    (theme::heading(font.size), theme::BRASS)
                } else {
                    (font.clone(), theme::INK)
                };
                pen.text_in(place, Align2::CENTER_CENTER, column.text(index), font, ink);
            }
        }
    }
}

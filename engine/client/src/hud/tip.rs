//! Tooltips.

use bartizan_rules::api::Amounts;
use bartizan_sim::View;
use egui::{Align2, Color32, Rect, pos2, vec2};

use super::pen::Pen;
use super::theme;
use crate::client::Client;
use crate::input::Device;

const WIDTHS: std::ops::RangeInclusive<f32> = 230.0..=440.0;
const PADDING: f32 = 14.0;
/// Longer text is cut short.
const MOST_ROWS: usize = 12;

pub(crate) struct Tip {
    /// What it is about, which it keeps clear of.
    pub(super) about: Rect,
    pub(crate) title: String,
    pub(super) key: String,
    pub(super) cost: Amounts,
    pub(super) seconds: f32,
    pub(crate) lines: Vec<(String, Color32)>,
}

impl Client {
    /// A tooltip whose texts are translated here.
    pub(super) fn tip(&self, about: Rect, title: &str, text: &str) -> Tip {
        let lines = Vec::from_iter(
            (!text.is_empty()).then(|| (self.words.of(text).to_owned(), theme::INK)),
        );
        Tip {
            about,
            title: self.words.of(title).to_owned(),
            key: String::new(),
            cost: Amounts::new(),
            seconds: 0.0,
            lines,
        }
    }

    pub(super) fn show_tip(&mut self, pen: &Pen<'_>, view: &View<'_>, window: Rect) {
        let Some(tip) = self.hud.tip.take().filter(|_| self.devices.shows_tips()) else { return };
        let wrapped = |(text, colour): &(String, Color32)| {
            (pen.lay_out(text, theme::plain(14.0), *WIDTHS.end(), MOST_ROWS), *colour)
        };
        let lines: Vec<_> = tip.lines.iter().map(wrapped).collect();
        let title = pen.lay_out(&tip.title, theme::heading(17.0), *WIDTHS.end() - 70.0, 1);
        let costs: Vec<_> = tip.cost.iter().filter(|(_, amount)| **amount != 0).collect();
        let widths = lines
            .iter()
            .map(|(line, _)| line.size().x)
            .chain([title.size().x + 70.0, costs.len() as f32 * 76.0 + 50.0]);
        let price_row = if costs.is_empty() { 0.0 } else { 28.0 };
        let height =
            24.0 + price_row + lines.iter().map(|(line, _)| line.size().y + 3.0).sum::<f32>();
        let size =
            vec2(widths.fold(*WIDTHS.start(), f32::max), height) + egui::Vec2::splat(2.0 * PADDING);
        let above = tip.about.top() - size.y - 8.0;
        let (below, lowest) = (tip.about.bottom() + 12.0, window.bottom() - size.y);
        let corner = if above > window.top() || below <= lowest {
            pos2(tip.about.left(), if above > window.top() { above } else { below })
        } else if tip.about.center().x < window.center().x {
            pos2(tip.about.right() + 8.0, window.top())
        } else {
            pos2(tip.about.left() - size.x - 8.0, window.top())
        };
        let left = corner.x.min(window.right() - size.x - 6.0).max(6.0);
        let rect = Rect::from_min_size(pos2(left, corner.y), size);
        pen.plate(rect);
        pen.well(rect.shrink(5.0));

        let mut room = rect.shrink(PADDING);
        pen.write(room.min, Align2::LEFT_TOP, title, theme::BRASS);
        pen.text(
            room.right_top() + vec2(0.0, 3.0),
            Align2::RIGHT_TOP,
            if self.devices.device == Device::Finger { "" } else { &tip.key },
            13.0,
            theme::FADED,
        );
        room.min.y += 24.0;
        let mut at = room.min;
        for &(&id, &amount) in &costs {
            let short = view.player(self.seat).is_some_and(|player| player.stock(id) < amount);
            self.show_resource(pen, view, Rect::from_min_size(at, vec2(24.0, 24.0)), id);
            at.x = 12.0
                + pen
                    .text(
                        at + vec2(27.0, 12.0),
                        Align2::LEFT_CENTER,
                        amount,
                        15.0,
                        if short { theme::BAD } else { theme::INK },
                    )
                    .right();
        }
        if tip.seconds > 0.0 && !costs.is_empty() {
            let time = self.words.fill("{1} s", &[&tip.seconds.round()]);
            pen.text(
                pos2(room.right(), at.y + 12.0),
                Align2::RIGHT_CENTER,
                time,
                14.0,
                theme::FADED,
            );
        }
        room.min.y += price_row;
        for (line, colour) in lines {
            room.min.y = 3.0 + pen.write(room.min, Align2::LEFT_TOP, line, colour).bottom();
        }
        self.hud.tip = Some(tip);
    }
}

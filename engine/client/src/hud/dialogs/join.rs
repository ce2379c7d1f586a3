//! The board on which a network game is joined.

use bartizan_runtime::net::Joining;
use egui::{Align2, Rect, vec2};

use super::rows;
use crate::circumstances::Errand;
use crate::client::Client;
use crate::hud::pen::Pen;
use crate::hud::theme;

impl Client {
    /// Returns whether it is done.
    pub(super) fn show_join(
        &mut self,
        pen: &Pen<'_>,
        room: Rect,
        form: &mut Option<Joining>,
    ) -> bool {
        let joining = form.get_or_insert_with(|| {
            let mut joining = Joining::default();
            (joining.address, joining.name) =
                (self.settings.joined.clone(), self.settings.name.clone());
            joining
        });
        self.hud.focus.begin_board(if self.settings.joined.is_empty() {
            "Host's address"
        } else {
            "Game's code"
        });
        let (mut lines, mut entered) = (rows(room, self.devices.side(32.0), 10.0), false);
        let fields = [
            ("Host's address", &mut joining.address, 250),
            ("Game's code", &mut joining.code, 200),
            ("Your name", &mut joining.name, 32),
        ];
        for ((caption, text, longest), line) in fields.into_iter().zip(&mut lines) {
            let (left, right) = line.split_left_right_at_fraction(0.32);
            pen.text_in(
                left,
                Align2::LEFT_CENTER,
                self.words.of(caption),
                theme::plain(15.0),
                theme::INK,
            );
            entered |= self.text_field(pen, (caption, right), text, longest);
        }
        let (left, right) = room
            .with_min_y(room.bottom() - self.devices.side(36.0))
            .split_left_right_at_fraction(0.6);
        let caption = self.words.of("Only watch").to_owned();
        joining.spectator ^= self
            .tick_box(pen, left.shrink2(vec2(0.0, 5.0)), "Only watch", &caption, joining.spectator)
            .clicked;
        let is_filled = [&joining.address, &joining.code].iter().all(|it| !it.trim().is_empty());
        let is_done =
            (self.tab(pen, right, "Join it", "Join", is_filled).clicked || entered) && is_filled;
        if is_done {
            (self.settings.joined, self.settings.name) =
                (joining.address.clone(), joining.name.clone());
            self.circumstances.errands.push(Errand::Join(joining.clone()));
        }
        is_done
    }
}

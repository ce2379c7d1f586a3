//! The board on which a controller's buttons are given other roles.

use egui::Rect;

use super::lines::Lines;
use super::settings::step;
use crate::client::Client;
use crate::hud::pen::Pen;
use crate::input::{BUTTONS, Role};

/// One for each button, and one that puts them all back.
pub(super) const LINES: usize = BUTTONS.len() + 1;

impl Client {
    pub(super) fn show_controller(&mut self, pen: &Pen<'_>, room: Rect, scroll: &mut f32) {
        let (mut lines, roles) =
            (Lines::new(self, pen, room, LINES, scroll), Vec::from_iter(Role::all()));
        for (button, title, _) in BUTTONS {
            let (role, words) = (self.settings.controller.role(button), self.words.clone());
            if let Some(by) = self.stepper(pen, lines.next(title, 0.3), words.of(role.title())) {
                self.settings.controller.set(button, step(&roles, &role, by));
            }
        }
        let (_, place) = lines.next("", 0.3);
        if self.text_button(pen, place, "Put all back") {
            self.settings.controller = Default::default();
        }
    }
}

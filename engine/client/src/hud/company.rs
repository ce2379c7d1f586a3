//! What holds up a network game, or has ended it.

use egui::{Align2, Rect, vec2};

use super::pen::Pen;
use super::theme;
use crate::circumstances::Errand;
use crate::client::{Client, Part};

impl Client {
    pub(super) fn show_company(&mut self, pen: &Pen<'_>, field: Rect) {
        let Some(company) = &self.circumstances.company else { return };
        let (text, way_out) = match &company.ending {
            Some(ending) => {
                let alone = ("Play on against the computer", Errand::TakeOver);
                (ending.clone(), (self.part == Part::Player && !self.is_decided()).then_some(alone))
            }
            None if company.roll.awaited.is_empty() => return,
            None => (
                self.words.fill("Waiting for {1}", &[&company.roll.awaited.join(", ")]),
                company
                    .is_hosted_here
                    .then_some(("Let the computer play for them", Errand::StopWaiting)),
            ),
        };
        let size = vec2(560.0, if way_out.is_some() { 132.0 } else { 86.0 });
        let plate = Align2::CENTER_BOTTOM.align_size_within_rect(size, field.shrink(40.0));
        self.hud.covers.push(plate);
        pen.plate(plate);
        let room = plate.shrink(14.0);
        pen.text_amid(room.with_max_y(room.top() + 58.0), &text, theme::plain(16.0), 3, theme::INK);
        let place = Align2::CENTER_BOTTOM.align_size_within_rect(vec2(320.0, 34.0), room);
        if let Some((_, errand)) =
            way_out.filter(|(caption, _)| self.text_button(pen, place, caption))
        {
            self.circumstances.errands.push(errand);
        }
    }
}

//! The buttons down the right edge, which do for fingers what keys do for others.

use bartizan_sim::View;
use egui::{Align2, Modifiers, Rect, Response, vec2};

use super::glyph::{self, Glyph};
use super::pen::Pen;
use super::{Layout, theme, top_bar};
use crate::client::{Aim, Client};
use crate::control::Control;

/// The width of the bar, and the side of a button on it.
pub(super) const PITCH: f32 = 48.0;
const SIDE: f32 = 44.0;
/// What the last button opens. The groups are the row below.
const MORE: [Control; 5] = [
    Control::PauseGame,
    Control::SlowDown,
    Control::SpeedUp,
    Control::GoToSelection,
    Control::GoToNotice,
];

impl Client {
    pub(super) fn show_finger_bar(&mut self, pen: &Pen<'_>, view: &View<'_>, layout: &Layout) {
        let corner = layout.field.right_top() + vec2(-PITCH, 4.0);
        let place = |left: u8, down: u8| {
            let corner = corner + vec2(-f32::from(left), down.into()) * PITCH;
            Rect::from_min_size(corner, vec2(SIDE, SIDE))
        };
        self.hud.covers.push(place(0, 0).union(place(0, 4)).expand(4.0));
        let help = "Leave what is being aimed, or else the selection.";
        if self.bar_button(pen, place(0, 0), ("Cancel", help), self.aim.is_some()).clicked() {
            self.devices.latched = false;
            self.back_out(view);
        }
        glyph::paint(pen, place(0, 0), Glyph::Cross);
        let help = "While this is on, taps add to the selection, orders wait their turn, \
                    and five units are trained at a time.";
        let latch = self.bar_button(pen, place(0, 1), ("Shift", help), self.devices.latched);
        self.devices.latched ^= latch.clicked();
        glyph::paint(pen, place(0, 1), Glyph::Plus);
        let turns = matches!(self.aim, Some(Aim::Build(kind)) if !self.is_dragged(view, kind)
            && view.kind(self.seat, kind).is_some_and(|it| it.forms.perspectives.len() > 1));
        let third = if turns { Control::TurnBuilding } else { Control::GoHome };
        self.control_button(pen, view, place(0, 2), third, turns);
        self.control_button(pen, view, place(0, 3), Control::NextIdleSoldier, false);
        let more = self.bar_button(pen, place(0, 4), ("More", ""), self.hud.shows_more);
        self.hud.shows_more ^= more.clicked();
        glyph::paint(pen, place(0, 4), Glyph::Dots);

        let menus = &top_bar::MENUS[top_bar::menus_on(layout)..];
        if !self.hud.shows_more {
            let hidden = MORE.iter().chain(menus);
            return hidden.for_each(|&control| self.beckon_to(pen, view, place(0, 4), control));
        }
        let plate = place(1, 4).union(place(5, if menus.is_empty() { 3 } else { 2 })).expand(4.0);
        self.hud.covers.push(plate);
        pen.shade(plate, 190);
        for (row, controls) in [(2, menus), (3, &MORE)] {
            for (left, &control) in (1..=5).rev().zip(controls) {
                let lit = control == Control::PauseGame && self.clock.paused
                    || control == Control::ShowScores && self.settings.scores;
                self.control_button(pen, view, place(left, row), control, lit);
            }
        }
        (1..=5).for_each(|group| self.group_button(pen, view, place(6 - group, 4), group.into()));
        self.hud.shows_more = !self.hud.takes_keys();
    }

    fn bar_button(
        &mut self,
        pen: &Pen<'_>,
        place: Rect,
        (title, help): (&str, &str),
        lit: bool,
    ) -> Response {
        let response = self.blank_button(pen, place, &format!("bar {title}"), lit);
        if response.hovered() {
            self.hud.tip = Some(self.tip(place, title, help));
        }
        response
    }

    /// A hold makes the group, and so does a tap while it is empty. Any other tap selects it, or
    /// goes to it if it is the selection.
    fn group_button(&mut self, pen: &Pen<'_>, view: &View<'_>, place: Rect, group: usize) {
        let members = self.selection.group(group).iter().filter(|&&id| view.get(id).is_some());
        let members: Vec<_> = members.copied().collect();
        let is_selected = !members.is_empty() && members == self.selection.ids();
        let response = self.blank_button(pen, place, &format!("group{group}"), is_selected);
        let ink = if members.is_empty() { theme::FADED } else { theme::INK };
        pen.text_in(place, Align2::CENTER_CENTER, group, theme::heading(20.0), ink);
        if !members.is_empty() {
            let corner = place.right_bottom() - vec2(3.0, 1.0);
            pen.text(corner, Align2::RIGHT_BOTTOM, members.len(), 11.0, theme::BRASS);
        }
        if response.secondary_clicked() || response.clicked() && members.is_empty() {
            self.press_digit(view, group, false, Modifiers::COMMAND);
        } else if response.clicked() {
            self.press_digit(view, group, is_selected, pen.ui.input(|input| input.modifiers));
        }
    }
}

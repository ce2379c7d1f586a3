//! What is written over the map.

use bartizan_rules::{Diagnostic, Place};
use bartizan_sim::View;
use egui::text::LayoutJob;
use egui::{Align2, Color32, FontId, Pos2, Rect, Shape, TextFormat, vec2};

use super::pen::{Layer, Pen};
use super::theme;
use crate::client::{Aim, Client};
use crate::control::Control;
use crate::input::Device;
use crate::queries::believed;

/// More errors than this are only counted; standard error has them all.
const ERRORS_SHOWN: usize = 3;
/// A longer line of a rule file or a message is cut short.
const LONGEST_LINE: usize = 240;
/// The most members of groups that show their number.
const MOST_NUMBERED: usize = 200;

/// Text on a dark strip that fades with it. Gives the room that it took.
pub(super) fn label(pen: &Pen<'_>, at: Pos2, anchor: Align2, text: &str, colour: Color32) -> Rect {
    let text = pen.lay_out(text, theme::plain(15.0), pen.clip.width() - 40.0, 3);
    let rect = pen.write(at, anchor, text, colour).expand2(vec2(8.0, 2.0));
    pen.shade(rect, (u16::from(colour.a()) * 150 / 255) as u8);
    rect
}

impl Client {
    pub(super) fn show_overlay(&self, pen: &Pen<'_>, view: &View<'_>, field: Rect) {
        self.show_waypoints(pen, view);
        let figures = if self.selection.has_groups() { &self.world.figures[..] } else { &[] };
        let grouped = figures.iter().filter(|it| it.chosen);
        for (figure, group) in
            grouped.filter_map(|it| Some((it, self.selection.group_of(it.id)?))).take(MOST_NUMBERED)
        {
            let foot = self.viewpoint.screen(figure.position.truncate());
            pen.text(foot + vec2(14.0, 4.0), Align2::LEFT_CENTER, group, 12.0, Color32::WHITE);
        }
        if let Some(band) = self.gestures.band().filter(|_| self.aim.is_none()) {
            pen.fill(band, Color32::from_white_alpha(14));
            pen.edge(Layer::Over, band, Color32::WHITE);
        }
        self.show_messages(pen, field.min + vec2(18.0, 14.0));
        let hint = match &self.hud.chat.line {
            Some(line) => Some(format!("{}: {line}▏", self.words.of("Chat"))),
            None => self.hint(view),
        };
        if let Some(hint) = hint {
            label(
                pen,
                field.left_bottom() + vec2(18.0, -14.0),
                Align2::LEFT_BOTTOM,
                &hint,
                theme::INK,
            );
        }
        if self.settings.scores {
            self.show_scores(pen, view, field.right_bottom() - vec2(18.0, 14.0));
        }
        // Orders can be given while paused, so this must not hide the map.
        if self.clock.paused {
            let text =
                self.words.fill("Paused: {1} plays on", &[&self.key_label(Control::PauseGame)]);
            label(
                pen,
                field.center_top() + vec2(0.0, 14.0),
                Align2::CENTER_TOP,
                &text,
                theme::BRASS,
            );
        }
    }

    pub(crate) fn show_messages(&self, pen: &Pen<'_>, mut at: Pos2) {
        for (text, colour) in self.hud.notices.messages(self.now) {
            at.y = label(pen, at, Align2::LEFT_TOP, text, colour).bottom() + 5.0;
        }
    }

    /// What a click would do.
    fn hint(&self, view: &View<'_>) -> Option<String> {
        let (words, plots) = (&self.words, self.plots(view));
        if let Some(refusal) = plots.last().and_then(|plot| plot.verdict.err()) {
            return Some(words.refusal(refusal, view.rules()));
        }
        Some(match self.aim {
            Some(Aim::Build(kind))
                if self.devices.device == Device::Finger && self.is_dragged(view, kind) =>
            {
                words.fill("Drag out a line.", &[])
            }
            Some(_) if self.devices.device == Device::Finger => {
                words.fill("Slide a finger to the place, and lift it there.", &[])
            }
            Some(Aim::Build(kind)) if self.is_dragged(view, kind) => {
                words.fill("Drag out a line. Shift lays several; a right-click cancels.", &[])
            }
            Some(Aim::Build(_)) if plots.iter().any(|it| it.kind.perspective().is_some()) => words
                .fill(
                    "Click to build. It turns to your wall; elsewhere, {1} turns it.",
                    &[&self.key_label(Control::TurnBuilding)],
                ),
            Some(Aim::Build(_)) => {
                words.fill("Click to build. Shift places several; a right-click cancels.", &[])
            }
            Some(_) => words.fill("Click where, or on what. A right-click cancels.", &[]),
            None => {
                let name = words.of(&believed(view, self.eyes(), self.hovered?)?.kind.name);
                match self.intent {
                    Control::Pointing => name.to_owned(),
                    deed => format!("{}: {name}", words.of(deed.title())),
                }
            }
        })
    }

    /// Lists as many `errors` as fit, if there are any, at the top right of `field`.
    pub(crate) fn show_errors(
        &self,
        pen: &Pen<'_>,
        field: Rect,
        heading: &str,
        errors: &[Diagnostic],
    ) {
        if errors.is_empty() {
            return;
        }
        let width = (field.width() - 60.0).min(640.0);
        let lay_out =
            |shown| pen.ui.painter().layout_job(self.list_errors(heading, errors, shown, width));
        let mut lists = (2..=ERRORS_SHOWN).rev().map(lay_out);
        let text =
            lists.find(|it| it.size().y + 46.0 < field.height()).unwrap_or_else(|| lay_out(1));
        let rect =
            Align2::RIGHT_TOP.anchor_size(field.right_top() + vec2(-28.0, 26.0), text.size());
        pen.plate(rect.expand(16.0));
        pen.well(rect.expand(11.0));
        pen.over(Shape::galley(rect.min, text, theme::INK));
    }

    fn list_errors(
        &self,
        heading: &str,
        errors: &[Diagnostic],
        shown: usize,
        width: f32,
    ) -> LayoutJob {
        let mut job = LayoutJob::default();
        job.wrap.max_width = width;
        let mut line = |text: &str, font: FontId, colour| {
            let start = if job.is_empty() { "" } else { "\n" };
            let text: String = start.chars().chain(text.chars().take(LONGEST_LINE)).collect();
            job.append(&text, 0.0, TextFormat::simple(font, colour));
        };
        let plain = theme::plain(15.0);
        line(self.words.of(heading), plain.clone(), theme::BAD);
        for error in errors.iter().take(shown) {
            let Place { file, line: number, .. } = &error.place;
            let number = if *number > 0 { format!(":{number}") } else { String::new() };
            line(&format!("\n{file}{number}"), FontId::monospace(13.0), theme::BRASS);
            line(&error.place.source_line, FontId::monospace(13.0), theme::FADED);
            line(&error.message, plain.clone(), Color32::WHITE);
            error.help.iter().for_each(|help| line(help, plain.clone(), theme::GOOD));
        }
        if errors.len() > shown {
            line(
                &format!("\n{}", self.words.fill("and {1} more", &[&(errors.len() - shown)])),
                plain,
                theme::FADED,
            );
        }
        job
    }
}

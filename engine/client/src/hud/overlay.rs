//! What is written over the map.

use bartizan_rules::Diagnostic;
use bartizan_sim::View;
use egui::text::LayoutJob;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, TextFormat, vec2};

use super::notices::capitalised;
use super::theme;
use crate::client::{Aim, Client, believed};

/// More errors than this are only counted; standard error has them all.
const ERRORS_SHOWN: usize = 3;
/// A longer line of a rule file or a message is cut short.
const LONGEST_LINE: usize = 240;

/// The file and line of a diagnostic.
pub(super) fn place(diagnostic: &Diagnostic) -> String {
    format!("{}:{}", diagnostic.place.file, diagnostic.place.line)
}

/// Text on a dark strip that fades with it.
fn label(painter: &Painter, at: Pos2, anchor: Align2, text: &str, colour: Color32) {
    let mut painter = painter.clone();
    painter.set_opacity(f32::from(colour.a()) / 255.0);
    let strip = painter.add(egui::Shape::Noop);
    let rect = theme::text(&painter, at, anchor, text, 15.0, colour.to_opaque());
    painter.set(
        strip,
        egui::Shape::rect_filled(rect.expand2(vec2(7.0, 2.0)), 3.0, Color32::from_black_alpha(150)),
    );
}

fn banner(painter: &Painter, field: Rect, title: &str, line: &str, colour: Color32) {
    let rect = Rect::from_center_size(
        field.center_top() + vec2(0.0, field.height() * 0.22),
        vec2(400.0, 104.0),
    );
    theme::plate(painter, rect);
    let words = theme::text(
        painter,
        rect.center() - vec2(0.0, 12.0),
        Align2::CENTER_CENTER,
        title,
        42.0,
        colour,
    );
    for (from, outward) in [(words.left_center(), -1.0), (words.right_center(), 1.0)] {
        let [near, far] = [18.0, 80.0].map(|distance| from + vec2(outward * distance, 2.0));
        painter.line_segment([near, far], Stroke::new(1.0, theme::OLD_BRASS));
        theme::diamond(painter, near, 4.0, colour);
    }
    theme::text(
        painter,
        rect.center() + vec2(0.0, 28.0),
        Align2::CENTER_CENTER,
        line,
        15.0,
        theme::INK,
    );
}

fn errors(painter: &Painter, field: Rect, errors: &[Diagnostic]) {
    let mut job = LayoutJob::default();
    job.wrap.max_width = (field.width() - 60.0).min(640.0);
    let mut line = |text: &str, font: FontId, colour| {
        let start = if job.is_empty() { "" } else { "\n" };
        let text: String = start.chars().chain(text.chars().take(LONGEST_LINE)).collect();
        job.append(&text, 0.0, TextFormat::simple(font, colour));
    };
    let plain = FontId::proportional(15.0);
    line(
        "The rules have a mistake. The match plays on with the last good ones.",
        plain.clone(),
        theme::BAD,
    );
    for error in errors.iter().take(ERRORS_SHOWN) {
        line(&format!("\n{}", place(error)), FontId::monospace(13.0), theme::BRASS);
        line(&error.place.source_line, FontId::monospace(13.0), theme::FADED);
        line(&error.message, plain.clone(), Color32::WHITE);
        error.help.iter().for_each(|help| line(help, plain.clone(), theme::GOOD));
    }
    if errors.len() > ERRORS_SHOWN {
        line(&format!("\nand {} more", errors.len() - ERRORS_SHOWN), plain, theme::FADED);
    }
    let text = painter.layout_job(job);
    let rect = Align2::RIGHT_TOP.anchor_size(field.right_top() + vec2(-26.0, 24.0), text.size());
    theme::plate(painter, rect.expand(13.0));
    painter.galley(rect.min, text, theme::INK);
}

impl Client {
    pub(super) fn show_overlay(&self, painter: &Painter, view: &View<'_>, field: Rect) {
        self.show_waypoints(painter, view, field);
        for id in self.selection.ids() {
            if let Some((figure, group)) = self
                .world
                .figure(*id)
                .and_then(|figure| Some((figure, self.selection.group_of(*id)?)))
            {
                let foot = self.viewpoint.screen(figure.position.truncate());
                theme::text(
                    painter,
                    foot + vec2(14.0, 4.0),
                    Align2::LEFT_CENTER,
                    group,
                    12.0,
                    Color32::WHITE,
                );
            }
        }
        if let Some(band) = self.gestures.band().filter(|_| self.aim.is_none()) {
            painter.rect(
                band,
                0.0,
                Color32::from_white_alpha(14),
                Stroke::new(1.0, Color32::WHITE),
                StrokeKind::Inside,
            );
        }
        for (row, (text, colour)) in self.hud.notices.messages(self.now).enumerate() {
            label(
                painter,
                field.min + vec2(18.0, 12.0 + row as f32 * 24.0),
                Align2::LEFT_TOP,
                text,
                colour,
            );
        }
        let plots = self.plots(view);
        let refusal = plots.last().and_then(|plot| plot.verdict.err());
        let refusal = refusal.map(|refusal| capitalised(&refusal.explain(view.rules())));
        let hint = match self.aim {
            Some(Aim::Build(_)) if refusal.is_some() => refusal.as_deref(),
            Some(Aim::Build(kind)) if self.is_dragged(view, kind) => {
                Some("Drag out a line. Shift lays several; a right-click cancels.")
            }
            Some(Aim::Build(_)) if plots.iter().any(|it| it.kind.perspective().is_some()) => {
                Some("Click to build. It turns to your wall; elsewhere, Tab turns it.")
            }
            Some(Aim::Build(_)) => {
                Some("Click to build. Shift places several; a right-click cancels.")
            }
            Some(Aim::Order(_)) => Some("Click where, or on what. A right-click cancels."),
            None => self
                .hovered
                .and_then(|id| believed(view, self.eyes(), id))
                .map(|entity| &entity.kind.name[..]),
        };
        if let Some(hint) = hint {
            label(
                painter,
                field.center_bottom() - vec2(0.0, 12.0),
                Align2::CENTER_BOTTOM,
                hint,
                theme::INK,
            );
        }
        self.show_banner(painter, view, field);
        if !self.hud.notices.errors.is_empty() {
            errors(painter, field, &self.hud.notices.errors);
        }
    }

    fn show_banner(&self, painter: &Painter, view: &View<'_>, field: Rect) {
        let Some(player) = view.player(self.seat) else { return };
        let tally = player.tally;
        let record = || {
            format!(
                "{} gathered, {} trained, {} built, {} killed",
                tally.gathered.floor(),
                tally.trained,
                tally.built,
                tally.kills
            )
        };
        match view.winners() {
            Some(winners) if winners.contains(&self.seat) => {
                banner(painter, field, "Victory", &record(), theme::BRASS)
            }
            Some([]) => banner(painter, field, "Draw", &record(), theme::INK),
            winners if winners.is_some() || player.defeated => {
                banner(painter, field, "Defeat", &record(), theme::BAD)
            }
            // Orders can be given while paused, so this must not hide the map.
            _ if self.clock.paused => label(
                painter,
                field.center_top() + vec2(0.0, 12.0),
                Align2::CENTER_TOP,
                "Paused: P plays on",
                theme::BRASS,
            ),
            _ => {}
        }
    }
}

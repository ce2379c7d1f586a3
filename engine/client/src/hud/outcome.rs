//! The end of the match, or of the player's part in it.

use bartizan_rules::api::sound::Occasion;
use bartizan_sim::{Triumph, View};
use egui::{Align2, Color32, Rect, Shape, Stroke, vec2};

use super::dialogs::Report;
use super::pen::Pen;
use super::{Dialog, Topic, theme};
use crate::client::{Client, Part};

/// The real seconds that the banner is shown for, before the results are.
const BANNER_TIME: f64 = 3.0;

#[derive(Default)]
pub(crate) struct Outcome {
    /// When the results open by themselves.
    due: Option<f64>,
    /// The figures as the match ended. It can be played on, and they stay.
    pub(crate) report: Option<Report>,
}

impl Outcome {
    pub(super) fn is_final(&self) -> bool {
        self.report.is_some()
    }
}

/// A title between two flourishes, with a line under it.
pub(super) fn emblazon(pen: &Pen<'_>, room: Rect, size: f32, (title, line, colour): Verdict) {
    let words = pen.text_in(room, Align2::CENTER_TOP, title, theme::heading(size), colour);
    for (from, outward) in [(words.left_center(), -1.0), (words.right_center(), 1.0)] {
        let [near, far] = [18.0, 80.0].map(|distance| from + vec2(outward * distance, 2.0));
        pen.over(Shape::line_segment([near, far], Stroke::new(1.0, theme::OLD_BRASS)));
        pen.diamond(near, 4.0, colour);
    }
    pen.text_in(room, Align2::CENTER_BOTTOM, line, theme::plain(15.0), theme::INK);
}

/// How it went for the player, in a word and in a line, and the colour of that.
pub(crate) type Verdict = (String, String, Color32);

impl Client {
    /// Whether there is nothing left to win or lose.
    pub(super) fn is_decided(&self) -> bool {
        self.part == Part::Fallen || self.hud.outcome.is_final()
    }

    pub(crate) fn follow_outcome(&mut self, view: &View<'_>) {
        let defeated = view.player(self.seat).is_none_or(|player| player.defeated);
        let falls = self.part == Part::Player && defeated;
        let ends = view.winners().is_some() && !self.hud.outcome.is_final();
        let won = view.winners().is_some_and(|winners| winners.contains(&self.seat));
        if ends && (won || self.part == Part::Onlooker) {
            self.mark(Occasion::OnWin);
        } else if (falls || ends) && !self.is_decided() {
            self.mark(Occasion::OnLoss);
        }
        if falls {
            (self.part, self.aim, self.hud.chat.line) = (Part::Fallen, None, None);
        }
        if ends {
            self.hud.outcome.report = Some(Report::of(view));
        }
        if falls || ends {
            // There is nothing left to hide, or to teach.
            (self.fogged, self.hud.tutor) = (false, None);
            self.hud.survey.start_afresh();
            self.hud.outcome.due.get_or_insert(self.now + BANNER_TIME);
        }
        let hud = &mut self.hud;
        if hud.dialog.as_ref().is_some_and(|dialog| dialog.topic == Topic::Results) {
            hud.outcome.due = None;
        } else if !hud.takes_keys() && hud.outcome.due.is_some_and(|due| self.now >= due) {
            hud.dialog = Some(Dialog::new(Topic::Results));
        }
    }

    pub(crate) fn verdict(&self, view: &View<'_>) -> Verdict {
        let words = &self.words;
        let (title, colour) = match view.winners() {
            Some([]) => ("Draw", theme::INK),
            _ if self.part == Part::Onlooker => ("The match is over", theme::BRASS),
            Some(winners) if winners.contains(&self.seat) => ("Victory", theme::BRASS),
            _ => ("Defeat", theme::BAD),
        };
        let winners = match view.winners().unwrap_or_default() {
            &[only] => words.player(only),
            all => {
                let numbers = Vec::from_iter(all.iter().map(|seat| seat.0.to_string()));
                words.fill("Players {1}", &[&numbers.join(", ")])
            }
        };
        let how = match view.triumph() {
            None => "You are out, and the match goes on.",
            _ if view.winners() == Some(&[]) => "Nobody is left.",
            Some(Triumph::Monument) => "{1} won by keeping a monument standing.",
            Some(Triumph::Hoard) => "{1} won by holding the treasures.",
            Some(Triumph::Time) => "{1} led when time ran out.",
            Some(Triumph::Score) => "{1} reached the score first.",
            Some(Triumph::Exploration) => "{1} won by exploring the map.",
            Some(Triumph::Cheat) => "{1} won by cheating.",
            Some(_) => "{1} won by conquest.",
        };
        (words.of(title).to_owned(), words.fill(how, &[&winners]), colour)
    }

    /// The banner; and once the results have been seen, the way back to them.
    pub(super) fn show_outcome(&mut self, pen: &Pen<'_>, view: &View<'_>, field: Rect) {
        if self.hud.outcome.due.is_some() {
            let middle = field.center_top() + vec2(0.0, field.height() * 0.22);
            let plate = Rect::from_center_size(middle, vec2(600.0, 112.0));
            pen.plate(plate);
            emblazon(pen, plate.shrink(18.0), 42.0, self.verdict(view));
        } else if self.is_decided() && self.hud.dialog.is_none() {
            let place =
                Rect::from_center_size(field.center_top() + vec2(0.0, 60.0), vec2(200.0, 34.0));
            self.hud.covers.push(place);
            if self.text_button(pen, place, "See the results") {
                self.hud.dialog = Some(Dialog::new(Topic::Results));
            }
        }
    }
}

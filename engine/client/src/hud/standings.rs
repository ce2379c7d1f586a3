//! How the match stands: the scores, the countdowns, and the time or the score that ends it.

use std::cmp::Reverse;

use bartizan_sim::{Countdown, PlayerId, View};
use egui::{Align2, Color32, Pos2, Rect, vec2};

use super::overlay::label;
use super::pen::Pen;
use super::theme;
use crate::client::Client;
use crate::convert::loose;
use crate::words::clock_time;

/// Later countdowns than these are not listed.
const MOST_COUNTDOWNS: usize = 6;

/// The name of the match's items, if it has any: their own, if they share one.
pub(super) fn item_name<'a>(view: &View<'a>) -> Option<&'a str> {
    let kinds = view.seats().chain([PlayerId::NATURE]).flat_map(|seat| view.census(seat));
    let mut items = kinds.filter(|(kind, count)| kind.is_treasure() && *count > 0).map(|it| it.0);
    let name = &items.next()?.name;
    Some(if items.all(|item| item.name == *name) { name } else { "Treasure" })
}

impl Client {
    /// A seat's colour, pale enough to write in.
    pub(super) fn ink_of(&self, seat: PlayerId) -> Color32 {
        self.settings.palette().player(seat).lerp_to_gamma(Color32::WHITE, 0.5)
    }

    /// Each seat with its line, the highest first. If any side has several, the sides' averages follow.
    pub(crate) fn score_lines(&self, view: &View<'_>) -> Vec<(PlayerId, String)> {
        let mut scores: Vec<_> = view.seats().map(|seat| (seat, view.score(seat))).collect();
        scores.sort_by_key(|&(_, score)| Reverse(score));
        let side =
            |seat| scores.iter().filter(move |it| view.are_partners(seat, it.0)).map(|it| it.1);
        let has_teams = view.seats().any(|seat| side(seat).count() > 1);
        let lines = scores.iter().map(|&(seat, score)| {
            let (title, average) =
                (self.owner_title(view, seat), side(seat).sum::<u64>() / side(seat).count() as u64);
            (
                seat,
                if has_teams {
                    format!("{title}: {score} / {average}")
                } else {
                    format!("{title}: {score}")
                },
            )
        });
        lines.collect()
    }

    pub(super) fn show_scores(&self, pen: &Pen<'_>, view: &View<'_>, mut at: Pos2) {
        let lines = self.score_lines(view);
        let (size, pitch) = if lines.len() > 8 { (13.0, 17.0) } else { (15.0, 21.0) };
        let mut all = Rect::NOTHING;
        for (seat, line) in lines.into_iter().rev() {
            let defeated = view.player(seat).is_some_and(|player| player.defeated);
            let ink = self.ink_of(seat).gamma_multiply(if defeated { 0.5 } else { 1.0 });
            let text = pen.text(at - vec2(16.0, 0.0), Align2::RIGHT_BOTTOM, line, size, ink);
            let sign = text.right_center() + vec2(11.0, 0.0);
            pen.diamond(sign, 6.0, self.settings.palette().player(seat));
            all = all.union(text.with_max_x(at.x));
            at.y -= pitch;
        }
        pen.shade(all.expand2(vec2(8.0, 4.0)), 150);
    }

    /// Whose a countdown is, and what for.
    pub(super) fn countdown_title(&self, view: &View<'_>, countdown: &Countdown) -> String {
        let (pattern, name) = match countdown.entity {
            Some(id) => ("{1} has a finished {2}", view.get(id).map(|it| it.kind.name.as_str())),
            None => ("{1} holds every {2}", item_name(view)),
        };
        let name = self.words.of(name.unwrap_or_default());
        self.words.fill(pattern, &[&self.words.player(countdown.owner), &name])
    }

    /// What would end the match, the countdowns soonest first, each with its colour and its place.
    pub(crate) fn terms(
        &self,
        view: &View<'_>,
    ) -> Vec<(String, Color32, Option<bartizan_sim::Vec2>)> {
        if view.winners().is_some() {
            return Vec::new();
        }
        let (words, left) =
            (&self.words, |end: u64| clock_time(end.saturating_sub(view.clock()) + 999));
        let time = view.time_limit().map(|limit| words.fill("Time left: {1}", &[&left(limit)]));
        let score = view
            .score_limit()
            .map(|goal| words.fill("Score: {1} of {2}", &[&view.score(self.seat), &goal]));
        let mut countdowns = view.countdowns().to_vec();
        countdowns.sort_by_key(|countdown| countdown.ends);
        let countdowns = countdowns.into_iter().take(MOST_COUNTDOWNS).map(|it| {
            let text = format!("{}: {}", self.countdown_title(view, &it), left(it.ends));
            (text, self.ink_of(it.owner), Some(it.at))
        });
        time.into_iter()
            .chain(score)
            .map(|text| (text, theme::BRASS, None))
            .chain(countdowns)
            .collect()
    }

    /// Lists those at the top right, and gives how far down they reach. A click goes to the place.
    pub(super) fn show_terms(&mut self, pen: &Pen<'_>, view: &View<'_>, field: Rect) -> f32 {
        let mut below = field.top();
        for (index, (text, colour, place)) in self.terms(view).into_iter().enumerate() {
            let at = egui::pos2(field.right() - 18.0, (below + 5.0).max(field.top() + 14.0));
            let line = label(pen, at, Align2::RIGHT_TOP, &text, colour);
            below = line.bottom();
            if let Some(place) = place {
                self.hud.covers.push(line);
                if self.touch(pen, line, &format!("countdown{index}")).clicked {
                    self.viewpoint.look_at(loose(place));
                }
            }
        }
        below
    }
}

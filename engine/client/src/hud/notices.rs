//! What the player is told: messages, the places they came from, and mistakes in the rules.

use std::collections::VecDeque;

use bartizan_rules::{Checked, Diagnostic, Rules, Severity};
use bartizan_sim::{Attitude, Entity, Event, PlayerId, Refusal, View};
use egui::Color32;
use glam::Vec2;

use super::theme;
use crate::convert::loose;

/// Seconds that a message stays.
const MESSAGE_TIME: f64 = 6.0;
/// Seconds that a place is marked on the minimap.
const PING_TIME: f64 = 2.4;
/// How many messages, and how many places, are kept.
const KEPT: usize = 5;
/// Blows within this many tiles of the first are one battle, until it has been quiet this long.
const BATTLE: (f32, f64) = (10.0, 10.0);

struct Note<T> {
    what: T,
    colour: Color32,
    since: f64,
}

#[derive(Default)]
pub(crate) struct Notices {
    /// Newest first, as are the places.
    messages: VecDeque<Note<String>>,
    places: VecDeque<Note<Vec2>>,
    revisits: usize,
    /// Where each battle began, and when its last blow fell.
    battles: Vec<(Vec2, f64)>,
    /// What keeps the rules on disk from loading.
    pub(crate) errors: Vec<Diagnostic>,
}

pub(super) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl Notices {
    fn say(&mut self, text: String, colour: Color32, since: f64) {
        let what = capitalised(&text);
        self.messages.retain(|message| message.what != what);
        self.messages.push_front(Note { what, colour, since });
        self.messages.truncate(KEPT);
    }

    fn mark(&mut self, what: Vec2, colour: Color32, since: f64) {
        self.places.push_front(Note { what, colour, since });
        self.places.truncate(KEPT);
        self.revisits = 0;
    }

    pub(crate) fn refuse(&mut self, refusal: Refusal, rules: &Rules, now: f64) {
        self.say(refusal.explain(rules), theme::BAD, now);
    }

    pub(crate) fn warn(&mut self, warning: impl std::fmt::Display, now: f64) {
        eprintln!("warning: {warning}");
        self.say(format!("Warning: {warning}"), theme::BAD, now);
    }

    pub(crate) fn reloaded(&mut self, checked: Checked, now: f64) {
        let (errors, warnings): (Vec<_>, Vec<_>) =
            checked.diagnostics.into_iter().partition(|found| found.severity == Severity::Error);
        self.errors = errors;
        if checked.rules.is_some() {
            if let Some(warning) = warnings.first() {
                self.say(
                    format!("warning: {}: {}", super::overlay::place(warning), warning.message),
                    theme::BRASS,
                    now,
                );
            }
            self.say("rules reloaded".into(), theme::GOOD, now);
        }
    }

    pub(crate) fn hear(&mut self, view: &View<'_>, seat: PlayerId, event: Event, now: f64) {
        match event {
            Event::Made { owner, entity, .. } if owner == seat => {
                let is_segment =
                    |it: &Entity<'_>| it.kind.constructable().is_some_and(|it| it.dragged);
                let Some(made) = view.get(entity).filter(|it| !is_segment(it)) else { return };
                let done = if made.kind.footprint.is_some() { "built" } else { "ready" };
                self.say(format!("{} {done}", made.kind.name), theme::INK, now);
                self.mark(loose(made.at), theme::INK, now);
            }
            Event::GaveUp { owner, at, why } if owner == seat => {
                self.say(
                    format!("work has stopped: {}", why.explain(view.rules())),
                    theme::BAD,
                    now,
                );
                self.mark(loose(at), theme::BAD, now);
            }
            Event::Announced { owner, entity, at } => {
                let name = view.get(entity).map_or("", |site| &site.kind.name);
                self.say(format!("{owner} has begun to build: {name}"), theme::BRASS, now);
                self.mark(loose(at), theme::BRASS, now);
            }
            Event::Regarded { by, player, attitude } if player == seat => {
                let (word, colour) = match attitude {
                    Attitude::Ally => ("an ally", theme::GOOD),
                    Attitude::Neutral => ("neutral", theme::BRASS),
                    Attitude::Enemy => ("an enemy", theme::BAD),
                };
                self.say(format!("{by} now regards you as {word}"), colour, now);
            }
            Event::Researched { owner, tech } if owner == seat => {
                let name = view.rules().roster().tech(tech).map_or("", |tech| &tech.name);
                self.say(format!("{name} researched"), theme::GOOD, now);
            }
            Event::Tribute { from, to, resource, amount } if to == seat => {
                let name = view.rules().resources.get(resource).map_or("", |it| &it.name);
                self.say(format!("{from} has sent you {amount} {name}"), theme::GOOD, now);
            }
            Event::Exhausted { owner, kind, at } if owner == seat => {
                let name = view.kind(seat, kind).map_or("", |kind| &kind.name);
                self.say(format!("{name} exhausted"), theme::BRASS, now);
                self.mark(loose(at), theme::BRASS, now);
            }
            Event::Herded { owner, from, entity } if [owner, from].contains(&seat) => {
                let Some(animal) = view.get(entity) else { return };
                let (word, colour) =
                    if owner == seat { ("found", theme::GOOD) } else { ("lost", theme::BAD) };
                self.say(format!("{} {word}", animal.kind.name), colour, now);
                self.mark(loose(animal.at), colour, now);
            }
            Event::Captured { owner, from, entity, at } if [owner, from].contains(&seat) => {
                let name = view.get(entity).map_or("", |entity| &entity.kind.name);
                let (word, colour) = if owner == seat {
                    ("won over", theme::GOOD)
                } else {
                    ("lost to the enemy", theme::BAD)
                };
                self.say(format!("{name} {word}"), colour, now);
                self.mark(loose(at), colour, now);
            }
            Event::ChainCut { kind, at, .. } => {
                let name = view.rules().names().of(kind);
                self.say(
                    format!("warning: a chain of reactions was cut short at {name}"),
                    theme::BAD,
                    now,
                );
                self.mark(loose(at), theme::BAD, now);
            }
            Event::NoRoom { owner } if owner == seat => {
                let capped = view.room(seat) >= view.population_limit();
                self.say(
                    if capped {
                        "the population is at its limit"
                    } else {
                        "build more room for your population"
                    }
                    .into(),
                    theme::BAD,
                    now,
                );
            }
            Event::Struck { owner, at, by, .. }
                if owner == seat && by != seat && self.is_new_battle(loose(at), now) =>
            {
                self.say("you are under attack! (Home goes there)".into(), theme::BAD, now);
                self.mark(loose(at), theme::BAD, now);
            }
            Event::Defeated { player } => {
                self.say(format!("{player} is defeated"), theme::BRASS, now)
            }
            _ => {}
        }
    }

    fn is_new_battle(&mut self, at: Vec2, now: f64) -> bool {
        self.battles.retain(|(_, last)| now - last < BATTLE.1);
        let known = self
            .battles
            .iter_mut()
            .find(|(centre, _)| (at - *centre).abs().max_element() <= BATTLE.0);
        let is_new = known.map(|(_, last)| *last = now).is_none();
        if is_new {
            self.battles.push((at, now));
        }
        is_new
    }

    /// The places of the last few notices in turn, newest first.
    pub(crate) fn revisit(&mut self) -> Option<Vec2> {
        let place = self.places.get(self.revisits.checked_rem(self.places.len())?)?;
        self.revisits += 1;
        Some(place.what)
    }

    /// The messages on show, oldest first, in colours that fade.
    pub(crate) fn messages(&self, now: f64) -> impl Iterator<Item = (&str, Color32)> {
        self.messages.iter().rev().filter_map(move |note| {
            let left = (MESSAGE_TIME - (now - note.since)) as f32;
            (left > 0.0).then(|| (&note.what[..], note.colour.gamma_multiply(left.min(1.0))))
        })
    }

    /// The places marked on the minimap, each with the share of its time that is left.
    pub(super) fn pings(&self, now: f64) -> impl Iterator<Item = (Vec2, f32, Color32)> {
        let all = self.places.iter().map(move |note| {
            (note.what, 1.0 - ((now - note.since) / PING_TIME) as f32, note.colour)
        });
        all.filter(|(_, left, _)| *left > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_battle_raises_one_alarm() {
        let mut notices = Notices::default();
        let blows = [(50.0, 50.0, 0.0), (55.0, 55.0, 5.0), (70.0, 50.0, 6.0), (50.0, 50.0, 16.0)];
        assert_eq!(
            blows.map(|(x, y, now)| notices.is_new_battle(Vec2::new(x, y), now)),
            [true, false, true, true]
        );
    }

    #[test]
    fn the_last_five_places_are_visited_newest_first() {
        let mut notices = Notices::default();
        assert_eq!(notices.revisit(), None);
        (1..=6u8).for_each(|number| notices.mark(Vec2::splat(number.into()), theme::INK, 0.0));
        assert_eq!([(); 6].map(|()| notices.revisit().unwrap().x), [6.0, 5.0, 4.0, 3.0, 2.0, 6.0]);
    }
}

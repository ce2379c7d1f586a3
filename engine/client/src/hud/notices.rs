//! What the player is told: messages, the places they came from, and mistakes in the rules.

use std::collections::VecDeque;

use bartizan_rules::Diagnostic;
use egui::Color32;
use glam::Vec2;

/// Seconds that a message stays.
const MESSAGE_TIME: f64 = 6.0;
/// The side of the square that marks a place on the minimap, until so many seconds have passed.
const PING: [(f64, f32); 6] =
    [(0.7, 33.0), (1.0, 23.0), (1.3, 17.0), (1.6, 13.0), (1.9, 9.0), (2.4, 5.0)];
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

impl Notices {
    pub(super) fn say(&mut self, what: String, colour: Color32, since: f64) {
        self.messages.retain(|message| message.what != what);
        self.messages.push_front(Note { what, colour, since });
        self.messages.truncate(KEPT);
    }

    pub(crate) fn mark(&mut self, what: Vec2, colour: Color32, since: f64) {
        self.places.push_front(Note { what, colour, since });
        self.places.truncate(KEPT);
        self.revisits = 0;
    }

    pub(super) fn is_new_battle(&mut self, at: Vec2, now: f64) -> bool {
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

    /// The places marked on the minimap, each with the side of its square.
    pub(super) fn pings(&self, now: f64) -> impl Iterator<Item = (Vec2, f32, Color32)> {
        self.places.iter().filter_map(move |note| {
            Some((
                note.what,
                PING.iter().find(|(until, _)| now - note.since < *until)?.1,
                note.colour,
            ))
        })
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
        (1..=6u8).for_each(|number| notices.mark(Vec2::splat(number.into()), Color32::WHITE, 0.0));
        assert_eq!([(); 6].map(|()| notices.revisit().unwrap().x), [6.0, 5.0, 4.0, 3.0, 2.0, 6.0]);
    }
}

//! Turns raw events into what the player meant by them.
//!
//! It reads events one by one rather than the state at the frame's end, so that a slow frame
//! loses no click.

use std::collections::BTreeMap;

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, Rect, Vec2};

/// A press that travels fewer points than this is a click.
const SLACK: f32 = 6.0;
/// The most seconds between the two halves of a double click or double press.
const DOUBLE: f64 = 0.4;
/// Two taps on one thing land further apart than two clicks do.
const DOUBLE_TAP_RADIUS: f32 = 64.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gesture {
    Click {
        at: Pos2,
        twice: bool,
    },
    Drag {
        from: Pos2,
        to: Pos2,
    },
    RightClick(Pos2),
    /// The map was pulled along by this much.
    Pull(Vec2),
    Press(Press),
}

/// A key, a turn of the wheel or a click of the middle button, named as rules name keys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Press {
    pub(crate) key: &'static str,
    /// The key that an American keyboard has in its position.
    pub(crate) place: &'static str,
    pub(crate) twice: bool,
    /// How far the wheel turned; 1 for a key.
    pub(crate) notches: f32,
}

impl Press {
    fn of(key: &'static str, notches: f32) -> Gesture {
        Gesture::Press(Self { key, place: key, twice: false, notches })
    }
}

#[derive(Default)]
pub(crate) struct Gestures {
    pub(super) by_finger: bool,
    pointer: Option<Pos2>,
    pressed_at: Option<Pos2>,
    /// Where the middle button went down.
    pulled_from: Option<Pos2>,
    last_click: Option<(Pos2, f64)>,
    last_key: Option<(Key, f64)>,
    /// The keys that are down, by their places.
    held: BTreeMap<Key, Key>,
}

impl Gestures {
    pub(crate) fn pointer(&self) -> Option<Pos2> {
        self.pointer
    }

    /// The box being dragged out.
    pub(crate) fn band(&self) -> Option<Rect> {
        let (from, to) = self.pressed_at.zip(self.pointer)?;
        (from.distance(to) >= SLACK).then(|| Rect::from_two_pos(from, to))
    }

    /// Where the drag under way began.
    pub(crate) fn drag_start(&self) -> Option<Pos2> {
        self.band().and(self.pressed_at)
    }

    /// Whether a button that went down on the map is still down.
    pub(crate) fn is_held(&self) -> bool {
        self.pulled_from.is_some() || self.pressed_at.is_some()
    }

    /// Ends the drag under way as if it had never begun.
    pub(super) fn abandon(&mut self) {
        self.pressed_at = None;
    }

    pub(crate) fn keys_down(&self) -> impl Iterator<Item = &'static str> {
        self.held.values().map(|key| key.name())
    }

    /// Reads one event. The pointer's gestures must begin inside `field`.
    pub(crate) fn read(
        &mut self,
        event: &Event,
        field: Rect,
        now: f64,
    ) -> Option<(Gesture, Modifiers)> {
        match *event {
            Event::PointerMoved(to) => {
                let from = self.pointer.replace(to)?;
                self.pulled_from.map(|_| (Gesture::Pull(to - from), Modifiers::NONE))
            }
            Event::PointerButton { pos, button, pressed, modifiers } => {
                self.pointer = Some(pos);
                let begins = pressed && field.contains(pos);
                match button {
                    PointerButton::Primary if pressed => self.pressed_at = begins.then_some(pos),
                    PointerButton::Primary => return Some((self.release(pos, now)?, modifiers)),
                    PointerButton::Secondary if begins => {
                        return Some((Gesture::RightClick(pos), modifiers));
                    }
                    PointerButton::Middle if pressed => self.pulled_from = Some(pos),
                    PointerButton::Middle => {
                        let clicked = self.pulled_from.take()?.distance(pos) < SLACK;
                        return clicked.then_some((Press::of("Middle", 1.0), modifiers));
                    }
                    _ => {}
                }
                None
            }
            Event::MouseWheel { unit, delta, modifiers, .. } => {
                let notches = if unit == MouseWheelUnit::Point { delta.y / 40.0 } else { delta.y };
                let key = if notches > 0.0 { "WheelUp" } else { "WheelDown" };
                (notches != 0.0).then_some((Press::of(key, notches.abs()), modifiers))
            }
            // Repeats are told by place. Letting go of Shift first makes `+` come up as `=`, and
            // egui then takes it to be held for good.
            Event::Key { key, physical_key, pressed, modifiers, .. } => {
                let place = physical_key.unwrap_or(key);
                if !pressed {
                    self.held.remove(&place);
                    return None;
                } else if self.held.insert(place, key).is_some() {
                    return None;
                }
                let last = self.last_key.replace((key, now));
                let twice = last.is_some_and(|(last, then)| last == key && now - then < DOUBLE);
                let press = Press { key: key.name(), place: place.name(), twice, notches: 1.0 };
                Some((Gesture::Press(press), modifiers))
            }
            Event::PointerGone if !self.is_held() => {
                self.pointer = None;
                None
            }
            Event::WindowFocused(false) => {
                (self.pressed_at, self.pulled_from) = (None, None);
                self.held.clear();
                None
            }
            _ => None,
        }
    }

    fn release(&mut self, to: Pos2, now: f64) -> Option<Gesture> {
        let from = self.pressed_at.take()?;
        if from.distance(to) >= SLACK {
            return Some(Gesture::Drag { from, to });
        }
        let last = self.last_click.replace((to, now));
        let radius = if self.by_finger { DOUBLE_TAP_RADIUS } else { SLACK };
        let twice = last.is_some_and(|(at, then)| at.distance(to) < radius && now - then < DOUBLE);
        Some(Gesture::Click { at: to, twice })
    }
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    const FIELD: Rect = Rect::from_min_max(Pos2::ZERO, pos2(100.0, 100.0));

    fn stroke(gestures: &mut Gestures, from: Pos2, to: Pos2, now: f64) -> Option<Gesture> {
        let mut button = |pos, pressed| {
            let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
            gestures.read(&Event::PointerButton { pos, button, pressed, modifiers }, FIELD, now)
        };
        assert_eq!(button(from, true), None);
        button(to, false).map(|(gesture, _)| gesture)
    }

    #[test]
    fn a_shaky_press_is_a_click_and_a_quick_second_one_is_double() {
        let (mut gestures, at) = (Gestures::default(), pos2(12.0, 12.0));
        let mut click = |now| stroke(&mut gestures, pos2(10.0, 10.0), at, now);
        assert_eq!(click(0.0), Some(Gesture::Click { at, twice: false }));
        assert_eq!(click(0.2), Some(Gesture::Click { at, twice: true }));
        assert_eq!(click(1.0), Some(Gesture::Click { at, twice: false }));
    }

    #[test]
    fn a_key_counts_once_a_press_whatever_it_comes_up_as() {
        let mut gestures = Gestures::default();
        let events =
            [(Key::Plus, true), (Key::Plus, true), (Key::Equals, false), (Key::Plus, true)];
        let counted = events.map(|(key, pressed)| {
            let (physical_key, modifiers) = (Some(Key::Equals), Modifiers::NONE);
            let event = Event::Key { key, physical_key, pressed, repeat: true, modifiers };
            gestures.read(&event, FIELD, 0.0).is_some()
        });
        assert_eq!(counted, [true, false, false, true]);
    }

    #[test]
    fn a_drag_may_end_outside_the_field_but_not_begin_there() {
        let (mut gestures, from, to) = (Gestures::default(), pos2(10.0, 10.0), pos2(50.0, 150.0));
        assert_eq!(stroke(&mut gestures, from, to, 0.0), Some(Gesture::Drag { from, to }));
        assert_eq!(stroke(&mut gestures, to, from, 1.0), None);
    }
}

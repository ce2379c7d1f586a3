//! Plays controllers as a mouse and keys. It is told the time, and reads no clock.

use std::collections::BTreeMap;

use egui::{Key, Modifiers, PointerButton, Pos2, Rect, Vec2};

use super::cue::Cue;
use super::pad_map::{PadButton, PadMap, Role};

/// The share of a stick's travel that does nothing.
const DEAD_ZONE: f32 = 0.15;
/// In heights of the window a second, at full lean.
const POINTER_SPEED: f32 = 1.4;
/// How often a second a full lean doubles the zoom.
const ZOOM_SPEED: f32 = 1.5;
/// The seconds before a held step on a board is repeated, and between repeats.
const REPEAT: (f64, f64) = (0.4, 0.1);
/// A longer frame moves things no further.
const LONGEST_FRAME: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stick {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PadEvent {
    Plugged,
    Unplugged,
    Pressed(PadButton),
    Released(PadButton),
    /// From -1 to 1, rightwards and downwards.
    Leant(Stick, Vec2),
}

/// What is uppermost on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Surface {
    Map,
    /// A board that the arrows scroll.
    Chart,
    /// One on which they move among buttons.
    Board,
    Keyboard,
}

/// What a button began as it went down, which a later change of roles or of surface does not alter.
#[derive(Clone, Copy, PartialEq)]
enum Grip {
    Mouse(PointerButton),
    Modifier(Modifiers),
    /// With when it is next repeated.
    Step(Key, f64),
}

/// Every controller, by its number. They share one pointer.
#[derive(Default)]
pub(super) struct Pad {
    pub(super) pointer: Pos2,
    /// Whether the left stick was used last, and not the buttons that step round a board.
    points: bool,
    sticks: BTreeMap<(usize, Stick), Vec2>,
    grips: BTreeMap<(usize, PadButton), Grip>,
    ticked: f64,
}

/// Nothing in the dead zone, and then the square of the rest, so that a small push moves finely.
fn lean(stick: Vec2) -> Vec2 {
    let beyond = ((stick.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
    stick.normalized() * beyond * beyond
}

impl Pad {
    /// Whether the pointer is in use, and should be seen.
    pub(super) fn points_at(&self, surface: Surface) -> bool {
        self.points || matches!(surface, Surface::Map | Surface::Chart)
    }

    pub(super) fn read(
        &mut self,
        (id, event): (usize, PadEvent),
        (surface, map): (Surface, &PadMap),
        now: f64,
    ) -> Vec<Cue> {
        match event {
            PadEvent::Plugged => Vec::new(),
            PadEvent::Unplugged => self.let_go(|other| other == id),
            PadEvent::Leant(stick, by) => {
                self.sticks.insert((id, stick), if by.is_finite() { lean(by) } else { Vec2::ZERO });
                Vec::new()
            }
            PadEvent::Pressed(button) if self.grips.contains_key(&(id, button)) => Vec::new(),
            PadEvent::Pressed(button) => self.press((id, button), surface, map.role(button), now),
            PadEvent::Released(button) => match self.grips.remove(&(id, button)) {
                Some(Grip::Mouse(button)) => vec![Cue::Release(button, self.pointer)],
                Some(Grip::Modifier(_)) => vec![Cue::Hold(self.held())],
                _ => Vec::new(),
            },
        }
    }

    /// Centres the sticks of some controllers and lifts their buttons, without a click.
    pub(super) fn let_go(&mut self, gone: impl Fn(usize) -> bool) -> Vec<Cue> {
        self.sticks.retain(|&(id, _), _| !gone(id));
        let grips = self.grips.extract_if(.., |&(id, _), _| gone(id));
        let abandoned = grips.filter_map(|(_, grip)| match grip {
            Grip::Mouse(button) => Some(Cue::Abandon(button, self.pointer)),
            _ => None,
        });
        let mut cues: Vec<_> = abandoned.collect();
        cues.push(Cue::Hold(self.held()));
        cues
    }

    fn press(
        &mut self,
        which: (usize, PadButton),
        surface: Surface,
        role: Role,
        now: f64,
    ) -> Vec<Cue> {
        let (steps, points) = (surface != Surface::Map, self.points_at(surface));
        let step = |key| Grip::Step(key, now + REPEAT.0);
        // Boards answer to the same buttons whatever their roles, so no choice locks a player out.
        let grip = match (which.1, role) {
            (PadButton::Up, _) if steps => step(Key::ArrowUp),
            (PadButton::Down, _) if steps => step(Key::ArrowDown),
            (PadButton::Left, _) if steps => step(Key::ArrowLeft),
            (PadButton::Right, _) if steps => step(Key::ArrowRight),
            (PadButton::B, _) if surface == Surface::Keyboard => step(Key::Backspace),
            (PadButton::A, _) if !points => return vec![Cue::Key(Key::Enter)],
            (PadButton::B, _) if !points || surface == Surface::Chart => {
                return vec![Cue::Key(Key::Escape)];
            }
            (_, Role::Click) => Grip::Mouse(PointerButton::Primary),
            (_, Role::RightClick) => Grip::Mouse(PointerButton::Secondary),
            (_, Role::Shift) => Grip::Modifier(Modifiers::SHIFT),
            (_, Role::Ctrl) => Grip::Modifier(Modifiers::COMMAND),
            (_, Role::Alt) => Grip::Modifier(Modifiers::ALT),
            (_, Role::Escape) => return vec![Cue::Key(Key::Escape)],
            (_, Role::Work(control)) => {
                // A board that a button opens is worked by buttons.
                self.points = false;
                return vec![Cue::Work(control)];
            }
            (_, Role::Nothing) => return Vec::new(),
        };
        self.grips.insert(which, grip);
        self.points &= !matches!(grip, Grip::Step(..));
        match grip {
            Grip::Mouse(button) => vec![Cue::Point(self.pointer), Cue::Press(button, self.pointer)],
            Grip::Modifier(_) => vec![Cue::Hold(self.held())],
            Grip::Step(key, _) => vec![Cue::Key(key)],
        }
    }

    fn held(&self) -> Modifiers {
        self.grips.values().fold(Modifiers::NONE, |all, grip| match grip {
            Grip::Modifier(more) => all | *more,
            _ => all,
        })
    }

    fn lean_of(&self, stick: Stick) -> Vec2 {
        let leans = self.sticks.iter().filter(|((_, side), _)| *side == stick).map(|(_, by)| *by);
        leans.max_by(|a, b| a.length_sq().total_cmp(&b.length_sq())).unwrap_or_default()
    }

    /// Call it once in each frame, after that frame's events.
    pub(super) fn tick(&mut self, window: Rect, now: f64) -> Vec<Cue> {
        let seconds = (now - std::mem::replace(&mut self.ticked, now)).min(LONGEST_FRAME) as f32;
        let (left, right, mut cues) =
            (self.lean_of(Stick::Left), self.lean_of(Stick::Right), Vec::new());
        let way = left * POINTER_SPEED * window.height() * seconds;
        self.pointer = (self.pointer + way).min(window.max - Vec2::splat(1.0)).max(window.min);
        if left != Vec2::ZERO {
            self.points = true;
            cues.push(Cue::Point(self.pointer));
        }
        if right != Vec2::ZERO {
            cues.push(match self.held().shift {
                true => Cue::Zoom(self.pointer, (-right.y * ZOOM_SPEED * seconds).exp2()),
                false => Cue::Scroll(right * seconds),
            });
        }
        for grip in self.grips.values_mut() {
            if let Grip::Step(key, due) = grip
                && now >= *due
            {
                *due = now + REPEAT.1;
                cues.push(Cue::Key(*key));
            }
        }
        cues
    }
}

#[cfg(test)]
mod tests {
    use egui::PointerButton::{Primary, Secondary};
    use egui::{pos2, vec2};

    use super::PadButton::*;
    use super::PadEvent::*;
    use super::*;
    use crate::control::Control;

    const WINDOW: Rect = Rect::from_min_max(Pos2::ZERO, pos2(2000.0, 1000.0));
    const AT: Pos2 = pos2(500.0, 500.0);

    /// What comes of some events, and of the tenth of a second after them.
    fn play(pad: &mut Pad, surface: Surface, events: &[PadEvent]) -> Vec<Cue> {
        let (map, now) = (PadMap::default(), pad.ticked);
        let read = events.iter().flat_map(|&event| pad.read((0, event), (surface, &map), now));
        [read.collect(), pad.tick(WINDOW, now + 0.1)].concat()
    }

    fn on_map(events: &[PadEvent]) -> Vec<Cue> {
        play(&mut Pad { pointer: AT, ..Pad::default() }, Surface::Map, events)
    }

    #[test]
    fn the_left_stick_has_a_dead_zone_and_a_squared_lean() {
        let moved = |x| match on_map(&[Leant(Stick::Left, vec2(x, 0.0))])[..] {
            [Cue::Point(to)] => (to.x - AT.x).round(),
            _ => 0.0,
        };
        let leans = [0.15, 0.575, 1.0, -1.0, 7.0, f32::NAN];
        assert_eq!(leans.map(moved), [0.0, 35.0, 140.0, -140.0, 140.0, 0.0]);
    }

    #[test]
    fn the_pointer_stays_in_the_window() {
        let mut pad = Pad::default();
        (0..40)
            .for_each(|_| _ = play(&mut pad, Surface::Map, &[Leant(Stick::Left, vec2(1.0, 1.0))]));
        assert_eq!(pad.pointer, pos2(1999.0, 999.0));
    }

    #[test]
    fn the_right_stick_scrolls_and_with_zl_zooms() {
        let up = Leant(Stick::Right, Vec2::UP);
        assert_eq!(on_map(&[up]), [Cue::Scroll(vec2(0.0, -0.1))]);
        assert!(matches!(on_map(&[Pressed(Zl), up])[1..], [Cue::Zoom(_, 1.1..1.2)]));
    }

    #[test]
    fn each_button_has_its_usual_role() {
        let press = |button| on_map(&[Pressed(button), Released(button)]);
        assert_eq!(press(A), Cue::click(Primary, AT));
        assert_eq!(press(B), Cue::click(Secondary, AT));
        assert_eq!(press(Y), [Cue::Key(Key::Escape)]);
        assert_eq!(press(Zl), [Modifiers::SHIFT, Modifiers::NONE].map(Cue::Hold));
        for (button, control) in [
            (X, Control::NextIdleWorker),
            (L, Control::GoHome),
            (R, Control::NextIdleSoldier),
            (Zr, Control::GoToNotice),
            (Plus, Control::ShowMenu),
            (Minus, Control::OpenChat),
            (Up, Control::PauseGame),
            (Down, Control::GoToSelection),
            (Left, Control::SlowDown),
            (Right, Control::SpeedUp),
            (LeftStick, Control::TurnBuilding),
        ] {
            assert_eq!(press(button), [Cue::Work(control)], "{button:?}");
        }
    }

    #[test]
    fn unplugging_lets_go_of_everything_without_a_click() {
        let cues = on_map(&[Pressed(A), Pressed(Zl), Leant(Stick::Left, Vec2::UP), Unplugged]);
        assert_eq!(cues[3..], [Cue::Abandon(Primary, AT), Cue::Hold(Modifiers::NONE)]);
    }

    #[test]
    fn on_a_board_the_pad_steps_and_repeats_until_the_stick_takes_over() {
        let mut pad = Pad::default();
        let mut frame = |events: &[_]| play(&mut pad, Surface::Board, events);
        assert_eq!(frame(&[Pressed(Down)]), [Cue::Key(Key::ArrowDown)]);
        assert_eq!([(); 2].map(|()| frame(&[]).len()), [0, 0]);
        assert!([(); 5].map(|()| frame(&[])).concat().len() > 1);
        let chosen = frame(&[Released(Down), Pressed(A), Released(A), Pressed(B), Released(B)]);
        assert_eq!(chosen, [Key::Enter, Key::Escape].map(Cue::Key));
        frame(&[Leant(Stick::Left, Vec2::DOWN)]);
        assert!(matches!(frame(&[Pressed(A)])[1], Cue::Press(Primary, _)));
    }
}

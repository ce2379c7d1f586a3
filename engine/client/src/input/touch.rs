//! Plays fingers as a mouse. It is told the time, and reads no clock.

use egui::PointerButton::{Primary, Secondary};
use egui::{Pos2, TouchPhase};

use super::cue::Cue;

/// The seconds after which a still finger is a right click.
const HOLD: f64 = 0.3;
/// How far a tap or a hold may wander, as a share of the window's height.
const WANDER: f32 = 0.02;
/// The seconds after which an unreported finger may have been lost.
const SILENCE: f64 = 0.2;
/// Two fingers count as at least this many points apart, so that crossing them does not zoom wildly.
const CLOSEST: f32 = 20.0;

/// A touch screen, and a finger on it.
pub(super) type FingerId = (u64, u64);

/// What lies under a finger as it is reported.
#[derive(Clone, Copy)]
pub(super) struct Under {
    /// The window's height.
    pub(super) height: f32,
    /// Whether it is the map, and something there waits for a place.
    pub(super) aiming: bool,
}

struct Finger {
    id: FingerId,
    at: Pos2,
    reported: f64,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    /// No finger is down, or those that are have done their part.
    #[default]
    Spent,
    /// It may yet be a tap, a hold or a drag.
    Undecided {
        from: Pos2,
        since: f64,
        wander: f32,
    },
    /// It has right-clicked, and now only points.
    Held,
    Dragging,
    Aiming,
    /// With where the first two fingers were when they last moved the map.
    Pinching([Pos2; 2]),
}

pub(super) struct Fingers {
    /// Whether the system may let go of a finger without saying so, as iOS does.
    may_be_lost: bool,
    down: Vec<Finger>,
    /// The last that were taken for lost. One that moves again was only resting.
    lost: Vec<FingerId>,
    state: State,
}

impl Default for Fingers {
    fn default() -> Self {
        let may_be_lost = cfg!(target_os = "ios");
        Self { may_be_lost, down: Vec::new(), lost: Vec::new(), state: State::Spent }
    }
}

impl Fingers {
    pub(super) fn are_down(&self) -> bool {
        !self.down.is_empty()
    }

    /// Whether a finger is resting on something to read about it.
    pub(super) fn are_holding(&self) -> bool {
        self.state == State::Held
    }

    pub(super) fn read(
        &mut self,
        (id, phase, at): (FingerId, TouchPhase, Pos2),
        under: Under,
        now: f64,
    ) -> Vec<Cue> {
        let (known, mut cues) = (self.down.iter().position(|it| it.id == id), Vec::new());
        let was_lost = self.lost.extract_if(.., |lost| *lost == id).count() > 0;
        match (phase, known) {
            (TouchPhase::Start, _) => {
                self.forget_lost(id, now, &mut cues);
                self.land(Finger { id, at, reported: now }, under, &mut cues);
            }
            (TouchPhase::Move, None) if was_lost && self.are_down() => {
                self.land(Finger { id, at, reported: now }, under, &mut cues);
            }
            (TouchPhase::Move, Some(index)) => self.slide(index, at, now, &mut cues),
            (TouchPhase::End, Some(index)) => {
                self.slide(index, at, now, &mut cues);
                self.lift(index, under, &mut cues);
            }
            (TouchPhase::Cancel, Some(index)) => self.remove(index, &mut cues),
            (_, None) => {}
        }
        cues
    }

    /// Call it once in each frame, after that frame's events: then a slow frame makes no hold of a tap.
    pub(super) fn tick(&mut self, now: f64) -> Vec<Cue> {
        let mut cues = Vec::new();
        if let State::Undecided { from, since, .. } = self.state
            && now - since >= HOLD
        {
            self.state = State::Held;
            cues.extend([Cue::Buzz].into_iter().chain(Cue::click(Secondary, from)));
        }
        self.pinch(&mut cues);
        cues
    }

    /// Forgets every finger, and what it was doing.
    pub(super) fn cancel(&mut self) -> Vec<Cue> {
        let mut cues = Vec::new();
        (0..self.down.len()).rev().for_each(|index| self.remove(index, &mut cues));
        cues
    }

    /// A still finger is not reported either, so silence counts only when another one lands.
    fn forget_lost(&mut self, landing: FingerId, now: f64, cues: &mut Vec<Cue>) {
        let mut silent = Vec::new();
        for index in (0..self.down.len()).rev() {
            let Finger { id, reported, .. } = self.down[index];
            if id == landing || self.may_be_lost && now - reported >= SILENCE {
                self.remove(index, cues);
                silent.extend((id != landing).then_some(id));
            }
        }
        self.lost = silent;
    }

    fn land(&mut self, finger: Finger, under: Under, cues: &mut Vec<Cue>) {
        let (from, since) = (finger.at, finger.reported);
        self.break_off(cues);
        self.down.push(finger);
        self.state = match self.pair() {
            Some(pair) => State::Pinching(pair),
            None if under.aiming => State::Aiming,
            None => State::Undecided { from, since, wander: WANDER * under.height },
        };
        cues.extend((self.down.len() == 1).then_some(Cue::Point(from)));
    }

    fn slide(&mut self, index: usize, to: Pos2, now: f64, cues: &mut Vec<Cue>) {
        (self.down[index].at, self.down[index].reported) = (to, now);
        match self.state {
            State::Undecided { from, wander, .. } if from.distance(to) > wander => {
                self.state = State::Dragging;
                cues.extend([Cue::Press(Primary, from), Cue::Point(to)]);
            }
            State::Held | State::Dragging | State::Aiming => cues.push(Cue::Point(to)),
            _ => {}
        }
    }

    fn lift(&mut self, index: usize, under: Under, cues: &mut Vec<Cue>) {
        let at = self.down[index].at;
        match self.state {
            State::Undecided { from, .. } => cues.extend(Cue::click(Primary, from)),
            State::Aiming if under.aiming => cues.extend(Cue::click(Primary, at)),
            State::Dragging => {
                cues.push(Cue::Release(Primary, at));
                self.state = State::Held;
            }
            _ => {}
        }
        self.remove(index, cues);
    }

    fn remove(&mut self, index: usize, cues: &mut Vec<Cue>) {
        self.break_off(cues);
        self.down.remove(index);
        self.state = self.pair().map_or(State::Spent, State::Pinching);
    }

    /// Ends what the fingers were doing, before their number changes.
    fn break_off(&mut self, cues: &mut Vec<Cue>) {
        match self.state {
            State::Spent => {}
            State::Pinching(_) => self.pinch(cues),
            State::Dragging => cues.extend([Cue::Abandon(Primary, self.down[0].at), Cue::Leave]),
            _ => cues.push(Cue::Leave),
        }
    }

    fn pair(&self) -> Option<[Pos2; 2]> {
        self.down.first_chunk().map(|[first, second]| [first.at, second.at])
    }

    /// Fingers are reported one at a time, so they are judged together here.
    fn pinch(&mut self, cues: &mut Vec<Cue>) {
        let (State::Pinching(old), Some(new)) = (self.state, self.pair()) else { return };
        if old != new {
            let [from, to] = [old, new].map(|[a, b]| a.lerp(b, 0.5));
            let [before, after] = [old, new].map(|[a, b]| a.distance(b).max(CLOSEST));
            cues.extend([Cue::Pull(to - from), Cue::Zoom(to, after / before)]);
            self.state = State::Pinching(new);
        }
    }
}

#[cfg(test)]
mod tests {
    use egui::TouchPhase::{Cancel, End, Move, Start};
    use egui::{pos2, vec2};

    use super::*;

    /// A finger's number, what it does, how far along the top edge, and when in milliseconds.
    type Report = (u64, TouchPhase, f32, u32);

    fn at(x: f32) -> Pos2 {
        pos2(x, 0.0)
    }

    /// All that comes of the reports but pointing, in a window 1,000 high with a frame each millisecond.
    fn play(mut fingers: Fingers, aiming: bool, reports: &[Report]) -> Vec<Cue> {
        let (under, mut cues) = (Under { height: 1000.0, aiming }, Vec::new());
        for millis in 0..=reports.last().unwrap().3 {
            let now = f64::from(millis) / 1000.0;
            for &(id, phase, x, _) in reports.iter().filter(|report| report.3 == millis) {
                cues.extend(fingers.read(((0, id), phase, at(x)), under, now));
            }
            cues.extend(fingers.tick(now));
        }
        cues.retain(|cue| !matches!(cue, Cue::Point(_) | Cue::Leave));
        cues
    }

    fn cues(reports: &[Report]) -> Vec<Cue> {
        play(Fingers { may_be_lost: false, ..Fingers::default() }, false, reports)
    }

    fn tap(x: f32) -> [Cue; 2] {
        [Cue::Press(Primary, at(x)), Cue::Release(Primary, at(x))]
    }

    fn hold(x: f32) -> [Cue; 3] {
        [Cue::Buzz, Cue::Press(Secondary, at(x)), Cue::Release(Secondary, at(x))]
    }

    #[test]
    fn a_tap_clicks_where_the_finger_went_down_though_it_wanders_two_percent() {
        let reports = [(1, Start, 100.0, 0), (1, Move, 119.0, 100), (1, End, 119.0, 299)];
        assert_eq!(cues(&reports), tap(100.0));
    }

    #[test]
    fn a_hold_right_clicks_once_with_a_buzz_after_300_ms() {
        let reports = [(1, Start, 100.0, 0), (1, Move, 119.0, 300), (1, End, 500.0, 900)];
        assert_eq!(cues(&reports[..2]), hold(100.0));
        assert_eq!(cues(&reports), hold(100.0));
    }

    #[test]
    fn a_tap_that_ends_within_a_slow_frame_is_no_hold() {
        let (mut fingers, under) = (Fingers::default(), Under { height: 1000.0, aiming: false });
        fingers.read(((0, 1), Start, at(5.0)), under, 0.0);
        assert!(fingers.read(((0, 1), End, at(5.0)), under, 1.0).contains(&tap(5.0)[1]));
        assert_eq!(fingers.tick(1.0), []);
    }

    #[test]
    fn one_finger_drags_from_where_it_went_down_however_long_it_rests() {
        let reports = [(1, Start, 100.0, 0), (1, Move, 121.0, 100), (1, End, 300.0, 900)];
        assert_eq!(cues(&reports), [tap(100.0)[0], tap(300.0)[1]]);
    }

    #[test]
    fn two_fingers_pull_the_map_and_neither_clicks() {
        let reports = [
            (1, Start, 100.0, 0),
            (2, Start, 200.0, 50),
            (1, Move, 130.0, 500),
            (2, Move, 230.0, 500),
            (1, End, 130.0, 600),
            (2, End, 400.0, 1000),
        ];
        assert_eq!(cues(&reports), [Cue::Pull(vec2(30.0, 0.0)), Cue::Zoom(at(180.0), 1.0)]);
    }

    #[test]
    fn a_pinch_zooms_about_the_midpoint_and_a_third_finger_does_nothing() {
        let reports = [
            (1, Start, 100.0, 0),
            (2, Start, 200.0, 0),
            (3, Start, 900.0, 5),
            (3, Move, 800.0, 6),
            (1, Move, 50.0, 10),
            (2, Move, 250.0, 10),
        ];
        assert_eq!(cues(&reports), [Cue::Pull(vec2(0.0, 0.0)), Cue::Zoom(at(150.0), 2.0)]);
    }

    #[test]
    fn an_aim_slides_and_clicks_where_it_is_lifted() {
        let reports = [(1, Start, 100.0, 0), (1, Move, 200.0, 500), (1, End, 300.0, 900)];
        assert_eq!(play(Fingers::default(), true, &reports), tap(300.0));
    }

    #[test]
    fn a_second_finger_or_the_system_calls_off_a_drag_or_a_tap() {
        for last in [(2, Start, 500.0, 20), (1, Cancel, 200.0, 20)] {
            let reports = [(1, Start, 100.0, 0), (1, Move, 200.0, 10), last];
            assert_eq!(cues(&reports), [tap(100.0)[0], Cue::Abandon(Primary, at(200.0))]);
            assert_eq!(cues(&[reports[0], last, (1, End, 100.0, 900)]), []);
        }
    }

    #[test]
    fn a_lost_finger_cannot_hold_a_pan_open_and_a_still_one_is_not_lost() {
        let forgetful =
            |reports| play(Fingers { may_be_lost: true, ..Fingers::default() }, false, reports);
        let pan = [(1, Start, 100.0, 0), (2, Start, 200.0, 0), (2, End, 200.0, 50)];
        let later = |id, when| [&pan[..], &[(id, Start, 7.0, when), (id, End, 7.0, 250)]].concat();
        let (soon, late) = (later(3, 199), later(3, 200));
        assert_eq!(forgetful(&late), tap(7.0));
        assert_eq!(forgetful(&soon), []);
        assert_eq!(cues(&late), [], "elsewhere it is taken to be resting");
        assert_eq!(cues(&later(1, 60)), tap(7.0), "unless its own number lands again");

        assert_eq!(forgetful(&[(1, Start, 9.0, 0), (1, End, 9.0, 400)]), hold(9.0));
        let resting = [
            (1, Start, 0.0, 0),
            (2, Start, 100.0, 250),
            (1, Move, 0.0, 260),
            (2, Move, 200.0, 270),
        ];
        assert!(forgetful(&resting).contains(&Cue::Zoom(at(100.0), 2.0)));
    }
}

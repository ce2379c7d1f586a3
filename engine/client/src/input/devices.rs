//! Rewrites a frame's input, before the interface sees it, so that fingers and controllers work
//! all that the mouse and the keys do.

use std::collections::VecDeque;

use bartizan_sim::View;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, TouchPhase, Vec2};

use super::cue::Cue;
use super::pad::{Pad, PadEvent, Surface};
use super::touch::{FingerId, Fingers, Under};
use crate::client::{Aim, Client, Part};
use crate::control::Control;
use crate::hud::{stroke, theme};

/// The least side of a control that a finger is to press, in points.
const FINGERTIP: f32 = 42.0;
/// The points that the interface needs: as it is laid out for a mouse, and for fingers at its tightest.
pub(crate) const ROOMY: Vec2 = Vec2::new(1024.0, 600.0);
const SNUG: Vec2 = Vec2::new(800.0, 390.0);
/// The seconds of scrolling that one press of the D-pad is worth.
const NUDGE: f32 = 0.1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Device {
    #[default]
    Mouse,
    Finger,
    Pad,
}

#[derive(Default)]
pub(crate) struct Devices {
    /// What has the pointer.
    pub(crate) device: Device,
    /// Whether controls are of a finger's size, and whether they are to be once nothing is pressed.
    pub(crate) large: bool,
    wants_large: bool,
    /// Whether the last thing pressed was a finger or a controller, which have no letters.
    pub(crate) lacks_keys: bool,
    /// Whether a finger has ever made a right click.
    pub(crate) knows_holding: bool,
    /// Whether the button that stands for Shift is on.
    pub(crate) latched: bool,
    /// What is held on the keyboard, what on controllers, and what the interface was last told is.
    held: [Modifiers; 3],
    fingers: Fingers,
    pad: Pad,
    pad_events: Vec<(usize, PadEvent)>,
    cues: VecDeque<Cue>,
    /// The controls that are asked for in this frame.
    pub(super) asked: Vec<Control>,
    buzzes: bool,
    is_unfocused: bool,
}

impl Devices {
    /// Lays the interface out for fingers before any is seen.
    pub(crate) fn expect_fingers(&mut self) {
        (self.device, self.large, self.wants_large) = (Device::Finger, true, true);
    }

    /// Takes in what the controller of some number has done, for the next frame.
    pub(crate) fn hear_pad(&mut self, id: usize, event: PadEvent) {
        self.pad_events.push((id, event));
    }

    /// Whether a short buzz has been asked for since the last call.
    pub(crate) fn take_buzz(&mut self) -> bool {
        std::mem::take(&mut self.buzzes)
    }

    /// In a frame of fewer points than this, everything is drawn smaller so that the interface fits.
    pub(crate) fn least_room(&self) -> Vec2 {
        if self.large { SNUG } else { ROOMY }
    }

    /// Whether a window needs the layout for phones.
    pub(crate) fn is_snug(&self, window: Rect) -> bool {
        self.large && (window.size() - ROOMY).min_elem() < -1.0
    }

    /// The side of a control that is `usual` for the mouse.
    pub(crate) fn side(&self, usual: f32) -> f32 {
        if self.large { usual.max(FINGERTIP) } else { usual }
    }

    /// A finger passes over what it taps, and should raise a tooltip only by resting there.
    pub(crate) fn shows_tips(&self) -> bool {
        self.device != Device::Finger || self.fingers.are_holding()
    }

    fn modifiers(&self) -> Modifiers {
        self.held[0] | self.held[1] | Modifiers { shift: self.latched, ..Modifiers::NONE }
    }

    /// Tells the interface what is held, if that has changed.
    fn tell_modifiers(&mut self, events: &mut Vec<Event>) {
        let held = self.modifiers();
        if std::mem::replace(&mut self.held[2], held) != held {
            events.push(Event::ModifiersChanged(held));
        }
    }
}

impl Client {
    /// Call it on each frame's input, once that is in the frame's points.
    pub(crate) fn translate(&mut self, input: &mut RawInput, view: &View<'_>) {
        let (window, now) = (input.screen_rect.unwrap_or(Rect::ZERO), input.time.unwrap_or(0.0));
        let raw = std::mem::take(&mut input.events);
        let events = &mut input.events;
        // Growing moves the controls, so it waits for the tap that caused it to have landed.
        if !self.devices.fingers.are_down() && self.devices.cues.is_empty() {
            self.devices.large = self.devices.wants_large;
            self.devices.latched &= self.devices.large;
        }
        self.devices.tell_modifiers(events);
        let is_touched = raw.iter().any(|event| matches!(event, Event::Touch { .. }));
        for event in raw {
            match event {
                Event::Touch { device_id, id, phase, pos, .. } => {
                    self.hear_finger(view, ((device_id.0, id.0), phase, pos), window, now, events);
                }
                // Systems make a mouse of their own out of the first finger.
                Event::PointerMoved(_) | Event::PointerButton { .. } | Event::PointerGone
                    if is_touched => {}
                event => self.hear_other(event, events),
            }
        }
        let cues = self.devices.fingers.tick(now);
        self.devices.cues.extend(cues);
        self.hear_pads(window, now);

        // Widgets are found where the pointer ends a frame, so what follows a click waits for the next.
        let is_button = |cue: &Cue| matches!(cue, Cue::Press(..) | Cue::Release(..));
        let mut has_clicked = false;
        while let Some(cue) = self.devices.cues.pop_front_if(|cue| !has_clicked || is_button(cue)) {
            has_clicked |= is_button(&cue);
            self.follow(cue, events);
        }
        if self.devices.device == Device::Pad && self.drawn_pointer().is_none() {
            events.push(Event::PointerGone);
        }
        self.gestures.by_finger = self.devices.device == Device::Finger;
    }

    /// Where a controller's pointer is. The system's own cannot be moved everywhere, so it is drawn.
    pub(crate) fn drawn_pointer(&self) -> Option<Pos2> {
        let Devices { device, pad, .. } = &self.devices;
        (*device == Device::Pad && pad.points_at(self.surface())).then_some(pad.pointer)
    }

    fn surface(&self) -> Surface {
        if self.hud.keyboard.is_open() {
            Surface::Keyboard
        } else if self.hud.dialog.is_none() && self.part != Part::Backdrop {
            Surface::Map
        } else if self.hud.focus.has_board() {
            Surface::Board
        } else {
            Surface::Chart
        }
    }

    fn hear_finger(
        &mut self,
        view: &View<'_>,
        report @ (_, phase, at): (FingerId, TouchPhase, Pos2),
        window: Rect,
        now: f64,
        events: &mut Vec<Event>,
    ) {
        let devices = &mut self.devices;
        (devices.device, devices.wants_large, devices.lacks_keys) = (Device::Finger, true, true);
        // Thumbs overlap as they type, so a key is pressed as it is touched.
        if phase == TouchPhase::Start && self.hud.keyboard.is_open() {
            return events.extend(self.hud.keyboard.press_at(at, now));
        }
        let is_wall = matches!(self.aim, Some(Aim::Build(kind)) if self.is_dragged(view, kind));
        let aiming = self.aim.is_some() && !is_wall && self.open_field(Some(at)).contains(at);
        let cues =
            self.devices.fingers.read(report, Under { height: window.height(), aiming }, now);
        self.devices.cues.extend(cues);
    }

    fn hear_other(&mut self, mut event: Event, events: &mut Vec<Event>) {
        let (devices, keyboard) = (&mut self.devices, &mut self.hud.keyboard);
        match &mut event {
            Event::PointerMoved(_) => devices.device = Device::Mouse,
            Event::PointerButton { pos, pressed: true, .. } if keyboard.is_open() => {
                return events.extend(keyboard.press_at(*pos, self.now));
            }
            Event::PointerButton { pressed, modifiers, .. } => {
                *modifiers |= devices.modifiers();
                devices.wants_large &= *pressed;
                (devices.device, devices.lacks_keys) = (Device::Mouse, false);
            }
            Event::Key { key: Key::BrowserBack, pressed, repeat, .. } => {
                return devices
                    .cues
                    .extend((*pressed && !*repeat).then_some(Cue::Key(Key::Escape)));
            }
            Event::Key { pressed: true, .. } => {
                devices.lacks_keys = false;
                keyboard.close();
            }
            Event::ModifiersChanged(held) => {
                devices.held[0] = *held;
                return devices.tell_modifiers(events);
            }
            Event::WindowFocused(is_focused) => {
                devices.is_unfocused = !*is_focused;
                if devices.is_unfocused {
                    let cues = [devices.fingers.cancel(), devices.pad.let_go(|_| true)];
                    devices.cues.extend(cues.concat());
                }
            }
            _ => {}
        }
        events.push(event);
    }

    fn hear_pads(&mut self, window: Rect, now: f64) {
        let (surface, mut cues) = (self.surface(), Vec::new());
        if self.devices.device != Device::Pad {
            self.devices.pad.pointer = self.gestures.pointer().unwrap_or(window.center());
        }
        for (id, event) in std::mem::take(&mut self.devices.pad_events) {
            match event {
                PadEvent::Plugged | PadEvent::Unplugged => {
                    let news = match event {
                        PadEvent::Plugged => "A controller is connected",
                        _ => "A controller is disconnected",
                    };
                    self.tell(self.words.of(news).to_owned(), theme::INK);
                }
                // Controllers are heard whichever window has the focus.
                _ if self.devices.is_unfocused => continue,
                _ => {}
            }
            let map = &self.settings.controller;
            cues.extend(self.devices.pad.read((id, event), (surface, map), now));
        }
        let devices = &mut self.devices;
        cues.extend(devices.pad.tick(window, now));
        if cues.iter().any(|cue| !matches!(cue, Cue::Hold(_) | Cue::Abandon(..))) {
            (devices.device, devices.lacks_keys) = (Device::Pad, true);
        }
        devices.cues.extend(cues);
        if let Some(at) = self.drawn_pointer().filter(|_| self.gestures.pointer().is_none()) {
            self.devices.cues.push_back(Cue::Point(at));
        }
    }

    fn follow(&mut self, cue: Cue, events: &mut Vec<Event>) {
        let (modifiers, surface) = (self.devices.modifiers(), self.surface());
        let button =
            |button, pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        match cue {
            Cue::Point(at) => events.push(Event::PointerMoved(at)),
            Cue::Leave => events.push(Event::PointerGone),
            Cue::Press(PointerButton::Primary, at) if surface == Surface::Keyboard => {
                events.extend(self.hud.keyboard.press_at(at, self.now));
            }
            Cue::Press(which, at) => events.push(button(which, at, true)),
            Cue::Release(which, at) => events.push(button(which, at, false)),
            Cue::Abandon(which, at) => {
                self.gestures.abandon();
                // To a widget, a press that has strayed is no click.
                let away = at + Vec2::splat(100.0);
                events.extend([Event::PointerMoved(away), button(which, at, false)]);
            }
            Cue::Pull(by) => self.scroll(-by),
            Cue::Scroll(seconds) => self.scroll(seconds * self.scroll_speed()),
            Cue::Zoom(at, factor) if surface == Surface::Map => {
                self.viewpoint.zoom(self.viewpoint.field.clamp(at), factor);
                self.viewpoint.ease(f32::INFINITY);
            }
            Cue::Zoom(..) => {}
            Cue::Key(key) => self.follow_key(key, surface, events),
            Cue::Hold(held) => {
                self.devices.held[1] = held;
                self.devices.tell_modifiers(events);
            }
            Cue::Work(control) => match (surface, control) {
                (Surface::Keyboard, Control::OpenChat | Control::ShowMenu) => {
                    events.extend(self.hud.keyboard.finish());
                }
                (Surface::Board, Control::OpenChat) => self.hud.type_on_board(),
                _ if self.part == Part::Backdrop => {}
                (Surface::Map, _) | (_, Control::ShowMenu | Control::ShowTechTree) => {
                    self.devices.asked.push(control);
                }
                _ => {}
            },
            Cue::Buzz => (self.devices.buzzes, self.devices.knows_holding) = (true, true),
        }
    }

    fn follow_key(&mut self, key: Key, surface: Surface, events: &mut Vec<Event>) {
        match (surface, key) {
            (Surface::Keyboard, _) => events.extend(self.hud.keyboard.press(key, self.now)),
            (Surface::Board, Key::Enter) if self.hud.keyboard.has_line() => {
                self.hud.type_on_board()
            }
            (Surface::Chart, Key::ArrowLeft | Key::ArrowUp) => {
                self.scroll(Vec2::LEFT * NUDGE * self.scroll_speed());
            }
            (Surface::Chart, Key::ArrowRight | Key::ArrowDown) => {
                self.scroll(Vec2::RIGHT * NUDGE * self.scroll_speed());
            }
            _ => events.extend(stroke(key, Modifiers::NONE)),
        }
    }
}

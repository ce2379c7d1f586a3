//! From the player's gestures to the camera, the selection and commands.

pub(crate) mod bindings;
mod cue;
mod devices;
mod gesture;
mod keys;
mod orders;
mod pad;
mod pad_map;
mod picking;
mod selection;
mod touch;
mod viewpoint;

use bartizan_sim::View;
use egui::{Event, Modifiers, Pos2, Rect, Vec2};

pub(crate) use self::devices::{Device, Devices, ROOMY};
pub(crate) use self::gesture::{Gesture, Gestures, Press};
pub(crate) use self::keys::Idler;
pub(crate) use self::pad::{PadEvent, Stick};
pub(crate) use self::pad_map::{BUTTONS, PadButton, PadMap, Role};
pub(crate) use self::selection::Selection;
pub(crate) use self::viewpoint::Viewpoint;
use crate::client::Client;
use crate::control::Control;

/// In points a second.
const SCROLL_SPEED: f32 = 1100.0;

impl Client {
    pub(crate) fn read_input(&mut self, context: &egui::Context, view: &View<'_>, elapsed: f32) {
        for event in context.input(|input| input.events.clone()) {
            self.hud.chat.hear(&event);
            let at = if let Event::PointerButton { pos, .. } = event { Some(pos) } else { None };
            match self.gestures.read(&event, self.open_field(at), self.now) {
                Some((Gesture::Press(press), held)) if self.hud.takes_keys() => {
                    self.press_in_hud(view, press, held)
                }
                Some((gesture, held)) => self.obey(view, gesture, held),
                None => {}
            }
        }
        for control in std::mem::take(&mut self.devices.asked) {
            self.work(view, control);
        }
        // A finger may well rest on an edge, and means nothing by it.
        let at_rest = self.settings.edge_scroll
            && self.devices.device != Device::Finger
            && !context.input(|input| input.pointer.any_down());
        let pointer = self.gestures.pointer().filter(|_| at_rest && !self.hud.takes_keys());
        let push = self.key_push(context.input(|input| input.modifiers))
            + pointer.map_or(Vec2::ZERO, |at| self.viewpoint.edge_push(at));
        self.scroll(
            push.clamp(Vec2::splat(-1.0), Vec2::splat(1.0)) * self.scroll_speed() * elapsed,
        );
        self.viewpoint.ease(elapsed);
    }

    fn scroll_speed(&self) -> f32 {
        SCROLL_SPEED * self.settings.scroll_speed.factor()
    }

    /// Scrolls the open board, or else the map.
    fn scroll(&mut self, way: Vec2) {
        let typing = self.hud.takes_keys();
        match &mut self.hud.dialog {
            Some(dialog) => dialog.scroll += way.x + way.y,
            None if way != Vec2::ZERO && !typing => self.viewpoint.scroll(way),
            None => {}
        }
    }

    /// The part of the window in which the pointer reaches the map; none, if it is `at` something
    /// that lies over that.
    pub(crate) fn open_field(&self, at: Option<Pos2>) -> Rect {
        let covered = at.is_some_and(|at| self.hud.covers.iter().any(|cover| cover.contains(at)));
        if covered || self.hud.dialog.is_some() { Rect::NOTHING } else { self.viewpoint.field }
    }

    /// The way that the keys which are down scroll.
    fn key_push(&self, held: Modifiers) -> Vec2 {
        let pushes = self.gestures.keys_down().map(|key| match self.control_for(key, held) {
            Some(Control::ScrollLeft) => Vec2::LEFT,
            Some(Control::ScrollRight) => Vec2::RIGHT,
            Some(Control::ScrollUp) => Vec2::UP,
            Some(Control::ScrollDown) => Vec2::DOWN,
            _ => Vec2::ZERO,
        });
        pushes.fold(Vec2::ZERO, |sum, push| sum + push)
    }

    fn obey(&mut self, view: &View<'_>, gesture: Gesture, held: Modifiers) {
        let adding = held.shift || held.command;
        match gesture {
            // A hurried click often slips, and should still count.
            Gesture::Click { at: from @ at, .. } | Gesture::Drag { from, to: at }
                if self.aim.is_some() =>
            {
                let target = self.target_at(view, at).map(|target| target.id);
                let [from, at] = [from, at].map(|point| self.viewpoint.ground(point));
                self.confirm_aim(view, (from, at), target, held.shift);
            }
            Gesture::Click { at, .. } if self.click_orders(view, at) => {
                self.order_at(view, at, held)
            }
            Gesture::Click { at, twice } => self.select_at(view, at, twice, adding),
            Gesture::Drag { from, to } => {
                self.select_in(view, Rect::from_two_pos(from, to), adding)
            }
            Gesture::RightClick(_) if self.aim.is_some() => self.cancel_aim(),
            Gesture::RightClick(_) if self.settings.one_button => {
                self.select(view, Vec::new(), false)
            }
            Gesture::RightClick(at) => self.order_at(view, at, held),
            Gesture::Pull(by) => self.viewpoint.scroll(-by),
            Gesture::Press(press) => self.press(view, press, held),
        }
    }
}

//! From the player's gestures to the camera, the selection and commands.

mod gesture;
mod keys;
mod orders;
mod picking;
mod selection;
mod viewpoint;

use bartizan_sim::{Action, View};
use egui::Modifiers;

use self::gesture::Gesture;
pub(crate) use self::gesture::Gestures;
pub(crate) use self::keys::Idler;
pub(crate) use self::selection::Selection;
pub(crate) use self::viewpoint::Viewpoint;
use crate::client::Client;

impl Client {
    pub(crate) fn read_input(&mut self, context: &egui::Context, view: &View<'_>, elapsed: f32) {
        for event in context.input(|input| input.events.clone()) {
            if let Some((gesture, modifiers)) =
                self.gestures.read(&event, self.viewpoint.field, self.now)
            {
                self.obey(view, gesture, modifiers);
            }
        }
        context.input(|input| {
            let pointer = self.gestures.pointer().filter(|_| !input.pointer.any_down());
            self.viewpoint.steer(input, pointer, elapsed);
        });
    }

    fn obey(&mut self, view: &View<'_>, gesture: Gesture, modifiers: Modifiers) {
        let adding = modifiers.shift || modifiers.command;
        match gesture {
            // A hurried click often slips, and should still count.
            Gesture::Click { at: from @ at, .. } | Gesture::Drag { from, to: at }
                if self.aim.is_some() =>
            {
                let target = self.target_at(view, at).map(|target| target.id);
                let [from, at] = [from, at].map(|point| self.viewpoint.ground(point));
                self.confirm_aim(view, (from, at), target, modifiers.shift);
            }
            Gesture::Click { at, twice } => self.select_at(view, at, twice, adding),
            Gesture::Drag { from, to } => {
                self.select_in(view, egui::Rect::from_two_pos(from, to), adding)
            }
            Gesture::RightClick(_) if self.aim.is_some() => self.aim = None,
            Gesture::RightClick(at) => {
                let target = self.target_at(view, at);
                // Alt asks for shelter, where a plain click would have a worker deliver or mend.
                if let Some(shelter) = target.filter(|_| modifiers.alt) {
                    self.send(view, self.command(view, Action::Enter(shelter.id), modifiers.shift));
                    return;
                }
                self.order_smart(view, self.viewpoint.ground(at), target, modifiers.shift);
            }
            Gesture::Pull(by) => self.viewpoint.scroll(-by),
            Gesture::Zoom { at, factor } => self.viewpoint.zoom(at, factor),
            Gesture::Press { key, place, twice } => self.press(view, key, place, twice, modifiers),
        }
    }
}

//! What fingers and controllers come to: the mouse, the keys and a few things that those lack.

use egui::{Key, Modifiers, PointerButton, Pos2, Vec2};

use crate::control::Control;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cue {
    Point(Pos2),
    /// The pointer is nowhere.
    Leave,
    Press(PointerButton, Pos2),
    Release(PointerButton, Pos2),
    /// The button comes up, and neither clicks nor ends a drag.
    Abandon(PointerButton, Pos2),
    /// The map, or the open board, is pulled along by so many points.
    Pull(Vec2),
    /// It is scrolled as by so many seconds of the arrow keys.
    Scroll(Vec2),
    /// By a factor and at once, keeping what is at a point there.
    Zoom(Pos2, f32),
    Key(Key),
    /// These are held from now on.
    Hold(Modifiers),
    Work(Control),
    Buzz,
}

impl Cue {
    pub(super) fn click(button: PointerButton, at: Pos2) -> [Self; 3] {
        [Self::Point(at), Self::Press(button, at), Self::Release(button, at)]
    }
}

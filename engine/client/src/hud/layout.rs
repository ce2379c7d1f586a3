//! Where the parts of a match's interface are.

use egui::{Align2, Rect, vec2};

use super::finger_bar;
use crate::client::Client;

/// In points.
pub(crate) struct Layout {
    pub(crate) window: Rect,
    pub(crate) field: Rect,
    /// The part of the field that no panel or bar lies over.
    pub(super) clear: Rect,
    pub(super) top_bar: Rect,
    pub(crate) card: Rect,
    pub(crate) panel: Rect,
    pub(crate) minimap: Rect,
    /// Whether it is for a phone, where the panels are small and lie over the map.
    pub(crate) is_snug: bool,
}

impl Layout {
    /// The map fills the window, and the minimap lies in its corner.
    fn bare(window: Rect) -> Self {
        let minimap = Rect::from_min_max(window.max - vec2(244.0, 134.0), window.max);
        let [top_bar, card, panel] = [Rect::NOTHING; 3];
        Self { window, field: window, clear: window, top_bar, card, panel, minimap, is_snug: false }
    }

    fn roomy(window: Rect, by_finger: bool) -> Self {
        let (height, bar) = if by_finger { (54.0, finger_bar::PITCH) } else { (40.0, 0.0) };
        let (top_bar, rest) = window.split_top_bottom_at_y(window.top() + height);
        let (field, bottom) =
            rest.split_top_bottom_at_y((window.bottom() - 176.0).max(rest.top() + 1.0));
        let (card, rest) = bottom.split_left_right_at_x(bottom.left() + 278.0);
        let (panel, minimap) = rest.split_left_right_at_x((rest.right() - 330.0).max(rest.left()));
        let clear = field.with_max_x(field.right() - bar);
        Self { window, field, clear, top_bar, card, panel, minimap, is_snug: false }
    }

    fn snug(window: Rect) -> Self {
        let (top_bar, field) = window.split_top_bottom_at_y(window.top() + 42.0);
        let card = Align2::LEFT_BOTTOM.align_size_within_rect(vec2(236.0, 146.0), field);
        let minimap = Align2::RIGHT_BOTTOM.align_size_within_rect(vec2(196.0, 104.0), field);
        let panel = minimap.with_min_x(card.right()).with_max_x(minimap.left().max(card.right()));
        let clear = field.with_max_x(field.right() - finger_bar::PITCH).with_max_y(card.top());
        Self { window, field, clear, top_bar, card, panel, minimap, is_snug: true }
    }
}

impl Client {
    pub(crate) fn layout(&self, window: Rect) -> Layout {
        if !self.panels {
            Layout::bare(window)
        } else if self.devices.is_snug(window) {
            Layout::snug(window)
        } else {
            Layout::roomy(window, self.devices.large)
        }
    }
}

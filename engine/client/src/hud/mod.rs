//! The interface round and over the map.

mod buttons;
mod card;
mod glyph;
mod minimap;
mod notices;
mod overlay;
mod panel;
mod stats;
pub(crate) mod theme;
mod top_bar;
mod waypoints;

use bartizan_rules::{DamageTypeId, Rules};
use bartizan_sim::View;
use egui::Rect;

use self::minimap::Minimap;
use self::notices::Notices;
pub(crate) use self::theme::install as install_theme;
use crate::client::Client;

pub(crate) struct Hud {
    pub(crate) notices: Notices,
    /// Which page of the command card is on show.
    pub(crate) page: usize,
    minimap: Minimap,
    /// The types of damage that the selection panel lists.
    damage_types: Vec<DamageTypeId>,
}

/// Where the interface's parts are, in points.
pub(crate) struct Layout {
    pub(crate) field: Rect,
    top_bar: Rect,
    pub(crate) card: Rect,
    pub(crate) panel: Rect,
    pub(crate) minimap: Rect,
}

impl Layout {
    pub(crate) fn new(window: Rect) -> Self {
        let (top_bar, rest) = window.split_top_bottom_at_y(36.0);
        let (field, bottom) =
            rest.split_top_bottom_at_y((window.bottom() - 170.0).max(rest.top() + 1.0));
        let (card, rest) = bottom.split_left_right_at_x(274.0);
        let (panel, minimap) = rest.split_left_right_at_x((rest.right() - 320.0).max(rest.left()));
        Self { field, top_bar, card, panel, minimap }
    }
}

impl Hud {
    pub(crate) fn new(rules: &Rules) -> Self {
        Self {
            notices: Notices::default(),
            page: 0,
            minimap: Minimap::default(),
            damage_types: stats::common_damage_types(rules),
        }
    }

    pub(crate) fn rules_changed(&mut self, rules: &Rules) {
        self.damage_types = stats::common_damage_types(rules);
    }
}

impl Client {
    pub(crate) fn show_hud(&mut self, ui: &egui::Ui, view: &View<'_>, layout: &Layout) {
        self.show_overlay(&ui.painter().with_clip_rect(layout.field), view, layout.field);
        for plate in [layout.top_bar, layout.panel, layout.card, layout.minimap] {
            theme::plate(ui.painter(), plate);
        }
        self.show_top_bar(ui, view, layout.top_bar);
        self.show_panel(ui, view, layout.panel.shrink(10.0));
        self.show_minimap(ui, view, layout.minimap.shrink(10.0));
        self.show_card(ui, view, layout.card);
    }
}

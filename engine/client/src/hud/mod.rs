//! The interface round and over the map.

mod buttons;
mod card;
mod chat;
mod company;
mod dialogs;
mod faces;
mod finger_bar;
mod focus;
mod glyph;
mod guide;
mod help;
mod keyboard;
mod layout;
mod legend;
mod minimap;
mod news;
mod notices;
mod outcome;
mod overlay;
mod panel;
pub(crate) mod pen;
mod pointer;
mod replay_bar;
mod standings;
mod stats;
mod survey;
pub(crate) mod theme;
mod tip;
mod top_bar;
mod waypoints;
mod widgets;

use std::collections::BTreeSet;

use bartizan_rules::{Asset, DamageTypeId, Rules};
use bartizan_sim::{PlayerId, View};
use egui::{Modifiers, Rect};

use self::buttons::Opened;
use self::chat::Chat;
pub(crate) use self::dialogs::{Dialog, Topic, rows};
use self::focus::Focus;
pub(crate) use self::guide::{Act, Tutor, order_in};
use self::keyboard::Keyboard;
pub(crate) use self::keyboard::stroke;
pub(crate) use self::layout::Layout;
pub(crate) use self::legend::Legend;
pub(crate) use self::minimap::Projection;
use self::notices::Notices;
use self::outcome::Outcome;
use self::pen::Pen;
use self::survey::Survey;
pub(crate) use self::tip::Tip;
use crate::client::{Client, Part};
use crate::control::Control;
use crate::input::Press;

#[derive(Default)]
pub(crate) struct Hud {
    /// The enemies who are known to see all that the player has.
    spies: BTreeSet<PlayerId>,
    pub(crate) notices: Notices,
    pub(crate) chat: Chat,
    pub(crate) dialog: Option<Dialog>,
    pub(crate) focus: Focus,
    pub(crate) keyboard: Keyboard,
    pointer: pointer::Pointer,
    /// Whether the last button of the bar for fingers is open.
    shows_more: bool,
    pub(crate) outcome: Outcome,
    /// How far the guide has come, if this is its match and it has not ended.
    pub(crate) tutor: Option<Tutor>,
    /// What lay over the map in the last frame, and took clicks.
    pub(crate) covers: Vec<Rect>,
    /// The tooltip of this frame.
    pub(crate) tip: Option<Tip>,
    /// Which page of the command card is on show.
    page: Opened,
    pub(crate) survey: Survey,
    /// The types of damage that the selection panel lists.
    damage_types: Vec<DamageTypeId>,
    /// The language's own font, as it was installed.
    font: Option<Asset>,
    /// Where each widget was in the last frame, so that tests can click it.
    #[cfg(test)]
    pub(crate) widgets: std::collections::BTreeMap<String, Rect>,
}

impl Hud {
    pub(crate) fn take_up(&mut self, rules: &Rules) {
        self.damage_types = stats::common_damage_types(rules);
        self.survey.take_up(rules);
        if let Some(dialog) = &mut self.dialog {
            dialog.syllabus = None;
        }
    }

    /// Takes over from the interface of the last match; if both are `behind_menu`, unnoticed.
    pub(crate) fn succeed(&mut self, old: Self, behind_menu: bool) {
        self.font = old.font;
        if behind_menu {
            (self.dialog, self.focus, self.notices) = (old.dialog, old.focus, old.notices);
            self.keyboard = old.keyboard;
            #[cfg(test)]
            self.widgets.extend(old.widgets);
        }
    }

    /// Forgets the last frame's widgets, once its input has been read.
    pub(crate) fn clear(&mut self) {
        self.tip = None;
        self.covers.clear();
        self.focus.clear();
        self.keyboard.clear();
        #[cfg(test)]
        self.widgets.clear();
    }

    /// Goes back to the card's first page. Returns whether another was on show.
    pub(crate) fn close_page(&mut self) -> bool {
        std::mem::take(&mut self.page) != Opened::default()
    }

    pub(crate) fn takes_keys(&self) -> bool {
        self.dialog.is_some() || self.chat.is_open()
    }

    /// Whether game time waits for the player to close a dialog.
    pub(crate) fn holds_the_match(&self) -> bool {
        self.dialog.as_ref().is_some_and(|dialog| match dialog.topic {
            Topic::Diplomacy => false,
            Topic::Results => self.outcome.is_final(),
            _ => true,
        })
    }

    /// Whether nothing that it shows is still being worked out.
    pub(crate) fn is_complete(&self) -> bool {
        self.dialog.as_ref().and_then(|it| it.syllabus.as_ref()).is_none_or(|it| it.is_ready())
    }

    /// Does what a control asks, if that is the interface's own business.
    pub(crate) fn work(&mut self, control: Control) {
        let topic = match control {
            Control::OpenChat => return self.chat.open(),
            Control::NextMinimap => return self.survey.next_mode(),
            Control::ShowMenu => Topic::Menu,
            Control::SaveGame => Topic::Save,
            Control::ShowTechTree => Topic::TechTree,
            Control::ShowDiplomacy => Topic::Diplomacy,
            _ => return,
        };
        if self.dialog.take().is_none_or(|open| open.topic != topic) {
            self.dialog = Some(Dialog::new(topic));
        }
    }
}

impl Client {
    pub(crate) fn show_hud(
        &mut self,
        ui: &egui::Ui,
        view: &View<'_>,
        layout: &Layout,
        elapsed: f32,
    ) {
        self.sweep(ui.ctx(), view, elapsed);
        self.hud.clear();
        self.follow_guide(view);
        Pen::with(ui, layout.field, |pen| self.show_overlay(pen, view, layout.clear));
        Pen::with(ui, layout.field, |pen| {
            self.show_outcome(pen, view, layout.field);
            let below = self.show_terms(pen, view, layout.clear);
            self.show_guide(pen, view, layout.clear.with_min_y(below));
            self.show_replay_bar(pen, view, layout.clear);
            self.show_company(pen, layout.field);
        });
        Pen::with(ui, layout.field, |pen| {
            let heading = "The rules have a mistake. The match plays on with the last good ones.";
            self.show_errors(pen, layout.field, heading, &self.hud.notices.errors);
        });
        Pen::with(ui, layout.window, |pen| {
            if !self.panels {
                self.hud.covers.push(layout.minimap);
                pen.plate(layout.minimap);
                return self.show_minimap(pen, view, layout.minimap.shrink(12.0));
            }
            // On a phone the panels lie over the map, so those with nothing to show are left out.
            let teaches = self.part == Part::Player && !self.devices.knows_holding;
            let has_panel = !layout.is_snug || teaches || self.selected(view).next().is_some();
            let has_card = !layout.is_snug || self.commanded(view).next().is_some();
            let plates = [
                (layout.top_bar, true),
                (layout.panel, has_panel),
                (layout.card, has_card),
                (layout.minimap, true),
            ];
            for (plate, _) in plates.into_iter().filter(|(_, is_shown)| *is_shown) {
                pen.plate(plate);
                self.hud.covers.extend(layout.is_snug.then_some(plate));
            }
            let rim = if layout.is_snug { 6.0 } else { 12.0 };
            self.show_top_bar(pen, view, layout);
            if has_panel {
                self.show_panel(pen, view, layout.panel.shrink(rim));
            }
            self.show_minimap(pen, view, layout.minimap.shrink(rim));
            if has_card {
                self.show_card(pen, view, layout.card, rim + 1.0);
            }
        });
        if self.devices.large {
            Pen::with(ui, layout.window, |pen| self.show_finger_bar(pen, view, layout));
        }
        self.show_dialog(ui, view, layout.window);
        Pen::with(ui, layout.window, |pen| {
            self.hud.focus.finish(pen);
            self.show_tip(pen, view, layout.window);
        });
    }

    pub(crate) fn press_in_hud(&mut self, view: &View<'_>, press: Press, held: Modifiers) {
        if self.hud.dialog.is_some() {
            self.press_in_dialog(view, press, held)
        } else {
            self.press_in_chat(view, press)
        }
    }

    pub(crate) fn install_font(&mut self, context: &egui::Context) {
        let chosen =
            self.rules.media.translations.iter().filter(|it| it.language == self.settings.language);
        let font =
            chosen.filter_map(|it| it.font.as_ref()).next_back().map(|it| self.rules.asset(it));
        if font != self.hud.font {
            let bytes = font
                .as_ref()
                .and_then(|font| theme::read_font(font).map_err(|it| self.warn(it)).ok());
            theme::install_fonts(context, bytes);
            self.hud.font = font;
        }
    }
}

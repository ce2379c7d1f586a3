//! The boards that open over the match, one at a time.

mod controller;
mod diplomacy;
mod files;
mod join;
mod keys;
mod lineage;
mod lines;
mod menu;
mod results;
mod settings;
mod syllabus;
mod tech_tree;

use bartizan_runtime::net::Joining;
use bartizan_sim::View;
use egui::{Align2, Color32, Modifiers, Rect, Sense, Ui, vec2};

use self::files::Files;
use self::keys::Binding;
use self::menu::Step;
pub(super) use self::results::Report;
use self::results::Sheet;
use self::syllabus::Pending;
use super::glyph::{self, Glyph};
use super::pen::{Glow, Pen};
use super::theme;
use crate::client::{Client, Part};
use crate::control::Control;
use crate::input::Press;

/// The points that one notch of the wheel scrolls.
const NOTCH: f32 = 90.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    Menu,
    Settings,
    Keys,
    Controller,
    TechTree,
    Diplomacy,
    /// Whether a step that cannot be undone is meant.
    Question(Step),
    Results,
    Save,
    Load,
    Replays,
    Join,
}

pub(crate) struct Dialog {
    pub(crate) topic: Topic,
    /// How far it is scrolled, in points.
    pub(crate) scroll: f32,
    /// What the next key is to be given to.
    capturing: Option<Binding>,
    sheet: Sheet,
    /// Whether closing it goes back to the menu.
    in_menu: bool,
    pub(super) syllabus: Option<Pending>,
    files: Option<Files>,
    joining: Option<Joining>,
}

impl Dialog {
    pub(crate) fn new(topic: Topic) -> Self {
        Self {
            topic,
            scroll: 0.0,
            capturing: None,
            sheet: Sheet::default(),
            in_menu: false,
            syllabus: None,
            files: None,
            joining: None,
        }
    }

    /// What is on show once this is closed.
    fn closed(&self) -> Option<Self> {
        match self.topic {
            Topic::Controller => Some(Self { in_menu: self.in_menu, ..Self::new(Topic::Settings) }),
            _ => self.in_menu.then(|| Self::new(Topic::Menu)),
        }
    }
}

/// Rows of one height down from the top of `room`.
pub(crate) fn rows(room: Rect, height: f32, gap: f32) -> impl Iterator<Item = Rect> {
    (0_u16..).map(move |row| {
        Rect::from_min_size(
            room.min + vec2(0.0, f32::from(row) * (height + gap)),
            vec2(room.width(), height),
        )
    })
}

impl Client {
    pub(crate) fn show_dialog(&mut self, ui: &Ui, view: &View<'_>, window: Rect) {
        let Some(mut dialog) = self.hud.dialog.take() else { return };
        let (title, size) = match dialog.topic {
            Topic::Menu => ("Menu", self.menu_size(view, window)),
            Topic::Question(step) => (step.title(), vec2(440.0, 190.0)),
            Topic::Results => {
                ("", vec2(1200.0, (300.0 + 40.0 * view.seats().count() as f32).max(560.0)))
            }
            Topic::Settings => ("Settings", lines::board_for(&self.devices, settings::LINES)),
            Topic::Controller => ("Controller", lines::board_for(&self.devices, controller::LINES)),
            Topic::Save => ("Save", vec2(820.0, 520.0)),
            Topic::Load => ("Saved games", vec2(820.0, 520.0)),
            Topic::Replays => ("Replays", vec2(820.0, 520.0)),
            Topic::Join => ("Join a game", vec2(520.0, 122.0 + 4.0 * self.devices.side(32.0))),
            Topic::Keys => ("Keys", vec2(1100.0, 760.0)),
            Topic::TechTree => ("Tech tree", window.size()),
            Topic::Diplomacy => (
                "Diplomacy",
                vec2(900.0, 130.0 + self.devices.side(34.0) * view.seats().count() as f32),
            ),
        };
        let board = Rect::from_center_size(
            window.center().round(),
            size.min(window.size() - vec2(20.0, 20.0)),
        );
        let (room, mut closing) = (board.shrink(20.0).with_min_y(board.top() + 56.0), false);
        self.hud.tip = None;
        self.hud.focus.begin_board(if dialog.topic == Topic::Menu { "Play on" } else { "close" });
        Pen::with(ui, window, |pen| {
            // It takes the clicks that would reach the interface beneath.
            let veil = ui.interact(window, egui::Id::unique("veil"), Sense::CLICK | Sense::DRAG);
            dialog.scroll -= veil.drag_delta().x + veil.drag_delta().y;
            pen.gradient(super::pen::Layer::Shadows, window, [Color32::from_black_alpha(120); 2]);
            pen.plate(board);
            pen.text_in(
                board.shrink(16.0),
                Align2::CENTER_TOP,
                self.words.of(title),
                theme::heading(22.0),
                theme::BRASS,
            );
            let side = egui::Vec2::splat(self.devices.side(26.0));
            let cross =
                Rect::from_center_size(board.right_top() + vec2(-14.0 - side.x / 2.0, 27.0), side);
            closing = self.board_button(pen, cross, "close", false).clicked;
            glyph::paint(pen, cross, Glyph::Cross);
        });
        if dialog.topic == Topic::Save && dialog.files.is_none() && self.devices.lacks_keys {
            self.hud.focus.at = None;
            self.hud.type_on_board();
        }
        let mut next = None;
        let clip = if dialog.topic == Topic::Results { board } else { room.expand(2.0) };
        Pen::with(ui, clip, |pen| match dialog.topic {
            Topic::Menu => next = self.show_menu(pen, view, room),
            Topic::Results => closing |= self.show_results(pen, view, board, &mut dialog.sheet),
            Topic::Question(step) => next = self.show_question(pen, view, room, step),
            Topic::Save | Topic::Load | Topic::Replays => {
                next = self.show_files(pen, view, room, &mut dialog).then_some(None);
            }
            Topic::Join => next = self.show_join(pen, room, &mut dialog.joining).then_some(None),
            Topic::Settings => {
                if self.show_settings(pen, room, &mut dialog.scroll) {
                    (dialog.topic, dialog.scroll) = (Topic::Controller, 0.0);
                }
            }
            Topic::Controller => self.show_controller(pen, room, &mut dialog.scroll),
            Topic::Keys => self.show_keys(pen, view, room, &mut dialog),
            Topic::TechTree => self.show_tech_tree(pen, view, room, &mut dialog),
            Topic::Diplomacy => self.show_diplomacy(pen, view, room),
        });
        // On these the keys scroll, or are being given out.
        if matches!(dialog.topic, Topic::Keys | Topic::TechTree) {
            self.hud.focus.clear();
        }
        self.hud.dialog = match next {
            Some(topic) => topic.map(|topic| {
                let in_menu = !matches!(topic, Topic::Menu | Topic::TechTree | Topic::Results);
                Dialog { in_menu, ..Dialog::new(topic) }
            }),
            None if closing => dialog.closed(),
            None => Some(dialog),
        };
    }

    /// A bar along the bottom of `room`, for a board that is `length` wide. Keeps `scroll` in bounds.
    fn scroll_bar(&mut self, pen: &Pen<'_>, room: Rect, length: f32, scroll: &mut f32) {
        let (track, most) =
            (room.with_min_y(room.bottom() - 14.0), (length - room.width()).max(0.0));
        let pointer =
            self.sense(pen, track, "scroll", Sense::CLICK | Sense::DRAG).interact_pointer_pos();
        let wanted = pointer.map_or(*scroll, |at| {
            (at.x - track.left()) / track.width() * length - room.width() / 2.0
        });
        *scroll = wanted.min(most).max(0.0);
        if most > 0.0 {
            let scale = track.width() / length;
            pen.well(track);
            pen.tile(
                Rect::from_min_size(
                    track.min + vec2(*scroll * scale, 0.0),
                    vec2(room.width() * scale, 14.0),
                ),
                Glow::Hovered,
            );
        }
    }

    pub(crate) fn press_in_dialog(&mut self, view: &View<'_>, press: Press, held: Modifiers) {
        let control = self.control_for(press.key, held);
        let Some(dialog) = &mut self.hud.dialog else { return };
        match (dialog.capturing.take(), press.key, control) {
            (Some(_), "Escape", _) => {}
            (Some(binding), ..) => self.rebind(binding, press, held),
            (_, "Escape", _) => self.hud.dialog = dialog.closed(),
            _ if !matches!(dialog.topic, Topic::Keys | Topic::TechTree)
                && self.hud.focus.press(press.key, held) => {}
            (_, "WheelUp", _) => dialog.scroll -= NOTCH * press.notches,
            (_, "WheelDown", _) => dialog.scroll += NOTCH * press.notches,
            (.., Some(Control::FillScreen)) => self.work(view, Control::FillScreen),
            (
                ..,
                Some(
                    control @ (Control::ShowMenu | Control::ShowTechTree | Control::ShowDiplomacy),
                ),
            ) if self.part != Part::Backdrop => self.work(view, control),
            _ => {}
        }
    }
}

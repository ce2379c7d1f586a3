//! A button that drops a list to choose from.

use egui::{Align2, Color32, Rect, Sense, vec2};

use crate::client::Client;
use crate::hud::pen::{Layer, Pen};
use crate::hud::theme;

const ROW: f32 = 27.0;
const PADDING: f32 = 10.0;
/// A longer list takes more columns.
const MOST_ROWS: usize = 14;

/// One line of a list. Its texts are already translated.
pub(super) struct Offer<T> {
    pub(super) value: T,
    pub(super) title: String,
    pub(super) help: String,
}

impl<T> Offer<T> {
    pub(super) fn new(value: T, title: impl ToString, help: &str) -> Self {
        Self { value, title: title.to_string(), help: help.to_owned() }
    }
}

/// The list that is open.
struct List {
    /// The name of its button.
    name: String,
    button: Rect,
    lines: Vec<Offer<()>>,
    current: usize,
    /// The line that has been clicked.
    picked: Option<usize>,
}

#[derive(Default)]
pub(super) struct Pickers {
    open: Option<List>,
    /// The help for whatever the pointer or the keyboard is on.
    pub(super) help: String,
}

impl List {
    fn line_name(&self, index: usize) -> String {
        let title = &self.lines[index].title;
        let namesakes = self.lines[..index].iter().filter(|line| line.title == *title).count();
        format!("{}: {title}{}", self.name, "'".repeat(namesakes))
    }
}

/// What a picker shows while nothing can be chosen in it.
pub(super) fn show_fixed(pen: &Pen<'_>, place: Rect, title: &str) {
    pen.well(place);
    pen.text_in(
        place.shrink2(vec2(8.0, 0.0)),
        Align2::LEFT_CENTER,
        title,
        theme::plain(14.0),
        theme::FADED,
    );
}

impl Pickers {
    /// Returns whether a list was open.
    pub(super) fn close(&mut self, client: &mut Client) -> bool {
        let Some(list) = self.open.take() else { return false };
        // One who came by the keyboard goes on from the list's button.
        client.hud.focus.at = client.hud.focus.at.take().map(|_| list.name);
        true
    }

    /// Shows the offer of `value`, or else the first. Gives another, once that has been chosen.
    pub(super) fn pick<T: PartialEq>(
        &mut self,
        client: &mut Client,
        pen: &Pen<'_>,
        (name, place): (&str, Rect),
        mut offers: Vec<Offer<T>>,
        value: &T,
    ) -> Option<T> {
        let current = offers.iter().position(|offer| offer.value == *value).unwrap_or(0);
        let own = self.open.as_ref().filter(|list| list.name == name);
        let picked = own.and_then(|list| list.picked).filter(|&index| index < offers.len());
        let (shown, is_open) = (offers.get(picked.unwrap_or(current))?, own.is_some());
        let touch = client.board_button(pen, place, name, is_open);
        let (caption, arrow) = place.split_left_right_at_x(place.right() - 20.0);
        pen.text_in(
            caption.with_min_x(place.left() + 8.0),
            Align2::LEFT_CENTER,
            &shown.title,
            theme::plain(14.0),
            theme::INK,
        );
        pen.text(arrow.center(), Align2::CENTER_CENTER, "▼", 9.0, theme::BRASS);
        if touch.hovered && !shown.help.is_empty() {
            self.help.clone_from(&shown.help);
        }
        if let Some(index) = picked {
            self.close(client);
            return Some(offers.swap_remove(index).value);
        } else if touch.clicked {
            let lines =
                offers.iter().map(|offer| Offer::new((), &offer.title, &offer.help)).collect();
            let list = List { name: name.to_owned(), button: place, lines, current, picked: None };
            client.hud.focus.at = client.hud.focus.at.take().map(|_| list.line_name(current));
            self.open = Some(list);
        }
        None
    }

    /// Draws the open list, over all else.
    pub(super) fn show_list(&mut self, client: &mut Client, pen: &Pen<'_>, window: Rect) {
        let Some(list) = &mut self.open else { return };
        let room = window.shrink(6.0);
        let titles =
            list.lines.iter().map(|line| pen.lay_out(&line.title, theme::plain(14.0), 300.0, 1));
        let widest = titles.map(|title| title.size().x + 24.0).fold(0.0, f32::max);
        let most_columns = (room.width() / 110.0) as usize;
        let row = client.devices.side(ROW);
        let most_rows = (((room.height() - 2.0 * PADDING) / row) as usize).clamp(1, MOST_ROWS);
        let columns = list.lines.len().div_ceil(most_rows).min(most_columns).max(1);
        let rows = list.lines.len().div_ceil(columns);
        let least = (list.button.width() - 2.0 * PADDING) / columns as f32;
        let counts = vec2(columns as f32, rows as f32);
        let cell = vec2(widest.max(least), row)
            .min((room.size() - vec2(2.0, 2.0) * PADDING) / counts)
            .floor();
        let size = cell * counts + vec2(2.0, 2.0) * PADDING;
        let plate =
            Rect::from_min_size(list.button.left_bottom().min(room.max - size).round(), size);

        let dismissed =
            client.sense(pen, window, "outside the list", Sense::CLICK | Sense::DRAG).clicked();
        pen.plate(plate);
        pen.well(plate.shrink(5.0));
        client.hud.focus.begin_board(&list.line_name(list.current));
        for (index, line) in list.lines.iter().enumerate() {
            let corner = plate.min
                + vec2(PADDING, PADDING)
                + vec2((index / rows) as f32, (index % rows) as f32) * cell;
            let place = Rect::from_min_size(corner, cell);
            let touch = client.touch(pen, place, &list.line_name(index));
            if touch.hovered {
                pen.gradient(Layer::Under, place, [Color32::from_white_alpha(22); 2]);
                self.help.clone_from(&line.help);
            }
            let ink = if index == list.current { theme::BRASS } else { theme::INK };
            pen.text_in(
                place.shrink2(vec2(7.0, 0.0)),
                Align2::LEFT_CENTER,
                &line.title,
                theme::plain(14.0),
                ink,
            );
            list.picked = list.picked.or(touch.clicked.then_some(index));
        }
        if dismissed {
            self.close(client);
        }
    }
}

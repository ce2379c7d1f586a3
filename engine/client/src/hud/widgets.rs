//! The widgets that take clicks.

use bartizan_rules::api::sound::Occasion;
use egui::{Align2, Event, Key, Rect, Response, Sense, vec2};

use super::pen::{Glow, Layer, Pen};
use super::theme;
use crate::client::Client;

/// What the pointer, or the keyboard, is doing to a widget of a board.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    pub(crate) clicked: bool,
    pub(crate) hovered: bool,
}

/// Does to a line of at most `longest` letters what a key asks.
pub(super) fn type_into(line: &mut String, event: &Event, longest: usize) {
    match event {
        Event::Text(text) | Event::Paste(text) => {
            let room = longest.saturating_sub(line.chars().count());
            line.extend(text.chars().filter(|letter| !letter.is_control()).take(room));
        }
        Event::Key { key: Key::Backspace, pressed: true, modifiers, .. } if modifiers.command => {
            line.clear()
        }
        Event::Key { key: Key::Backspace, pressed: true, .. } => _ = line.pop(),
        _ => {}
    }
}

/// A line of text in a well, with a caret if it `is_active`.
pub(super) fn show_line(pen: &Pen<'_>, place: Rect, text: &str, is_active: bool) {
    pen.well(place);
    pen.edge(Layer::Over, place, theme::OLD_BRASS);
    // Its end is what matters while it is being typed.
    let hidden = text.chars().count().saturating_sub((place.width() / 8.5) as usize);
    let shown: String = text.chars().skip(hidden).chain(is_active.then_some('▏')).collect();
    pen.text_in(
        place.shrink2(vec2(8.0, 0.0)),
        Align2::LEFT_CENTER,
        shown,
        theme::plain(15.0),
        theme::INK,
    );
}

impl Client {
    /// A line that takes what is typed while the focus is on it. Returns whether Enter was pressed.
    pub(crate) fn text_field(
        &mut self,
        pen: &Pen<'_>,
        (name, place): (&str, Rect),
        text: &mut String,
        longest: usize,
    ) -> bool {
        let clicked = self.sense(pen, place, name, Sense::CLICK).clicked();
        self.hud.keyboard.offer(name);
        if clicked {
            self.hud.focus.at = Some(name.to_owned());
        }
        let (entered, is_active) = (self.hud.focus.offer(name, place), self.hud.focus.is_on(name));
        if is_active {
            pen.ui.input(|input| {
                input.events.iter().for_each(|event| type_into(text, event, longest))
            });
            self.take_typing(text, clicked);
        }
        show_line(pen, place, text, is_active);
        entered
    }

    /// A place that senses the pointer. Its name must be its own, and is never shown.
    pub(crate) fn sense(
        &mut self,
        pen: &Pen<'_>,
        place: Rect,
        name: &str,
        sense: Sense,
    ) -> Response {
        #[cfg(test)]
        self.hud.widgets.insert(name.to_owned(), place);
        let response = pen.ui.interact(place.intersect(pen.clip), egui::Id::unique(name), sense);
        if response.clicked() {
            self.mark(Occasion::OnPress);
        }
        response
    }

    /// A place that the keyboard can reach too.
    pub(crate) fn touch(&mut self, pen: &Pen<'_>, place: Rect, name: &str) -> Touch {
        let response = self.sense(pen, place, name, Sense::CLICK);
        let entered = self.hud.focus.offer(name, place);
        if entered {
            self.mark(Occasion::OnPress);
        } else if response.clicked() {
            self.hud.focus.at = None;
        }
        let hovered = response.hovered() || self.hud.focus.at.as_deref() == Some(name);
        Touch { clicked: entered || response.clicked(), hovered }
    }

    /// A button with nothing on it yet.
    pub(super) fn blank_button(
        &mut self,
        pen: &Pen<'_>,
        place: Rect,
        name: &str,
        lit: bool,
    ) -> Response {
        let response = self.sense(pen, place, name, Sense::CLICK);
        pen.tile(place, Glow::of(lit, response.hovered()));
        response
    }

    /// The same, for the keyboard too.
    pub(crate) fn board_button(
        &mut self,
        pen: &Pen<'_>,
        place: Rect,
        name: &str,
        lit: bool,
    ) -> Touch {
        let touch = self.touch(pen, place, name);
        pen.tile(place, Glow::of(lit, touch.hovered));
        touch
    }

    /// A button with a caption, which is translated here.
    pub(crate) fn text_button(&mut self, pen: &Pen<'_>, place: Rect, caption: &str) -> bool {
        self.tab(pen, place, caption, caption, false).clicked
    }

    /// The same, for one of several, of which one is `lit`.
    pub(crate) fn tab(
        &mut self,
        pen: &Pen<'_>,
        place: Rect,
        name: &str,
        caption: &str,
        lit: bool,
    ) -> Touch {
        let (caption, font) =
            (self.words.of(caption), theme::heading((place.height() * 0.4).max(15.0)));
        pen.text_in(place.shrink(4.0), Align2::CENTER_CENTER, caption, font, theme::INK);
        self.board_button(pen, place, name, lit)
    }

    /// A square at the left of `place`, which is ticked if it is `on`.
    pub(crate) fn tick_box(
        &mut self,
        pen: &Pen<'_>,
        place: Rect,
        name: &str,
        caption: &str,
        on: bool,
    ) -> Touch {
        let touch = self.touch(pen, place, name);
        let (square, rest) = place.split_left_right_at_x(place.left() + place.height());
        pen.tile(square, Glow::of(on, touch.hovered));
        pen.text(
            square.center(),
            Align2::CENTER_CENTER,
            if on { "✓" } else { "" },
            18.0,
            theme::INK,
        );
        let rest = rest.with_min_x(rest.left() + 8.0);
        pen.text_in(rest, Align2::LEFT_CENTER, caption, theme::plain(15.0), theme::INK);
        touch
    }
}

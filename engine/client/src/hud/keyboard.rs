//! The keyboard on the screen, for fingers and controllers. What is pressed on it arrives as though typed.

use egui::{Align2, Color32, Event, Key, Modifiers, Pos2, Rect, Ui, Vec2, vec2};

use super::focus::nearest;
use super::pen::{Glow, Layer, Pen};
use super::widgets::show_line;
use super::{Hud, theme};
use crate::client::Client;
use crate::input::Device;

const LETTERS: [&str; 4] = ["1234567890", "qwertyuiop", "asdfghjkl-", "zxcvbnm.:/"];
const SIGNS: [&str; 4] = ["!?,;'\"()[]", "@#&*+=_%<>", "àáâäåçèéêë", "íîïñóôöúüß"];
/// The largest that it is. It has ten columns and six rows, of which the first shows the line.
const SIZE: Vec2 = vec2(820.0, 312.0);
/// The seconds for which a key stays lit.
const FLASH: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cap {
    Letter(char),
    Shift,
    Signs,
    Erase,
    Clear,
    Done,
    Hide,
}

#[derive(Default)]
pub(crate) struct Keyboard {
    is_open: bool,
    /// What took typing in the last frame.
    line: Option<String>,
    /// Whether that ends when the keyboard is hidden, as chat does.
    is_fleeting: bool,
    /// The first field of the board on show.
    field: Option<String>,
    plate: Option<Rect>,
    shifted: bool,
    signs: bool,
    /// The key that the D-pad is on.
    marked: usize,
    /// The last that was pressed, and when.
    flash: Option<(usize, f64)>,
}

/// A key going down and coming up.
pub(crate) fn stroke(key: Key, modifiers: Modifiers) -> Vec<Event> {
    let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
    vec![event(true), event(false)]
}

/// So many columns of a row.
fn cell(plate: Rect, row: u8, column: u8, width: u8) -> Rect {
    let room = plate.shrink(10.0);
    let pitch = room.size() / vec2(10.0, 6.0);
    let corner = room.min + vec2(column.into(), row.into()) * pitch;
    Rect::from_min_size(corner, vec2(width.into(), 1.0) * pitch)
}

impl Keyboard {
    pub(crate) fn is_open(&self) -> bool {
        self.is_open
    }

    pub(crate) fn has_line(&self) -> bool {
        self.line.is_some()
    }

    pub(crate) fn close(&mut self) {
        (self.is_open, self.shifted, self.signs, self.marked) = (false, false, false, 0);
    }

    /// Forgets the last frame's fields.
    pub(super) fn clear(&mut self) {
        (self.line, self.field) = (None, None);
    }

    /// Notes a field of the board on show.
    pub(super) fn offer(&mut self, name: &str) {
        self.field.get_or_insert_with(|| name.to_owned());
    }

    fn keys(&self) -> Vec<(Cap, Rect)> {
        let Some(plate) = self.plate else { return Vec::new() };
        let rows = (1..).zip(if self.signs { SIGNS } else { LETTERS });
        let letters = rows.flat_map(|(row, letters)| {
            (0..).zip(letters.chars()).map(move |(column, letter)| {
                let capital = letter.to_uppercase();
                let is_capital = self.shifted && capital.len() == 1;
                let letter = capital.last().filter(|_| is_capital).unwrap_or(letter);
                (Cap::Letter(letter), row, column, 1)
            })
        });
        let others = [
            (Cap::Shift, 5, 0, 1),
            (Cap::Signs, 5, 1, 1),
            (Cap::Letter(' '), 5, 2, 4),
            (Cap::Erase, 5, 6, 2),
            (Cap::Done, 5, 8, 2),
            (Cap::Clear, 0, 8, 1),
            (Cap::Hide, 0, 9, 1),
        ];
        let keys = letters.chain(others);
        keys.map(|(cap, row, column, width)| (cap, cell(plate, row, column, width))).collect()
    }

    /// Presses the key at a point. A press off the keyboard hides it.
    pub(crate) fn press_at(&mut self, at: Pos2, now: f64) -> Vec<Event> {
        match self.keys().iter().position(|(_, place)| place.contains(at)) {
            Some(index) => self.strike(index, now),
            None if self.plate.is_some_and(|plate| plate.contains(at)) => Vec::new(),
            None => self.obey(Cap::Hide),
        }
    }

    /// Does what a controller's button asks, which is named by the key that it stands for.
    pub(crate) fn press(&mut self, key: Key, now: f64) -> Vec<Event> {
        let way = match key {
            Key::Enter => return self.strike(self.marked, now),
            Key::Backspace => return self.obey(Cap::Erase),
            Key::ArrowLeft => Vec2::LEFT,
            Key::ArrowRight => Vec2::RIGHT,
            Key::ArrowUp => Vec2::UP,
            Key::ArrowDown => Vec2::DOWN,
            _ => return self.obey(Cap::Hide),
        };
        self.marked = nearest(&self.keys(), self.marked, way).unwrap_or(self.marked);
        Vec::new()
    }

    /// Closes it, and enters the line.
    pub(crate) fn finish(&mut self) -> Vec<Event> {
        self.obey(Cap::Done)
    }

    fn strike(&mut self, index: usize, now: f64) -> Vec<Event> {
        self.flash = Some((index, now));
        self.keys().get(index).map(|&(cap, _)| self.obey(cap)).unwrap_or_default()
    }

    fn obey(&mut self, cap: Cap) -> Vec<Event> {
        if matches!(cap, Cap::Done | Cap::Hide) {
            self.close();
        }
        match cap {
            Cap::Letter(letter) => {
                self.shifted = false;
                return vec![Event::Text(letter.into())];
            }
            Cap::Erase => return stroke(Key::Backspace, Modifiers::NONE),
            Cap::Clear => return stroke(Key::Backspace, Modifiers::COMMAND),
            Cap::Done => return stroke(Key::Enter, Modifiers::NONE),
            Cap::Hide if self.is_fleeting => return stroke(Key::Escape, Modifiers::NONE),
            Cap::Hide => {}
            Cap::Shift => self.shifted ^= true,
            Cap::Signs => self.signs ^= true,
        }
        Vec::new()
    }
}

impl Hud {
    /// Opens the keyboard for the field that has the focus, or else for the board's first.
    pub(crate) fn type_on_board(&mut self) {
        if !self.keyboard.has_line() {
            self.focus.at = self.keyboard.field.clone().or(self.focus.at.take());
        }
        self.keyboard.is_open = true;
    }
}

impl Client {
    /// Says that a field takes typing in this frame. If it `calls`, someone with no keys is given some.
    pub(crate) fn take_typing(&mut self, line: &str, calls: bool) {
        let keyboard = &mut self.hud.keyboard;
        (keyboard.line, keyboard.is_fleeting) = (Some(line.to_owned()), false);
        keyboard.is_open |= calls && self.devices.lacks_keys;
    }

    /// The same, for a line that lasts only while it is being typed.
    pub(crate) fn take_fleeting_typing(&mut self, line: &str) {
        self.take_typing(line, true);
        self.hud.keyboard.is_fleeting = true;
    }

    /// Draws it over all else, if it is open.
    pub(crate) fn show_keyboard(&mut self, ui: &Ui) {
        if let Some(line) = self.hud.chat.line.clone().filter(|_| self.hud.dialog.is_none()) {
            self.take_fleeting_typing(&line);
        }
        let is_stepped = self.devices.device == Device::Pad && self.drawn_pointer().is_none();
        let (keyboard, window) = (&mut self.hud.keyboard, ui.ctx().content_rect());
        let Some(line) = keyboard.line.clone().filter(|_| keyboard.is_open) else {
            return keyboard.close();
        };
        let plate = Align2::CENTER_BOTTOM.align_size_within_rect(SIZE.min(window.size()), window);
        keyboard.plate = Some(plate);
        let pointer = self.gestures.pointer().filter(|_| !is_stepped);
        Pen::with(ui, window, |pen| {
            pen.gradient(Layer::Shadows, window, [Color32::from_black_alpha(70); 2]);
            pen.plate(plate);
            show_line(pen, cell(plate, 0, 0, 8).shrink(3.0), &line, true);
            for (index, (cap, place)) in keyboard.keys().into_iter().enumerate() {
                let (caption, is_on) = match cap {
                    Cap::Letter(' ') => (self.words.of("Space").to_owned(), false),
                    Cap::Letter(letter) => (letter.to_string(), false),
                    Cap::Shift => ("⇧".to_owned(), keyboard.shifted),
                    Cap::Signs => ("?é".to_owned(), keyboard.signs),
                    Cap::Erase => ("⌫".to_owned(), false),
                    Cap::Clear => (self.words.of("Clear").to_owned(), false),
                    Cap::Done => (self.words.of("Done").to_owned(), true),
                    Cap::Hide => ("▼".to_owned(), false),
                };
                let flashes =
                    keyboard.flash.is_some_and(|it| it.0 == index && self.now - it.1 < FLASH);
                let is_marked = is_stepped && index == keyboard.marked;
                let is_hovered = is_marked || pointer.is_some_and(|at| place.contains(at));
                let face = place.shrink(3.0);
                pen.tile(face, Glow::of(is_on || flashes, is_hovered));
                pen.text_in(face, Align2::CENTER_CENTER, caption, theme::plain(20.0), theme::INK);
                if is_marked {
                    pen.ring(face);
                }
                #[cfg(test)]
                self.hud.widgets.insert(format!("cap {cap:?}"), place);
            }
        });
    }
}

//! From byte offsets to the editor's positions, and back.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bartizan_nyan::Place;
use lsp_types::{Position, TextEdit};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// The units in which the editor counts columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    Utf16,
    Utf32,
}

impl Encoding {
    fn width(self, character: char) -> u32 {
        match self {
            Self::Utf8 => character.len_utf8() as u32,
            Self::Utf16 => character.len_utf16() as u32,
            Self::Utf32 => 1,
        }
    }

    /// The columns that `characters` take.
    pub(crate) fn columns(self, characters: impl Iterator<Item = char>) -> u32 {
        characters.map(|character| self.width(character)).sum()
    }

    /// The start of the character of `line` that covers `column`, or else the line's end.
    pub(crate) fn offset(self, line: &str, column: u32) -> usize {
        let mut end = 0;
        let covering = line.char_indices().find(|&(_, character)| {
            end += self.width(character);
            end > column
        });
        covering.map_or(line.len(), |(at, _)| at)
    }
}

/// A file as the checker reads it: no byte-order mark, and line feeds for line ends.
#[derive(Debug)]
pub(crate) struct Text {
    text: Arc<str>,
    encoding: Encoding,
    /// The columns of the first line that a byte-order mark takes in the editor.
    margin: u32,
    /// What ends a line in the editor.
    line_end: &'static str,
    line_starts: OnceLock<Vec<usize>>,
}

impl Text {
    pub(crate) fn new(text: Arc<str>, encoding: Encoding) -> Self {
        Self { text, encoding, margin: 0, line_end: "\n", line_starts: OnceLock::new() }
    }

    /// The text of an editor's buffer.
    pub(crate) fn of_buffer(buffer: &str, encoding: Encoding) -> Self {
        let text = buffer.trim_start_matches(BYTE_ORDER_MARK);
        Self {
            margin: encoding.columns(buffer[..buffer.len() - text.len()].chars()),
            line_end: if text.contains("\r\n") { "\r\n" } else { "\n" },
            ..Self::new(text.replace("\r\n", "\n").replace('\r', "\n").into(), encoding)
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }

    fn line_starts(&self) -> &[usize] {
        let after_breaks = self.text.match_indices('\n').map(|(at, _)| at + 1);
        self.line_starts.get_or_init(|| [0].into_iter().chain(after_breaks).collect())
    }

    /// The number, from 0, of the line that holds `offset`.
    pub(crate) fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset) - 1
    }

    /// The bytes of a line, without its break. Past the last line, the end of the text.
    pub(crate) fn line(&self, number: usize) -> Range<usize> {
        let (starts, length) = (self.line_starts(), self.text.len());
        let start = starts.get(number).copied().unwrap_or(length);
        start..starts.get(number + 1).map_or(length, |next| next - 1)
    }

    /// The bytes of the line that holds `offset`.
    pub(crate) fn line_at(&self, offset: usize) -> Range<usize> {
        self.line(self.line_of(offset))
    }

    /// The blanks that start the line which holds `offset`.
    pub(crate) fn indentation(&self, offset: usize) -> Range<usize> {
        let line = self.line_at(offset);
        line.start..line.end - self.text[line].trim_start().len()
    }

    /// The byte at a position, which is moved to fit if it must be.
    pub(crate) fn offset(&self, position: Position) -> usize {
        let line = self.line(position.line as usize);
        let margin = if position.line == 0 { self.margin } else { 0 };
        let column = position.character.saturating_sub(margin);
        line.start + self.encoding.offset(&self.text[line], column)
    }

    fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_of(offset);
        let before = &self.text[self.line(line).start..offset];
        let margin = if line == 0 { self.margin } else { 0 };
        Position::new(line as u32, margin + self.encoding.columns(before.chars()))
    }

    pub(crate) fn range(&self, bytes: Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// The bytes that a diagnostic marks. The file as a whole is marked at its start.
    pub(crate) fn bytes(&self, place: &Place) -> Range<usize> {
        let line = self.line((place.line as usize).saturating_sub(1));
        let at = |column| line.start + Encoding::Utf32.offset(&self.text[line.clone()], column);
        let column = place.column.saturating_sub(1);
        at(column)..at(column + place.length)
    }

    /// An edit that puts `new`, with the buffer's line ends, in place of `bytes`.
    pub(crate) fn edit(&self, bytes: Range<usize>, new: &str) -> TextEdit {
        TextEdit::new(self.range(bytes), new.replace('\n', self.line_end))
    }
}

/// How many lines two texts share at their start, and how many more at their end.
pub(crate) fn shared_lines(old: &str, new: &str) -> (usize, usize) {
    let same = |(one, other): &(&str, &str)| one == other;
    let first = old.split('\n').zip(new.split('\n')).take_while(same).count();
    let last = old.rsplit('\n').zip(new.rsplit('\n')).take_while(same).count();
    let fewest = old.split('\n').count().min(new.split('\n').count());
    (first, last.min(fewest - first))
}

/// Whether a character may stand in a name.
pub(crate) fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

//! A file that is open in the editor.

use std::sync::Arc;

use lsp_types::{Position, TextDocumentContentChangeEvent, TextDocumentItem, Uri};

use crate::project::Root;
use crate::text::{Encoding, Text};

pub(crate) struct Document {
    /// As the editor spells it.
    pub(crate) uri: Uri,
    pub(crate) version: i32,
    pub(crate) text: Arc<Text>,
    /// The project that it is checked in.
    pub(crate) root: Root,
    /// Exactly what the editor holds, which is what its edits are measured in.
    buffer: String,
}

impl Document {
    pub(crate) fn new(item: TextDocumentItem, root: Root, encoding: Encoding) -> Self {
        let text = Arc::new(Text::of_buffer(&item.text, encoding));
        Self { uri: item.uri, version: item.version, text, root, buffer: item.text }
    }

    pub(crate) fn change(
        &mut self,
        version: i32,
        changes: Vec<TextDocumentContentChangeEvent>,
        encoding: Encoding,
    ) {
        for change in changes {
            let Some(range) = change.range else {
                self.buffer = change.text;
                continue;
            };
            let [start, end] = [range.start, range.end].map(|it| self.offset(it, encoding));
            self.buffer.replace_range(start.min(end)..start.max(end), &change.text);
        }
        self.version = version;
        self.text = Arc::new(Text::of_buffer(&self.buffer, encoding));
    }

    fn offset(&self, position: Position, encoding: Encoding) -> usize {
        let bytes = self.buffer.as_bytes();
        let line_end = |from: usize| {
            let length = bytes[from..].iter().position(|byte| matches!(byte, b'\r' | b'\n'));
            length.map_or(bytes.len(), |length| from + length)
        };
        let mut start = 0;
        for _ in 0..position.line {
            let end = line_end(start);
            start = match bytes[end..] {
                [] => return end,
                [b'\r', b'\n', ..] => end + 2,
                _ => end + 1,
            };
        }
        start + encoding.offset(&self.buffer[start..line_end(start)], position.character)
    }
}

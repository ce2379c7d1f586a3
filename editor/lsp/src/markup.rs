//! Writes hover text, as Markdown or plain. Whatever a pack says stays text in it.

use lsp_types::{MarkupContent, MarkupKind};

/// The characters of one comment, name or line that are shown.
const MAX_CHARACTERS: usize = 2_000;

pub(crate) struct Markup {
    is_markdown: bool,
    text: String,
}

impl Markup {
    pub(crate) fn new(is_markdown: bool) -> Self {
        Self { is_markdown, text: String::new() }
    }

    pub(crate) fn finish(self) -> MarkupContent {
        let kind = if self.is_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
        MarkupContent { kind, value: self.text }
    }

    fn block(&mut self, block: &str) {
        if !self.text.is_empty() {
            self.text += "\n\n";
        }
        self.text += block;
    }

    /// Adds lines of nyan.
    pub(crate) fn code(&mut self, lines: &[String]) {
        let code = lines.iter().map(|line| one_line(line)).collect::<Vec<_>>().join("\n");
        let longest = code.split(|it| it != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        match self.is_markdown {
            _ if lines.is_empty() => {}
            true => self.block(&format!("{fence}nyan\n{code}\n{fence}")),
            false => self.block(&code),
        }
    }

    /// Adds a paragraph, in which only a `span of code` has any effect.
    pub(crate) fn prose(&mut self, text: &str) {
        let text = one_line(text.trim());
        match self.is_markdown {
            _ if text.is_empty() => {}
            true => self.block(&escape(&text)),
            false => self.block(&text),
        }
    }

    /// Adds a doc comment. Its unit and range get a paragraph of their own.
    pub(crate) fn doc(&mut self, doc: &str) {
        doc.replace("\nUnit: ", "\n\nUnit: ").split("\n\n").for_each(|it| self.prose(it));
    }
}

/// `text` with nothing that breaks, moves or reorders a line, and of a bounded length.
pub(crate) fn one_line(text: &str) -> String {
    let mut characters = text.chars().map(|character| match character {
        '\n' | '\t' => ' ',
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ if character.is_control() => '\u{fffd}',
        _ => character,
    });
    let shown: String = characters.by_ref().take(MAX_CHARACTERS).collect();
    shown + characters.next().map_or("", |_| "…")
}

fn escape(text: &str) -> String {
    let pairs_up = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    let (mut escaped, mut in_code) = (String::new(), false);
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let is_special = match character {
            '`' if pairs_up => {
                in_code = !in_code;
                false
            }
            _ if in_code => false,
            // These would start a list, or make a link of a bare address.
            '-' | '+' => at == 0,
            '.' | ')' => before.bytes().all(|it| it.is_ascii_digit()) || before.ends_with("www"),
            ':' => after.starts_with("//"),
            _ => "\\`*_[]<>&#|~$@".contains(character),
        };
        if is_special {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

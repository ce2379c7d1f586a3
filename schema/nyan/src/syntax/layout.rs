//! Cuts a file into statements, and checks how brackets span lines.
//!
//! After an unclosed bracket or string it finds where the next statement most likely starts.

use super::Mistake;
use crate::Diagnostic;
use crate::diagnostic::byte_order_mark;
use crate::limits::MAX_NESTING;
use crate::source::{Extent, File};

/// Spaces for each level of nesting.
pub(crate) const INDENT: usize = 4;

/// The text of one statement.
pub(super) struct Chunk {
    pub(super) extent: Extent,
    pub(super) indent: usize,
    /// It is indented with something other than spaces, which has been reported.
    pub(super) odd_indent: bool,
    pub(super) has_equals: bool,
    /// What keeps it from being whole: an open string, or brackets that do not pair up.
    pub(super) flaw: Option<Mistake>,
}

/// The start of a line that holds more than a comment.
struct Line {
    start: usize,
    indent: usize,
    /// The first tab or no-break space in the indentation.
    odd: Option<usize>,
}

struct Bracket {
    at: usize,
    /// Known once a line break falls directly inside it.
    style: Option<Style>,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Block,
    Aligned { column: usize },
}

/// A statement being scanned.
struct Scan {
    chunk: Chunk,
    /// Where the current line's first token starts.
    line_start: usize,
    /// Where the last token ends.
    end: usize,
    /// Where the statement ends if its bracket turns out never to close.
    likely_end: Option<usize>,
    /// The first fault in layout, which does not stop the statement from being understood.
    blemish: Option<Mistake>,
}

pub(super) struct Layout<'a> {
    file: &'a File,
    text: &'a str,
    at: usize,
    open: Vec<Bracket>,
    /// Whether the last statement had odd indentation: a run of them is one mistake.
    was_odd: bool,
    /// For `"` and `'`, how far it is known that no string can close. It keeps rescans linear.
    no_close_before: [usize; 2],
}

impl<'a> Layout<'a> {
    pub(super) fn new(file: &'a File) -> Self {
        let text = &*file.source.text;
        Self {
            file,
            text,
            at: byte_order_mark(text),
            open: Vec::new(),
            was_odd: false,
            no_close_before: [0; 2],
        }
    }

    pub(super) fn next(&mut self, diagnostics: &mut Vec<Diagnostic>) -> Option<Chunk> {
        let line = self.code_line(self.at)?;
        let mut scan = Scan {
            chunk: Chunk {
                extent: Extent::new(line.start, line.start),
                indent: line.indent,
                odd_indent: line.odd.is_some(),
                has_equals: false,
                flaw: None,
            },
            line_start: line.start,
            end: line.start,
            likely_end: None,
            blemish: None,
        };
        self.at = line.start;
        self.scan(&mut scan);
        if let Some(odd) = line.odd {
            if !self.was_odd {
                diagnostics.push(self.odd_blank(odd));
            }
        } else if scan.chunk.flaw.is_none() {
            diagnostics.extend(scan.blemish.map(|blemish| *blemish));
        }
        self.was_odd = line.odd.is_some();
        self.at = self.line_end(scan.end);
        scan.chunk.extent = Extent::new(line.start, scan.end);
        Some(scan.chunk)
    }

    fn line_end(&self, from: usize) -> usize {
        let rest = &self.text.as_bytes()[from..];
        from + rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len())
    }

    /// The first line from `at` on that is neither blank nor a comment.
    fn code_line(&self, mut at: usize) -> Option<Line> {
        let (mut indent, mut odd) = (0, None);
        loop {
            match self.text.as_bytes()[at..] {
                [] => return None,
                [b' ', ..] => indent += 1,
                [b'\r' | b'\x0c', ..] => {}
                [b'\n', ..] => (indent, odd) = (0, None),
                [b'#', ..] => at = self.line_end(at) - 1,
                [b'\t', ..] => {
                    (indent, odd) = (indent / INDENT * INDENT + INDENT, odd.or(Some(at)))
                }
                // A no-break space, as pasted from a web page.
                [0xc2, 0xa0, ..] => (indent, odd, at) = (indent + 1, odd.or(Some(at)), at + 1),
                _ => {
                    return Some(Line { start: at, indent, odd });
                }
            }
            at += 1;
        }
    }

    fn scan(&mut self, scan: &mut Scan) {
        self.open.clear();
        loop {
            let at = self.at;
            let byte = self.text.as_bytes().get(at).copied().unwrap_or(b'\n');
            self.at += 1;
            match byte {
                b'\n' if self.open.is_empty() => return,
                b'\n' if self.continue_line(at, scan) => continue,
                b'\n' => return self.give_up_bracket(scan),
                b' ' | b'\r' | b'\x0c' => continue,
                b'\t' => {
                    scan.blemish.get_or_insert_with(|| self.odd_blank(at).into());
                    continue;
                }
                b'#' => {
                    self.at = self.line_end(at);
                    continue;
                }
                b'=' => scan.chunk.has_equals = true,
                b'"' | b'\'' => self.string(at, scan),
                b'(' | b'[' | b'{' if self.open.len() == MAX_NESTING => {
                    if scan.likely_end.is_some() {
                        return self.give_up_bracket(scan);
                    }
                    // The statement ends here, so the grammar never recurses any deeper.
                    let message = format!("brackets nest more than {MAX_NESTING} deep");
                    self.flaw(scan, || self.error("nesting-too-deep", at, message));
                    return;
                }
                b'(' | b'[' | b'{' => self.open.push(Bracket { at, style: None }),
                b')' | b']' | b'}' => self.close(at, scan),
                _ => {
                    // Most of a file is lower-case letters, which mean nothing here.
                    let rest = self.text.as_bytes()[self.at..].iter();
                    self.at += rest.take_while(|byte| byte.is_ascii_lowercase()).count();
                }
            }
            scan.end = self.at;
        }
    }

    fn error(&self, code: &'static str, at: usize, message: impl Into<String>) -> Diagnostic {
        let extent = Extent::new(at, self.text.ceil_char_boundary(at + 1));
        self.file.error(code, extent, message)
    }

    fn flaw(&self, scan: &mut Scan, error: impl FnOnce() -> Diagnostic) {
        scan.chunk.flaw.get_or_insert_with(|| error().into());
    }

    fn odd_blank(&self, at: usize) -> Diagnostic {
        if self.text.as_bytes()[at] != b'\t' {
            let error = self.error("stray-character", at, "a no-break space is not a space");
            return error.with_help("indent with ordinary spaces");
        }
        let before = self.text[..at].rsplit('\n').next().unwrap_or_default();
        self.error("tab", at, "a tab may stand only in a string or a comment").with_help(
            match before.trim() {
                "" => "indent with four spaces, not a tab",
                _ => "use a space",
            },
        )
    }

    /// Moves to the next line inside brackets. False if there is none that belongs to them.
    fn continue_line(&mut self, line_break: usize, scan: &mut Scan) -> bool {
        let text = self.text;
        let (Some(line), Some(bracket)) = (self.code_line(line_break), self.open.last_mut()) else {
            return false;
        };
        let last = text.as_bytes()[scan.end - 1];
        let ends_header = last == b':' && text.as_bytes()[bracket.at] != b'{';
        if ends_header || starts_statement(&text[line.start..]) {
            return false;
        }
        let style = *bracket.style.get_or_insert_with(|| {
            if scan.end == bracket.at + 1 {
                return Style::Block;
            }
            let before = text[..=bracket.at].rsplit('\n').next().unwrap_or_default();
            let column = before.chars().count();
            Style::Aligned { column }
        });
        let closes = matches!(text.as_bytes()[line.start], b')' | b']' | b'}');
        let (wanted, rule) = match style {
            Style::Block if closes => (scan.chunk.indent, "level with the start of the statement"),
            Style::Block => (scan.chunk.indent + INDENT, "four deeper than the statement"),
            Style::Aligned { column } if closes && line.indent > column => (line.indent, ""),
            Style::Aligned { column } => (column, "just right of the opening bracket"),
        };
        if line.indent != wanted && (line.indent <= scan.chunk.indent || last != b',') && !closes {
            scan.likely_end.get_or_insert(scan.end);
        }
        if let Some(odd) = line.odd {
            scan.blemish.get_or_insert_with(|| self.odd_blank(odd).into());
        } else if line.indent != wanted {
            scan.blemish.get_or_insert_with(|| {
                let message = "this line does not line up with the bracket it continues";
                let help = format!("indent it by {wanted} spaces, {rule}");
                self.error("bad-continuation", line.start, message).with_help(help).into()
            });
        }
        (self.at, scan.line_start) = (line.start, line.start);
        true
    }

    fn give_up_bracket(&self, scan: &mut Scan) {
        scan.end = scan.likely_end.unwrap_or(scan.end);
        let Some(bracket) = self.open.iter().rfind(|bracket| bracket.at < scan.end) else {
            return;
        };
        let opener = self.text.as_bytes()[bracket.at];
        self.flaw(scan, || {
            let message = format!("this `{}` is never closed", opener as char);
            self.error("unclosed-bracket", bracket.at, message)
                .with_help(format!("add the missing `{}`", closer(opener)))
        });
    }

    fn close(&mut self, at: usize, scan: &mut Scan) {
        // The grammar reports a closing bracket with none open.
        let Some(bracket) = self.open.pop() else {
            return;
        };
        let (opener, found) = (self.text.as_bytes()[bracket.at], self.text.as_bytes()[at] as char);
        if found != closer(opener) {
            self.flaw(scan, || {
                let message = format!("`{found}` does not close `{}`", opener as char);
                self.error("unclosed-bracket", at, message)
                    .with_help(format!("close it with `{}`", closer(opener)))
            });
        } else if bracket.style == Some(Style::Block) && at != scan.line_start {
            scan.blemish.get_or_insert_with(|| {
                let message =
                    format!("this `{found}` must start a line, as its opening bracket ends one");
                let help = "move it to the next line, level with the start of the statement";
                self.error("bad-continuation", at, message).with_help(help).into()
            });
        }
    }

    fn string(&mut self, start: usize, scan: &mut Scan) {
        let in_directive = self.text.as_bytes()[scan.chunk.extent.start()] == b'!';
        self.at = self.string_end(start, in_directive).unwrap_or_else(|| {
            let end = self.line_end(start);
            let help = if self.text[start..end].contains('\\') {
                "add the closing quote; a backslash shields what follows it, and cannot end a line"
            } else {
                "add the closing quote"
            };
            self.flaw(scan, || {
                self.error("unclosed-string", start, "this string is never closed").with_help(help)
            });
            end
        });
    }

    /// Just past the closing quote, unless that quote more likely opens a later string.
    fn string_end(&mut self, start: usize, in_directive: bool) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let quote = bytes[start];
        let no_close_before = &mut self.no_close_before[usize::from(quote == b'"')];
        let (mut at, mut spans_lines) = (start + 1, false);
        loop {
            match bytes[at..] {
                [] | [b'\\'] | [b'\\', b'\n', ..] => break,
                [b'\\', ..] => at += 1,
                [b'\n', ..] if at < *no_close_before => return None,
                [b'\n', ..] => spans_lines = true,
                [byte, ..] if byte == quote => {
                    let mut after =
                        bytes[at + 1..].iter().filter(|byte| !b" \t\r\x0c".contains(byte));
                    let fits = after.next().is_none_or(|byte| b"\n#,:]}".contains(byte));
                    if !spans_lines || in_directive || fits {
                        return Some(at + 1);
                    }
                    break;
                }
                _ => {}
            }
            at += 1;
        }
        *no_close_before = at.max(*no_close_before);
        None
    }
}

fn closer(opener: u8) -> char {
    match opener {
        b'(' => ')',
        b'[' => ']',
        _ => '}',
    }
}

/// Whether a line, given with all that follows it, could never stand inside brackets.
fn starts_statement(rest: &str) -> bool {
    let code = rest.split(['\n', '#', '"', '\'']).next().unwrap_or_default().trim_ascii_end();
    let mut depth = 0;
    for byte in code.bytes() {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth == 0 => return false,
            b')' | b']' | b'}' => depth -= 1,
            b'=' => return true,
            _ => {}
        }
    }
    code.ends_with("):") || matches!(code, "pass" | "...") || code.starts_with("import ")
}

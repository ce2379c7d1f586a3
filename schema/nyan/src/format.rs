//! The one canonical layout of a file.

use std::collections::VecDeque;

use crate::diagnostic::byte_order_mark;
use crate::names::tidy;
use crate::source::{Extent, File};
use crate::syntax::INDENT;
use crate::syntax::tree::{Entry, Header, Kind, Literal, Selector, Statement, TypeName};
use crate::{Diagnostic, Source, parse};

/// A list that would pass this column is written one item to a line.
const WIDTH: usize = 100;

/// The source in canonical layout, with its comments and meaning kept.
///
/// It needs no other file. A source with syntax errors is refused, and they are returned.
pub fn format(source: &Source) -> Result<String, Vec<Diagnostic>> {
    let parsed = parse(source);
    if !parsed.diagnostics.is_empty() {
        return Err(parsed.diagnostics);
    }
    let mut printer = Printer {
        file: &parsed.file,
        out: String::with_capacity(source.text.len()),
        comments: VecDeque::new(),
    };
    let mut previous = None;
    for statement in parsed.statements.iter() {
        printer.between(previous, Some(statement));
        printer.statement(statement);
        previous = Some(statement);
    }
    printer.between(previous, None);
    printer.out.push('\n');
    Ok(printer.out)
}

/// A comment inside a statement's brackets.
struct Comment<'a> {
    at: usize,
    text: &'a str,
    on_own_line: bool,
}

/// An item of a bracketed list: where it starts in the source, and how it is printed.
type ListItem = (usize, String);

struct Printer<'a> {
    file: &'a File,
    /// It never ends in a line break, so a comment can still join the last line.
    out: String,
    /// Those of the current statement that are still to be printed.
    comments: VecDeque<Comment<'a>>,
}

impl<'a> Printer<'a> {
    fn new_line(&mut self, depth: usize) {
        if !self.out.is_empty() {
            self.out.push('\n');
        }
        self.out.extend(std::iter::repeat_n(' ', depth * INDENT));
    }

    /// Prints the comments and blank lines between two statements, or at an end of the file.
    fn between(&mut self, previous: Option<&Statement>, next: Option<&Statement>) {
        let text = &*self.file.source.text;
        let start = previous.map_or(byte_order_mark(text), |previous| previous.extent.end());
        let end = next.map_or(text.len(), |next| next.extent.start());
        let mut lines = text[start..end].split('\n');
        if previous.is_some() {
            self.end_line_with(lines.next().unwrap_or_default().trim());
        }
        if next.is_some() {
            lines.next_back();
        }
        let lines: Vec<&str> = lines.collect();
        // The comments from here on touch the next statement, and so are its documentation.
        let attached = match next {
            Some(_) => {
                lines.iter().rposition(|line| line.trim().is_empty()).map_or(0, |blank| blank + 1)
            }
            None => lines.len(),
        };
        let after_header =
            previous.is_some_and(|previous| matches!(previous.kind, Kind::Header(_)));
        let depth = next.map_or(0, |next| next.depth);
        let deepest = previous.map_or(0, |previous| previous.depth).max(depth);
        let (mut blank, mut may_be_blank) = (false, !after_header);
        for at in 0..lines.len() + usize::from(next.is_some()) {
            let line = lines.get(at).copied();
            blank |= at == attached
                && previous.zip(next).is_some_and(|(one, other)| stand_apart(one, other));
            if line.is_some_and(|line| line.trim().is_empty()) {
                blank = true;
                continue;
            }
            if blank && may_be_blank {
                self.new_line(0);
            }
            (blank, may_be_blank) = (false, true);
            let line = line.unwrap_or_default();
            let written = (line.len() - line.trim_start().len()) / INDENT;
            self.new_line(if at < attached { written.clamp(depth, deepest) } else { depth });
            self.out.push_str(line.trim());
        }
    }

    fn end_line_with(&mut self, comment: &str) {
        if !comment.is_empty() {
            self.out.extend(["  ", comment]);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        self.comments = comments_in(self.file, statement.extent);
        match &statement.kind {
            Kind::Directive(words) => {
                let words: Vec<String> = words.iter().map(|&word| self.token(word)).collect();
                self.out.extend(["!", &words.join(" ")]);
            }
            Kind::Import(import) => {
                for (keyword, name) in [("import ", import.path), (" as ", import.alias)] {
                    if let Some(name) = name {
                        self.push(keyword, name, "");
                    }
                }
            }
            Kind::Header(header) => self.header(header, statement),
            Kind::Entry(entry) => self.entry(entry, statement),
            Kind::Filler => self.out.push_str("pass"),
        }
        // What is left stood inside a type, which always goes on one line.
        while let Some(comment) = self.comments.pop_front() {
            self.end_line_with(comment.text);
        }
    }

    fn header(&mut self, header: &Header, statement: &Statement) {
        self.push("", header.name, "");
        if let Some(target) = header.target {
            self.push("<", target, ">");
        }
        if let Some(last) = header.additions.last() {
            let additions = header.additions.iter().map(|new| {
                let (before, after) = if new.in_front { ("", "+") } else { ("+", "") };
                (new.name.start(), format!("{before}{}{after}", self.token(new.name)))
            });
            self.list("[", additions.collect(), "]", last.name.end(), statement.depth);
        }
        let parents = header.parents.iter().map(|&name| (name.start(), self.token(name)));
        self.list("(", parents.collect(), "):", statement.extent.end(), statement.depth);
    }

    fn entry(&mut self, entry: &Entry, statement: &Statement) {
        self.push("", entry.name, "");
        match &entry.key {
            Some(Selector::One(key)) => self.push("[", key.extent, "]"),
            Some(Selector::Every) => self.out.push_str("[*]"),
            None => {}
        }
        if let Some(ty) = &entry.ty {
            self.out.push_str(" : ");
            self.type_name(ty);
        }
        if let Some((operator, _)) = entry.operator {
            self.out += &format!(" {}{operator} ", "@".repeat(entry.overrides as usize));
        }
        match &entry.value {
            Some(Literal::Atom(atom)) => self.push("", atom.extent, ""),
            Some(Literal::Container { extent, items }) => {
                let items = items.iter().map(|item| {
                    let mut text = self.token(item.key.extent);
                    if let Some(value) = item.value {
                        text.extend([": ", &self.token(value.extent)]);
                    }
                    (item.key.extent.start(), text)
                });
                let open = if self.file.text(*extent).starts_with('o') { "o{" } else { "{" };
                self.list(open, items.collect(), "}", extent.end(), statement.depth);
            }
            None => {}
        }
    }

    fn type_name(&mut self, ty: &TypeName) {
        self.push("", ty.name, "");
        for (at, argument) in ty.arguments.iter().enumerate() {
            self.out.push_str(if at == 0 { "(" } else { ", " });
            self.type_name(argument);
        }
        if !ty.arguments.is_empty() {
            self.out.push(')');
        }
    }

    /// Prints a list that ends at byte `end`: on one line if it fits and holds no comment.
    fn list(&mut self, open: &str, items: Vec<ListItem>, close: &str, end: usize, depth: usize) {
        self.out.push_str(open);
        let texts: Vec<&str> = items.iter().map(|(_, text)| &**text).collect();
        let flat = texts.join(", ") + close;
        let column = self.out.chars().rev().take_while(|&c| c != '\n').count();
        let fits = items.is_empty() || column + flat.chars().count() <= WIDTH;
        if fits && self.comments.front().is_none_or(|comment| comment.at >= end) {
            return self.out.push_str(&flat);
        }
        // Items fill each line, unless there are comments that belong to single ones.
        let fill = self.comments.front().is_none_or(|comment| comment.at >= end);
        let mut room = 0;
        for (start, text) in &items {
            let length = text.chars().count() + 1;
            if fill && length < room && !text.contains('\n') {
                self.out.push(' ');
                room -= 1;
            } else {
                self.comments_before(*start, depth + 1);
                self.new_line(depth + 1);
                room = WIDTH.saturating_sub(4 * (depth + 1));
            }
            self.out.extend([text, ","]);
            room = room.saturating_sub(length);
        }
        self.comments_before(end, depth + 1);
        self.new_line(depth);
        self.out.push_str(close);
    }

    fn comments_before(&mut self, end: usize, depth: usize) {
        let mut line_is_free = true;
        while let Some(comment) = self.comments.pop_front_if(|comment| comment.at < end) {
            if line_is_free && !comment.on_own_line {
                self.end_line_with(comment.text);
            } else {
                self.new_line(depth);
                self.out.push_str(comment.text);
            }
            line_is_free = false;
        }
    }

    fn push(&mut self, before: &str, token: Extent, after: &str) {
        let token = self.token(token);
        self.out.extend([before, &token, after]);
    }

    /// A name, number or string in its canonical spelling.
    fn token(&self, extent: Extent) -> String {
        let text = self.file.text(extent);
        match text.as_bytes() {
            [b'\'', inner @ .., b'\''] if !inner.contains(&b'"') => {
                format!("\"{}\"", &text[1..text.len() - 1])
            }
            [b'"' | b'\'', ..] => text.to_owned(),
            _ => tidy(text),
        }
    }
}

/// Whether a blank line must part two statements: objects, imports and directives stand apart.
fn stand_apart(previous: &Statement, next: &Statement) -> bool {
    let same_kind = std::mem::discriminant(&previous.kind) == std::mem::discriminant(&next.kind);
    next.depth == 0 && !same_kind
}

fn comments_in(file: &File, statement: Extent) -> VecDeque<Comment<'_>> {
    let text = file.text(statement);
    let mut comments = VecDeque::new();
    let (mut at, mut quote) = (0, None);
    while let Some(&byte) = text.as_bytes().get(at) {
        match (quote, byte) {
            (Some(_), b'\\') => at += 1,
            (Some(open), _) if byte == open => quote = None,
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'#') => {
                let comment = text[at..].split('\n').next().unwrap_or_default();
                let before = text[..at].rsplit('\n').next().unwrap_or_default();
                comments.push_back(Comment {
                    at: statement.start() + at,
                    text: comment.trim_end(),
                    on_own_line: before.trim().is_empty(),
                });
                at += comment.len();
            }
            _ => {}
        }
        at += 1;
    }
    comments
}

//! Decides from indentation which object each statement belongs to.

use super::layout::INDENT;
use super::tree::{Kind, Statement};
use crate::Diagnostic;
use crate::limits::MAX_NESTING;
use crate::source::File;

/// An object whose body has not ended.
struct Open {
    /// Its header's place among the statements.
    header: usize,
    indent: usize,
    /// How its first statement is indented.
    body_indent: Option<usize>,
}

pub(super) struct Nesting<'a> {
    file: &'a File,
    statements: Vec<Statement>,
    open: Vec<Open>,
    /// Whether the last statement was out of place: a run of them is one mistake.
    was_astray: bool,
}

impl<'a> Nesting<'a> {
    pub(super) fn new(file: &'a File) -> Self {
        Self { file, statements: Vec::new(), open: Vec::new(), was_astray: false }
    }

    pub(super) fn finish(mut self) -> Vec<Statement> {
        self.statements.shrink_to_fit();
        self.statements
    }

    /// Places the next statement. False if it is nested too deeply to go on.
    pub(super) fn add(
        &mut self,
        mut statement: Statement,
        indent: usize,
        odd_indent: bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> bool {
        let is_entry = matches!(statement.kind, Kind::Entry(_) | Kind::Filler);
        if statement.broken && is_entry && indent == 0 {
            // Stray text at the margin says nothing about where the objects around it end.
            self.statements.push(statement);
            return true;
        }
        while self.open.last().is_some_and(|open| self.ends(open, is_entry, indent)) {
            self.require_body(diagnostics);
            self.open.pop();
        }
        statement.depth = self.open.len();
        let is_header = matches!(statement.kind, Kind::Header(_));
        if is_header && statement.depth == MAX_NESTING {
            let message = format!("objects nest more than {MAX_NESTING} deep");
            diagnostics.push(self.file.error("nesting-too-deep", statement.extent, message));
            return false;
        }
        let astray = indent != statement.depth * INDENT;
        if !statement.broken && !odd_indent {
            if is_entry == self.open.is_empty() && !is_header {
                diagnostics.push(self.misplaced(&statement, is_entry));
            } else if astray && !self.was_astray && !self.follows_suit(indent) {
                diagnostics.push(self.misindented(&statement, indent));
            }
        }
        self.was_astray = astray;
        if let Some(open) = self.open.last_mut() {
            open.body_indent.get_or_insert(indent);
            // The entry may just as well belong to the object around this one.
            if indent <= open.indent && statement.depth > 1 {
                self.statements[open.header].broken = true;
            }
        }
        if is_header {
            let header = self.statements.len();
            self.open.push(Open { header, indent, body_indent: None });
        }
        self.statements.push(statement);
        true
    }

    /// Whether a statement is more likely outside the innermost open object than inside it.
    fn ends(&self, open: &Open, is_entry: bool, indent: usize) -> bool {
        if is_entry && self.open.len() == 1 {
            return false;
        }
        match open.body_indent {
            Some(body) if body > open.indent => indent * 2 < open.indent + body,
            _ if is_entry => indent < open.indent,
            _ => indent <= open.indent,
        }
    }

    /// Whether wrong indentation only repeats that of the body's first statement.
    fn follows_suit(&self, indent: usize) -> bool {
        self.open.last().is_some_and(|open| open.body_indent == Some(indent))
    }

    /// Reports the innermost open object if nothing stands in it.
    pub(super) fn require_body(&self, diagnostics: &mut Vec<Diagnostic>) {
        let Some(open) = self.open.last().filter(|open| open.body_indent.is_none()) else {
            return;
        };
        let header = &self.statements[open.header];
        if !header.broken && open.header + 1 == self.statements.len() {
            let error = self.file.error("empty-object", header.extent, "this object has no body");
            diagnostics.push(error.with_help("write `pass` on the next line, four spaces deeper"));
        }
    }

    fn misplaced(&self, statement: &Statement, is_entry: bool) -> Diagnostic {
        let (message, help) = if is_entry {
            ("this line belongs in an object", "indent it under a header such as `Name():`")
        } else {
            ("imports and directives cannot stand in an object", "move it to the top of the file")
        };
        self.file.error("misplaced-statement", statement.extent, message).with_help(help)
    }

    fn misindented(&self, statement: &Statement, indent: usize) -> Diagnostic {
        let wanted = statement.depth * INDENT;
        let message = format!("expected {wanted} spaces of indentation, found {indent}");
        self.file
            .error("bad-indent", statement.extent, message)
            .with_help("indent each level by exactly four spaces")
    }
}

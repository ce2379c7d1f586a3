//! From the text of one file to its statements, with no knowledge of any other file.

mod advice;
mod layout;
mod nesting;
mod number;
mod statement;
pub(crate) mod tree;

use std::sync::Arc;

use crate::diagnostic::byte_order_mark;
use crate::limits::{MAX_ERRORS, MAX_FILE_BYTES};
use crate::names::tidy;
use crate::source::{Extent, File};
use crate::{Diagnostic, Place, Source};
pub(crate) use layout::INDENT;
use layout::Layout;
use nesting::Nesting;
pub use statement::RESERVED;
use tree::{Kind, Statement};

/// Boxed, to keep the results that carry it small.
type Mistake = Box<Diagnostic>;

/// One parsed source, ready for [`link`](crate::link) and cheap to clone.
///
/// Keep it to load again without parsing a file that has not changed.
#[derive(Clone, Debug)]
pub struct Parsed {
    pub(crate) file: Arc<File>,
    pub(crate) statements: Arc<Vec<Statement>>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// A limit stopped the parser, so the file may define more than is known.
    pub(crate) cut_short: bool,
}

impl Parsed {
    /// What was parsed.
    pub fn source(&self) -> &Source {
        &self.file.source
    }

    /// The dotted paths that it imports, in order. A path may name a file, a folder or an object.
    pub fn imports(&self) -> impl Iterator<Item = String> {
        self.statements.iter().filter_map(|statement| match &statement.kind {
            Kind::Import(import) => Some(tidy(self.file.text(import.path?))),
            _ => None,
        })
    }
}

/// Parses one source. Its syntax errors are reported when it is linked.
pub fn parse(source: &Source) -> Parsed {
    let file = File::new(source.clone());
    let mut diagnostics = Vec::new();
    let (statements, cut_short) = if source.text.len() > MAX_FILE_BYTES {
        let message = format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20);
        let error = Diagnostic::error("file-too-large", Place::whole_file(&source.path), message);
        diagnostics.push(error.with_help("split it into several files"));
        (Vec::new(), true)
    } else {
        statements(&file, &mut diagnostics)
    };
    diagnostics.sort_by(|one, other| one.place.cmp(&other.place));
    Parsed { file: Arc::new(file), statements: Arc::new(statements), diagnostics, cut_short }
}

/// The file's statements, and whether a limit cut them short.
fn statements(file: &File, diagnostics: &mut Vec<Diagnostic>) -> (Vec<Statement>, bool) {
    let mut layout = Layout::new(file);
    let mut nesting = Nesting::new(file);
    let mut next = layout.next(diagnostics);
    let mut cut_short = false;
    while let Some(chunk) = next {
        next = layout.next(diagnostics);
        let opens_block = next.as_ref().is_some_and(|next| next.indent > chunk.indent);
        let (indent, odd_indent) = (chunk.indent, chunk.odd_indent);
        let statement = statement::parse(file, chunk, opens_block, diagnostics);
        let fits = nesting.add(statement, indent, odd_indent, diagnostics);
        if !fits || diagnostics.len() > MAX_ERRORS {
            cut_short = true;
            break;
        }
    }
    if !cut_short {
        nesting.require_body(diagnostics);
    }
    let statements = nesting.finish();
    diagnostics.extend(missing_version(file, statements.first()));
    (statements, cut_short)
}

fn missing_version(file: &File, first: Option<&Statement>) -> Option<Diagnostic> {
    let extent = match first {
        Some(first) if first.broken && file.text(first.extent).contains("version") => return None,
        Some(Statement { kind: Kind::Directive(words), .. })
            if words.first().is_some_and(|&name| file.text(name) == "version") =>
        {
            return None;
        }
        Some(first) => first.extent,
        None => {
            let start = byte_order_mark(&file.source.text);
            Extent::new(start, start)
        }
    };
    let error = file.error("missing-version", extent, "the file does not start with `!version`");
    Some(error.with_help("make `!version 1` its first line"))
}

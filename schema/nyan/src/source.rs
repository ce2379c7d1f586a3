//! Source texts and positions in them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::diagnostic::byte_order_mark;
use crate::{Diagnostic, Place};

/// The text of one file, and where it stands among the names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// Shown in messages.
    pub path: Arc<str>,
    /// Dotted, such as `game.units`. Several sources may share one.
    pub namespace: String,
    /// The file's contents.
    pub text: Arc<str>,
    /// Namespaces tried in order for a name found nowhere else. Missing ones are skipped.
    /// The aliases that a prelude's own file defines count too.
    pub preludes: Arc<[String]>,
}

impl Source {
    /// A source with no preludes.
    pub fn new(path: &str, namespace: &str, text: &str) -> Self {
        Self {
            path: path.into(),
            namespace: namespace.to_owned(),
            text: text.into(),
            preludes: Arc::default(),
        }
    }
}

/// A stretch of one loaded source. [`Database::place`](crate::Database::place) spells it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    source: u32,
    pub(crate) extent: Extent,
}

impl Span {
    pub(crate) fn new(source: usize, extent: Extent) -> Self {
        let source = source as u32;
        Self { source, extent }
    }

    /// The index of its source among those that were loaded.
    pub fn source(self) -> usize {
        self.source as usize
    }

    /// The bytes it covers in its source's text.
    pub fn bytes(self) -> Range<usize> {
        self.extent.bytes()
    }

    /// The part of it that `bytes` covers, counted from its own start.
    pub fn part(self, bytes: Range<usize>) -> Self {
        let Range { start, end } = self.bytes();
        let inside = |offset: usize| start.saturating_add(offset).min(end);
        Self { extent: Extent::new(inside(bytes.start), inside(bytes.end)), ..self }
    }
}

/// A range of bytes in a file that the context names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Extent {
    start: u32,
    end: u32,
}

impl Extent {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        let (start, end) = (start as u32, end as u32);
        Self { start, end }
    }

    pub(crate) fn start(self) -> usize {
        self.start as usize
    }

    pub(crate) fn end(self) -> usize {
        self.end as usize
    }

    pub(crate) fn bytes(self) -> Range<usize> {
        self.start()..self.end()
    }
}

/// A source with an index of its lines, built when a place is first asked for.
#[derive(Debug)]
pub(crate) struct File {
    pub(crate) source: Source,
    line_breaks: OnceLock<Vec<u32>>,
}

impl File {
    pub(crate) fn new(source: Source) -> Self {
        let line_breaks = OnceLock::new();
        Self { source, line_breaks }
    }

    pub(crate) fn text(&self, extent: Extent) -> &str {
        &self.source.text[extent.bytes()]
    }

    pub(crate) fn place(&self, extent: Extent) -> Place {
        let Source { path, text, .. } = &self.source;
        let line_breaks = self
            .line_breaks
            .get_or_init(|| text.match_indices('\n').map(|(at, _)| at as u32).collect());
        let line = line_breaks.partition_point(|&at| at < extent.start) + 1;
        Place::on_line(path.clone(), text, line, extent.bytes())
    }

    pub(crate) fn error(
        &self,
        code: &'static str,
        extent: Extent,
        message: impl Into<String>,
    ) -> Diagnostic {
        Diagnostic::error(code, self.place(extent), message)
    }

    /// The comment lines directly above the line where `extent` starts, without their markers.
    pub(crate) fn comment_above(&self, extent: Extent) -> String {
        let before = &self.source.text[..extent.start()];
        let above = before[byte_order_mark(before)..].rsplit('\n').skip(1);
        let mut lines: Vec<&str> = above
            .map_while(|line| line.trim().strip_prefix('#'))
            .map(|line| line.trim_start_matches('#'))
            .map(|line| line.strip_prefix(' ').unwrap_or(line))
            .collect();
        lines.reverse();
        lines.join("\n")
    }
}

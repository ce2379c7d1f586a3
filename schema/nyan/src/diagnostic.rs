//! Errors and warnings that carry everything needed to print them.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;
use std::sync::Arc;

/// Characters of a line that a [`Place`] keeps, so many errors on one huge line stay small.
const KEPT_CHARACTERS: usize = 10_000;
/// Characters of a source line that are printed.
const WINDOW: usize = 120;
/// Characters of a message that are printed.
const MESSAGE_CHARACTERS: usize = 1_000;

/// Whether a diagnostic stops the rules from being used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The input is wrong.
    Error,
    /// The input works, but probably not as meant.
    Warning,
}

impl Display for Severity {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// A stretch of one line of a file. Places sort by file, then line, then column.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Place {
    /// The file's path, as shown to the user.
    pub file: Arc<str>,
    /// Counted from 1; 0 stands for the file as a whole.
    pub line: u32,
    /// In characters, counted from 1.
    pub column: u32,
    /// In characters, up to the end of the line.
    pub length: u32,
    /// The line without its line break, cut after 10,000 characters.
    pub source_line: String,
}

impl Place {
    /// The place of a range of bytes in `text`. A range that does not fit is moved to fit.
    #[doc(hidden)]
    pub fn in_text(file: &str, text: &str, bytes: Range<usize>) -> Self {
        let before = &text[..text.floor_char_boundary(bytes.start)];
        let line = before.bytes().filter(|&byte| byte == b'\n').count() + 1;
        Self::on_line(file.into(), text, line, bytes)
    }

    /// The file as a whole.
    #[doc(hidden)]
    pub fn whole_file(file: &str) -> Self {
        Self { file: file.into(), line: 0, column: 0, length: 0, source_line: String::new() }
    }

    /// Like [`Place::in_text`], for a caller that knows the line's number.
    pub(crate) fn on_line(file: Arc<str>, text: &str, line: usize, bytes: Range<usize>) -> Self {
        let start = text.floor_char_boundary(bytes.start);
        let line_start = match text[..start].rfind('\n') {
            Some(line_break) => line_break + 1,
            None => byte_order_mark(text),
        };
        let source_line = text[line_start..].split('\n').next().unwrap_or_default();
        let source_line = source_line.trim_end_matches('\r');
        let start = source_line.floor_char_boundary(start.saturating_sub(line_start));
        let end = source_line.floor_char_boundary(bytes.end.saturating_sub(line_start));
        Self {
            file,
            line: line as u32,
            column: source_line[..start].chars().count() as u32 + 1,
            length: source_line[start..end.max(start)].chars().count() as u32,
            source_line: source_line.chars().take(KEPT_CHARACTERS).collect(),
        }
    }

    /// Writes the arrow line, then the source line with `mark` under the place.
    fn excerpt(&self, f: &mut Formatter<'_>, gutter: usize, mark: &str) -> fmt::Result {
        write!(f, "\n{:gutter$}--> {self}", "")?;
        let line: Vec<char> = self.source_line.chars().collect();
        let start = (self.column as usize).saturating_sub(1);
        if self.line == 0 || start > line.len() {
            return Ok(());
        }
        let from = start.saturating_sub(WINDOW / 3).min(line.len().saturating_sub(WINDOW));
        let to = line.len().min(from + WINDOW);
        let end = to.min(start + self.length as usize);
        let shown = |range: Range<usize>| printable(line[range].iter().copied());
        let ellipsis = |cut| if cut { "..." } else { "" };
        let before = format!("{}{}", ellipsis(from > 0), shown(from..start));
        let (marked, after) = (shown(start..end), shown(end..to));
        let text = format!("{before}{marked}{after}{}", ellipsis(to < line.len()));
        let (indent, marks) = (before.chars().count(), marked.chars().count().max(1));
        write!(f, "\n{:gutter$} |", "")?;
        write!(f, "\n{:gutter$} | {}", self.line, text.trim_end())?;
        write!(f, "\n{:gutter$} | {:indent$}{}", "", "", mark.repeat(marks))
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(self.file.chars()))?;
        if self.line > 0 {
            write!(f, ":{}:{}", self.line, self.column)?;
        }
        Ok(())
    }
}

/// One problem in a user's file. It displays in the manner of `rustc`, with no final line break.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// A stable name in kebab case, such as `unknown-member`.
    pub code: &'static str,
    /// What is wrong.
    pub message: String,
    /// Where it is wrong.
    pub place: Place,
    /// How to fix it.
    pub help: Option<String>,
    /// Other places that bear on it.
    pub notes: Vec<(Place, String)>,
}

impl Diagnostic {
    /// An error with no help or notes.
    #[doc(hidden)]
    pub fn error(code: &'static str, place: Place, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code,
            message: message.into(),
            place,
            help: None,
            notes: Vec::new(),
        }
    }

    /// A warning with no help or notes.
    #[doc(hidden)]
    pub fn warning(code: &'static str, place: Place, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, place, message) }
    }

    /// Sets the suggested fix.
    #[must_use]
    #[doc(hidden)]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        self.with_any_help(Some(help))
    }

    /// Sets the suggested fix, if there is one.
    #[must_use]
    #[doc(hidden)]
    pub fn with_any_help(mut self, help: Option<impl Into<String>>) -> Self {
        self.help = help.map(Into::into).or(self.help);
        self
    }

    /// Points at another place as well.
    #[must_use]
    #[doc(hidden)]
    pub fn with_note(mut self, place: Place, note: impl Into<String>) -> Self {
        self.notes.push((place, note.into()));
        self
    }
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let lines = self.notes.iter().map(|(place, _)| place.line);
        let gutter = lines.fold(self.place.line, u32::max).to_string().len();
        let message = sentence(&self.message);
        write!(f, "{}[{}]: {message}", self.severity, self.code)?;
        self.place.excerpt(f, gutter, "^")?;
        for (place, note) in &self.notes {
            write!(f, "\nnote: {}", sentence(note))?;
            place.excerpt(f, gutter, "-")?;
        }
        if let Some(help) = &self.help {
            write!(f, "\n{:gutter$} = help: {}", "", sentence(help))?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostic {}

/// The length in bytes of the mark that `text` starts with, or 0.
pub(crate) fn byte_order_mark(text: &str) -> usize {
    text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len()
}

/// A message, which may quote any amount of user text, made fit for a terminal.
fn sentence(text: &str) -> String {
    let mut characters = text.chars();
    let shown = printable(characters.by_ref().take(MESSAGE_CHARACTERS));
    shown + characters.next().map_or("", |_| "...")
}

/// Replaces whatever could move the cursor or reorder the text on a terminal.
fn printable(characters: impl Iterator<Item = char>) -> String {
    let mut shown = String::new();
    for character in characters {
        match character {
            '\t' => shown.push_str("    "),
            '\n' => shown.push(' '),
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => shown.push('\u{fffd}'),
            _ if character.is_control() => shown.push('\u{fffd}'),
            _ => shown.push(character),
        }
    }
    shown
}

/// The candidate most like `word`, if any is near enough to be what was meant.
///
/// Case is ignored. Of equally near candidates the first in alphabetical order wins.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing costs the product of the lengths, and nobody mistypes a name this long.
    if word.len() > 200 {
        return None;
    }
    let word = word.to_lowercase();
    let length = word.chars().count();
    let allowed = (length / 3).max(usize::from(length > 1));
    candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| {
            let distance = strsim::osa_distance(&word, &candidate.to_lowercase());
            (distance, candidate)
        })
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

/// The usual wording of a suggestion.
pub(crate) fn did_you_mean(name: impl Display) -> String {
    format!("did you mean `{name}`?")
}

//! Where things are in the text of a rule file, and the changes that keep its layout.

use std::ops::Range;

use bartizan_nyan::{Database, ObjectId};

/// Some bytes of a text, and what is to take their place.
pub(super) type Replacement = (Range<usize>, String);

const INDENT: &str = "    ";

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

/// Just after the line break that follows `at`.
fn line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |end| at + end + 1)
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The characters of `text` that are in no string or comment, each with its place. A string counts
/// as its two quotes.
fn code(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut until, mut escaped) = (None, false);
    text.char_indices().filter(move |&(_, character)| {
        let was_escaped = std::mem::replace(&mut escaped, false);
        match (until, character) {
            (Some('"' | '\''), '\\') => escaped = !was_escaped,
            (Some(end), _) if character == end && !was_escaped => until = None,
            (None, '#') => until = Some('\n'),
            (None, '"' | '\'') => {
                until = Some(character);
                return true;
            }
            _ => {}
        }
        until.is_none()
    })
}

/// The bytes of a line's operand, given those of the line.
pub(super) fn operand(text: &str, line: Range<usize>) -> Option<Range<usize>> {
    let mut after = code(&text[line.clone()]).skip_while(|&(_, it)| it != '=').skip(1);
    Some(line.start + after.find(|(_, it)| !it.is_whitespace())?.0..line.end)
}

/// A set or a dict as it is written.
pub(super) struct Container<'a> {
    text: &'a str,
    /// Between its braces.
    inside: Range<usize>,
    pub(super) items: Vec<Range<usize>>,
}

impl<'a> Container<'a> {
    pub(super) fn at(text: &'a str, operand: Range<usize>) -> Option<Self> {
        let marks = code(&text[operand.clone()]).map(|(at, it)| (operand.start + at, it));
        let mut marks =
            marks.skip_while(|&(_, it)| it != '{').filter(|(_, it)| !it.is_whitespace());
        let (open, mut items, mut item) = (marks.next()?.0, Vec::new(), None::<Range<usize>>);
        for (at, mark) in marks {
            match mark {
                ',' | '}' => items.extend(item.take()),
                _ => item.get_or_insert(at..at).end = at + mark.len_utf8(),
            }
        }
        Some(Self { text, inside: open + 1..operand.end - 1, items })
    }

    pub(super) fn set_value(&self, index: usize, value: &str) -> Option<Replacement> {
        let item = self.items.get(index)?;
        let mut after = code(&self.text[item.clone()]).skip_while(|&(_, it)| it != ':').skip(1);
        Some((
            item.start + after.find(|(_, it)| !it.is_whitespace())?.0..item.end,
            value.to_owned(),
        ))
    }

    pub(super) fn push(&self, item: &str) -> Replacement {
        let Some(last) = self.items.last() else {
            return (self.inside.start..self.inside.start, item.to_owned());
        };
        let (start, end) = (line_start(self.text, last.start), line_end(self.text, last.end));
        let (before, after) = (&self.text[start..last.start], &self.text[last.end..end]);
        match (
            before.trim().is_empty(),
            after.trim_start().starts_with(',') && end <= self.inside.end,
        ) {
            (true, true) => (end..end, format!("{before}{item},\n")),
            (true, false) => (last.end..last.end, format!(",\n{before}{item}")),
            (false, _) => (last.end..last.end, format!(", {item}")),
        }
    }

    pub(super) fn remove(&self, index: usize) -> Option<Replacement> {
        let item = self.items.get(index)?.clone();
        let line = line_start(self.text, item.start)..line_end(self.text, item.end);
        let rest = self.text[item.end..line.end].trim_start().trim_start_matches(',').trim_start();
        let is_alone = self.text[line.start..item.start].trim().is_empty()
            && (rest.is_empty() || rest.starts_with('#'));
        let bytes = match (index.checked_sub(1), self.items.get(index + 1)) {
            _ if is_alone => line,
            (_, Some(next)) if next.start < line.end => item.start..next.start,
            (Some(before), _) if self.items[before].end > line.start => {
                self.items[before].end..item.end
            }
            (_, Some(next)) => item.start..next.start,
            (Some(before), None) => self.items[before].end..item.end,
            (None, None) => self.inside.clone(),
        };
        Some((bytes, String::new()))
    }
}

/// The text of one object, in whole lines.
pub(super) struct Block<'a> {
    text: &'a str,
    /// From its header to the end of its last line.
    bytes: Range<usize>,
    body: usize,
    /// After the last entry that comes before anything nested.
    entries_end: Option<usize>,
    has_nested: bool,
    /// How many entries and nested objects it has.
    statements: usize,
}

/// Where the last statement of an object ends, or else its name.
fn last_byte(db: &Database, object: ObjectId) -> usize {
    let nested = db.nested(object).last().map(|&inner| last_byte(db, inner));
    entries(db, object).chain(nested).fold(db.span(object).bytes().end, usize::max)
}

/// Where each line ends, and each declaration that is no line.
fn entries(db: &Database, object: ObjectId) -> impl Iterator<Item = usize> {
    let bare = db
        .declared(object)
        .filter(move |&it| db.lines(object).iter().all(|line| line.member != it));
    let spans =
        db.lines(object).iter().map(|line| line.span).chain(bare.map(|it| db.member(it).span));
    spans.map(|span| span.bytes().end)
}

impl<'a> Block<'a> {
    /// `db` must have the objects as they are written in `text`.
    pub(super) fn of(db: &Database, text: &'a str, object: ObjectId) -> Self {
        let name = db.span(object).bytes();
        let start = line_start(text, name.start);
        let colon = code(&text[name.end..]).find(|&(_, it)| it == ':').map_or(0, |(at, _)| at);
        let (body, depth) = (line_end(text, name.end + colon), indent_of(&text[start..]).len());
        let mut end = line_end(text, last_byte(db, object)).max(body);
        // A `pass` or a comment may follow its last statement.
        let mut at = end;
        for line in text[end..].split_inclusive('\n') {
            at += line.len();
            match (line.trim().is_empty(), indent_of(line).len() > depth) {
                (true, _) => {}
                (false, true) => end = at,
                (false, false) => break,
            }
        }
        let first_nested = db.nested(object).first().map(|&inner| db.span(inner).bytes().start);
        let early = entries(db, object).filter(|&end| first_nested.is_none_or(|first| end < first));
        Self {
            text,
            bytes: start..end,
            body,
            entries_end: early.max().map(|end| line_end(text, end)),
            has_nested: first_nested.is_some(),
            statements: entries(db, object).count() + db.nested(object).len(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.statements == 0
    }

    /// The lines of its body, each with where it starts.
    fn lines(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let lines = self.text[self.body..self.bytes.end].split_inclusive('\n');
        lines.scan(self.body, |at, line| Some((std::mem::replace(at, *at + line.len()), line)))
    }

    fn indent(&self) -> String {
        let mut statements = self.lines().map(|(_, line)| line);
        let first =
            statements.find(|line| !line.trim().is_empty() && !line.trim().starts_with('#'));
        let own = || indent_of(&self.text[self.bytes.start..]).to_owned() + INDENT;
        first.map_or_else(own, |line| indent_of(line).to_owned())
    }

    /// Puts whole lines at `at`, or else in place of its `pass`.
    fn insert(&self, at: usize, lines: &[String], [before, after]: [bool; 2]) -> Replacement {
        let indent = self.indent();
        let new: String = lines.iter().map(|line| format!("{indent}{line}\n")).collect();
        let filler = self.lines().find(|(_, line)| ["pass", "..."].contains(&line.trim()));
        if let Some((start, line)) = filler.filter(|_| self.is_empty()) {
            return (start..start + line.len(), new);
        }
        let gap = |wanted| if wanted { "\n" } else { "" };
        let unended = gap(!self.text[..at].ends_with('\n'));
        (at..at, [unended, gap(before), &new, gap(after)].concat())
    }

    /// Adds a line after the one that ends at `after`, or else after its other entries.
    pub(super) fn add_line(&self, line: String, after: Option<usize>) -> Replacement {
        let at = after.map(|end| line_end(self.text, end)).or(self.entries_end);
        let touches_nested =
            at.is_none() && self.has_nested && !self.text[self.body..].starts_with('\n');
        self.insert(at.unwrap_or(self.body), &[line], [false, touches_nested])
    }

    /// Adds an object, given by its header and the lines of its body.
    pub(super) fn add_nested(&self, header: &str, body: &[String]) -> Replacement {
        self.insert(self.bytes.end, &definition(header, body), [!self.has_nested, false])
    }

    /// Takes out the statement on these bytes, with the comment above it.
    pub(super) fn remove(&self, statement: Range<usize>) -> Replacement {
        let bytes = with_comment(self.text, statement);
        (bytes, if self.statements == 1 { self.indent() + "pass\n" } else { String::new() })
    }

    /// Takes it out of its `container`, or else out of the file, leaving no two gaps in a row.
    pub(super) fn remove_from(&self, container: Option<&Self>) -> Replacement {
        let whole = self.bytes.start..self.bytes.end - 1;
        let (mut bytes, filler) = match container {
            Some(container) => container.remove(whole),
            None => (with_comment(self.text, whole), String::new()),
        };
        let rest = &self.text[bytes.end..];
        if self.text[..bytes.start].ends_with("\n\n") && (rest.is_empty() || rest.starts_with('\n'))
        {
            bytes.start -= 1;
        }
        (bytes, filler)
    }
}

/// The whole lines that `bytes` lie on, and the comment lines directly above them.
fn with_comment(text: &str, bytes: Range<usize>) -> Range<usize> {
    let (start, end) =
        (line_start(text, bytes.start), line_end(text, text.floor_char_boundary(bytes.end)));
    let indent = indent_of(&text[start..]);
    let above = text[..start].split_inclusive('\n').rev();
    let comment =
        above.take_while(|line| line.strip_prefix(indent).is_some_and(|it| it.starts_with('#')));
    start - comment.map(str::len).sum::<usize>()..end
}

fn definition(header: &str, body: &[String]) -> Vec<String> {
    let filler = body.is_empty().then_some("pass");
    let body = body.iter().map(String::as_str).chain(filler).map(|line| format!("{INDENT}{line}"));
    [format!("{header}:")].into_iter().chain(body).collect()
}

/// Adds an object at the end of a file.
pub(super) fn append(text: &str, header: &str, body: &[String]) -> Replacement {
    let gap = "\n".repeat(2_usize.saturating_sub(text.len() - text.trim_end_matches('\n').len()));
    (text.len()..text.len(), gap + &definition(header, body).join("\n") + "\n")
}

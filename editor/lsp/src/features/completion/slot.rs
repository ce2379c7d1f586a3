//! Works out what is being typed from the text before the cursor, which need not parse.

use crate::text::is_word;

/// What belongs at the cursor.
#[derive(Debug, PartialEq)]
pub(super) enum Slot<'a> {
    /// The first word of a statement.
    Start,
    Import,
    Target,
    Parent,
    Type,
    /// Some part of a line for the member with this name.
    Line(&'a str, Part),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part {
    /// `name[…]`
    Key,
    /// `name[key] = …`
    Entry,
    /// `name = …`
    Whole,
    /// `name = {…}`
    Item,
    /// `name = {key: …}`
    PairValue,
}

#[derive(Debug, PartialEq)]
pub(super) struct Typing<'a> {
    pub(super) slot: Slot<'a>,
    /// Where the statement starts.
    pub(super) statement: usize,
    /// Where the words that a completion replaces start.
    pub(super) start: usize,
    /// The elements or keys that come before it in its braces.
    pub(super) earlier: Vec<&'a str>,
}

/// A mark of punctuation, with the words between it and the mark before.
struct Mark<'a> {
    character: char,
    words: &'a str,
    words_start: usize,
}

/// Reads `text`, which ends at the cursor, from the start of some statement. `None` in a comment or
/// a string, and where no name belongs.
///
/// The colon in `unit:4` is no punctuation if `starts_alias` says so of the text that it ends.
pub(super) fn typing(
    text: &str,
    from: usize,
    starts_alias: impl Fn(&str) -> bool,
) -> Option<Typing<'_>> {
    let Scan { statement, mut marks, words } = scan(text, from)?;
    let mut start = words.unwrap_or(text.len());
    let has_value = marks.iter().any(|mark| matches!(mark.character, '=' | '<' | '(' | '['));
    let ends_prefix = |mark: &mut Mark| {
        let prefix = &text[mark.words_start..start];
        let is_unbroken = !mark.words.is_empty() && !prefix.contains('\n');
        has_value && mark.character == ':' && is_unbroken && starts_alias(prefix)
    };
    if let Some(colon) = marks.pop_if(ends_prefix) {
        start = colon.words_start;
    }
    let Some(first) = marks.first() else {
        let head = &text[start..];
        let (slot, typed) = match head.strip_prefix("import ") {
            Some(path) => (Slot::Import, path.trim_start()),
            None => (Slot::Start, head),
        };
        let is_name = typed.trim_start_matches('!').chars().all(|it| is_word(it) || it == '.');
        let start = text.len() - typed.len();
        return is_name.then_some(Typing { slot, statement, start, earlier: Vec::new() });
    };
    let signs: String = marks.iter().map(|mark| mark.character).collect();
    let slot = match signs.split_once('=') {
        Some((head, value)) => Slot::Line(first.words, part(head, value)?),
        None if signs.starts_with(':') && !signs.ends_with(')') => Slot::Type,
        None if signs == "[" => Slot::Line(first.words, Part::Key),
        None if signs == "<" => Slot::Target,
        None if signs.ends_with(['(', '[', ',', '+']) && signs.starts_with(['(', '<']) => {
            Slot::Parent
        }
        None => return None,
    };
    let items = marks.iter().skip_while(|mark| !matches!(mark.character, '{' | '(')).skip(1);
    let earlier = items.map(|mark| mark.words).collect();
    Some(Typing { slot, statement, start, earlier })
}

/// Which part of a line follows the marks before and after its `=`.
fn part(head: &str, value: &str) -> Option<Part> {
    match value.chars().last() {
        None if head.starts_with('[') => Some(Part::Entry),
        None => Some(Part::Whole),
        _ if !value.starts_with('{') => None,
        Some('{' | ',') => Some(Part::Item),
        Some(':') => Some(Part::PairValue),
        _ => None,
    }
}

struct Scan<'a> {
    statement: usize,
    marks: Vec<Mark<'a>>,
    /// Where the words after the last mark start.
    words: Option<usize>,
}

fn scan(text: &str, from: usize) -> Option<Scan<'_>> {
    let indent = |at: usize| at - text[..at].rfind('\n').map_or(0, |line_break| line_break + 1);
    let (mut statement, mut marks, mut words, mut depth) = (None, Vec::new(), None, 0);
    let mut characters = text[from..].char_indices().map(|(at, it)| (from + at, it));
    while let Some((at, mut character)) = characters.next() {
        if character == '#' {
            character = characters.find(|&(_, it)| it == '\n')?.1;
        }
        match character {
            '\n' if depth == 0 => (statement, marks, words) = (None, Vec::new(), None),
            '\n' => words = None,
            _ if character.is_whitespace() => {}
            // Only a title has an apostrophe after a letter.
            '"' | '\'' if character == '"' || words.is_none() => {
                let mut is_shielded = false;
                characters.find(|&(_, it)| {
                    let closes = it == character && !is_shielded;
                    is_shielded = it == '\\' && !is_shielded;
                    closes
                })?;
                let words_start = words.take().unwrap_or(at);
                marks.push(Mark { character: '"', words: "", words_start });
            }
            _ if "=:,()[]{}<>+*/|&@".contains(character) || text[at..].starts_with("-=") => {
                depth += usize::from("([{".contains(character));
                depth = depth.saturating_sub(usize::from(")]}".contains(character)));
                let words_start = words.take().unwrap_or(at);
                marks.push(Mark {
                    character,
                    words: text[words_start..at].trim_end(),
                    words_start,
                });
            }
            _ => drop(words.get_or_insert(at)),
        }
        if !character.is_whitespace() {
            statement.get_or_insert(at);
        }
    }
    // A line that is no deeper than a statement is not part of it, whatever is left unclosed.
    let line = text.rfind('\n').map_or(0, |line_break| line_break + 1);
    let first = text.len() - text[line..].trim_start().len();
    match statement {
        Some(statement) if statement < line && indent(first) <= indent(statement) => {
            scan(text, line)
        }
        _ => Some(Scan { statement: statement.unwrap_or(text.len()), marks, words }),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_a_completion_replaces_is_always_on_the_cursors_line() {
        let pieces = ["a", "é", " ", "\n", "\n  ", "={", "(", "}", ":", "\"", "'", "#", "import "];
        for mut number in 0..pieces.len().pow(5) {
            let mut text = String::new();
            for _ in 0..5 {
                text += pieces[number % pieces.len()];
                number /= pieces.len();
            }
            if let Some(typing) = super::typing(&text, 0, |_| true) {
                assert!(typing.statement <= typing.start, "{text:?}");
                assert!(!text[typing.start..].contains('\n'), "{text:?}");
            }
        }
    }
}

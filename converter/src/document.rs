//! Rule files as a tree, before they are written out.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};

/// Marks a name that is counted from the pack's root, so that it can be spelt to suit the file
/// that it ends up in. No text from a dat keeps its control characters.
const MARK: char = '\u{1}';

/// The objects of each file, by its namespace within the pack.
pub(crate) type Document = BTreeMap<String, Vec<Object>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Object {
    pub(crate) comment: Vec<String>,
    pub(crate) name: String,
    pub(crate) parent: String,
    /// What it patches.
    pub(crate) target: Option<String>,
    /// A parent that it puts before its target's others.
    pub(crate) addition: Option<String>,
    pub(crate) lines: Vec<Line>,
    pub(crate) nested: Vec<Object>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Line {
    /// With its key, if it has one.
    pub(crate) member: String,
    pub(crate) operator: &'static str,
    pub(crate) value: String,
}

/// A reference to the object at `path` in the pack.
pub(crate) fn reference(path: impl Display) -> String {
    format!("{MARK}{path}")
}

/// The path that a [`reference`] holds.
pub(crate) fn referred(reference: &str) -> Option<&str> {
    reference.strip_prefix(MARK)
}

/// A set, or with `"key: value"` items a dict. Repeats are left out.
pub(crate) fn set(items: impl IntoIterator<Item = String>) -> String {
    let mut unique: Vec<String> = Vec::new();
    for item in items {
        if !unique.contains(&item) {
            unique.push(item);
        }
    }
    format!("{{{}}}", unique.join(", "))
}

/// The items of what [`set`] wrote.
pub(crate) fn items(set: &str) -> Option<impl Iterator<Item = &str>> {
    let inside = set.strip_prefix('{')?.strip_suffix('}')?;
    Some(inside.split(", ").filter(|item| !item.is_empty()))
}

/// A string. The language has no escapes, so whatever could end one early is replaced.
pub(crate) fn text(text: &str) -> String {
    format!(
        "\"{}\"",
        text.trim().replace('"', "'").replace('\\', "/").replace(char::is_control, " ")
    )
}

pub(crate) fn truth(truth: bool) -> String {
    if truth { "True" } else { "False" }.to_owned()
}

impl Line {
    pub(crate) fn new(
        member: impl Into<String>,
        operator: &'static str,
        value: impl Display,
    ) -> Self {
        Self { member: member.into(), operator, value: value.to_string() }
    }
}

impl Object {
    pub(crate) fn new(name: impl Into<String>, parent: impl Into<String>) -> Self {
        Self { name: name.into(), parent: parent.into(), ..Self::default() }
    }

    pub(crate) fn patch(
        name: impl Into<String>,
        target: impl Into<String>,
        lines: Vec<Line>,
    ) -> Self {
        Self { name: name.into(), target: Some(target.into()), lines, ..Self::default() }
    }

    /// Adds the line `member = value`.
    pub(crate) fn with(mut self, member: &str, value: impl Display) -> Self {
        self.lines.push(Line::new(member, "=", value));
        self
    }

    /// Adds a line only if there is a value for it.
    pub(crate) fn with_some(self, member: &str, value: Option<impl Display>) -> Self {
        match value {
            Some(value) => self.with(member, value),
            None => self,
        }
    }

    /// Adds a set, unless it is empty.
    pub(crate) fn with_set(self, member: &str, items: impl IntoIterator<Item = String>) -> Self {
        self.with_some(member, Some(set(items)).filter(|set| set != "{}"))
    }

    pub(crate) fn with_aliases(self, aliases: impl IntoIterator<Item = impl Display>) -> Self {
        let aliases = set(aliases.into_iter().map(|alias| format!("\"{alias}\"")));
        self.with_some("aliases", (aliases != "{}").then(|| format!("o{aliases}")))
    }

    /// The value of its line for `member`.
    pub(crate) fn value(&self, member: &str) -> Option<&str> {
        self.lines.iter().find(|line| line.member == member).map(|line| line.value.as_str())
    }

    /// Nests `object`, numbering its name if that is taken.
    pub(crate) fn nest(&mut self, mut object: Self) {
        object.name =
            free_name(&object.name, |name| self.nested.iter().any(|other| other.name == name));
        self.nested.push(object);
    }

    fn write(&self, out: &mut String, depth: usize) -> std::fmt::Result {
        let indent = "    ".repeat(depth);
        self.comment.iter().try_for_each(|line| writeln!(out, "{indent}# {line}"))?;
        let target = self.target.as_ref().map(|target| format!("<{target}>")).unwrap_or_default();
        let addition =
            self.addition.as_ref().map(|parent| format!("[{parent}+]")).unwrap_or_default();
        writeln!(out, "{indent}{}{target}{addition}({}):", self.name, self.parent)?;
        for Line { member, operator, value } in &self.lines {
            writeln!(out, "{indent}    {member} {operator} {value}")?;
        }
        if self.lines.is_empty() && self.nested.is_empty() {
            writeln!(out, "{indent}    pass")?;
        } else if depth == 0 && !self.lines.is_empty() && !self.nested.is_empty() {
            writeln!(out)?;
        }
        self.nested.iter().try_for_each(|inner| inner.write(out, depth + 1))
    }
}

/// `wanted`, or it with the lowest number that makes it not `taken`.
pub(crate) fn free_name(wanted: &str, taken: impl Fn(&str) -> bool) -> String {
    let join = if wanted.ends_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
    let numbered = (2..).map(|number| format!("{wanted}{join}{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| !taken(name)).unwrap_or_default()
}

/// The text of a file. `spell` turns the path of each reference into a name.
pub(crate) fn write(objects: &[Object], spell: impl Fn(&str) -> String) -> String {
    let mut marked = "!version 1\n".to_owned();
    for object in objects {
        marked.push('\n');
        // Writing to a string cannot fail.
        let _ = object.write(&mut marked, 0);
    }
    let mut pieces = marked.split(MARK);
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let end = piece
            .find(|c: char| !(c.is_ascii_alphanumeric() || "_.".contains(c)))
            .unwrap_or(piece.len());
        out.extend([&spell(&piece[..end]), &piece[end..]]);
    }
    out
}

/// Reads one of the converter's own templates: plain objects and `=` lines, in which `<word>`
/// stands for what `fill` gives. A nested object with a gap that cannot be filled is left out,
/// and so is such a line of a top-level one.
pub(crate) fn from_template(template: &str, fill: impl Fn(&str) -> Option<String>) -> Vec<Object> {
    let filled = |value: &str| {
        let mut pieces = value.split(['<', '>']).enumerate();
        pieces.try_fold(String::new(), |out, (index, piece)| match index % 2 {
            0 => Some(out + piece),
            _ => Some(out + &fill(piece)?),
        })
    };
    let (mut objects, mut comment, mut dropping) = (Vec::<Object>::new(), Vec::new(), None);
    for line in template.lines().filter(|line| !line.trim().is_empty()) {
        let (depth, line) = ((line.len() - line.trim_start().len()) / 4, line.trim());
        dropping.take_if(|dropped| depth <= *dropped);
        if dropping.is_some() {
            continue;
        } else if let Some(text) = line.strip_prefix("# ") {
            comment.push(text.to_owned());
        } else if let Some((name, parent)) =
            line.strip_suffix("):").and_then(|header| header.split_once('('))
        {
            let object =
                Object { comment: std::mem::take(&mut comment), ..Object::new(name, parent) };
            innermost(&mut objects, depth).push(object);
        } else if let Some((member, value)) = line.split_once(" = ") {
            let siblings = innermost(&mut objects, depth.saturating_sub(1));
            match (filled(member).zip(filled(value)), siblings.last_mut()) {
                (Some((member, value)), Some(object)) => {
                    object.lines.push(Line::new(&member, "=", value));
                }
                (None, Some(_)) if depth > 1 => dropping = siblings.pop().map(|_| depth - 1),
                _ => {}
            }
        }
    }
    objects
}

/// The list that an object `depth` levels down is added to.
fn innermost(objects: &mut Vec<Object>, depth: usize) -> &mut Vec<Object> {
    match objects.len().checked_sub(1).filter(|_| depth > 0) {
        Some(last) => innermost(&mut objects[last].nested, depth - 1),
        None => objects,
    }
}

/// About how many lines `objects` take once long sets are wrapped.
pub(crate) fn length(objects: &[Object]) -> usize {
    let wrapped = |line: &Line| if line.value.len() > 80 { 3 + line.value.len() / 80 } else { 1 };
    objects
        .iter()
        .map(|object| 1 + object.lines.iter().map(wrapped).sum::<usize>() + length(&object.nested))
        .sum()
}

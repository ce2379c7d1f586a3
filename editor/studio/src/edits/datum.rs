//! Values and objects by name, which outlast the checks that an edit takes.

use bartizan_nyan::{Database, ObjectId, Value};
use bartizan_rules::Objects;

/// A value whose objects are named in full.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Datum {
    /// A number, a text or a constant, as it is written.
    Plain(String),
    Object(String),
    Set(Vec<Datum>),
    OrderedSet(Vec<Datum>),
    Dict(Vec<(Datum, Datum)>),
}

/// How an object's name is written.
#[derive(Clone, Copy)]
pub(crate) enum Spelling<'a> {
    /// As briefly as is usual in this pack, which a nearer name may hide.
    From(&'a str),
    Full,
}

impl Spelling<'_> {
    pub(crate) fn of(self, full: &str) -> &str {
        let (Self::From(own), Some((pack, path))) = (self, full.split_once('.')) else {
            return full;
        };
        path.strip_prefix("prelude.").unwrap_or(if pack == "api" || pack == own {
            path
        } else {
            full
        })
    }
}

impl Datum {
    pub(crate) fn of(db: &Database, value: &Value) -> Self {
        let all = |items: &[Value]| items.iter().map(|item| Self::of(db, item)).collect();
        match value {
            Value::None => Self::none(),
            Value::Bool(truth) => Self::truth(*truth),
            Value::Int(_) | Value::Float(_) => Self::number(value.as_f64().unwrap_or_default()),
            Value::Text(text) | Value::File(text) => Self::text(text),
            Value::Object(object) => Self::Object(db.full_name(*object)),
            Value::Set(items) => Self::Set(all(items)),
            Value::OrderedSet(items) => Self::OrderedSet(all(items)),
            Value::Dict(pairs) => {
                Self::Dict(pairs.iter().map(|(a, b)| (Self::of(db, a), Self::of(db, b))).collect())
            }
        }
    }

    pub(crate) fn none() -> Self {
        Self::Plain("None".to_owned())
    }

    pub(crate) fn truth(truth: bool) -> Self {
        Self::Plain(if truth { "True" } else { "False" }.to_owned())
    }

    /// To twelve digits, which drops what binary arithmetic adds to a decimal.
    pub(crate) fn number(number: f64) -> Self {
        Self::Plain((format!("{number:.11e}").parse().unwrap_or(number) + 0.0).to_string())
    }

    /// The language has no escapes, so a text is put in whichever quotes it lacks.
    pub(crate) fn text(text: &str) -> Self {
        let is_bare = text.replace("\\\\", "").replace("\\\"", "").contains('"');
        Self::Plain(if is_bare { format!("'{text}'") } else { format!("\"{text}\"") })
    }

    /// A set's elements, or a dict's keys.
    pub(crate) fn keys(&self) -> Vec<&Self> {
        match self {
            Self::Set(items) | Self::OrderedSet(items) => items.iter().collect(),
            Self::Dict(pairs) => pairs.iter().map(|(key, _)| key).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether two are the same, but for any order that means nothing.
    pub(super) fn is(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|datum| {
            let mut sorted = datum.clone();
            match &mut sorted {
                Self::Set(items) => items.sort(),
                Self::Dict(pairs) => pairs.sort(),
                _ => {}
            }
            sorted
        });
        own == other
    }

    pub(crate) fn spell(&self, spelling: Spelling<'_>) -> String {
        let list =
            |items: &[Self]| Vec::from_iter(items.iter().map(|it| it.spell(spelling))).join(", ");
        match self {
            Self::Plain(text) => text.clone(),
            Self::Object(full) => spelling.of(full).to_owned(),
            Self::Set(items) => format!("{{{}}}", list(items)),
            Self::OrderedSet(items) => format!("o{{{}}}", list(items)),
            Self::Dict(pairs) => {
                let pairs = pairs
                    .iter()
                    .map(|(a, b)| format!("{}: {}", a.spell(spelling), b.spell(spelling)));
                format!("{{{}}}", Vec::from_iter(pairs).join(", "))
            }
        }
    }
}

/// An object as a form shows it: one at the top of a file, and the way down through what it has.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub(crate) top: String,
    pub(crate) path: Vec<String>,
}

impl Address {
    pub(crate) fn of(top: &str) -> Self {
        Self { top: top.to_owned(), path: Vec::new() }
    }

    pub(crate) fn inner(&self, name: &str) -> Self {
        Self { top: self.top.clone(), path: [&self.path[..], &[name.to_owned()]].concat() }
    }

    /// The address of what has it, and its own name.
    pub(super) fn split(&self) -> Option<(Self, &str)> {
        let (last, path) = self.path.split_last()?;
        Some((Self { top: self.top.clone(), path: path.to_vec() }, last))
    }

    pub(crate) fn find(&self, objects: &Objects) -> Option<ObjectId> {
        let db = objects.database();
        self.path.iter().try_fold(db.find(&self.top)?, |holder, name| {
            objects.held(holder).into_iter().find(|&part| db.name(part) == name)
        })
    }
}

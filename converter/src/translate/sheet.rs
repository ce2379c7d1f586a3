//! One record as the values of API members, so that two can be compared.

use std::fmt::Display;

use bartizan_rules::api::Outline;

use crate::document::{Line, Object, set, truth};

/// The figures that are written out even where they happen to be the API's default, since they
/// are the first that a modder looks for.
const HEADLINES: [(&str, &str); 4] =
    [("Attack", "reload"), ("Sight", "range"), ("Gather", "carry"), ("Decay", "time")];

#[derive(Clone, PartialEq)]
pub(super) struct Sheet {
    pub(super) title: String,
    pub(super) types: String,
    pub(super) sprite: Option<String>,
    pub(super) parts: Vec<Part>,
}

/// One ability.
#[derive(Clone, PartialEq)]
pub(super) struct Part {
    pub(super) name: String,
    pub(super) api: &'static str,
    /// The API object, or a base in the prelude.
    pub(super) parent: &'static str,
    /// The same members in the same order for any two parts with one parent.
    pub(super) values: Vec<(&'static str, String)>,
}

/// Fills in a [`Part`], holding its numbers to the API's ranges.
pub(super) struct Draft<'a> {
    outline: &'a Outline,
    pub(super) part: Part,
}

impl Sheet {
    pub(super) fn part(&self, name: &str) -> Option<&Part> {
        self.parts.iter().find(|part| part.name == name)
    }
}

impl Part {
    /// The part written in full, less what is the API's default.
    pub(super) fn object(&self, outline: &Outline) -> Object {
        let own = self.values.iter().filter(|(member, value)| {
            HEADLINES.contains(&(self.api, member))
                || outline.default_of(self.api, member) != Some(value)
        });
        own.fold(Object::new(&self.name, self.parent), |object, (member, value)| {
            object.with(member, value)
        })
    }

    /// The lines that make `base` into this; `None` if the two are not of one sort.
    pub(super) fn changes_from(&self, base: &Self) -> Option<Vec<Line>> {
        let members =
            |part: &Self| part.values.iter().map(|(member, _)| *member).collect::<Vec<_>>();
        let changed = self.values.iter().filter(|entry| !base.values.contains(entry));
        (self.parent == base.parent && members(self) == members(base))
            .then(|| changed.map(|(member, value)| Line::new(*member, "=", value)).collect())
    }
}

/// `number` as a member of an API object can hold it.
pub(super) fn within(outline: &Outline, api: &str, member: &str, number: f32) -> f32 {
    let (least, most) = outline.range_of(api, member).unwrap_or((f64::MIN, f64::MAX));
    // Adding zero turns a negative zero, which would be printed with its sign, into zero.
    if f64::from(number) < least { least as f32 } else { number.min(most as f32) + 0.0 }
}

impl<'a> Draft<'a> {
    pub(super) fn new(outline: &'a Outline, name: impl Into<String>, api: &'static str) -> Self {
        Self { outline, part: Part { name: name.into(), api, parent: api, values: Vec::new() } }
    }

    pub(super) fn based_on(mut self, parent: &'static str) -> Self {
        self.part.parent = parent;
        self
    }

    pub(super) fn value(mut self, member: &'static str, value: impl Display) -> Self {
        self.part.values.push((member, value.to_string()));
        self
    }

    pub(super) fn number(self, member: &'static str, number: impl Into<f32>) -> Self {
        let number = within(self.outline, self.part.api, member, number.into());
        self.value(member, number)
    }

    pub(super) fn maybe(self, member: &'static str, value: Option<impl Display>) -> Self {
        self.value(member, value.map_or("None".to_owned(), |value| value.to_string()))
    }

    pub(super) fn flag(self, member: &'static str, flag: bool) -> Self {
        self.value(member, truth(flag))
    }

    pub(super) fn set(self, member: &'static str, items: impl IntoIterator<Item = String>) -> Self {
        self.value(member, set(items))
    }

    /// An ordered set.
    pub(super) fn list(
        self,
        member: &'static str,
        items: impl IntoIterator<Item = String>,
    ) -> Self {
        self.value(member, format!("o{}", set(items)))
    }

    pub(super) fn table(
        self,
        member: &'static str,
        entries: impl IntoIterator<Item = (String, f32)>,
    ) -> Self {
        let held = |number| within(self.outline, self.part.api, member, number);
        let entries: Vec<_> =
            entries.into_iter().map(|(key, number)| format!("{key}: {}", held(number))).collect();
        self.set(member, entries)
    }
}

/// `entries` with the amounts of a repeated key added up.
pub(super) fn summed(entries: impl Iterator<Item = (String, i16)>) -> Vec<(String, f32)> {
    let mut sums: Vec<(String, f32)> = Vec::new();
    for (key, amount) in entries {
        match sums.iter_mut().find(|(known, _)| *known == key) {
            Some((_, sum)) => *sum += f32::from(amount),
            None => sums.push((key, amount.into())),
        }
    }
    sums
}

/// A product of two of the dat's numbers, without the noise that its last bits would print.
pub(super) fn tidy(number: f32) -> f32 {
    ((f64::from(number) * 1e5).round() / 1e5) as f32
}

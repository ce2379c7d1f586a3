//! A translation's interface: its names and types, without its figures.

use bartizan_rules::api::Outline;

use super::Ancestry;
use crate::document::{Document, Line, Object, items, set, text};
use crate::translate::{CONTROLS, title};

/// The same objects, references and aliases, with none of the game's figures, text or art. A
/// number that cannot be left out is 1, or the nearest that its member allows; such a text is its
/// object's name, and such a colour is grey.
pub(crate) fn interface(document: &Document, api: &Outline) -> Document {
    let ancestry = Ancestry { document, api };
    let files = document.iter().filter(|(file, _)| *file != CONTROLS).map(|(file, objects)| {
        (file.clone(), objects.iter().map(|o| blank(&ancestry, o)).collect())
    });
    files.collect()
}

fn blank<'a>(ancestry: &Ancestry<'a>, object: &'a Object) -> Object {
    let is_number = |value: &str| value.parse::<f64>().is_ok();
    let lines = object.lines.iter().filter_map(|line| {
        let inherited = ancestry.inherited(object, &line.member);
        let required = object.target.is_none() && inherited.is_none_or(|value| value == "None");
        let keys = items(&line.value).map(|items| {
            items.map(|item| {
                let (key, value) = item.split_once(": ")?;
                Some(format!("{key}: {}", if is_number(value) { "1" } else { value }))
            })
        });
        let value = match keys
            .and_then(Iterator::collect::<Option<Vec<_>>>)
            .filter(|keys| !keys.is_empty())
        {
            Some(keys) => set(keys),
            None if line.member == "name" => text(&title(&object.name)),
            None if is_number(&line.value) => required.then(|| {
                let range = ancestry.api.range_of(ancestry.root(object), &line.member);
                range.map_or(1.0, |(least, most)| 1_f64.clamp(least, most)).to_string()
            })?,
            None if line.value.starts_with('"') && required && inherited.is_none() => {
                if line.value.starts_with("\"#") {
                    text("#808080")
                } else {
                    text(&title(&object.name))
                }
            }
            None if line.value.starts_with('"')
                || ["sprite", "scaffolds"].contains(&&*line.member) =>
            {
                return None;
            }
            None => line.value.clone(),
        };
        Some(Line { value, ..line.clone() })
    });
    let nested = object.nested.iter().map(|inner| blank(ancestry, inner)).collect();
    Object { comment: Vec::new(), lines: lines.collect(), nested, ..object.clone() }
}

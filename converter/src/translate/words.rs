//! The converter's tables of English words, and how other words are made into identifiers.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::LazyLock;

/// Rows of words, by their first.
pub(super) struct Table(BTreeMap<&'static str, Vec<&'static str>>);

pub(super) static UNITS: LazyLock<Table> =
    LazyLock::new(|| Table::new(include_str!("../../data/units.txt")));
pub(super) static CLASSES: LazyLock<Table> =
    LazyLock::new(|| Table::new(include_str!("../../data/classes.txt")));
pub(super) static TERRAINS: LazyLock<Table> =
    LazyLock::new(|| Table::new(include_str!("../../data/terrains.txt")));
pub(super) static NAMES: LazyLock<Table> =
    LazyLock::new(|| Table::new(include_str!("../../data/names.txt")));

impl Table {
    fn new(text: &'static str) -> Self {
        let rows = text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| {
            let mut words = line.split_whitespace();
            Some((words.next()?, words.collect()))
        });
        Self(rows.collect())
    }

    /// A word of the row for `key`, counted from the one after the key.
    pub(super) fn word(&self, key: impl Display, column: usize) -> Option<&'static str> {
        self.0.get(key.to_string().as_str())?.get(column).copied()
    }

    /// The keys that are numbers.
    pub(super) fn numbers(&self) -> impl Iterator<Item = u16> {
        self.0.keys().filter_map(|key| key.parse().ok())
    }
}

/// `"Double Bit axe"` as `DoubleBitAxe`. `None` if nothing of it can begin an identifier.
pub(super) fn identifier(words: &str) -> Option<String> {
    let words = words.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let joined: String = words.map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect();
    let joined: String = joined.chars().skip_while(char::is_ascii_digit).take(48).collect();
    (!joined.is_empty()).then(|| joined[..1].to_ascii_uppercase() + &joined[1..])
}

/// The words of an identifier.
fn words(identifier: &str) -> Vec<&str> {
    let starts = identifier.char_indices().filter(|&(index, c)| {
        index == 0
            || c.is_ascii_uppercase()
                && !identifier[..index].ends_with(|c: char| c.is_ascii_uppercase())
    });
    let mut bounds: Vec<usize> = starts.map(|(index, _)| index).collect();
    bounds.push(identifier.len());
    bounds.windows(2).map(|ends| &identifier[ends[0]..ends[1]]).collect()
}

/// `TownCenter2` as `Town Center`.
pub(crate) fn title(identifier: &str) -> String {
    words(identifier.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_')).join(" ")
}

/// Help without its markup, and without the lines that hold figures: a tooltip gives those itself.
pub(super) fn plain_help(help: &str) -> String {
    let lines = help.lines().map(|line| {
        ["<b>", "<B>", "<i>", "<I>"].iter().fold(line.to_owned(), |line, tag| line.replace(tag, ""))
    });
    let has_figure = |line: &str| {
        let figures = ["<cost>", "<hp>", "<attack>", "<armor>", "<piercearmor>", "<range>"];
        figures.iter().any(|figure| line.to_ascii_lowercase().contains(figure))
    };
    let lines: Vec<_> = lines.filter(|line| !has_figure(line)).collect();
    lines.iter().flat_map(|line| line.split_whitespace()).collect::<Vec<_>>().join(" ")
}

/// `TownCenter` as `town_center`: a file's name, which no system or the language reserves.
pub(super) fn file_name(identifier: &str) -> String {
    let name = words(identifier).join("_").to_ascii_lowercase();
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let reserved = ["con", "prn", "aux", "nul", "com", "lpt", "automatic"];
    let is_reserved = reserved.contains(&stem) || bartizan_nyan::RESERVED.contains(&stem);
    if is_reserved { name + "_" } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn help_loses_its_markup_and_its_lines_of_figures() {
        let help = "Make a <b>Drummer<b> (<cost>)\nKeeps <I>time<I>.\r\n\nLoud.\n<hp> <Attack>";
        assert_eq!(plain_help(help), "Keeps time. Loud.");
    }
}

//! Text from a peer or a file, which is cut to size and rid of control characters as it is read.

use serde::{Deserialize, Deserializer};

/// In letters.
const LONGEST_NAME: usize = 32;
const LONGEST_LINE: usize = 200;
const LONGEST_REPORT: usize = 8000;
const MOST_LISTED: usize = 32;

fn tidy(text: &str, longest: usize, kept: &str) -> String {
    text.trim().chars().filter(|&it| !it.is_control() || kept.contains(it)).take(longest).collect()
}

pub(crate) fn tidy_name(name: &str) -> String {
    tidy(name, LONGEST_NAME, "")
}

pub(crate) fn short_line<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    Ok(tidy_name(&String::deserialize(from)?))
}

pub(crate) fn line<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    Ok(tidy(&String::deserialize(from)?, LONGEST_LINE, ""))
}

pub(crate) fn page<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    Ok(tidy(&String::deserialize(from)?, LONGEST_REPORT, "\n"))
}

pub(crate) fn names<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    Ok(Vec::<String>::deserialize(from)?.iter().take(MOST_LISTED).map(|it| tidy_name(it)).collect())
}

pub(crate) fn maybe_line<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<String>::deserialize(from)?.map(|text| tidy(&text, LONGEST_LINE, "")))
}

//! The interface's text in the player's language.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{Display, Write};

use bartizan_rules::Rules;
use bartizan_rules::api::AnyAttribute;
use bartizan_sim::{PlayerId, Refusal};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Words {
    pub(crate) language: String,
    phrases: FxHashMap<String, String>,
    /// What has been shown in a language that has no phrase for it.
    missed: RefCell<BTreeSet<String>>,
    people: RefCell<BTreeMap<PlayerId, String>>,
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Milliseconds as a clock shows them, with the hours only if there are any.
pub(crate) fn clock_time(millis: u64) -> String {
    match (millis / 3_600_000, millis / 60_000 % 60, millis / 1000 % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

impl Words {
    pub(crate) fn new(rules: &Rules, language: &str) -> Self {
        let chosen = rules.media.translations.iter().filter(|it| it.language == language);
        let phrases = chosen.flat_map(|it| it.phrases.clone()).collect();
        Self { language: language.to_owned(), phrases, ..Self::default() }
    }

    /// The same language under other rules. What is still untranslated stays listed.
    pub(crate) fn under(&self, rules: &Rules) -> Self {
        let words = Self::new(rules, &self.language);
        self.missed.borrow().iter().for_each(|text| _ = words.of(text));
        words
    }

    pub(crate) fn of<'a>(&'a self, text: &'a str) -> &'a str {
        let phrase = self.phrases.get(text).filter(|phrase| !phrase.is_empty());
        if phrase.is_none()
            && !self.phrases.is_empty()
            && !text.is_empty()
            && !self.missed.borrow().contains(text)
        {
            self.missed.borrow_mut().insert(text.to_owned());
        }
        phrase.map_or(text, String::as_str)
    }

    /// The translation of `pattern`, with `{1}`, `{2}` and so on filled in. What is filled in is
    /// never read as a pattern itself.
    pub(crate) fn fill(&self, pattern: &str, values: &[&dyn Display]) -> String {
        let mut pieces = self.of(pattern).split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let gap = piece.split_once('}').and_then(|(number, rest)| {
                Some((values.get(number.parse::<usize>().ok()?.checked_sub(1)?)?, rest))
            });
            // Writing to a string cannot fail.
            let _ = match gap {
                Some((value, rest)) => write!(text, "{value}{rest}"),
                None => write!(text, "{{{piece}"),
            };
        }
        text
    }

    pub(crate) fn player(&self, seat: PlayerId) -> String {
        let name = self.people.borrow().get(&seat).cloned();
        name.unwrap_or_else(|| self.fill("Player {1}", &[&seat.0]))
    }

    /// Has these players called by name.
    pub(crate) fn name_people(&self, people: &BTreeMap<PlayerId, String>) {
        if *self.people.borrow() != *people {
            self.people.replace(people.clone());
        }
    }

    pub(crate) fn news(&self, news: &bartizan_runtime::net::News) -> String {
        let (phrase, [first, second]) = news.phrase();
        self.fill(phrase, &[&first, &second])
    }

    pub(crate) fn refusal(&self, refusal: Refusal, rules: &Rules) -> String {
        let named = match refusal {
            Refusal::TooPoor(id) => rules.resources.get(id).map(|it| ("Not enough {1}", &it.name)),
            Refusal::Lacks(AnyAttribute::Attribute(id)) => {
                rules.attributes.get(id).map(|it| ("Not enough {1}", &it.name))
            }
            Refusal::Requires(id) => {
                rules.roster().tech(id).map(|it| ("{1} is needed first", &it.name))
            }
            Refusal::NotBeside(id) => {
                rules.terrains.get(id).map(|it| ("That must stand beside {1}", &it.name))
            }
            _ => None,
        };
        match named {
            Some((pattern, name)) => self.fill(pattern, &[&self.of(name)]),
            None => self.of(&capitalised(&refusal.explain(rules))).to_owned(),
        }
    }

    /// A rule file for a translator to fill in, with all that was shown and had no phrase.
    pub(crate) fn untranslated(&self) -> Option<String> {
        let quotable =
            |text: &str| !text.contains(|it: char| "\"\\".contains(it) || it.is_control());
        let missed = self.missed.borrow();
        let lines = missed
            .iter()
            .filter(|text| quotable(text))
            .map(|text| format!("    phrases[\"{text}\"] = \"\"\n"));
        let (language, lines) = (&self.language, lines.collect::<String>());
        (!lines.is_empty() && quotable(language)).then(|| {
            format!(
                "!version 1\n\nUntranslated(Translation):\n    language = \"{language}\"\n{lines}"
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_filled_in_stays_text() {
        let words = Words::default();
        assert_eq!(
            words.fill("{2}: {1} {3} {x} {0} {", &[&"{2}", &"<b>{1}"]),
            "<b>{1}: {2} {3} {x} {0} {"
        );
    }
}

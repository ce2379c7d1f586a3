//! What is reported, what is not, and how it is printed.

use bartizan_nyan::{Diagnostic, Options, Place, Source, closest, load};

use crate::support::{codes, problems, source};

const BASE: &str = "
Tag():
    pass
Unit():
    hit_points : int
    speed : float = 1
    name : text = ''
    flag : bool = False
    tags : set(Tag) = {}
    cost : dict(Tag, int) = {}
";

/// The cases of `errors.txt`, each after the base objects.
pub(crate) fn cases() -> impl Iterator<Item = String> {
    let cases = include_str!("errors.txt").split("====\n").skip(1);
    cases.map(|case| format!("{BASE}{case}"))
}

#[test]
fn each_mistake_is_reported_once_with_a_fix() {
    let mut failures = Vec::new();
    for case in cases() {
        let mut found = problems(&case);
        for (line, text) in (2..).zip(case.lines()) {
            for mark in text.split("#! ").skip(1) {
                let (code, words) = mark.trim().split_once(' ').unwrap();
                let position = found.iter().position(|error| {
                    let said = format!("{} {}", error.message, error.help.as_deref().unwrap_or(""));
                    error.place.line == line && error.code == code && said.contains(words)
                });
                match position {
                    Some(at) => drop(found.remove(at)),
                    None => failures.push(format!("missing: {text}")),
                }
            }
        }
        failures.extend(found.iter().map(|error| format!("unexpected: {error}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn errors_come_in_file_and_line_order() {
    let sources = [
        source("b", "B(Nope):\n    x = = 1\n"),
        Source::new("c.nyan", "c", ""),
        Source::new("a.nyan", "a", "x = 1\n"),
    ];
    let (_, diagnostics) = load(&sources, &Options::default());
    let places: Vec<_> = diagnostics.iter().map(|error| error.place.to_string()).collect();
    assert_eq!(places, ["a.nyan:1:1", "a.nyan:1:1", "b.nyan:2:3", "b.nyan:3:9", "c.nyan:1:1"]);
    assert_eq!(codes(&diagnostics[..2]), ["misplaced-statement", "missing-version"]);
}

#[test]
fn a_diagnostic_prints_like_rustc() {
    let diagnostics = problems("Tent():\n    poles : int = 3\nYurt(Tent):\n    poles : int = 9\n");
    let expected = "\
error[redeclared-member]: `poles` is already declared by `Tent`
 --> t.nyan:5:5
  |
5 |     poles : int = 9
  |     ^^^^^
note: declared here
 --> t.nyan:3:5
  |
3 |     poles : int = 3
  |     -----
  = help: to change its value, leave out the type: `poles = ...`";
    assert_eq!(diagnostics[0].to_string(), expected);
    let whole = Diagnostic::warning("empty", Place::whole_file("pack.toml"), "nothing here");
    assert_eq!(whole.to_string(), "warning[empty]: nothing here\n --> pack.toml");
}

#[test]
fn printing_is_safe_and_short_whatever_the_text() {
    let text = format!("\u{feff}{}\u{1b}[2J\tbad{}\r\n", "é".repeat(500), "x".repeat(500));
    let at = text.find("bad").unwrap();
    let place = Place::in_text("a\u{7}.nyan", &text, at..at + 3);
    assert_eq!((place.line, place.column, place.length), (1, 506, 3));
    let shown = Diagnostic::error("code", place, "\u{1b}\u{202e}").to_string();
    assert!(!shown.contains(['\u{1b}', '\u{7}', '\t', '\r', '\u{202e}']));
    let lines: Vec<&str> = shown.lines().collect();
    assert!(lines.iter().all(|line| line.chars().count() < 140));
    let marked = lines[3].chars().zip(lines[4].chars()).filter(|&(_, mark)| mark == '^');
    assert_eq!(marked.map(|(letter, _)| letter).collect::<String>(), "bad");
    assert_eq!(Place::in_text("a", "é", 1..9).length, 1);
}

#[test]
fn suggestions_are_near_or_absent() {
    let known = ["speed", "hit_points", "x"];
    assert_eq!(closest("Speed", known), Some("speed"));
    assert_eq!(closest("hitpoint", known), Some("hit_points"));
    assert_eq!(closest("range", known), None);
    assert_eq!(closest("y", known), None);
}

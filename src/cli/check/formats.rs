//! Diagnostics for other programs to read.

use std::collections::BTreeSet;
use std::path::Path;

use bartizan_rules::{Diagnostic, Place, Severity};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::cli::printable;

/// What must be escaped in the path of a URI.
const URI_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

fn level(diagnostic: &Diagnostic) -> &'static str {
    match diagnostic.severity {
        Severity::Error => "error",
        _ => "warning",
    }
}

/// Its line and column. What concerns a whole file is put at the start of it.
fn position(place: &Place) -> (u32, u32) {
    (place.line.max(1), place.column.max(1))
}

/// The message with its notes and help, for formats that have one text.
fn full_text(diagnostic: &Diagnostic) -> String {
    let notes = diagnostic.notes.iter().map(|(place, note)| format!("\n{place}: {note}"));
    let help = diagnostic.help.iter().map(|help| format!("\nhelp: {help}"));
    std::iter::once(diagnostic.message.clone()).chain(notes).chain(help).collect()
}

/// A path as a code host knows it: from the working folder, with forward slashes.
fn from_checkout(file: &str) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let path = Path::new(file).strip_prefix(here).unwrap_or(Path::new(file));
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub(in crate::cli) fn json(diagnostics: &[Diagnostic]) -> Value {
    let note = |(place, message): &(Place, String)| {
        let (line, column) = position(place);
        json!({"message": message, "file": place.file, "line": line, "column": column})
    };
    let entries = diagnostics.iter().map(|diagnostic| {
        let (line, column) = position(&diagnostic.place);
        json!({
            "severity": level(diagnostic),
            "code": diagnostic.code,
            "message": diagnostic.message,
            "file": diagnostic.place.file,
            "line": line,
            "column": column,
            "help": diagnostic.help,
            "notes": diagnostic.notes.iter().map(note).collect::<Value>(),
        })
    });
    json!({"diagnostics": entries.collect::<Value>()})
}

/// A workflow command. Escaping keeps a pack's text from starting another.
pub(super) fn github(diagnostic: &Diagnostic) -> String {
    let data = |text: &str| printable(text).replace('%', "%25").replace('\n', "%0A");
    let file = data(&from_checkout(&diagnostic.place.file)).replace(':', "%3A").replace(',', "%2C");
    let (line, column) = position(&diagnostic.place);
    let (level, code, text) = (level(diagnostic), diagnostic.code, data(&full_text(diagnostic)));
    format!("::{level} file={file},line={line},col={column},title={code}::{text}")
}

pub(super) fn sarif(diagnostics: &[Diagnostic]) -> Value {
    let location = |place: &Place| {
        let (path, (line, column)) = (from_checkout(&place.file), position(place));
        let scheme = if path.starts_with('/') { "file://" } else { "" };
        json!({
            "artifactLocation": {"uri": format!("{scheme}{}", utf8_percent_encode(&path, URI_PATH))},
            "region": {"startLine": line, "startColumn": column, "endColumn": column + place.length},
        })
    };
    // Brackets would be read as a link, and braces as a placeholder.
    let text = |text: &str| {
        let text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
        json!({"text": text.replace('{', "{{").replace('}', "}}")})
    };
    let results = diagnostics.iter().map(|diagnostic| {
        let related = diagnostic.notes.iter().enumerate().map(|(id, (place, note))| {
            json!({"id": id, "message": text(note), "physicalLocation": location(place)})
        });
        json!({
            "ruleId": diagnostic.code,
            "level": level(diagnostic),
            "message": text(&full_text(diagnostic)),
            "locations": [{"physicalLocation": location(&diagnostic.place)}],
            "relatedLocations": related.collect::<Value>(),
        })
    });
    let codes: BTreeSet<_> = diagnostics.iter().map(|diagnostic| diagnostic.code).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "bartizan",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": codes.into_iter().map(|code| json!({"id": code})).collect::<Value>(),
            }},
            "columnKind": "unicodeCodePoints",
            "results": results.collect::<Value>(),
        }],
    })
}

//! What must hold for any text at all. The fuzz target includes this file too.

use std::fmt::Write;

use bartizan_nyan::{Database, Options, Source, format, load};

use crate::support::imports;

/// Everything that a host can learn from a database, positions aside.
pub(crate) fn meaning(database: &Database) -> String {
    let mut out = String::new();
    for object in database.objects() {
        let additions = database.additions(object).iter().map(|new| (new.parent, new.in_front));
        let family = (database.parents(object), database.order(object), database.target(object));
        let about = (database.full_name(object), database.is_abstract(object));
        writeln!(out, "{about:?} {family:?} {:?}", additions.collect::<Vec<_>>()).unwrap();
        for member in database.declared(object).map(|id| database.member(id)) {
            writeln!(out, "{} : {}", member.name, member.ty).unwrap();
        }
        for line in database.lines(object) {
            let value = database.value(object, line.member).map_err(|error| error.code());
            let written = (line.member, &line.key, line.overrides, line.operator, &line.operand);
            writeln!(out, "{written:?} gives {value:?}").unwrap();
        }
    }
    out
}

/// Loads, prints, patches and formats `text`. True if it had no syntax errors.
pub(crate) fn check(text: &str) -> bool {
    let options = Options { root: Some("t.Tag".into()), hosts: vec!["t.Unit".into()] };
    let source = |text: &str| Source::new("t.nyan", "t", text);
    let (database, diagnostics) = load(&[source(text)], &options);
    for diagnostic in &diagnostics {
        assert!(diagnostic.place.line as usize <= text.split('\n').count());
        assert!(!diagnostic.to_string().contains(|c: char| c.is_control() && c != '\n'));
    }

    let imported = imports(text);

    let mut patched = database.clone();
    for patch in database.objects().filter(|&id| database.target(id).is_some()) {
        let before = patched.clone();
        if patched.apply(patch).is_err() {
            assert_eq!(meaning(&patched), meaning(&before), "a failed patch left a trace");
        }
    }

    let Ok(tidy) = format(&source(text)) else {
        assert!(!diagnostics.is_empty());
        return false;
    };
    assert_eq!(format(&source(&tidy)).as_ref(), Ok(&tidy), "formatting is not idempotent");
    let (reloaded, complaints) = load(&[source(&tidy)], &options);
    assert_eq!(meaning(&reloaded), meaning(&database), "formatting changed the meaning");
    assert_eq!(imports(&tidy), imported);
    assert_eq!(complaints.len(), diagnostics.len());
    assert_eq!(substance(&tidy), substance(text), "formatting lost text");
    true
}

/// The text without the characters that formatting may add or drop. Comments are in it.
fn substance(text: &str) -> String {
    let kept = text.chars().filter(|&c| !c.is_whitespace() && !"\u{feff}.,'\"[]{}():=".contains(c));
    // A comment inside brackets may move past a few tokens, and `...` becomes `pass`.
    let mut kept: Vec<char> = kept.filter(|&c| !"pas".contains(c)).collect();
    kept.sort_unstable();
    kept.into_iter().collect()
}

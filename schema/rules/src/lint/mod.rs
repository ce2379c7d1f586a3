//! Checks of meaning, beyond the language's types. One lint to a file; `docs/lints.md` has an
//! example of each.

mod missing_member;
mod out_of_range;
pub(crate) mod truncation;

use std::collections::BTreeSet;

use bartizan_nyan::{Database, Diagnostic, ObjectId, Severity, Span};

use crate::forms::Origin;
use crate::schema::{Schema, in_api};
use crate::tree::Tree;
use crate::{Kind, Rules};

struct Lint {
    code: &'static str,
    severity: Severity,
    /// Whether it judges the rules as a whole, and so must wait until all of them read.
    whole: bool,
    run: fn(&Context<'_>, &mut Vec<Finding>),
}

const LINTS: &[Lint] = &[missing_member::LINT, out_of_range::LINT, truncation::LINT];

/// What a lint has to say about one place.
#[derive(Clone)]
pub(crate) struct Finding {
    span: Span,
    message: String,
    help: Option<String>,
    notes: Vec<(Span, String)>,
}

impl Finding {
    fn new(span: Span, message: String) -> Self {
        Self { span, message, help: None, notes: Vec::new() }
    }

    fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    fn note(mut self, span: Span, note: impl Into<String>) -> Self {
        self.notes.push((span, note.into()));
        self
    }
}

struct Context<'a> {
    rules: &'a Rules,
    schema: &'a Schema,
    db: &'a Database,
    /// The sources that have errors, where what seems missing may only be misspelt.
    broken: BTreeSet<usize>,
    /// What was noticed while the top-level patches were being applied.
    foreseen: Vec<Finding>,
}

impl Context<'_> {
    /// The objects that the packs define.
    fn objects(&self) -> impl Iterator<Item = ObjectId> {
        self.db.objects().filter(|&object| !in_api(self.db.span(object)))
    }

    /// Every kind, with what it was made from.
    fn kinds(&self) -> impl Iterator<Item = (&Kind, &Origin, &Tree)> {
        self.rules.roster().kinds.iter().filter_map(|(_, row)| {
            let (origin, tree) = row.source.as_ref()?;
            Some((&row.kind, origin, tree))
        })
    }

    /// A finding at the header of `object`.
    fn at(&self, object: ObjectId, message: String) -> Finding {
        Finding::new(self.db.span(object), message)
    }

    /// An object's name with its containers', as in `Archer.Bow`.
    fn name(&self, object: ObjectId) -> String {
        match self.db.container(object) {
            Some(container) => format!("{}.{}", self.name(container), self.db.name(object)),
            None => self.db.name(object).to_owned(),
        }
    }
}

/// The codes that a manifest may allow.
pub(crate) fn codes() -> impl Iterator<Item = &'static str> {
    LINTS.iter().map(|lint| lint.code)
}

/// Runs the lints that make sense given the `errors` found so far.
pub(crate) fn run(rules: &Rules, errors: &[Diagnostic], foreseen: Vec<Finding>) -> Vec<Diagnostic> {
    let (loaded, schema) = (&rules.loaded, rules.schema());
    let files: BTreeSet<&str> = errors.iter().map(|error| &*error.place.file).collect();
    let broken =
        loaded.sources().filter(|(_, shown)| files.contains(shown)).map(|(index, _)| index);
    let context = Context { rules, schema, db: &schema.db, broken: broken.collect(), foreseen };
    let mut sound = errors.iter().all(|error| error.severity != Severity::Error);
    let mut diagnostics = Vec::new();
    for lint in LINTS {
        let mut findings = Vec::new();
        if sound || !lint.whole {
            (lint.run)(&context, &mut findings);
        }
        let allowed = |span| {
            let pack = loaded.pack_of(span).map(|index| &loaded.packs[index]);
            pack.is_some_and(|pack| pack.manifest.allowed.iter().any(|code| code == lint.code))
        };
        findings.retain(|finding| {
            !allowed(finding.span) && !finding.notes.iter().any(|note| allowed(note.0))
        });
        sound &= findings.is_empty() || lint.severity != Severity::Error;
        diagnostics.extend(findings.into_iter().map(|finding| {
            Diagnostic {
                severity: lint.severity,
                code: lint.code,
                message: finding.message,
                place: schema.db.place(finding.span),
                help: finding.help,
                notes: finding
                    .notes
                    .into_iter()
                    .map(|(span, note)| (schema.db.place(span), note))
                    .collect(),
            }
        }));
    }
    diagnostics
}

//! Checks of meaning, beyond the language's types. One lint to a file; `docs/lints.md` has an
//! example of each.

mod context;
mod doubt;
mod prospects;
mod reach;

mod ambiguous_alias;
mod bad_map;
mod duplicate_ability;
mod hidden_name;
mod ignored_parent;
mod masked_patch;
mod meant_patch;
mod missing_ability;
mod missing_asset;
mod missing_member;
mod never_applied;
mod out_of_range;
mod overwritten;
mod relative_target;
mod requirement_cycle;
pub(crate) mod truncation;
mod uncreatable;
mod unentered_state;
mod unmatched_upgrade;
mod unreachable_tech;
mod unresisted_effect;
mod unyielded_resource;

use bartizan_nyan::{Database, Diagnostic, ObjectId, Severity, Span, limits::MAX_ERRORS};
use rayon::prelude::*;

use self::context::Context;
pub(crate) use self::context::values_put;
use self::doubt::Doubt;
use crate::Rules;
use crate::load::Loaded;

/// All but `missing_member`, which runs before them.
const LINTS: &[Lint] = &[
    out_of_range::LINT,
    missing_asset::OUTSIDE,
    missing_asset::LINT,
    bad_map::LINT,
    duplicate_ability::LINT,
    ambiguous_alias::LINT,
    hidden_name::LINT,
    ignored_parent::LINT,
    masked_patch::LINT,
    meant_patch::LINT,
    missing_ability::LINT,
    never_applied::LINT,
    overwritten::LINT,
    relative_target::LINT,
    requirement_cycle::LINT,
    truncation::LINT,
    uncreatable::LINT,
    unentered_state::LINT,
    unmatched_upgrade::LINT,
    unreachable_tech::LINT,
    unresisted_effect::LINT,
    unyielded_resource::LINT,
];

type Run = fn(&Context<'_>, &mut Vec<Finding>);

struct Lint {
    code: &'static str,
    severity: Severity,
    /// For a lint that says that something is nowhere to be found: the API objects among whose
    /// heirs it looks. It waits while an error may be hiding part of one.
    searches: &'static [&'static str],
    run: Run,
}

impl Lint {
    const fn error(code: &'static str, run: Run) -> Self {
        Self { code, severity: Severity::Error, searches: &[], run }
    }

    const fn warning(code: &'static str, run: Run) -> Self {
        Self { code, severity: Severity::Warning, searches: &[], run }
    }

    const fn searching(self, searches: &'static [&'static str]) -> Self {
        Self { searches, ..self }
    }

    /// What it finds that is neither allowed nor the echo of an error.
    fn findings(&self, cx: &Context<'_>, doubt: &Doubt) -> Vec<Finding> {
        let (loaded, mut findings) = (&cx.rules.loaded, Vec::new());
        if !doubt.covers(cx.schema, self.searches) {
            (self.run)(cx, &mut findings);
        }
        let allowing = allowing(loaded, self.code);
        findings.retain(|finding| {
            let pack = loaded.pack_of(finding.span);
            let allowed = pack.map_or(!allowing.is_empty(), |pack| allowing.contains(&pack.name()));
            !allowed && !finding.object.is_some_and(|object| cx.db.is_damaged(object))
        });
        // Many entities can share one faulty line.
        findings.sort_by(|a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
        findings.dedup_by(|a, b| (a.span, &a.message) == (b.span, &b.message));
        let more = findings.len().saturating_sub(MAX_ERRORS);
        findings.truncate(MAX_ERRORS);
        if let Some(last) = findings.last_mut().filter(|_| more > 0) {
            last.message += &format!(" (and {more} more like it)");
        }
        findings
    }

    fn diagnostic(&self, db: &Database, finding: Finding) -> Diagnostic {
        let mut diagnostic = Diagnostic::error(self.code, db.place(finding.span), finding.message);
        (diagnostic.severity, diagnostic.help) = (self.severity, finding.help);
        diagnostic.notes.extend(finding.notes.into_iter().map(|(at, note)| (db.place(at), note)));
        diagnostic
    }
}

/// What a lint has to say about one place.
#[derive(Clone)]
pub(crate) struct Finding {
    span: Span,
    /// The object that it judges as a whole. It is dropped if an error has damaged that.
    object: Option<ObjectId>,
    message: String,
    help: Option<String>,
    notes: Vec<(Span, String)>,
}

impl Finding {
    fn new(span: Span, message: String) -> Self {
        Self { span, object: None, message, help: None, notes: Vec::new() }
    }

    fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    fn note(mut self, span: Span, note: impl Into<String>) -> Self {
        self.notes.push((span, note.into()));
        self
    }
}

/// The codes that a manifest may allow.
pub(crate) fn codes() -> impl Iterator<Item = &'static str> {
    let lints = LINTS.iter().chain([&missing_member::LINT]);
    lints.map(|lint| lint.code).filter(|&code| code != missing_asset::OUTSIDE.code)
}

/// The lints, ready to be run on some rules.
pub(crate) struct Lints<'a> {
    cx: Context<'a>,
    doubt: Doubt,
    missing: Vec<Finding>,
}

impl<'a> Lints<'a> {
    /// Only those will run that make sense given the `errors` so far. What an upgrade would make
    /// unreadable is added to `unreadable`.
    pub(crate) fn new(
        rules: &'a Rules,
        errors: &[Diagnostic],
        unreadable: &mut Vec<Diagnostic>,
        foreseen: Vec<Finding>,
    ) -> Self {
        let cx = Context::new(rules, unreadable, foreseen);
        let mut doubt = Doubt::new(&cx, errors.iter().chain(&*unreadable));
        // What this one finds puts the others in doubt, so it goes first.
        let missing = missing_member::LINT.findings(&cx, &doubt);
        missing.iter().flat_map(|finding| finding.object).for_each(|it| doubt.add(cx.db, it));
        Self { cx, doubt, missing }
    }

    /// Runs those of one severity.
    pub(crate) fn run(&self, severity: Severity) -> Vec<Diagnostic> {
        let Self { cx, doubt, missing } = self;
        let others = LINTS.par_iter().filter(|lint| lint.severity == severity);
        let others: Vec<_> = others.map(|lint| (lint, lint.findings(cx, doubt))).collect();
        let first = (severity == Severity::Error).then(|| (&missing_member::LINT, missing.clone()));
        let found = others.into_iter().chain(first);
        let found = found.flat_map(|(lint, all)| all.into_iter().map(move |it| (lint, it)));
        found.map(|(lint, finding)| lint.diagnostic(cx.db, finding)).collect()
    }
}

/// The names of the packs in which `code` goes unreported: those that allow it, and what they
/// depend on, since a mod can be the cause of a finding in its base.
fn allowing<'a>(loaded: &'a Loaded, code: &str) -> Vec<&'a str> {
    let packs = loaded.packs.iter();
    let allowing = packs.filter(|pack| pack.manifest.allowed.iter().any(|allowed| allowed == code));
    allowing.flat_map(|pack| pack.with_dependencies(&loaded.packs)).map(|it| it.name()).collect()
}

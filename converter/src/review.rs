//! Runs the lints on a pack that has just been translated.
//!
//! A dat, and above all a modded one, has leftovers: a unit whose maker nobody can build, a tech
//! that needs itself. They are translated faithfully, so `check` would warn of them for ever.

use bartizan_rules::{Diagnostic, MANIFEST, Pack, Severity, api};

use crate::output::Files;
use crate::pack::MODELS;

/// The warnings for a stack of packs, each given by its name and rule files, base first.
pub(crate) fn warnings(stack: &[(&str, &Files)], interface: bool) -> Vec<Diagnostic> {
    let packs = stack.iter().enumerate().filter_map(|(index, (name, files))| {
        let bases: String = stack[..index].iter().map(|(base, _)| format!("{base} = '*'\n")).collect();
        let manifest = format!(
            "name = '{name}'\nversion = '1.0.0'\napi = '{}'\ninterface = {interface}\n[dependencies]\n{bases}",
            api::VERSION.major
        );
        let texts: Vec<_> = files.iter().map(|(path, bytes)| (path.as_str(), without_stand_ins(bytes))).collect();
        let files = texts.iter().map(|(path, text)| (*path, text.as_bytes()));
        Pack::from_files(name, files.chain([(MANIFEST, manifest.as_bytes())])).ok()
    });
    let diagnostics = bartizan_rules::check(packs.collect()).diagnostics.into_iter();
    diagnostics.filter(|diagnostic| diagnostic.severity == Severity::Warning).collect()
}

/// The built-in models are not at hand here, and no lint looks at them.
fn without_stand_ins(file: &[u8]) -> String {
    let (text, stand_in) = (String::from_utf8_lossy(file), format!("{MODELS}."));
    let lines = text.lines().map(|line| match line.split_once(&stand_in) {
        Some((member, _)) if member.ends_with("= ") => format!("{member}None\n"),
        Some((member, _)) if member.ends_with('{') => format!("{member}}}\n"),
        Some((name, _)) if name.ends_with('(') => format!("{name}Style):\n"),
        _ => format!("{line}\n"),
    });
    lines.collect()
}

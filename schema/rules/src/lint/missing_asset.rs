//! A `file` value that names no file of its pack. A path starts from its rule file's folder.

use std::collections::BTreeSet;

use bartizan_nyan::{Span, Value, closest};

use super::context::values_put;
use super::{Context, Finding, Lint};
use crate::Pack;
use crate::pack::resolve;

pub(super) const LINT: Lint = Lint::error("missing-asset", missing);
/// No manifest can allow this one.
pub(super) const OUTSIDE: Lint = Lint::error("outside-pack", outside);

/// How many missing files get a suggestion, which takes a look at every asset.
const SUGGESTIONS: usize = 50;

struct Reference<'a> {
    line: Span,
    written: &'a str,
    pack: &'a Pack,
    /// The path in the pack of the rule file that holds the line.
    from: &'a str,
}

fn outside(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    for reference in references(cx).filter(|it| resolve(it.from, it.written).is_none()) {
        let message = format!("`{}` leads outside the pack", reference.written);
        findings.push(Finding::new(reference.line, message).help("copy the file into the pack"));
    }
}

fn missing(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    for Reference { line, written, pack, from } in references(cx) {
        let Some(path) = resolve(from, written).filter(|it| pack.stamp(it).is_none()) else {
            continue;
        };
        let mut finding = Finding::new(line, format!("`{}` has no file `{path}`", pack.name()));
        if findings.len() < SUGGESTIONS {
            finding.help = suggest(&pack.assets().collect(), written, &path);
        }
        findings.push(finding);
    }
}

fn suggest(assets: &BTreeSet<&str>, written: &str, path: &str) -> Option<String> {
    let lower = path.to_lowercase();
    if let Some(other) = assets.iter().find(|asset| asset.to_lowercase() == lower) {
        Some(format!("it has `{other}`, and letter case matters on other people's computers"))
    } else if written.contains('\\') {
        Some("write `/` between folders".to_owned())
    } else if assets.contains(written) {
        Some(format!("it has `{written}`, but a path starts from this rule file's folder"))
    } else {
        closest(path, assets.iter().copied()).map(|near| format!("it has `{near}`"))
    }
}

/// Every `file` value, as written: a patch's path starts from the patch's own file.
fn references<'a>(cx: &'a Context<'_>) -> impl Iterator<Item = Reference<'a>> {
    let loaded = &cx.rules.loaded;
    cx.objects().flat_map(|object| loaded.written.lines(object)).flat_map(move |line| {
        values_put(line).filter_map(move |value| {
            let Value::File(written) = value else { return None };
            let (pack, from) = loaded.file_of(line.span)?;
            Some(Reference { line: line.span, written, pack: &loaded.packs[pack], from })
        })
    })
}

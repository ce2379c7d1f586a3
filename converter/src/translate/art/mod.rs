//! The rule files under `art/`, which declare a game's media.

mod catalogue;
mod clips;
mod looks;

use std::collections::BTreeMap;

use self::looks::Look;
use super::{Names, Report, Source};
use crate::dat::Unit;
use crate::document::{Document, Object, free_name, reference};
use crate::media::{Export, Exports, Media};

/// The folder, and so the namespace.
const ART: &str = "art";

/// A game's media as rules. It is empty for a bare dat.
#[derive(Default)]
pub(super) struct Art {
    pub(super) document: Document,
    pub(super) exports: Exports,
    /// What has one of the card's own icons, and so needs no stand-in.
    pub(super) pictured: Vec<String>,
    /// A reference to the sheet for each look; `None` if it needs a stand-in.
    sheets: BTreeMap<Look, Option<String>>,
}

struct Declarer<'a> {
    source: &'a Source<'a>,
    names: &'a Names,
    media: &'a Media,
    report: &'a mut Report,
    art: Art,
}

impl Art {
    pub(super) fn new(
        source: &Source<'_>,
        names: &Names,
        media: &Media,
        report: &mut Report,
    ) -> Self {
        media.problems().iter().for_each(|problem| report.harmless(problem.clone()));
        let mut declarer = Declarer { source, names, media, report, art: Self::default() };
        declarer.catalogue();
        declarer.sheets();
        declarer.art
    }

    /// A reference to the sheet that a record is drawn with, if its graphics are there.
    pub(super) fn sheet(&self, source: &Source<'_>, unit: &Unit) -> Option<String> {
        if self.sheets.is_empty() {
            return None;
        }
        self.sheets.get(&Look::of(source, unit)?)?.clone()
    }
}

impl Declarer<'_> {
    /// Adds an object to a file under `art/`, numbering its name if need be.
    fn add(&mut self, file: &str, mut object: Object) -> String {
        let objects = self.art.document.entry(format!("{ART}.{file}")).or_default();
        object.name = free_name(&object.name, |name| {
            self.source.api.defines(name) || objects.iter().any(|other| other.name == name)
        });
        let path = reference(format_args!("{ART}.{file}.{}", object.name));
        objects.push(object);
        path
    }

    /// How a rule in `file` names an export.
    fn path(&mut self, file: &str, export: Export) -> String {
        let path = self.media.path(&export);
        self.art.exports.insert(format!("{ART}/{path}"), export);
        format!("\"{}{path}\"", "../".repeat(file.matches('.').count()))
    }
}

/// Those of `exports` that `document` names.
pub(crate) fn named_in(document: &Document, exports: &Exports) -> Exports {
    let mut pending: Vec<&Object> = document.values().flatten().collect();
    let mut named = Exports::new();
    while let Some(object) = pending.pop().filter(|_| !exports.is_empty()) {
        pending.extend(&object.nested);
        for line in &object.lines {
            let path = format!("{ART}/{}", line.value.trim_matches('"').trim_start_matches("../"));
            named.extend(exports.get(&path).map(|export| (path, export.clone())));
        }
    }
    named
}

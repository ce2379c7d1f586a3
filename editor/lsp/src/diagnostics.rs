//! Tells the editor what is wrong with each file, whenever that changes.

use std::collections::BTreeMap;
use std::path::PathBuf;

use bartizan_rules::{Diagnostic, MANIFEST, Place, Severity};
use lsp_types::{
    DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString, Position,
    PublishDiagnosticsParams, Range, Uri,
};

use crate::discovery::has_ending;
use crate::project::{Project, Root};
use crate::snapshot::File;
use crate::uri::Address;
use crate::workspace::Workspace;

const SOURCE: &str = "bartizan";

/// What the editor was last told of each file.
#[derive(Default)]
pub(crate) struct Published(BTreeMap<Address, PublishDiagnosticsParams>);

impl Published {
    /// The notifications that bring the editor up to date. An open document gets one for each
    /// version that is checked.
    pub(crate) fn update(&mut self, workspace: &Workspace) -> Vec<PublishDiagnosticsParams> {
        let mut found = gather(workspace);
        for address in self.0.keys().chain(workspace.documents.keys()) {
            found.entry(address.clone()).or_default();
        }
        let mut news = Vec::new();
        for (address, diagnostics) in found {
            let document = workspace.documents.get(&address);
            let project = document.and_then(|document| workspace.projects.get(&document.root));
            if project.is_some_and(|project| !project.is_current()) {
                continue;
            }
            let told = self.0.remove(&address);
            let uri = told.as_ref().filter(|_| document.is_none()).map(|told| told.uri.clone());
            let Some(uri) = uri.or_else(|| workspace.uri(&address)) else { continue };
            let now =
                PublishDiagnosticsParams::new(uri, diagnostics, document.map(|it| it.version));
            if told.as_ref() != Some(&now) {
                news.push(now.clone());
            }
            if document.is_some() || !now.diagnostics.is_empty() {
                self.0.insert(address, now);
            }
        }
        news
    }
}

/// The diagnostics of every project, by file. A mod can be the cause of one in its base.
fn gather(workspace: &Workspace) -> BTreeMap<Address, Vec<lsp_types::Diagnostic>> {
    let mut found: BTreeMap<Address, Vec<_>> = BTreeMap::new();
    for (root, project) in &workspace.projects {
        let report = Report { workspace, root, project };
        for diagnostic in &project.diagnostics {
            let Some((address, shown)) = report.show(diagnostic) else { continue };
            // What a project that lags says of its dependencies, their own projects know better.
            let is_own = || Some(address.path()?.starts_with(root.folder()?));
            if project.is_current() || is_own() == Some(true) {
                found.entry(address).or_default().push(shown);
            }
        }
        if let Root::Loose(address) = root {
            found.entry(address.clone()).or_default().push(outside_any_pack());
        }
    }
    for diagnostics in found.values_mut() {
        diagnostics.sort_by(|a, b| (a.range.start, &a.message).cmp(&(b.range.start, &b.message)));
        diagnostics.dedup_by(|a, b| (a.range, &a.message) == (b.range, &b.message));
    }
    found
}

fn outside_any_pack() -> lsp_types::Diagnostic {
    let message = format!(
        "no pack loads this file, so only its syntax is checked\n\
         help: save it as a `.nyan` file in or under a folder that has a {MANIFEST}"
    );
    let (severity, code) = (DiagnosticSeverity::INFORMATION, "no-pack");
    plain(Range::default(), severity, code, message)
}

fn plain(
    range: Range,
    severity: DiagnosticSeverity,
    code: &str,
    message: String,
) -> lsp_types::Diagnostic {
    let (code, source) = (NumberOrString::String(code.to_owned()), SOURCE.to_owned());
    lsp_types::Diagnostic::new(range, Some(severity), Some(code), Some(source), message, None, None)
}

/// Puts one project's diagnostics in the editor's terms.
pub(crate) struct Report<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) root: &'a Root,
    pub(crate) project: &'a Project,
}

impl Report<'_> {
    /// A diagnostic, and the file to show it in. One about something that no editor can open, such
    /// as a damaged zip, is shown in the manifest.
    pub(crate) fn show(&self, diagnostic: &Diagnostic) -> Option<(Address, lsp_types::Diagnostic)> {
        let Diagnostic { severity, code, message, place, help, notes, .. } = diagnostic;
        let (address, range, mut message) = match self.locate(place) {
            Some((address, _, range)) => (address, range, message.clone()),
            None => {
                let manifest = Address::Path(self.root.folder()?.join(MANIFEST));
                (manifest, Range::default(), format!("{place}: {message}"))
            }
        };
        let mut related = Vec::new();
        for (place, note) in notes {
            match self.locate(place) {
                Some((_, uri, range)) => related.push(DiagnosticRelatedInformation {
                    location: Location::new(uri, range),
                    message: note.clone(),
                }),
                None => message += &format!("\nnote: {place}: {note}"),
            }
        }
        message.extend(help.iter().map(|help| format!("\nhelp: {help}")));
        let severity = match severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            _ => DiagnosticSeverity::WARNING,
        };
        let related_information = (!related.is_empty()).then_some(related);
        let shown = plain(range, severity, code, message);
        Some((address, lsp_types::Diagnostic { related_information, ..shown }))
    }

    fn file(&self, place: &Place) -> Option<&File> {
        self.project.snapshot.as_ref()?.shown(&place.file)
    }

    fn locate(&self, place: &Place) -> Option<(Address, Uri, Range)> {
        if let Some(file) = self.file(place) {
            let range = file.text.range(file.text.bytes(place));
            return Some((file.address.clone(), self.workspace.reveal(file)?, range));
        }
        let path =
            Some(PathBuf::from(&*place.file)).filter(|it| it.is_absolute() && it.is_file())?;
        if has_ending(&path, "zip") {
            return None;
        }
        let at = |characters: u32| {
            let before = place.source_line.chars().take(characters as usize);
            Position::new(
                place.line.saturating_sub(1),
                self.workspace.client.encoding.columns(before),
            )
        };
        let (address, column) = (Address::Path(path), place.column.saturating_sub(1));
        let uri = self.workspace.uri(&address)?;
        Some((address, uri, Range::new(at(column), at(column + place.length))))
    }
}

//! Quick fixes: the edits that a diagnostic's help describes.

mod missing;
mod spelling;

use std::ops::Range;

use bartizan_rules::Diagnostic;
use lsp_types::{CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse};

use super::workspace_edit;
use crate::diagnostics::Report;
use crate::project::Root;
use crate::snapshot::Snapshot;
use crate::text::Text;
use crate::uri::Address;
use crate::workspace::Workspace;

/// One way to mend a mistake.
struct Fix {
    title: String,
    /// The bytes to replace, and what with.
    edits: Vec<(Range<usize>, String)>,
}

impl Fix {
    fn new(title: impl Into<String>, bytes: Range<usize>, new: impl Into<String>) -> Self {
        Self { title: title.into(), edits: vec![(bytes, new.into())] }
    }
}

/// A diagnostic in an open document.
struct Mistake<'a> {
    diagnostic: &'a Diagnostic,
    text: &'a Text,
    /// What it marks.
    bytes: Range<usize>,
    /// The snapshot and the source that it is in, unless that is a manifest.
    source: Option<(&'a Snapshot, usize)>,
}

impl Mistake<'_> {
    fn marked(&self) -> &str {
        &self.text.as_str()[self.bytes.clone()]
    }

    fn help(&self) -> &str {
        self.diagnostic.help.as_deref().unwrap_or_default()
    }

    /// The statement that it is in.
    fn statement(&self) -> Option<Range<usize>> {
        let (snapshot, source) = self.source?;
        Some(snapshot.statement_at(source, self.bytes.start)?.bytes())
    }
}

/// The parts of a message that are in backticks.
fn quoted(message: &str) -> impl Iterator<Item = &str> {
    message.split('`').skip(1).step_by(2)
}

/// The fixes for the mistakes on the lines of a range. The editor's own list of those may be stale.
pub(super) fn actions(
    workspace: &Workspace,
    params: &CodeActionParams,
) -> Option<CodeActionResponse> {
    let address = Address::of(&params.text_document.uri);
    let document = workspace.documents.get(&address)?;
    let (root, text) = (&document.root, &*document.text);
    let is_fix =
        |kind: &CodeActionKind| CodeActionKind::QUICKFIX.as_str().starts_with(kind.as_str());
    let is_wanted = params.context.only.as_ref().is_none_or(|kinds| kinds.iter().any(is_fix));
    let project =
        workspace.projects.get(root).filter(|_| is_wanted && !matches!(root, Root::Copied(_)))?;
    let (report, source) = (Report { workspace, root, project }, workspace.locate(&address));
    let lines = params.range.start.line..=params.range.end.line;
    let mut actions = Vec::new();
    for diagnostic in
        project.diagnostics.iter().filter(|it| lines.contains(&it.place.line.saturating_sub(1)))
    {
        let Some((_, shown)) = report.show(diagnostic).filter(|it| it.0 == address) else {
            continue;
        };
        let mistake = Mistake { diagnostic, text, bytes: text.bytes(&diagnostic.place), source };
        let fixes: Vec<_> =
            spelling::fixes(&mistake).into_iter().chain(missing::fixes(&mistake)).collect();
        let is_preferred = Some(fixes.len() == 1);
        for Fix { title, edits } in fixes {
            let edits = edits.into_iter().map(|(bytes, new)| text.edit(bytes, &new)).collect();
            let action = CodeAction {
                title: crate::markup::one_line(&title),
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![shown.clone()]),
                edit: Some(workspace_edit(workspace, [(&address, edits)])),
                is_preferred,
                ..Default::default()
            };
            actions.push(action.into());
        }
    }
    Some(actions)
}

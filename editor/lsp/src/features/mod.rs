//! The requests that the server answers, one to a file.

mod completion;
mod describe;
mod fixes;
mod formatting;
mod namesakes;
mod navigation;
mod rename;
mod search;
mod symbols;

use std::panic::{AssertUnwindSafe, catch_unwind};

use bartizan_nyan::{Mention, Span};
use lsp_server::{ErrorCode, Request, Response};
use lsp_types::request::{
    CodeActionRequest, Completion, DocumentHighlightRequest, DocumentSymbolRequest, Formatting,
    GotoDefinition, HoverRequest, PrepareRenameRequest, References, Rename, Request as Method,
    WorkspaceSymbolRequest,
};
use lsp_types::{
    DocumentChanges, Location, OneOf, OptionalVersionedTextDocumentIdentifier, TextDocumentEdit,
    TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};
use serde_json::Value;

use crate::project::Root;
use crate::snapshot::Snapshot;
use crate::uri::Address;
use crate::workspace::Workspace;

/// The projects that are not current, and that a request must wait for.
pub(crate) fn awaited(workspace: &Workspace, request: &Request) -> Vec<Root> {
    let uri = request.params["textDocument"]["uri"].as_str().and_then(|uri| uri.parse().ok());
    let own = uri.map(|uri| workspace.project_for(&Address::of(&uri)));
    let is_needed = |root: &Root| match &*request.method {
        References::METHOD | Rename::METHOD | WorkspaceSymbolRequest::METHOD => true,
        Formatting::METHOD => false,
        // A copy may be of a file in any project.
        _ => own.as_ref().is_some_and(|own| own == root || matches!(own, Root::Copied(_))),
    };
    let projects = workspace.projects.iter();
    let lagging = projects.filter(|(root, project)| !project.is_current() && is_needed(root));
    lagging.map(|(root, _)| root.clone()).collect()
}

/// The response to a request, and anything that the user should be warned of.
pub(crate) fn answer(workspace: &Workspace, request: Request) -> (Response, Option<String>) {
    let Request { id, method, params } = request;
    let mut warning = None;
    let outcome = catch_unwind(AssertUnwindSafe(|| match &*method {
        Completion::METHOD => call::<Completion>(params, |it| {
            Ok(completion::complete(workspace, &it.text_document_position))
        }),
        HoverRequest::METHOD => call::<HoverRequest>(params, |it| {
            Ok(describe::hover(workspace, &it.text_document_position_params))
        }),
        GotoDefinition::METHOD => call::<GotoDefinition>(params, |it| {
            Ok(navigation::definition(workspace, &it.text_document_position_params).map(Into::into))
        }),
        References::METHOD => {
            call::<References>(params, |it| Ok(navigation::references(workspace, &it)))
        }
        DocumentHighlightRequest::METHOD => call::<DocumentHighlightRequest>(params, |it| {
            Ok(navigation::highlights(workspace, &it.text_document_position_params))
        }),
        PrepareRenameRequest::METHOD => {
            call::<PrepareRenameRequest>(params, |it| Ok(Some(rename::prepare(workspace, &it)?)))
        }
        Rename::METHOD => call::<Rename>(params, |it| {
            let renamed = rename::rename(workspace, &it)?;
            warning = renamed.warning;
            Ok(Some(renamed.edit))
        }),
        DocumentSymbolRequest::METHOD => call::<DocumentSymbolRequest>(params, |it| {
            Ok(symbols::in_document(workspace, &it.text_document.uri))
        }),
        WorkspaceSymbolRequest::METHOD => call::<WorkspaceSymbolRequest>(params, |it| {
            Ok(Some(symbols::in_workspace(workspace, &it.query)))
        }),
        Formatting::METHOD => call::<Formatting>(params, |it| {
            Ok(formatting::format(workspace, &it.text_document.uri))
        }),
        CodeActionRequest::METHOD => {
            call::<CodeActionRequest>(params, |it| Ok(fixes::actions(workspace, &it)))
        }
        _ => Err(Failure(ErrorCode::MethodNotFound, format!("the server has no `{method}`"))),
    }));
    let crash = |_| Err(Failure(ErrorCode::InternalError, format!("`{method}` met a bug")));
    let response = match outcome.unwrap_or_else(crash) {
        Ok(result) => Response::new_ok(id, result),
        Err(Failure(code, message)) => Response::new_err(id, code as i32, message),
    };
    (response, warning)
}

struct Failure(ErrorCode, String);

impl From<rename::Refusal> for Failure {
    fn from(refusal: rename::Refusal) -> Self {
        Self(ErrorCode::RequestFailed, refusal.to_string())
    }
}

fn call<M: Method>(
    params: Value,
    handle: impl FnOnce(M::Params) -> Result<M::Result, Failure>,
) -> Result<Value, Failure> {
    let failure = |code, cause| Failure(code, format!("`{}`: {cause}", M::METHOD));
    let params =
        serde_json::from_value(params).map_err(|it| failure(ErrorCode::InvalidParams, it))?;
    serde_json::to_value(handle(params)?).map_err(|it| failure(ErrorCode::InternalError, it))
}

/// The place that a request is about.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    snapshot: &'a Snapshot,
    source: usize,
    offset: usize,
}

impl<'a> Cursor<'a> {
    fn new(workspace: &'a Workspace, at: &TextDocumentPositionParams) -> Option<Self> {
        let (snapshot, source) = workspace.locate(&Address::of(&at.text_document.uri))?;
        Some(Self { snapshot, source, offset: snapshot.files[source].text.offset(at.position) })
    }

    /// The word there, if it means something.
    fn mention(self) -> Option<Mention> {
        self.snapshot.mention_at(self.source, self.offset)
    }
}

fn range(snapshot: &Snapshot, span: Span) -> lsp_types::Range {
    snapshot.file(span).text.range(span.bytes())
}

fn location(workspace: &Workspace, snapshot: &Snapshot, span: Span) -> Option<Location> {
    Some(Location::new(workspace.reveal(snapshot.file(span))?, range(snapshot, span)))
}

/// Edits to several files. An editor that can refuses them if a document has changed meanwhile.
fn workspace_edit<'a>(
    workspace: &Workspace,
    edits: impl IntoIterator<Item = (&'a Address, Vec<TextEdit>)>,
) -> WorkspaceEdit {
    let edits = edits.into_iter().filter_map(|(address, edits)| {
        let version = workspace.documents.get(address).map(|document| document.version);
        Some((workspace.uri(address)?, version, edits))
    });
    if !workspace.client.versions_edits {
        return WorkspaceEdit::new(edits.map(|(uri, _, edits)| (uri, edits)).collect());
    }
    let edits = edits.map(|(uri, version, edits)| TextDocumentEdit {
        text_document: OptionalVersionedTextDocumentIdentifier { uri, version },
        edits: edits.into_iter().map(OneOf::Left).collect(),
    });
    let document_changes = Some(DocumentChanges::Edits(edits.collect()));
    WorkspaceEdit { document_changes, ..Default::default() }
}

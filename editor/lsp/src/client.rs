//! What the editor and the server each say that they can do.

use std::path::PathBuf;

use lsp_types::{
    CodeActionKind, CodeActionOptions, CompletionOptions, InitializeResult, OneOf, RenameOptions,
    ServerCapabilities, ServerInfo, TextDocumentSyncKind, TextDocumentSyncOptions,
    WorkspaceFoldersServerCapabilities, WorkspaceServerCapabilities,
};
use serde_json::Value;

use crate::text::Encoding;
use crate::uri::Address;

const ENCODINGS: [(&str, Encoding); 3] =
    [("utf-16", Encoding::Utf16), ("utf-8", Encoding::Utf8), ("utf-32", Encoding::Utf32)];

#[derive(Clone, Copy)]
pub(crate) struct Client {
    pub(crate) encoding: Encoding,
    pub(crate) markdown_in_hover: bool,
    pub(crate) markdown_in_completion: bool,
    pub(crate) nests_symbols: bool,
    /// Whether an edit may say which version of a document it is for.
    pub(crate) versions_edits: bool,
}

impl Client {
    /// Picks what matters out of the parameters of `initialize`. Editors differ in how they write
    /// the rest, and that must not keep the server from starting.
    pub(crate) fn new(params: &Value) -> Self {
        let at = |path: &str| params["capabilities"].pointer(path);
        let list = |path| at(path).and_then(Value::as_array).into_iter().flatten();
        let has = |path| at(path).is_some_and(|value| value == true);
        let markdown = |path| list(path).any(|format| format == "markdown");
        let known = |offered: &Value| ENCODINGS.iter().find(|(name, _)| offered == name);
        let encoding = list("/general/positionEncodings").find_map(known);
        Self {
            encoding: encoding.map_or(Encoding::Utf16, |&(_, encoding)| encoding),
            markdown_in_hover: markdown("/textDocument/hover/contentFormat"),
            markdown_in_completion: markdown(
                "/textDocument/completion/completionItem/documentationFormat",
            ),
            nests_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            versions_edits: has("/workspace/workspaceEdit/documentChanges"),
        }
    }

    /// The answer to `initialize`.
    pub(crate) fn greeting(self) -> InitializeResult {
        let encoding = ENCODINGS.iter().find(|(_, encoding)| *encoding == self.encoding);
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            save: Some(lsp_types::TextDocumentSyncSaveOptions::Supported(true)),
            ..Default::default()
        };
        let fixes = CodeActionOptions {
            code_action_kinds: Some(vec![CodeActionKind::QUICKFIX]),
            ..Default::default()
        };
        let capabilities = ServerCapabilities {
            position_encoding: encoding.map(|&(name, _)| name.into()),
            text_document_sync: Some(sync.into()),
            completion_provider: Some(CompletionOptions {
                trigger_characters: Some(".:{([<".chars().map(String::from).collect()),
                ..Default::default()
            }),
            hover_provider: Some(true.into()),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            document_highlight_provider: Some(OneOf::Left(true)),
            document_symbol_provider: Some(OneOf::Left(true)),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            document_formatting_provider: Some(OneOf::Left(true)),
            code_action_provider: Some(fixes.into()),
            rename_provider: Some(OneOf::Right(RenameOptions {
                prepare_provider: Some(true),
                work_done_progress_options: Default::default(),
            })),
            workspace: Some(WorkspaceServerCapabilities {
                workspace_folders: Some(WorkspaceFoldersServerCapabilities {
                    supported: Some(true),
                    change_notifications: Some(OneOf::Left(true)),
                }),
                file_operations: None,
            }),
            ..Default::default()
        };
        let version = Some(env!("CARGO_PKG_VERSION").to_owned());
        let server_info = Some(ServerInfo { name: "bartizan".to_owned(), version });
        InitializeResult { capabilities, server_info }
    }
}

/// The folders that the parameters of `initialize` say are open.
pub(crate) fn folders(params: &Value) -> Vec<PathBuf> {
    let listed = params["workspaceFolders"].as_array().into_iter().flatten();
    let uris = listed.map(|folder| &folder["uri"]).chain([&params["rootUri"]]);
    let addresses = uris.filter_map(|uri| Some(Address::of(&uri.as_str()?.parse().ok()?)));
    addresses.filter_map(|address| Some(address.path()?.to_owned())).collect()
}

//! The language server for Bartizan's rule files.
//!
//! One thread owns the `Workspace` and takes the editor's messages in order. Each pack is a
//! `Project`, checked on other threads; a request waits until the `Snapshot` of its project has
//! caught up with the edits before it, and never for the warnings.

mod check;
mod client;
mod copies;
mod diagnostics;
mod discovery;
mod document;
mod features;
mod markup;
mod project;
mod server;
mod snapshot;
mod stack;
mod text;
mod transport;
mod uri;
mod watch;
mod workspace;

use std::io::{self, Read, Write};
use std::path::PathBuf;

use bartizan_rules::Library;

/// Why the server stopped, short of being shut down in good order.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServeError {
    /// The editor cannot be read from or written to, or does not speak the protocol.
    #[error("the connection to the editor failed")]
    Connection(#[source] io::Error),
    /// The editor left without a `shutdown` request.
    #[error("the editor left without shutting the server down")]
    Abandoned,
    /// The system refused the threads that check rules, or a folder to copy files into.
    #[error("cannot start the language server")]
    Start(#[source] io::Error),
}

/// Speaks the Language Server Protocol on `input` and `output` until the editor leaves.
///
/// Dependencies are looked for in `library`. So that an editor can open them, the files of the
/// API and of built-in and zipped packs are copied into `cache`, or else into a temporary folder.
pub fn serve(
    input: impl Read + Send + 'static,
    mut output: impl Write,
    library: Library,
    cache: Option<PathBuf>,
) -> Result<(), ServeError> {
    let copies = copies::Copies::new(cache).map_err(ServeError::Start)?;
    server::run(input, &mut output, library, copies)
}

//! `bartizan lsp`.

use std::io::{stdin, stdout};

use anyhow::Result;

/// Serve an editor over the Language Server Protocol, on standard input and output
#[derive(clap::Args)]
pub(super) struct Lsp {
    /// Has no effect; some editors pass it
    #[arg(long)]
    stdio: bool,
}

impl Lsp {
    pub(super) fn run(self) -> Result<()> {
        let cache = bartizan_platform::folders::Folders::find().map(|it| it.cache.join("sources"));
        Ok(bartizan_lsp::serve(stdin(), stdout(), bartizan::library(), cache)?)
    }
}

//! `bartizan shell-files`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{CommandFactory, ValueEnum};
use clap_complete::Shell;

/// Write the shell completions and the man pages that go into a release
#[derive(clap::Args)]
pub(super) struct ShellFiles {
    /// The folder to write `completions` and `man` into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl ShellFiles {
    pub(super) fn run(self) -> Result<()> {
        let write = || {
            let [completions, man] = ["completions", "man"].map(|name| self.output.join(name));
            [&completions, &man].into_iter().try_for_each(std::fs::create_dir_all)?;
            for &shell in Shell::value_variants() {
                clap_complete::generate_to(shell, &mut public(), "bartizan", &completions)?;
            }
            clap_mangen::generate_to(public(), man)
        };
        write().with_context(|| format!("cannot write into {}", self.output.display()))
    }
}

/// The command without its hidden subcommands, which completions would offer.
fn public() -> clap::Command {
    let whole = super::Cli::command();
    let public = clap::Command::new("bartizan").version(env!("CARGO_PKG_VERSION"));
    public
        .about(whole.get_about().cloned().unwrap_or_default())
        .long_about(whole.get_long_about().cloned().unwrap_or_default())
        .subcommands(whole.get_subcommands().filter(|it| !it.is_hide_set()).cloned())
}

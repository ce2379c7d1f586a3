//! The `bartizan` command.

mod cli;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let Err(error) = cli::Cli::parse().run() else { return ExitCode::SUCCESS };
    // A reader that has seen enough, as `head` does, is no error of ours.
    if error
        .downcast_ref::<std::io::Error>()
        .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
    {
        return ExitCode::FAILURE;
    }
    if !error.is::<cli::Reported>() {
        eprintln!("error: {}", cli::printable(&format!("{error:#}")));
    }
    ExitCode::FAILURE
}
